"""Two groups whose members move until they have enough like neighbours.

Each cell's group is mirrored in a property layer, so that counting neighbours
is one array operation. At the large size that halves the time of
SingleGrid.iter_neighbors, which is itself faster than OrthogonalMooreGrid.
"""

from functools import partial

import numpy as np
from mesa import Agent, Model
from mesa.space import PropertyLayer, SingleGrid

NOBODY, ORANGE, BLUE = range(3)


class Resident(Agent):
    model: "Schelling"
    pos: tuple[int, int]

    def __init__(self, model: "Schelling", pos: tuple[int, int], group: int) -> None:
        super().__init__(model)
        self.group = group
        model.grid.place_agent(self, pos)
        model.groups.set_cell(pos, group)

    def step(self) -> None:
        if not self.is_happy():
            groups = self.model.groups
            groups.set_cell(self.pos, NOBODY)
            self.model.grid.move_to_empty(self)
            groups.set_cell(self.pos, self.group)

    def is_happy(self) -> bool:
        model = self.model
        radius = model.radius
        x, y = self.pos
        square = model.groups.data[
            max(x - radius, 0) : x + radius + 1, max(y - radius, 0) : y + radius + 1
        ]
        like_neighbours = int(np.count_nonzero(square == self.group)) - 1
        return like_neighbours >= model.wanted


class Schelling(Model):
    def __init__(
        self, *, side: int, residents: int, radius: int, wanted: int, seed: int
    ) -> None:
        super().__init__(seed=seed)
        self.radius = radius
        self.wanted = wanted
        self.groups = PropertyLayer("group", side, side, NOBODY, dtype=int)
        self.grid = SingleGrid(side, side, torus=False, property_layers=self.groups)
        for index, cell in enumerate(self.random.sample(range(side * side), residents)):
            Resident(self, divmod(cell, side), BLUE if index % 2 else ORANGE)

    def step(self) -> None:
        self.agents.shuffle_do("step")

    def metrics(self) -> dict[str, float]:
        groups = self.agents.get("group")
        happy = sum(resident.is_happy() for resident in self.agents)
        return {
            "orange": groups.count(ORANGE),
            "blue": groups.count(BLUE),
            "happy": happy / len(groups),
        }


SIZES = {
    "small": partial(Schelling, side=40, residents=1000, radius=1, wanted=3),
    "large": partial(Schelling, side=100, residents=8000, radius=2, wanted=8),
}
