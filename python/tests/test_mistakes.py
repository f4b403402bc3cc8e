"""A mistake is named, and changes nothing."""

import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import DEER, SCENARIO

import faunarium

MISTAKES = [
    ("agents", ["der"], "did you mean `deer`"),
    ("agents", ["deer", "mas"], "did you mean `mass`"),
    ("agents", [3], "must be text"),
    ("layer", ["gras"], "did you mean `grass`"),
    ("links", ["kim"], "did you mean `kin`"),
    ("metric", ["totl"], "did you mean `total`"),
    ("step", [-1], "0 or more"),
    ("step", [1.5], "a whole number"),
    ("step", [2**70], "at most"),
    ("rewind", [99], "has not reached tick 99"),
    ("run_until", ["totl > 3"], "did you mean `total`"),
    ("run_until", [3], "text or a function"),
    ("set", ["params.gian", 1], "gain"),
    ("set", ["params.gain", np.nan], "NaN"),
    ("set", ["params.gain", "much"], "number"),
    ("set", ["params.gain", object()], "must be a number"),
    ("set_layer", ["grass", np.zeros((4, 3))], r"\(3, 4\).*\(4, 3\)"),
    ("set_layer", ["grass", [[0] * 4, [0] * 4, [0, np.nan, 0, 0]]], "NaN.*x = 1, y = 2"),
    ("set_layer", ["grass", np.inf], "endless"),
    ("set_layer", ["grass", [[1], [1, 2]]], "array of numbers"),
    ("set_layer", ["grass", np.full((3, 4), "a")], "must be numbers"),
    ("set_column", ["deer", "mass", [1, 2, 3]], "2 agents.*not 3"),
    ("set_column", ["deer", "mass", np.array([9, np.nan])], "NaN"),
    ("set_column", ["deer", "mass", [9, "heavy"]], "index 1"),
    ("set_column", ["deer", "mass", pd.array([9, None])], "NaN|index 1"),
    ("set_column", ["deer", "mood", ["wary", "weary"]], "weary"),
    ("set_column", ["deer", "mas", [1, 2]], "did you mean `mass`"),
    ("set_column", ["deer", "x", [1, 99]], "no room"),
    ("set_column", ["deer", "mass", pd.Series([1, 2], [1, 0])], "sort_index"),
    ("set", ["params.gain", np.inf], "endless"),
    ("agents", ["\ud800"], "surrogate"),
    ("set_column", ["deer", "mass", pd.Series([1, 2], pd.Index([2, 3], name="id"))], "other ids"),
    ("set_column", ["deer", "mass", {1, 2}], "an array"),
    ("set_column", ["deer", "z", 5], "`z`"),
    ("set_table", ["t", pd.DataFrame({"a": pd.to_timedelta([1], "D")})], "spans of time"),
    ("lua", ["while true do end"], 'limits={"fuel": '),
    ("spawn", ["dear"], "did you mean `deer`"),
    ("spawn", ["deer", 10**12], "too many"),
    ("kill", [[1, 77]], "#77"),
    ("kill", ["1"], "a whole number"),
    ("lua", ["world.agents('deer'):random():die() error('oops')"], "oops"),
    ("set_table", ["t", [1, 2]], "a DataFrame"),
    ("set_table", ["t", pd.DataFrame({"a": [1, "x"]})], "cannot be a table"),
    ("save", ["no/such/folder.fauna"], "folder.fauna"),
    ("picture", [10**6], "at most"),
    ("animation", [5, 9], "has not reached tick 5"),
]


@pytest.mark.parametrize(("method", "arguments", "complaint"), MISTAKES)
def test_a_wrong_call(herd, method, arguments, complaint):
    before = herd.hash
    with pytest.raises(faunarium.Error, match=complaint):
        getattr(herd, method)(*arguments)
    assert herd.hash == before
    herd.step()
    assert herd.metric("total") == 7


def test_a_spawn_with_a_wrong_field_adds_nobody(herd):
    with pytest.raises(faunarium.InputError, match="did you mean `mass`"):
        herd.spawn("deer", 2, mas=3)
    assert herd.spawn("deer") == [3]


@pytest.mark.parametrize(
    ("scenario", "options", "complaint"),
    [
        ("wolf-shep", {}, "did you mean `wolf-sheep`"),
        (7, {}, "a name, a path"),
        ({"tics": 3}, {}, "did you mean `ticks`"),
        ("life", {"seed": -1}, "`seed`"),
        ("life", {"set": ["a=1"]}, "a dict"),
        ("life", {"threads": 0}, "`threads`"),
        ("wolf-sheep", {"limits": {"agents": 10}}, "agents"),
    ],
)
def test_a_wrong_opening(scenario, options, complaint):
    with pytest.raises(faunarium.Error, match=complaint):
        faunarium.open(scenario, **options)


def test_a_scripts_error_has_its_line():
    broken = DEER.replace("if me.id == 1", "if world.tick == 2 then me.mas = 1 end\n    if me.id == 1")
    run = faunarium.open(SCENARIO, scripts={"deer": broken})
    with pytest.raises(faunarium.ScriptError, match=r"me\.mas = 1") as raised:
        run.step(5)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line, run.tick, run.metric("total")) == ("deer.lua", 8, 2, 9)


def test_a_script_that_nothing_uses_is_named(herd):
    with pytest.warns(faunarium.ModelWarning, match="did you mean `sheep.lua`"):
        faunarium.open("wolf-sheep", scripts={"shep": "return species {}"})
    with pytest.warns(faunarium.ModelWarning, match="did you mean `deer.lua`"):
        assert herd.reload(scripts={"dear": DEER}) == []
