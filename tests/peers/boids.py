"""Birds that cohere, separate and align in a wrapped square.

mesa.space.ContinuousSpace with plain floats runs this model faster than the
experimental space with arrays: a bird sees too few others to repay NumPy's
cost for each call.
"""

import math
from functools import partial

from mesa import Agent, Model
from mesa.space import ContinuousSpace

COHESION = 0.03
SEPARATION = 0.015
ALIGNMENT = 0.05
TOO_CLOSE = 1.0


class Boid(Agent):
    model: "Boids"
    pos: tuple[float, float]

    def __init__(self, model: "Boids") -> None:
        super().__init__(model)
        heading = self.random.random() * math.tau
        self.vx = math.cos(heading)
        self.vy = math.sin(heading)
        pos = self.random.random() * model.side, self.random.random() * model.side
        model.space.place_agent(self, pos)

    def step(self) -> None:
        space = self.model.space
        flock = space.get_neighbors(self.pos, self.model.sight, include_center=False)
        if flock:
            self.steer(flock)
        x, y = self.pos
        space.move_agent(self, (x + self.vx, y + self.vy))

    def steer(self, flock: list["Boid"]) -> None:
        x, y = self.pos
        side = self.model.side
        half = side / 2
        force_x = force_y = 0.0
        for other in flock:
            # The shortest way round; space.get_heading builds arrays for each pair.
            other_x, other_y = other.pos
            dx = (other_x - x + half) % side - half
            dy = (other_y - y + half) % side - half
            crowded = dx * dx + dy * dy < TOO_CLOSE * TOO_CLOSE
            pull = COHESION - SEPARATION if crowded else COHESION
            force_x += pull * dx + ALIGNMENT * other.vx
            force_y += pull * dy + ALIGNMENT * other.vy
        vx = self.vx + force_x / len(flock)
        vy = self.vy + force_y / len(flock)
        speed = math.hypot(vx, vy)
        self.vx = vx / speed
        self.vy = vy / speed


class Boids(Model):
    def __init__(self, *, side: float, birds: int, sight: float, seed: int) -> None:
        super().__init__(seed=seed)
        self.side = side
        self.sight = sight
        self.space = ContinuousSpace(side, side, torus=True)
        Boid.create_agents(self, birds)

    def step(self) -> None:
        self.agents.shuffle_do("step")

    def metrics(self) -> dict[str, float]:
        birds = len(self.agents)
        vx = self.agents.agg("vx", sum)
        vy = self.agents.agg("vy", sum)
        return {"boid": birds, "polarisation": math.hypot(vx, vy) / birds}


SIZES = {
    "small": partial(Boids, side=100.0, birds=200, sight=5.0),
    "large": partial(Boids, side=150.0, birds=400, sight=15.0),
}
