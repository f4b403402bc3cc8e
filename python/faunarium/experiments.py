"""Sweeps and fits."""

import os
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from faunarium import _engine, _sources, _values, errors
from faunarium._sources import Files, Given, Settings
from faunarium._temporary import TemporaryFolder
from faunarium.errors import FileError, InputError

EXPERIMENT_FILE = "experiment.yaml"
# The keys of an experiment that have a `file`.
PARTS_WITH_FILES = ("sample", "fit")
FILES_NEED_A_DICT = "`scripts`, `tables` and `files` go with an experiment whose scenario is a dict"

# The folders of sweeps that named none and were interrupted, by their files.
_unfinished: dict[object, TemporaryFolder] = {}


class Results:
    """The tables in an experiment's folder, whether Python or the command made it.

    Attributes:
        folder: Where they are.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        """Opens the folder of a finished experiment."""
        self.folder = Path(_values.path("the folder", folder)).absolute()
        self._temporary: TemporaryFolder | None = None
        if not (self.folder / "runs.parquet").is_file():
            raise InputError(f"`{folder}` holds no finished experiment; `faunarium.sweep` carries one on")

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each run, with its values and its final metrics."""
        return self.table("runs")

    @property
    def series(self) -> pd.DataFrame:
        """The same for each recorded tick, if the experiment has `series`."""
        return self.table("series")

    @property
    def accepted(self) -> pd.DataFrame:
        """A fit's accepted runs, with their weights."""
        return self.table("accepted")

    @property
    def estimates(self) -> pd.DataFrame:
        """The median and the 95% interval of each parameter of a fit."""
        return self.table("estimates")

    @property
    def report(self) -> Path:
        """The page to open in a browser."""
        return self.folder / "report.html"

    def table(self, name: str) -> pd.DataFrame:
        """Any table by its name in the folder, such as "sobol", "agents" or "records/kills"."""
        files = [*sorted(self.folder.rglob("*.csv")), *sorted(self.folder.rglob("*.parquet"))]
        known = {file.relative_to(self.folder).with_suffix("").as_posix(): file for file in files}
        known = {key: file for key, file in known.items() if not key.startswith(("inputs/", "shards/"))}
        if _values.text("a table's name", name) not in known:
            raise InputError(f"these results have no table `{name}`, only {', '.join(sorted(known))}")

        file = known[name]
        table = pd.read_parquet(file) if file.suffix == ".parquet" else pd.read_csv(file)
        if _has_calendar_dates(table):
            table["date"] = table["date"].to_numpy(na_value="NaT").astype("datetime64[s]")
        return table

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._temporary is not None:
            self.folder = self._temporary.path

    def __repr__(self) -> str:
        return f"<Results in {self.folder}>"


def _has_calendar_dates(table: pd.DataFrame) -> bool:
    """A calendar's dates follow the ticks, and are text. Any other `date` is the user's own."""
    headings = list(table.columns)
    follows_ticks = headings.count("date") == 1 and ("tick", "date") in pairwise(headings)
    return follows_ticks and not pd.api.types.is_numeric_dtype(table["date"])


def sweep(
    experiment: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    *,
    scripts: Mapping[str, str] | None = None,
    tables: Mapping[str, pd.DataFrame] | None = None,
    files: Files | None = None,
    threads: int | None = None,
    limits: Mapping[str, int] | None = None,
    strict: bool = False,
    progress: bool = True,
) -> Results:
    """Runs a sweep or a fit on every core. After Ctrl-C, the same call carries on.

    Args:
        experiment: Its YAML file, a folder of results to carry on with, or its keys as a dict. In a dict,
            `scenario` may be a dict too, and the `file` of `sample` or `fit` a DataFrame.
        out: The folder for the results. Left out: for a file, as the command chooses; for a dict, one that
            lasts as long as the `Results`.
        scripts: For a scenario that is a dict, as for `faunarium.open`.
        tables: Likewise.
        files: Likewise. Such a scenario must be given every file that is not built in.
        threads: How many runs are made at once.
        limits: Changes to the sandbox's limits.
        strict: Whether a warning fails its run.
        progress: Whether to show a bar.
    """
    settings = Settings(
        threads=_sources.threads(threads), limits=_sources.limits(limits), strict=bool(strict)
    )
    given = Given.of(scripts, tables, files)
    folder = None if out is None else Path(_values.path("`out`", out))

    if not isinstance(experiment, Mapping):
        if given.files:
            raise InputError(FILES_NEED_A_DICT)
        file = Path(_values.path("the experiment", experiment))
        is_results = (file / "manifest.json").is_file()
        usual = file if is_results else Path(f"{file.absolute().stem}-results")
        return _run(file, folder or usual, settings, progress)

    _add_experiment(experiment, given)
    if folder is not None:
        return _run(_write_inputs(given, folder), folder, settings, progress)

    key = tuple(given.files)
    temporary = _unfinished.pop(key, None) or TemporaryFolder()
    try:
        results = _run(_write_inputs(given, temporary.path), temporary.path, settings, progress)
    except KeyboardInterrupt:
        _unfinished[key] = temporary
        raise
    results._temporary = temporary
    return results


def _add_experiment(experiment: Mapping[str, Any], given: Given) -> None:
    """Makes the experiment, and what it holds, files among those that are given."""
    keys = dict(experiment)
    if "scenario" not in keys:
        raise InputError("an experiment needs a `scenario`")
    has_own_files = bool(given.files)
    location = given.locate(keys["scenario"])
    is_given = location in dict(given.files)
    if has_own_files and not is_given:
        raise InputError(FILES_NEED_A_DICT)
    is_on_disk = not is_given and os.path.exists(location)
    keys["scenario"] = os.path.abspath(location) if is_on_disk else location

    for name, file in given.tables.items():
        keys["set"] = {f"tables.{name}.file": file, **dict(_values.entries("`set`", keys.get("set")))}
    for part in PARTS_WITH_FILES:
        if isinstance(keys.get(part), Mapping) and "file" in keys[part]:
            name, contents = _as_file(part, keys[part]["file"])
            given.files.append((name, contents))
            keys[part] = {**keys[part], "file": name}
    given.files.append(
        (EXPERIMENT_FILE, _sources.contents(EXPERIMENT_FILE, _values.written("the experiment", keys)))
    )


def _as_file(part: str, table: object) -> tuple[str, bytes]:
    if isinstance(table, pd.DataFrame):
        return f"{part}.csv", _sources.contents(f"{part}.csv", table)
    file = Path(_values.path(f"the `file` of `{part}`", table))
    try:
        return f"{part}/{file.name}", file.read_bytes()
    except OSError as cause:
        raise FileError(f"`{file}` cannot be read: {cause.strerror}") from None


def _write_inputs(given: Given, folder: Path) -> Path:
    try:
        given.write_into(folder / "inputs")
    except OSError as cause:
        raise FileError(f"`{folder}` cannot be written: {cause.strerror}") from None
    return folder / "inputs" / EXPERIMENT_FILE


def _run(file: Path, folder: Path, settings: Settings, progress: bool) -> Results:
    bar: tqdm[Any] | None = None

    def tell(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            bar = tqdm(initial=done, total=total, unit="run", disable=not progress)
        bar.update(done - bar.n)

    try:
        failures = _engine.sweep(file, folder, settings, tell)
    finally:
        if bar is not None:
            bar.close()
    if failures:
        errors.warn("some runs failed; see the column `error`:\n" + "\n".join(failures[:5]))
    return Results(folder)
