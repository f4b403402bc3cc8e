"""Times the package against its targets. docs/benchmarks.md gives the method."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import faunarium

REPEATS = 9
TICKS = 200_000
AGENTS = 1_000_000


def least_times(*sides: Callable[[], object]) -> list[float]:
    """The sides take turns."""

    def seconds(side: Callable[[], object]) -> float:
        began = time.perf_counter()
        side()
        return time.perf_counter() - began

    return [
        min(times) for times in zip(*([seconds(side) for side in sides] for _ in range(REPEATS)), strict=True)
    ]


def cost_of_a_call() -> float:
    """In microseconds, over the same ticks in one call."""

    def empty() -> faunarium.Run:
        return faunarium.open({"world": {"space": "none"}}, seed=1)

    def one_by_one() -> None:
        run = empty()
        for _ in range(TICKS):
            run.step()

    apart, together = least_times(one_by_one, lambda: empty().step(TICKS))
    return (apart - together) / TICKS * 1e6


def cost_of_a_frame() -> float:
    """Against NumPy copying as many numbers, in as many arrays."""
    scenario = {"world": {"space": "continuous", "size": [1000, 1000]}, "species": {"a": {"count": AGENTS}}}
    run = faunarium.open(scenario, seed=1, scripts={"a": "return species { state = { mass = 1, fat = 2 } }"})
    arrays = [np.ones(AGENTS) for _ in run.agents().select_dtypes("number")]
    ours, numpys = least_times(run.agents, lambda: [array.copy() for array in arrays])
    return ours / numpys


def gain_from_two_threads() -> float:
    """For two runs of wolves and sheep."""

    def work(seed: int) -> None:
        faunarium.open("wolf-sheep", seed=seed, threads=1).step(1000)

    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        alone, together = least_times(
            lambda: list(one.map(work, [1, 1])), lambda: list(two.map(work, [1, 1]))
        )
    return alone / together


def report(measure: str, result: float, target: str, is_met: bool) -> None:
    """Prints a row of the table."""
    print(f"| {measure} | {result:.2f} | {target}: {'met' if is_met else '**missed**'} |")


if __name__ == "__main__":
    print("| Measure | Result | Target |\n|---|--:|---|")
    call, frame, gain = cost_of_a_call(), cost_of_a_frame(), gain_from_two_threads()
    report("Microseconds that a call of `step()` adds", call, "Under 5", call < 5)
    report("A million agents to a DataFrame, against NumPy's copy", frame, "3", frame <= 3)
    report("Two runs on two threads, against one thread", gain, "1.8", gain >= 1.8)
