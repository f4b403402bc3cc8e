"""Maps of distance, patches and gradients agree with SciPy and NumPy.

Usage: python paths.py PATH-OF-FAUNARIUM
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse

Grid = NDArray[np.float64]

SHAPE = (90, 120)
SCENARIO = """
ticks: 0
world: {{ edges: wall, neighbors: {neighbors} }}
rules: rules.lua
layers:
  cost: {{ file: cost.csv }}
  forest: {{ file: forest.csv }}
  far:
  steps:
  patch:
  east:
  south:
"""
RULES = """
return rules { setup = function()
  local goals = world.cells():where("cost", "<", 0.06)
  goals:map_distance("far", "cost")
  goals:map_distance("steps")
  for number, patch in ipairs(world.cells():where("forest", ">", 0):patches()) do
    for cell in patch:each() do cell.patch = number end
  end
  for cell in world.cells():each() do
    cell.east, cell.south = cell:gradient("cost").x, cell:gradient("cost").y
  end
end }
"""
RESULTS = ["far", "steps", "patch", "east", "south"]


def run(faunarium: str, neighbors: int, inputs: dict[str, Grid]) -> dict[str, Grid]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "scenario.yaml").write_text(SCENARIO.format(neighbors=neighbors))
        (folder / "rules.lua").write_text(RULES)
        for layer, values in inputs.items():
            np.savetxt(folder / f"{layer}.csv", values, delimiter=",")
        flags = [
            word for layer in RESULTS for word in ("--layer", f"{layer}={layer}.csv")
        ]
        subprocess.run(
            [faunarium, "run", ".", *flags], cwd=folder, check=True, capture_output=True
        )
        return {
            layer: np.loadtxt(folder / f"{layer}.csv", delimiter=",")
            for layer in RESULTS
        }


def least_costs(cost: Grid, goals: NDArray[np.bool_], neighbors: int) -> Grid:
    numbers = np.arange(cost.size).reshape(SHAPE)
    graph = sparse.lil_array((cost.size, cost.size))
    steps = [(0, 1), (1, 0)] + ([(1, 1), (1, -1)] if neighbors == 8 else [])
    for (y, x), (down, across) in itertools.product(np.ndindex(SHAPE), steps):
        other = (y + down, x + across)
        if other[0] < SHAPE[0] and 0 <= other[1] < SHAPE[1]:
            graph[numbers[y, x], numbers[other]] = (
                np.hypot(down, across) * (cost[y, x] + cost[other]) / 2
            )
    found: Grid = sparse.csgraph.dijkstra(
        graph, directed=False, indices=numbers[goals], min_only=True
    )
    return found.reshape(SHAPE)


def check(faunarium: str, neighbors: int) -> None:
    random = np.random.default_rng(neighbors)
    cost = random.lognormal(0, 1, SHAPE)
    forest = (random.random(SHAPE) < 0.45).astype(np.float64)
    goals = cost < 0.06
    ours = run(faunarium, neighbors, {"cost": cost, "forest": forest})

    np.testing.assert_allclose(
        ours["far"], least_costs(cost, goals, neighbors), rtol=1e-12
    )
    metric = "chessboard" if neighbors == 8 else "taxicab"
    np.testing.assert_array_equal(
        ours["steps"], ndimage.distance_transform_cdt(~goals, metric)
    )
    np.testing.assert_allclose(
        [ours["south"], ours["east"]], np.gradient(cost), atol=1e-12
    )

    labels, count = ndimage.label(
        forest, ndimage.generate_binary_structure(2, neighbors // 4)
    )
    pairs = set(zip(labels.flat, ours["patch"].flat, strict=True))
    assert len(pairs) == count + 1 == ours["patch"].max() + 1, "the patches differ"


def main() -> None:
    for neighbors in (4, 8):
        check(str(Path(sys.argv[1]).resolve()), neighbors)


if __name__ == "__main__":
    main()
