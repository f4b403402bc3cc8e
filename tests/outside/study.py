"""Follows docs/study.md, and checks the study's output against its files with rasterio.

Give it the path of `faunarium`.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
from rasterio.warp import transform

ROOT = Path(__file__).resolve().parents[2]
STUDY = ROOT / "scenarios" / "deer-valley"


def follow_the_page(program: Path) -> None:
    page = (ROOT / "docs" / "study.md").read_text()
    for line in re.findall(r"^faunarium (.*)$", page, re.MULTILINE):
        subprocess.run([program, *shlex.split(line)], check=True, capture_output=True)
    [script] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    subprocess.run(
        [sys.executable, "-c", script],
        check=True,
        env=os.environ | {"MPLBACKEND": "agg"},
    )
    assert Path("figure.png").exists()


def check_places() -> None:
    deer, collars = pd.read_parquet("deer.parquet"), pd.read_csv(STUDY / "collars.csv")
    with rasterio.open(STUDY / "dem.tif") as heights:
        under = np.array(
            list(heights.sample(zip(deer.map_x, deer.map_y, strict=True)))
        )[:, 0]
        assert (under != heights.nodata).all(), "a deer is in the lake"
        east, north = transform("EPSG:4326", heights.crs, collars.lon, collars.lat)

    first = deer[deer.tick == 0]
    for x, y, mass in zip(east, north, collars.mass, strict=True):
        is_there = ((first.map_x - x).abs() <= 50) & ((first.map_y - y).abs() <= 50)
        assert mass in first.mass[is_there].to_numpy(), f"no deer starts at {x}, {y}"

    altitudes = pd.Series(under, dtype=float).groupby(deer.tick).mean()
    np.testing.assert_allclose(
        pd.read_csv("metrics.csv").altitude[altitudes.index], altitudes
    )


def check_dates() -> None:
    metrics = pd.read_csv("metrics.csv", parse_dates=["date"])
    assert list(metrics.date) == list(
        pd.date_range("2011-04-04", "2021-04-05", freq="7D")
    )
    deaths = pd.read_csv("records/deaths.csv", parse_dates=["date"])
    hunts = deaths.date[deaths.cause == "hunter"].drop_duplicates()
    assert list(hunts.dt.year) == list(range(2011, 2021))
    assert ((hunts.dt.month == 10) & hunts.dt.day.between(15, 21)).all()


if __name__ == "__main__":
    command = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        follow_the_page(command)
        check_places()
        check_dates()
        os.chdir(ROOT)
    print("The study's page runs, and its places and dates agree with its files")
