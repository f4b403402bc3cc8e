import json
import os
import subprocess
import sys

import pytest

import faunarium

# Two agents weigh 1 and 4, and gain `gain` in each tick.
SCENARIO = {
    "seed": 1,
    "ticks": 10,
    "calendar": {"start": "2020-02-28", "tick": "1 day"},
    "world": {"size": [4, 3], "edges": "wall"},
    "params": {"gain": 1},
    "layers": {"grass": {"initial": 2, "max": 50}},
    "species": {"deer": {"agents": [{"at": [0, 0], "mass": 1}, {"at": [3, 2], "mass": 4}]}},
    "networks": {"kin": {"state": {"trust": 2}}},
    "metrics": {"total": {"sum": "deer.mass"}},
}
DEER = """return species {
  state = {
    mass = 0, tame = false, mood = field("calm", { choices = { "calm", "wary" } }),
    home = vec(0, 0), meals = list(), mate = ref(),
  },
  step = function(me)
    me.mass = me.mass + world.params.gain
    if me.id == 1 then world.record("weighings", { who = me, mass = me.mass }) end
  end,
}"""


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def herd():
    return faunarium.open(SCENARIO, scripts={"deer": DEER})


def command(*arguments):
    """What the command prints as JSON. `scripts/test-python` names one that is not the package."""
    program = os.environ.get("FAUNARIUM_COMMAND")
    words = [program] if program else [sys.executable, "-m", "faunarium"]
    done = subprocess.run([*words, *arguments, "--json"], capture_output=True, text=True, check=True)
    return json.loads(done.stdout)
