"""Threads, processes and clusters give what one process does."""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from dask.distributed import Client

import faunarium

SMALL = {"world.size": [20, 20], "species.sheep.count": 60, "species.wolf.count": 20}
MEALS = [5, 10, 20]


def hash_with_meal(run, meal):
    run = run.fork()
    run.set("species.wolf.params.meal", meal)
    run.step(10)
    return run.hash


def in_threads(function, jobs):
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(function, *zip(*jobs, strict=True)))


def in_processes(method):
    def mapper(function, jobs):
        with multiprocessing.get_context(method).Pool(2) as pool:
            return pool.starmap_async(function, jobs).get(timeout=120)

    return mapper


def in_joblib(function, jobs):
    return joblib.Parallel(n_jobs=2)(joblib.delayed(function)(*job) for job in jobs)


def in_dask(function, jobs):
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        return client.gather([client.submit(function, *job) for job in jobs])


def both(run, model, meal):
    return hash_with_meal(run, meal), model([meal], seed=3)


@pytest.mark.parametrize(
    "mapper", [in_threads, in_processes("fork"), in_processes("spawn"), in_joblib, in_dask]
)
def test_runs_and_models_travel(mapper):
    run = faunarium.open("wolf-sheep", seed=1, set=SMALL)
    run.step(5)
    model = faunarium.Model("wolf-sheep", ["species.wolf.params.meal"], ticks=15, set=SMALL)
    jobs = [(run, model, meal) for meal in MEALS]

    expected = [both(*job) for job in jobs]
    assert len({hash for hash, _ in expected}) == len(MEALS)
    assert mapper(both, jobs) == expected


def test_a_run_with_threads_of_its_own_goes_on_in_a_forked_child():
    scenario = {
        "world": {"size": [300, 300]},
        "layers": {"heat": {"initial": {"uniform": [0, 1]}, "diffuse": 0.2}},
    }
    run = faunarium.open(scenario, seed=1, threads=2)
    run.step()
    context = multiprocessing.get_context("fork")
    hashes = context.Queue()
    child = context.Process(target=lambda: (run.step(), hashes.put(run.hash)), daemon=True)
    child.start()
    run.step()
    assert hashes.get(timeout=60) == run.hash


def test_threads_with_little_stack_share_one_run(herd):
    def work():
        faunarium.open("wolf-sheep", set=SMALL).step()
        for _ in range(50):
            herd.step()
            herd.agents()

    usual = threading.stack_size(256 * 1024)
    try:
        with ThreadPoolExecutor(4) as pool:
            for job in [pool.submit(work) for _ in range(4)]:
                job.result()
    finally:
        threading.stack_size(usual)
    assert (herd.tick, herd.metric("total")) == (200, 405)


def test_python_runs_during_a_step_and_ctrl_c_ends_it(herd):
    def interrupt():
        while herd.tick == 0:
            pass
        signal.raise_signal(signal.SIGINT)

    # A process that a script starts in the background has no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        herd.step(10**7)
    assert herd.tick < 10**7
    assert herd.metric("total") == 5 + 2 * herd.tick
