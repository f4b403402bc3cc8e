"""Times Mesa runs for the benchmark: a line of JSON in, a line of JSON out.

The clock runs inside this process, so that starting Python and importing Mesa
are not counted.

    $ echo '{"model": "boids", "size": "small", "ticks": 100, "seed": 1}' |
        python worker.py
    {"seconds": ..., "agent_steps": 20000, "metrics": {"boid": 200, ...}}
"""

import gc
import json
import sys
import time
from collections.abc import Callable, Mapping

from mesa import Model

import boids
import schelling
import wolf_sheep

MODELS: Mapping[str, Mapping[str, Callable[..., Model]]] = {
    "wolf-sheep": wolf_sheep.SIZES,
    "boids": boids.SIZES,
    "schelling": schelling.SIZES,
}


def timed_run(model: str, size: str, ticks: int, seed: int) -> dict[str, object]:
    # Mesa keeps every model alive, in Agent._ids. Freezing what is there spares this
    # run the cost of the collector scanning the libraries and all earlier runs.
    gc.collect()
    gc.freeze()

    start = time.perf_counter()
    world = MODELS[model][size](seed=seed)
    agent_steps = 0
    for _ in range(ticks):
        agent_steps += len(world.agents)
        world.step()
    metrics = world.metrics()
    seconds = time.perf_counter() - start

    # Of the model that Mesa keeps, leave only an empty shell.
    vars(world).clear()
    return {"seconds": seconds, "agent_steps": agent_steps, "metrics": metrics}


def main() -> None:
    for request in sys.stdin:
        print(json.dumps(timed_run(**json.loads(request))), flush=True)


if __name__ == "__main__":
    main()
