"""Models as functions, sweeps and fits."""

import math
import pickle
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from conftest import DEER, SCENARIO
from SALib.analyze import sobol
from SALib.sample.sobol import sample

import faunarium
import faunarium.experiments

GAINS = {"scenario": SCENARIO, "ticks": 3, "series": 1, "vary": {"params.gain": [1, 2, 5]}}


def test_a_model_takes_values_in_any_form():
    model = faunarium.Model(SCENARIO, {"gain": "params.gain"}, scripts={"deer": DEER}, ticks=3)
    assert model() == {"deer": 2, "total": 11}
    assert model([2]) == model(gain=2) == model({"params.gain": 2}) == {"deer": 2, "total": 17}
    assert model()["total"] == 11
    assert model(np.array([[0], [10]])).tolist() == [[2, 5], [2, 65]]
    assert model([[0], [10]], seed=[1, 2]).tolist() == [[2, 5], [2, 65]]
    assert model(pd.DataFrame({"gain": [0, 10]})).total.tolist() == [5, 65]
    assert model(2)["total"] == 17
    for values, complaint in [
        ([1, 2], "2 values"),
        ([np.nan], "NaN"),
        ({"params.gian": 1}, "gain"),
        ({"seed": 1}, "no parameter"),
    ]:
        with pytest.raises(faunarium.InputError, match=complaint):
            model(values)


def test_a_model_gives_what_a_run_does():
    model = faunarium.Model("wolf-sheep", ["species.wolf.count"], "sheep", ticks=5)
    for wolves, seed in [(10, 1), (300.0, 2), (10, 1)]:
        run = faunarium.open("wolf-sheep", seed=seed, set={"species.wolf.count": int(wolves)})
        run.step(5)
        assert model([wolves], seed) == run.metric("sheep")


def test_salib_finds_the_ishigami_indices():
    paths = ["params.x1", "params.x2", "params.x3"]
    problem = {"num_vars": 3, "names": paths, "bounds": [[-math.pi, math.pi]] * 3}
    inputs = sample(problem, 2048, calc_second_order=False, seed=1)
    found = sobol.analyze(
        problem, faunarium.Model("ishigami", paths, "y")(inputs), calc_second_order=False, seed=1
    )

    # The partial variances for a = 7 and b = 0.1 (Sobol and Levitan, 1999).
    first, second, joint = (1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * math.pi**8 * 8 / 225
    total = first + second + joint
    np.testing.assert_allclose(found["S1"], [first / total, second / total, 0], atol=0.02)
    np.testing.assert_allclose(
        found["ST"], [(first + joint) / total, second / total, joint / total], atol=0.02
    )


def test_optuna_finds_the_best_value():
    model = faunarium.Model(SCENARIO, metrics="total", scripts={"deer": DEER})
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(lambda trial: abs(model(gain=trial.suggest_int("gain", 0, 9)) - 145), n_trials=30)
    assert study.best_params == {"gain": 7}


def test_a_sweep_from_a_dict(capsys):
    results = faunarium.sweep(GAINS, scripts={"deer": DEER})
    assert results.runs[["params.gain", "total"]].to_numpy().tolist() == [[1, 11], [2, 17], [5, 35]]
    assert results.series.date.max() == pd.Timestamp("2020-03-02")
    assert results.report.is_file()
    assert "3/3" in capsys.readouterr().err
    with pytest.raises(faunarium.InputError, match="only runs, series"):
        results.table("sobol")


def test_a_sweep_from_a_file():
    Path("e.yaml").write_text(
        "scenario: ishigami\nvary: { params.x2: [0, 1.5707963267948966] }\nset: { params.x1: 0 }"
    )
    assert faunarium.sweep("e.yaml", progress=False).runs.y.tolist() == [0, 7]
    assert len(faunarium.Results("e-results").runs) == 2


@pytest.mark.parametrize("out", [None, "results"])
def test_an_interrupted_sweep_carries_on(out, monkeypatch):
    experiment = {"scenario": "wolf-sheep", "ticks": 5, "replicates": 150}
    starts = []

    class Bar(faunarium.experiments.tqdm):
        def __init__(self, initial, **_):
            starts.append(initial)
            super().__init__(disable=True)

        def update(self, done):
            if len(starts) == 1 and done > 0:
                raise KeyboardInterrupt

    whole = faunarium.sweep(experiment, progress=False).runs
    monkeypatch.setattr(faunarium.experiments, "tqdm", Bar)
    with pytest.raises(KeyboardInterrupt):
        faunarium.sweep(experiment, out)
    pd.testing.assert_frame_equal(faunarium.sweep(experiment, out).runs, whole)
    assert starts[0] == 0 < starts[1]


def test_a_fit_to_a_dataframe():
    seen = pd.DataFrame(
        {"date": pd.to_datetime(["2020-02-29", "2020-03-02"]), "total": [5 + 2 * 3, 5 + 6 * 3]}
    )
    fit = {"file": seen, "runs": 100, "rounds": 3}
    experiment = {"scenario": SCENARIO, "vary": {"params.gain": {"from": 0, "to": 10}}, "fit": fit}
    results = faunarium.sweep(experiment, scripts={"deer": DEER}, progress=False)
    assert results.estimates["median"].item() == pytest.approx(3, abs=0.05)
    assert results.accepted.weight.sum() == pytest.approx(1)


def test_temporary_results_can_be_pickled():
    results = faunarium.sweep(GAINS, scripts={"deer": DEER}, progress=False)
    folder, pickled = results.folder, pickle.dumps(results)
    del results
    assert not folder.exists()
    assert pickle.loads(pickled).runs.total.tolist() == [11, 17, 35]
