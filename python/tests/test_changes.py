"""Changing a run, and its history."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import DEER, SCENARIO, command

import faunarium


def test_a_steered_run_replays_with_no_python(herd):
    herd.step()
    herd.set("params.gain", np.int64(2))
    herd.set_layer("grass", np.arange(12).reshape(4, 3).T)
    herd.set_column("deer", "mass", pd.Series([10, 20]))
    herd.set_column("deer", "tame", np.array([True, False]))
    herd.set_column("deer", "mood", "wary")
    herd.set_column("deer", "pos", np.array([[1, 1], [2, 2]]))
    herd.set_column("deer", "meals", [[1, 2], []])
    assert herd.spawn("deer", 3, at=(2, 0), mass=100) == [3, 4, 5]
    herd.kill([4, 5])
    herd.link("kin", 1, 3)
    herd.step()
    herd.reload(scripts={"deer": DEER.replace("+ world", "- world")})
    herd.lua("world.agents('deer'):max_by('mass').mood = 'wary'")
    herd.step(3)

    agents = herd.agents(fields=["x", "mass", "tame", "mood", "meals"])
    assert agents.to_numpy().tolist() == [
        [1, 1, 6, True, "wary", [1, 2]],
        [2, 2, 16, False, "wary", []],
        [3, 2, 96, False, "wary", []],
    ]
    assert herd.layer("grass")[1].tolist() == [1, 4, 7, 10]
    assert herd.links().to_dict("records") == [{"network": "kin", "from": 1, "to": 3, "trust": 2}]
    herd.save("run.fauna")
    assert command("replay", "run.fauna")["mismatch"] is None
    assert command("run", "run.fauna", "--ticks=0")["hash"] == herd.hash


def test_what_is_read_is_a_copy(herd):
    grass, agents = herd.layer("grass"), herd.agents()
    grass[0, 0] = 40
    herd.spawn("deer", 1000)
    herd.set_layer("grass", 99)
    del herd
    assert (grass.sum(), agents.mass.tolist()) == (40 + 11 * 2, [1, 4])


def test_cells_with_no_data_keep_none():
    run = faunarium.open({"layers": {"depth": {"file": "depth.csv"}}}, files={"depth.csv": "2,NA\n6,8\n"})
    run.set_layer("depth", run.layer("depth") / 2)
    np.testing.assert_array_equal(run.layer("depth"), [[1, np.nan], [3, 4]])


def test_a_change_in_the_past_replaces_the_future(herd):
    herd.step(4)
    last = herd.hash
    other = herd.fork()
    herd.rewind(2)
    assert (len(herd.metrics()), len(herd.records("weighings"))) == (3, 2)
    herd.step(2)
    assert herd.hash == last

    herd.rewind(2)
    herd.set("params.gain", 0)
    herd.step(2)
    assert herd.metrics().total.tolist() == [5, 7, 9, 9, 9]
    assert herd.records("weighings").mass.tolist() == [2, 3, 3, 3]
    assert (other.hash, other.metrics().total.tolist()) == (last, [5, 7, 9, 11, 13])


def reopened(run):
    run.save("run.fauna")
    return faunarium.open("run.fauna")


@pytest.mark.parametrize("copied", [reopened, lambda run: pickle.loads(pickle.dumps(run))])
def test_a_copy_has_the_whole_past_and_takes_new_scripts(herd, copied):
    herd.step(2)
    herd.set("params.gain", 10)
    herd.step()
    copy = copied(herd)
    copy.reload(scripts={"deer": DEER.replace("+ world", "- world")})
    copy.step()
    assert copy.metrics().total.tolist() == [5, 7, 9, 29, 9]
    assert copy.records("weighings").mass.tolist() == [2, 3, 13, 3]


def test_with_no_series_the_metrics_are_found_again():
    run = faunarium.open(SCENARIO, scripts={"deer": DEER}, series=False)
    for totals in [[5, 7], [5, 7, 9]]:
        run.step()
        assert run.metrics().total.tolist() == totals


def test_a_saved_script_changes_the_next_step():
    Path("deer.lua").write_text(DEER)
    run = faunarium.open(SCENARIO, watch=True)
    run.step()
    Path("deer.lua").write_text(DEER.replace("+ world", "+ 10 * world"))
    run.step()
    assert run.metric("total") == 27

    Path("deer.lua").write_text(DEER.replace("+ world", "+ + world"))
    for _ in range(2):
        with pytest.raises(faunarium.InputError, match=r"deer\.lua:7"):
            run.step()
    Path("deer.lua").write_text(DEER)
    run.step()
    assert (run.tick, run.metric("total")) == (3, 29)
