"""A scenario as a plain function from parameters and a seed to metrics."""

import dataclasses
import json
import secrets
import threading
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from faunarium import _sources, _values
from faunarium._engine import Session
from faunarium._sources import Files, Given, Scenario, Settings
from faunarium.errors import Error, InputError
from faunarium.run import Names


def _short_names(paths: list[str]) -> dict[str, str]:
    """Each path by its last word, unless another ends in that too."""
    endings = [path.rpartition(".")[2] for path in paths]
    counts = Counter(endings)
    return {ending: path for ending, path in zip(endings, paths, strict=True) if counts[ending] == 1}


def _settable(path: str) -> str:
    if path in ("seed", "ticks"):
        raise InputError(f"`{path}` is no parameter: give it as `Model(..., {path}=N)`")
    return path


def _rows(values: Any) -> list[Any] | None:
    """None if these are the values of one run."""
    if isinstance(values, pd.DataFrame):
        return values.to_dict("records")
    if isinstance(values, np.ndarray):
        return list(values) if values.ndim == 2 else None
    is_nested = isinstance(values, list) and all(isinstance(row, list | tuple | np.ndarray) for row in values)
    return values if is_nested and values else None


class Model:
    """Runs a scenario to its end for any values, as SALib, Optuna, pyABC and SciPy ask.

    It holds the model's files, so it can be pickled and called on any machine that has the package. Each
    thread keeps its scripts compiled from one call to the next.
    """

    def __init__(
        self,
        scenario: Scenario,
        parameters: Names | Mapping[str, str] = None,
        metrics: Names = None,
        *,
        ticks: int | None = None,
        seed: int | None = None,
        set: Mapping[str, Any] | None = None,
        scripts: Mapping[str, str] | None = None,
        tables: Mapping[str, pd.DataFrame] | None = None,
        files: Files | None = None,
        threads: int = 1,
        limits: Mapping[str, int] | None = None,
        strict: bool = False,
    ) -> None:
        """Loads and checks the scenario. What is not listed here is as for `faunarium.open`.

        Args:
            scenario: Any that `open` takes, but a saved run.
            parameters: The paths that a list of values stands for, in order. As a dict, it gives each a
                short name too: `{"meal": "species.wolf.params.meal"}`.
            metrics: Those to give. For one name and no list, a call gives that number alone. Left out: all.
            ticks: How long a run is, unless it stops. Left out: as the scenario says.
            seed: For a call that names none. Left out: a new one each time, whatever the scenario says.
            set: Values for every run.
            scripts: Lua by name.
            tables: DataFrames by name.
            files: What stands for other files.
            threads: For each run.
            limits: Changes to the sandbox's limits.
            strict: Whether warnings are errors.
        """
        given = Given.of(scripts, tables, files)
        location = given.locate(scenario)
        if Session.is_save(location):
            raise InputError(
                f"`{location}` is a saved run, and a Model starts from tick 0: open it, and fork that"
            )
        settings = Settings(
            seed=1,
            overrides=given.overrides + _values.assignments("`set`", set),
            files=given.files,
            limits=_sources.limits(limits),
            threads=_sources.threads(threads),
            strict=bool(strict),
        )
        session = Session.open(location, settings)
        given.warn_of_unused(session.file_names())
        facts = json.loads(session.describe())

        aliases = _values.entries("`parameters`", parameters if isinstance(parameters, Mapping) else None)
        self._short_names = _short_names(list(session.params()))
        self._short_names.update((name, _values.text("a path", path)) for name, path in aliases)
        self._parameters = _values.names("a path", parameters)
        if "seed" in dict(_values.entries("`set`", set)):
            _settable("seed")
        self._metrics: list[str] = _values.names("a metric", metrics) or facts["metrics"]
        self._is_single = isinstance(metrics, str)
        for name in self._metrics:
            session.metric(name)

        planned = facts["ticks_to_run"] if ticks is None else _values.whole("`ticks`", ticks)
        self._ticks = _values.GREATEST_WHOLE if planned is None else planned
        self._seed = None if seed is None else _values.whole("`seed`", seed)
        self._bundle = session.bundle()
        self._settings = dataclasses.replace(settings, files=[])
        self._local = threading.local()

    def __call__(self, values: Any = None, /, seed: Any = None, **named: Any) -> Any:
        """Makes a run, and gives its metrics at the end as a dict. One with no value is NaN.

        Args:
            values: A dict by path or short name, or a list in the order of `parameters`. With such a list in
                each row of an array or a DataFrame, it makes a run for each, and gives a row for each.
            seed: Decides every chance. For several rows it is one for all, or a list with one for each.
            **named: More values, by short name. A parameter's own name will do, if no other has it.
        """
        rows = _rows(values)
        if rows is None:
            results = self._run(self._by_path(values) | self._by_path(named), seed)
            return results[0] if self._is_single else dict(zip(self._metrics, results, strict=True))

        seeds = list(seed) if np.ndim(seed) == 1 else [seed] * len(rows)
        if len(seeds) != len(rows):
            raise InputError(f"{len(seeds)} seeds are given for {len(rows)} rows")
        jobs = [self._by_path(row) | self._by_path(named) for row in rows]
        table = np.array(list(map(self._run, jobs, seeds))).reshape(len(rows), len(self._metrics))
        if isinstance(values, pd.DataFrame):
            frame = pd.DataFrame(table, values.index, self._metrics)
            return frame.iloc[:, 0] if self._is_single else frame
        return table[:, 0] if self._is_single else table

    def _by_path(self, values: Any) -> dict[str, Any]:
        if values is not None and not hasattr(values, "items"):
            items = values if isinstance(values, list | tuple) else np.atleast_1d(values).tolist()
            if len(items) != len(self._parameters):
                raise InputError(f"{len(items)} values are given for the `parameters` {self._parameters}")
            values = dict(zip(self._parameters, items, strict=True))
        pairs = _values.entries("the values", values)
        return {_settable(self._short_names.get(name, name)): value for name, value in pairs}

    def _run(self, values: dict[str, Any], seed: int | None) -> list[float]:
        seed = self._seed if seed is None else _values.whole("`seed`", seed)
        seed = secrets.randbits(32) if seed is None else seed
        overrides = self._settings.overrides + _values.assignments("the values", values)

        # One in which a run fails is not used again.
        session: Session | None = vars(self._local).pop("session", None)
        try:
            if session is None:
                settings = dataclasses.replace(self._settings, seed=seed, overrides=overrides)
                session = Session.from_bundle(self._bundle, settings)
            else:
                session.restart(seed, overrides)
            session.run_until(None, self._ticks)
            results = [session.metric(name) for name in self._metrics]
        except Error as error:
            raise type(error)(f"{error}\n  = with {values} and seed {seed}", *error.args[1:]) from None
        self._local.session = session
        return [np.nan if result is None else result for result in results]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_local"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())

    def __repr__(self) -> str:
        return f"<Model from {self._parameters} to {self._metrics}>"
