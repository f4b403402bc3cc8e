"""Wolves, sheep and grass on a walled grid.

MultiGrid runs this model faster than the newer OrthogonalMooreGrid.
"""

from functools import partial
from typing import ClassVar

import numpy as np
from mesa import Agent, Model
from mesa.space import MultiGrid, PropertyLayer


class Animal(Agent):
    """Walks, eats, then starves or perhaps gives birth."""

    MEAL: ClassVar[int]
    STARVES_BELOW: ClassVar[int]

    model: "WolfSheep"
    pos: tuple[int, int]

    def __init__(
        self, model: "WolfSheep", pos: tuple[int, int], energy: float, fertility: float
    ) -> None:
        super().__init__(model)
        self.energy = energy
        self.fertility = fertility
        model.grid.place_agent(self, pos)

    def step(self) -> None:
        grid = self.model.grid
        random = self.random
        around = grid.get_neighborhood(self.pos, moore=True)
        grid.move_agent(self, random.choice(around))
        self.energy -= 1
        self.eat()
        if self.energy < self.STARVES_BELOW:
            self.die()
        elif random.random() < self.fertility:
            self.energy /= 2
            type(self)(self.model, self.pos, self.energy, self.fertility)

    def eat(self) -> None:
        raise NotImplementedError

    def die(self) -> None:
        self.model.grid.remove_agent(self)
        self.remove()


class Sheep(Animal):
    MEAL = 5
    STARVES_BELOW = 1

    def eat(self) -> None:
        countdown = self.model.countdown.data
        if countdown[self.pos] == 0:
            countdown[self.pos] = self.model.regrowth_ticks
            self.energy += self.MEAL


class Wolf(Animal):
    MEAL = 13
    STARVES_BELOW = 0

    def eat(self) -> None:
        x, y = self.pos
        prey = [other for other in self.model.grid[x][y] if type(other) is Sheep]
        if prey:
            self.random.choice(prey).die()
            self.energy += self.MEAL


class WolfSheep(Model):
    def __init__(
        self,
        *,
        side: int,
        sheep: int,
        wolves: int,
        sheep_fertility: float,
        wolf_fertility: float,
        regrowth_ticks: int,
        seed: int,
    ) -> None:
        super().__init__(seed=seed)
        self.regrowth_ticks = regrowth_ticks
        # A property layer counts down in one array operation; an agent for each
        # patch of grass would cost a Python call a cell.
        self.countdown = PropertyLayer("countdown", side, side, 0, dtype=int)
        bare = self.rng.random((side, side)) < 0.5
        waits = self.rng.integers(1, regrowth_ticks, (side, side), endpoint=True)
        self.countdown.data[bare] = waits[bare]
        self.grid = MultiGrid(side, side, torus=False, property_layers=self.countdown)
        self.scatter(Sheep, sheep, sheep_fertility)
        self.scatter(Wolf, wolves, wolf_fertility)

    def scatter(self, species: type[Animal], count: int, fertility: float) -> None:
        side = self.grid.width
        for _ in range(count):
            pos = self.random.randrange(side), self.random.randrange(side)
            species(self, pos, self.random.randint(1, 2 * species.MEAL), fertility)

    def step(self) -> None:
        self.agents_by_type[Sheep].shuffle_do("step")
        self.agents_by_type[Wolf].shuffle_do("step")
        countdown = self.countdown.data
        np.maximum(countdown - 1, 0, out=countdown)

    def metrics(self) -> dict[str, float]:
        return {
            "sheep": len(self.agents_by_type[Sheep]),
            "wolf": len(self.agents_by_type[Wolf]),
            "grass": int(np.count_nonzero(self.countdown.data == 0)),
        }


SIZES = {
    "small": partial(
        WolfSheep,
        side=25,
        sheep=60,
        wolves=40,
        sheep_fertility=0.2,
        wolf_fertility=0.1,
        regrowth_ticks=20,
    ),
    "large": partial(
        WolfSheep,
        side=100,
        sheep=1000,
        wolves=500,
        sheep_fertility=0.4,
        wolf_fertility=0.2,
        regrowth_ticks=10,
    ),
}
