"""Makes up the maps and tables of scenarios/deer-valley. Takes the command's path.

Its counts come from a run of the model itself, with noise, so that a fit has a known
answer.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_origin
from rasterio.warp import transform

FOLDER = Path(__file__).parents[2] / "scenarios" / "deer-valley"
SYSTEM = "EPSG:32633"
WEST, NORTH, CELL = 500_000, 5_248_000, 100
COLUMNS, ROWS = 120, 80
NO_DATA = -9999
TRUE_VALUES = {"calving": 0.6, "hunting": 0.25}

Numbers = NDArray[np.float64]
chance = np.random.default_rng(17)


def river(column: Numbers) -> Numbers:
    """The row of the valley's floor."""
    return 42 + 11 * np.sin(column / 19) - column / 20


def to_degrees(columns: Numbers, rows: Numbers) -> Numbers:
    east, north = WEST + columns * CELL, NORTH - rows * CELL
    return np.column_stack(transform(SYSTEM, "EPSG:4326", east, north)).round(5)


def write_heights() -> None:
    rows, columns = np.indices((ROWS, COLUMNS), dtype=np.float64)
    across = np.abs(rows - river(columns))
    heights = 600 + 1.5 * columns + 1300 * (1 - np.exp(-((across / 30) ** 2)))
    for _ in range(14):
        angle, phase = chance.uniform(0, 2 * np.pi, 2)
        length = chance.uniform(2.5, 9)
        wave = np.sin((columns * np.cos(angle) + rows * np.sin(angle)) / length + phase)
        heights += wave * length * np.minimum(across, 25) / 5

    is_lake = ((columns - 88) / 11) ** 2 + (across / 3.5) ** 2 < 1
    cells = np.where(is_lake, NO_DATA, heights).astype(np.int16)
    with rasterio.open(
        FOLDER / "dem.tif",
        "w",
        width=COLUMNS,
        height=ROWS,
        count=1,
        dtype="int16",
        crs=SYSTEM,
        transform=from_origin(WEST, NORTH, CELL, CELL),
        nodata=NO_DATA,
        compress="deflate",
        predictor=2,
    ) as file:
        file.write(cells, 1)


def blob(
    column: float,
    row: float,
    width: float,
    height: float,
    properties: dict[str, object],
) -> str:
    angles = np.linspace(0, -2 * np.pi, 12, endpoint=False)
    reach = chance.uniform(0.8, 1.1, len(angles))
    ring = to_degrees(
        column + width * reach * np.cos(angles), row + height * reach * np.sin(angles)
    ).tolist()
    geometry = {"type": "Polygon", "coordinates": [ring + ring[:1]]}
    return json.dumps(
        {"type": "Feature", "properties": properties, "geometry": geometry}
    )


def write_shapes(name: str, features: list[str]) -> None:
    (FOLDER / name).write_text(
        '{"type": "FeatureCollection", "features": [\n'
        + ",\n".join(features)
        + "\n]}\n"
    )


def write_stands() -> None:
    columns = np.linspace(8, 112, 16)
    rows = river(columns) + np.resize([-11, 11], 16) + chance.uniform(-2, 2, 16)
    ages = chance.integers(20, 140, 16).tolist()
    write_shapes(
        "stands.geojson",
        [
            blob(x, y, 7, 5, {"age": age})
            for x, y, age in zip(columns, rows, ages, strict=True)
        ],
    )


def write_collars() -> None:
    columns = chance.uniform(10, 70, 12)
    places = to_degrees(columns, river(columns) + chance.uniform(-8, 8, 12))
    collars = {
        "collar": [f"C{number:02}" for number in range(1, 13)],
        "lon": places[:, 0],
        "lat": places[:, 1],
        "sex": np.resize(["female", "female", "male"], 12),
        "mass": chance.normal(24, 2, 12).round(1),
    }
    pd.DataFrame(collars).to_csv(FOLDER / "collars.csv", index=False)


def write_weather() -> None:
    dates = pd.date_range("2011-04-04", "2021-04-05", freq="7D")
    winters = chance.normal(0, 1.5, 12)[(dates + pd.DateOffset(months=6)).year - 2011]
    season = -np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 15) / 365)
    temperature = (
        8 + 10 * season + winters * (season < 0) + chance.normal(0, 2, len(dates))
    )
    growth = np.clip(temperature - 4, 0, None) / 1500
    weather = {
        "date": dates,
        "temperature": temperature.round(1),
        "growth": growth.round(4),
    }
    pd.DataFrame(weather).to_csv(FOLDER / "weather.csv", index=False)


def write_counts(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        metrics = Path(folder) / "metrics.csv"
        settings = [
            f"--set=params.{name}={value}" for name, value in TRUE_VALUES.items()
        ]
        subprocess.run(
            [program, "run", FOLDER, "--seed=99", "--metrics", metrics, *settings],
            check=True,
        )
        run = pd.read_csv(metrics, parse_dates=["date"])

    is_counted = (
        run.date.dt.month.isin([4, 9]) & (run.date.dt.day <= 7) & (run.tick > 0)
    )
    counts = run.loc[is_counted, ["date", "deer", "in_park"]].set_index("date")
    (counts * chance.normal(1, 0.04, counts.shape)).round().astype(int).to_csv(
        FOLDER / "counts.csv"
    )


if __name__ == "__main__":
    write_heights()
    write_stands()
    write_shapes("park.geojson", [blob(36, 32, 24, 26, {"name": "Valley park"})])
    write_collars()
    write_weather()
    write_counts(sys.argv[1])
