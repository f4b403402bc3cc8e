"""The engine's columns as DataFrames."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray

Columns = list[tuple[str, NDArray[Any] | list[Any]]]


def frame(columns: Columns, *, has_dates: bool = False, species: list[str] | None = None) -> pd.DataFrame:
    """Its arrays are the frame's own, and are not copied."""
    made: dict[str, Any] = {}
    for name, values in columns:
        while name in made:
            name = f"{name}."
        made[name] = _of_objects(values) if isinstance(values, list) else values
    if has_dates:
        made["date"] = made["date"].to_numpy().astype("datetime64[s]")
    if species is not None and "species" in made:
        made["species"] = pd.Categorical.from_codes(made["species"], pd.Index(species))
    return pd.DataFrame(made, copy=False)


def _of_objects(values: list[Any]) -> "pd.Series[Any]":
    """Ids and truths keep their types where some are missing."""
    kinds = set(map(type, values))
    if kinds == {int, type(None)} or kinds == {bool, type(None)}:
        return pd.Series(pd.array(values))
    return pd.Series(values, dtype=object).infer_objects()
