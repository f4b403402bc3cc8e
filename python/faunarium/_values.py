"""Checking what Python gives, and writing it as a scenario would have it."""

import datetime
import json
import math
import operator
import os
import re
import reprlib
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from faunarium.errors import InputError

GREATEST_WHOLE = 2**64 - 1
DEEPEST_NESTING = 50


def wrong(what: str, wanted: str, value: object) -> InputError:
    return InputError(f"{what} must be {wanted}, not {reprlib.repr(value)}")


def whole(what: str, value: Any, least: int = 0, most: int = GREATEST_WHOLE) -> int:
    """A float with no fraction will do, since that is what R and samplers give."""
    number = value
    if isinstance(value, float | np.floating) and float(value).is_integer():
        number = int(value)
    if isinstance(number, bool) or not hasattr(number, "__index__") or np.ndim(number) > 0:
        raise wrong(what, "a whole number", value)
    if not least <= number <= most:
        raise wrong(what, f"{least} or more" if number < least else f"at most {most:,}", value)
    return operator.index(number)


def text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(what, "text", value)
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise wrong(what, "text with no lone surrogate", value)
    return value


def path(what: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise wrong(what, "a path", value)
    return os.path.expanduser(os.fsdecode(value))


def names(what: str, value: object) -> list[str]:
    """One, several, or None for none."""
    if value is None:
        return []
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [text(what, value)]
    return [text(what, name) for name in value]


def entries(what: str, value: object) -> list[tuple[str, Any]]:
    if value is None:
        return []
    if not hasattr(value, "items"):
        raise wrong(what, "a dict", value)
    return [(text(f"a key of {what}", key), item) for key, item in value.items()]


def written(what: str, value: Any, depth: int = 0) -> str:
    """As YAML. Each entry of a dict has a line, so that an error can point to it."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"{what} is nested too deeply, or holds itself")
    if isinstance(value, np.datetime64):
        value = str(value)
    elif isinstance(value, np.ndarray | np.generic):
        value = value.tolist()

    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{what} cannot be {'NaN' if math.isnan(value) else 'endless'}")
    if isinstance(value, str):
        text(what, value)
    if value is None or isinstance(value, bool | int | float | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, datetime.date | os.PathLike):
        return written(what, os.fspath(value) if isinstance(value, os.PathLike) else value.isoformat())
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(written(what, item, depth + 1) for item in value) + "]"
    if isinstance(value, Mapping):
        indent = "\n" + "  " * (depth + 1)
        pairs = (
            f"{written(what, key)}: {written(f'`{key}`', item, depth + 1)}" for key, item in value.items()
        )
        return "{" + ",".join(indent + pair for pair in pairs) + " }"
    raise wrong(what, "a number, true or false, text, a list or a dict", value)


def assignments(what: str, values: object) -> list[str]:
    """As `--set` takes them."""
    return [f"{key}={written(f'`{key}`', value)}" for key, value in entries(what, values)]


def numbers(what: str, values: Any) -> NDArray[np.float64]:
    try:
        array = np.ma.filled(values, np.nan) if np.ma.isMaskedArray(values) else np.asarray(values)
    except (ValueError, TypeError):
        raise wrong(what, "an array of numbers", values) from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be numbers, not values of the type {array.dtype}")
    return np.require(array, np.float64, ["C", "A"])


def place(what: str, value: Any) -> list[float] | None:
    if value is None:
        return None
    parts = numbers(what, value)
    if parts.shape not in [(2,), (3,)] or not np.isfinite(parts).all():
        raise wrong(what, "(x, y) or (x, y, z), with no NaN", value)
    return [*parts.tolist(), 0.0][:3]


def column(field: str, values: Any, ids: NDArray[Any]) -> NDArray[Any] | list[str]:
    """What the engine takes for a field of these agents. A single value serves for all."""
    what = f"`{field}`"
    if isinstance(values, Set | bytes):
        raise wrong(f"the values for {what}", "an array, a Series or a list", values)
    if isinstance(values, pd.Series | pd.DataFrame):
        _require_order(what, values.index, ids)
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    is_single = isinstance(values, str | tuple | Mapping) or not isinstance(values, Iterable)
    if is_single or getattr(values, "ndim", 1) == 0:
        values = [values] * len(ids)
    if getattr(values, "shape", ())[1:] == (1,):
        values = values[:, 0]

    if not isinstance(values, np.ndarray) or values.ndim > 1 or values.dtype.kind not in "biuf":
        return [written(f"{what} at index {index}", _or_none(value)) for index, value in enumerate(values)]
    return values.astype(np.uint8) if values.dtype.kind == "b" else numbers(what, values)


def _or_none(value: object) -> object:
    return None if value is pd.NA else value


def _require_order(what: str, index: "pd.Index[Any]", ids: NDArray[Any]) -> None:
    if index.name == "id" and not np.array_equal(index, ids):
        raise InputError(f"the values for {what} have other ids than the living agents, or another order")
    if not index.is_monotonic_increasing:
        raise InputError(
            f"the values for {what} are taken in order of id, and these have been sorted otherwise: "
            "call `sort_index()`, or `to_numpy()` if the order is right"
        )
