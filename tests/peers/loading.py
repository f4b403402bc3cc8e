"""Loading a large table with pandas, and a large GeoTIFF with rasterio.

Given `write`, it makes the files in the current folder. Given the name of a case, it
prints the milliseconds that loading takes after the imports, and the number of values.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet  # noqa: F401 (pandas would import it while it is timed)
import rasterio

STATIONS, DAYS, SIDE = 250, 4000, 5000


def write_table(rng: np.random.Generator) -> None:
    rows = STATIONS * DAYS
    table = pd.DataFrame(
        {
            "date": pd.date_range("2020-01-01", periods=DAYS).repeat(STATIONS),
            "station": [f"st{number}" for number in range(STATIONS)] * DAYS,
            "rain": rng.exponential(3, rows).round(1),
            "temperature": rng.normal(10, 8, rows).round(2),
            "wind": rng.gamma(2, 2, rows).round(1),
            "birds": rng.poisson(40, rows),
        }
    )
    table.to_csv("weather.csv", index=False)
    table.to_parquet("weather.parquet")


def write_map(rng: np.random.Generator) -> None:
    hills = 300 * np.sin(np.arange(SIDE) / 200)
    heights = 800 + hills + hills[:, None] + rng.normal(0, 1, (SIDE, SIDE))
    with rasterio.open(
        "height.tif",
        "w",
        width=SIDE,
        height=SIDE,
        count=1,
        dtype="float32",
        crs="EPSG:32633",
        transform=rasterio.Affine(30, 0, 400_000, 0, -30, 5_600_000),
        compress="deflate",
        tiled=True,
    ) as file:
        file.write(heights.astype("float32"), 1)


def read_csv() -> pd.DataFrame:
    return pd.read_csv("weather.csv", parse_dates=["date"])


CASES: dict[str, Callable[[], Any]] = {
    "csv": read_csv,
    "indexed": lambda: (
        read_csv().set_index(["station", "date"], drop=False).sort_index()
    ),
    "parquet": lambda: pd.read_parquet("weather.parquet"),
    # A layer holds 64-bit floats.
    "geotiff": lambda: rasterio.open("height.tif").read(1, out_dtype="float64"),
}

if sys.argv[1] == "write":
    write_table(np.random.default_rng(1))
    write_map(np.random.default_rng(2))
else:
    began = time.perf_counter()
    values = CASES[sys.argv[1]]().size
    print(1e3 * (time.perf_counter() - began), values)
