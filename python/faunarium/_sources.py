"""A scenario and its files, given as Python values."""

import difflib
import io
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from faunarium import _values, errors
from faunarium.errors import InputError

Scenario = str | os.PathLike[str] | Mapping[str, Any]
Files = Mapping[str, str | bytes | pd.DataFrame]

SCENARIO_FILE = "scenario.yaml"


@dataclass(frozen=True)
class Settings:
    """How the engine opens a run."""

    seed: int | None = None
    overrides: list[str] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    threads: int | None = None
    history: int = 0
    series: bool = False
    strict: bool = False
    jit: bool = True


def limits(given: object) -> list[str]:
    return [
        f"{name}={_values.whole(f'the limit `{name}`', most)}"
        for name, most in _values.entries("`limits`", given)
    ]


def threads(given: object) -> int | None:
    return None if given is None else _values.whole("`threads`", given, 1, 1024)


def _plain(heading: object, cells: "pd.Series[Any]") -> Any:
    """As a table's file would have them: times by the local clock, and vecs, lists and maps as JSON."""
    if isinstance(cells.dtype, pd.DatetimeTZDtype):
        return cells.dt.tz_localize(None)
    if isinstance(cells.dtype, pd.PeriodDtype):
        return cells.dt.to_timestamp()
    if pd.api.types.is_timedelta64_dtype(cells):
        raise ValueError(f"`{heading}` holds spans of time; make them numbers, as with `.dt.days`")
    if cells.dtype == object:
        return cells.map(lambda cell: json.dumps(cell) if isinstance(cell, tuple | list | dict) else cell)
    return cells


def contents(name: str, given: object) -> bytes:
    """A DataFrame is CSV if the name says so, and otherwise Parquet."""
    if isinstance(given, str):
        return given.encode(errors="replace")
    if isinstance(given, bytes):
        return given
    if not isinstance(given, pd.DataFrame):
        raise _values.wrong(f"`{name}`", "text, bytes or a DataFrame", given)

    is_indexed = any(level is not None for level in given.index.names)
    file = io.BytesIO()
    try:
        if given.columns.has_duplicates:
            raise ValueError("two of its columns have one name")
        table = given.reset_index(drop=not is_indexed).rename(columns=str)
        table = pd.DataFrame({heading: _plain(heading, cells) for heading, cells in table.items()})
        if name.lower().endswith(".csv"):
            table.to_csv(file, index=False, na_rep="NA")
        else:
            table.to_parquet(file, index=False, compression="snappy")
    except (ValueError, TypeError, NotImplementedError) as cause:
        raise InputError(f"the DataFrame for `{name}` cannot be a table: {cause}") from None
    return file.getvalue()


@dataclass
class Given:
    """What stands for files beside the scenario, and which of them each table is."""

    files: list[tuple[str, bytes]]
    tables: dict[str, str] = field(default_factory=dict)

    @property
    def overrides(self) -> list[str]:
        return _values.assignments(
            "`tables`", {f"tables.{name}.file": file for name, file in self.tables.items()}
        )

    @classmethod
    def of(cls, scripts: object, tables: object, files: object) -> "Given":
        given = cls([(name, contents(name, item)) for name, item in _values.entries("`files`", files)])
        for name, code in _values.entries("`scripts`", scripts):
            file = name.removesuffix(".lua") + ".lua"
            given.files.append((file, contents(file, _values.text(f"the script `{name}`", code))))
        for name, table in _values.entries("`tables`", tables):
            if not isinstance(table, pd.DataFrame):
                raise _values.wrong(f"the table `{name}`", "a DataFrame", table)
            file = f"{name}.dataframe.parquet"
            given.files.append((file, contents(file, table)))
            given.tables[name] = file
        return given

    def locate(self, scenario: Scenario) -> str:
        """What the engine is to open. A dict, or YAML, becomes one of the files."""
        if isinstance(scenario, Mapping):
            scenario = _values.written("the scenario", scenario) + "\n"
        if isinstance(scenario, str) and (
            "\n" in scenario or (": " in scenario and not os.path.exists(scenario))
        ):
            self.files.append((SCENARIO_FILE, contents(SCENARIO_FILE, scenario)))
            return SCENARIO_FILE
        if not isinstance(scenario, str | os.PathLike):
            raise _values.wrong("the scenario", "a name, a path, a dict or YAML", scenario)
        return _values.path("the scenario", scenario)

    def warn_of_unused(self, used: list[str]) -> None:
        """`used` has the names of the model's files."""
        for name, _ in self.files:
            if name not in used:
                near = difflib.get_close_matches(name, [Path(file).name for file in used], n=1, cutoff=0.75)
                hint = f": did you mean `{near[0]}`?" if near else ""
                errors.warn(f"`{name}` is given, but the model does not use it{hint}")

    def write_into(self, folder: Path) -> None:
        for name, held in self.files:
            file = (folder / name).resolve()
            if not file.is_relative_to(folder.resolve()):
                raise InputError(f"`{name}` must be a name in or under the scenario's folder")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(held)
