"""Opening, stepping and reading."""

import datetime
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import DEER, SCENARIO, command

import faunarium


def test_the_hash_and_the_tables_are_the_commands():
    run = faunarium.open("wolf-sheep", seed=1, set={"species.wolf.count": 300})
    run.step(20)
    flags = ["--metrics=m.csv", "--agents=a.csv", "--layer=grass=g.csv", "--set=species.wolf.count=300"]
    printed = command("run", "wolf-sheep", "--seed=1", "--ticks=20", *flags)

    def read(name):
        return pd.read_csv(name)

    assert (run.tick, run.hash) == (20, printed["hash"])
    pd.testing.assert_frame_equal(run.metrics(), read("m.csv"), check_dtype=False)
    pd.testing.assert_frame_equal(run.agents().astype({"species": str}), read("a.csv"), check_dtype=False)
    np.testing.assert_array_equal(run.layer("grass"), np.loadtxt("g.csv", delimiter=","))


def test_metrics_and_records_have_dates(herd):
    herd.step(2)
    dates = list(pd.to_datetime(["2020-02-28", "2020-02-29", "2020-03-01"]))
    assert herd.metrics().to_dict("list") == {
        "tick": [0, 1, 2],
        "date": dates,
        "deer": [2] * 3,
        "total": [5, 7, 9],
    }
    assert herd.records("weighings").to_dict("list") == {
        "tick": [0, 1],
        "date": dates[:2],
        "mass": [2, 3],
        "who": [1, 1],
    }
    assert herd.date == dates[2]
    with pytest.warns(faunarium.ModelWarning, match="did you mean `weighings`"):
        assert herd.records("weighing").empty


def test_fields_keep_their_types(herd):
    herd.lua("local a = world.agents('deer'):min_by('id') a.mate, a.meals, a.home = a, { 1, 'x' }, vec(1, 2)")
    agents = herd.agents("deer", ["tame", "mood", "home", "meals", "mate"])
    assert agents.iloc[0].tolist() == [1, False, "calm", (1, 2, 0), [1, "x"], 1]
    assert (agents.tame.dtype, agents.mate.dtype, agents.mate.isna().tolist()) == (
        bool,
        "Int64",
        [False, True],
    )


def test_a_layer_is_y_then_x(herd):
    herd.lua("world.cell(vec(3, 1)).grass = 9")
    assert herd.layer("grass").shape == (3, 4)
    assert np.argwhere(herd.layer("grass") == 9).tolist() == [[1, 3]]


def test_running_until_a_test(herd):
    assert (herd.run_until("total >= 11"), herd.tick) == (True, 3)
    assert (herd.run_until(lambda run: run.agents().mass.max() > 8), herd.tick) == (True, 5)
    assert (herd.run_until("total < 0", ticks=2), herd.tick) == (False, 7)
    herd.finish()
    herd.finish()
    assert herd.tick == 10


def test_a_stop_ends_the_steps():
    run = faunarium.open(SCENARIO | {"stop": "total > 8"}, scripts={"deer": DEER})
    run.step(100)
    assert (run.tick, run.stopped) == (2, "total > 8")


def test_a_scenario_can_be_yaml_and_finds_files_here():
    Path("deer.lua").write_text("return species { state = { mass = 0 } }")
    herd = pd.DataFrame({"x": [1, 2], "y": [0, 1], "mass": [3.5, 7]})
    run = faunarium.open(
        "world: { size: [3, 3] }\nspecies: { deer: { file: herd.csv } }", files={"herd.csv": herd}
    )
    pd.testing.assert_frame_equal(run.agents()[["x", "y", "mass"]], herd, check_dtype=False)


def test_a_dataframe_is_a_table():
    days = pd.date_range("2020-02-28", periods=3, name="day")
    scenario = SCENARIO | {"tables": {"weather": {"time": "day", "set": {"params.gain": "rain"}}}}
    scenario["calendar"] = {"start": datetime.date(2020, 2, 28)}
    run = faunarium.open(
        scenario, scripts={"deer": DEER}, tables={"weather": pd.DataFrame({"rain": [1, 10, 0]}, days)}
    )
    run.step(2)
    assert run.metric("total") == 5 + 2 * 11

    run.set_table("weather", pd.DataFrame({"rain": [0, 0, 100]}, days))
    run.step()
    assert run.metric("total") == 5 + 2 * 111
    run.save("run.fauna")
    assert command("run", "run.fauna", "--ticks=0")["hash"] == run.hash


def test_scripts_print_and_warn_through_python(capsys):
    script = "return species { step = function(me) print('hello') me:chance(50) end }"
    run = faunarium.open({"species": {"a": {"count": 1}}}, scripts={"a": script})
    with pytest.warns(faunarium.ModelWarning, match="a.lua:1") as caught:
        run.step()
    run.fork().step()
    assert (capsys.readouterr().out, caught[0].filename) == ("hello\nhello\n", __file__)


def test_the_package_is_the_command_too():
    def exit_code(*arguments):
        return subprocess.run([sys.executable, "-m", "faunarium", *arguments], capture_output=True).returncode

    assert [exit_code("run", "life", "--ticks=1"), exit_code("run", "nothing"), exit_code("--what")] == [
        0,
        2,
        2,
    ]


@pytest.mark.parametrize(
    "days",
    [pd.date_range("2020-02-28", periods=2, tz="America/New_York"), pd.period_range("2020-02-28", periods=2)],
)
def test_dates_are_by_the_local_clock(days):
    scenario = SCENARIO | {"tables": {"rain": {"time": "day"}}}
    run = faunarium.open(
        scenario, scripts={"deer": DEER}, tables={"rain": pd.DataFrame({"day": days, "mm": [1, 2]})}
    )
    run.step()
    assert run.lua("world.now('rain').mm") == "2"


def test_agents_can_start_another_run(herd):
    herd.set_column("deer", "home", (1, 2))
    herd.set_column("deer", "vel.x", np.array([[3], [4]]))
    scenario = SCENARIO | {"species": {"deer": {"file": "herd.csv"}}}
    other = faunarium.open(scenario, scripts={"deer": DEER}, files={"herd.csv": herd.agents()})
    assert other.agents(fields=["home", "vel.x"]).to_numpy().tolist() == [
        [1, (1, 2, 0), 3],
        [2, (1, 2, 0), 4],
    ]
