"""Vector maps agree with GDAL: what it writes, burns and projects, and what it reads.

Usage: python vectors.py PATH-OF-FAUNARIUM
"""

import csv
import io
import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FAUNARIUM = Path(sys.argv[1]).resolve()
UTM = "EPSG:32633"
WEST, NORTH, CELL, COLUMNS, ROWS = 500_000, 5_600_000, 50, 120, 80
CORNERS = [WEST, NORTH - ROWS * CELL, WEST + COLUMNS * CELL, NORTH]

# Each kind of file, by its name, with the options that make it.
KINDS = {
    "degrees.geojson": "-t_srs EPSG:4326 -lco RFC7946=YES -lco COORDINATE_PRECISION=10",
    "crs84.geojson": "-t_srs EPSG:4326",
    "projected.geojson": "-t_srs EPSG:32632",
    "sequence.geojsonl": "-t_srs EPSG:4326 -lco COORDINATE_PRECISION=10 -lco RS=YES",
    "plain.shp": "",
    "degrees.shp": "-t_srs EPSG:4326 -lco ENCODING=UTF-8",
    "heights.shp": "-t_srs EPSG:3857 -dim XYZM -lco ENCODING=CP1252",
    "plain.gpkg": "",
    "europe.gpkg": "-t_srs EPSG:3035 -dim XYZ",
    "measured.gpkg": "-t_srs EPSG:4326 -dim XYZM -nlt PROMOTE_TO_MULTI",
}

DEER = """
return species { state = { name = "", mass = -1, collar_number = 0, tame = false,
  seen = "" } }
"""

Json = dict[str, Any]
chance = random.Random(17)
temporary = tempfile.TemporaryDirectory()
folder = Path(temporary.name)


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{words}\n{done.stderr}"
    return done.stdout


def simulate(scenario: Json, *flags: str) -> None:
    """Runs on a world that has the extent of `CORNERS`, and allows no warning."""
    scenario["layers"] = {"all": {"file": "extent.geojson"}} | scenario.get(
        "layers", {}
    )
    (folder / "scenario.yaml").write_text(json.dumps(scenario))
    run(FAUNARIUM, "run", "scenario.yaml", "--strict", "--seed", 1, *flags)


def write(name: str, features: list[tuple[str, Any, Json]]) -> None:
    collection = {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": UTM}},
        "features": [
            {
                "type": "Feature",
                "properties": properties,
                "geometry": {"type": kind, "coordinates": coordinates},
            }
            for kind, coordinates, properties in features
        ],
    }
    (folder / name).write_text(json.dumps(collection))


def convert(source: str, kind: str) -> str:
    name = f"{Path(source).stem}_{kind}"
    run("ogr2ogr", name, source, *KINDS[kind].split())
    return name


def anywhere(margin: float) -> list[float]:
    return [
        chance.uniform(CORNERS[axis] + margin, CORNERS[axis + 2] - margin)
        for axis in (0, 1)
    ]


def star(center: list[float], radius: float) -> list[list[float]]:
    """A ring with many bays, from 0.5 to 1 radius from its centre."""
    ring = []
    for step in range(14):
        reach, angle = radius * chance.uniform(0.5, 1), step * math.tau / 14
        ring.append(
            [center[0] + reach * math.cos(angle), center[1] + reach * math.sin(angle)]
        )
    return [*ring, ring[0]]


def stand(center: list[float]) -> list[list[list[float]]]:
    return [star(center, 700), star(center, 250)]


def in_utm(name: str) -> list[Json]:
    """The features of a file, as GDAL reads and projects them."""
    text = run("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", name, "-t_srs", UTM)
    features: list[Json] = json.loads(text)["features"]
    return features


def table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO((folder / name).read_text("utf-8"))))


def on_map(agent: dict[str, str]) -> list[float]:
    return [WEST + float(agent["x"]) * CELL, NORTH - float(agent["y"]) * CELL]


def rasterized(name: str, *options: str) -> NDArray[np.float64]:
    run("ogr2ogr", "-overwrite", "utm.gpkg", name, "-t_srs", UTM, "-nln", "shapes")
    (folder / "gdal.tif").unlink(missing_ok=True)
    grid = ["-te", *CORNERS, "-ts", COLUMNS, ROWS]
    run("gdal_rasterize", *options, *grid, "utm.gpkg", "gdal.tif")
    run("gdal_translate", "-of", "AAIGrid", "gdal.tif", "gdal.asc")
    lines = (folder / "gdal.asc").read_text().splitlines()
    return np.loadtxt(lines[-ROWS:])


def check_burning(source: str, *options: str) -> None:
    """Every kind of file gives GDAL's cells, but for a few on the shapes' edges."""
    layers = {
        f"kind{index}": {"file": convert(source, kind), "field": "age"}
        for index, kind in enumerate(KINDS)
    }
    flags = [f"--layer={layer}={layer}.csv" for layer in layers]
    world = {"size": [COLUMNS, ROWS]}
    simulate({"ticks": 0, "world": world, "layers": layers}, *flags)

    expected = rasterized(source, "-a", "age", *options)
    assert 50 < np.count_nonzero(expected) < expected.size
    worst = 0
    for layer, keys in layers.items():
        differs = np.loadtxt(folder / f"{layer}.csv", delimiter=",") != expected
        for row, column in np.argwhere(differs):
            around = expected[
                max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2
            ]
            assert np.ptp(around) > 0, f"{keys} differs at {column}, {row}"
        worst = max(worst, int(differs.sum()))
    assert worst <= 3, f"{worst} cells of {source} differ"
    print(f"{source}: at most {worst} of {expected.size} cells differ")


def check_agents() -> None:
    worst = 0.0
    for kind in KINDS:
        name = convert("collars.geojson", kind)
        world = {"space": "continuous", "size": [COLUMNS, ROWS]}
        scenario = {"ticks": 0, "world": world, "species": {"deer": {"file": name}}}
        simulate(scenario, "--agents", "agents.csv")

        rows = zip(table("agents.csv"), in_utm(name), collars, strict=True)
        for agent, feature, (_, _, given) in rows:
            point = np.ravel(feature["geometry"]["coordinates"])[:2]
            worst = max(worst, math.dist(on_map(agent), point))
            assert worst < 0.01, f"{name} is {worst} m out"
            assert agent["name"] == given["name"], name
            assert agent["seen"] == given["seen"], name
            assert float(agent["mass"]) == (given["mass"] or -1), name
            assert int(agent["collar_number"]) == given["collar_number"], name
            assert agent["tame"] == str(given["tame"]).lower(), name
    print(f"points are within {worst * 1000:.4f} mm of ogr2ogr's")


def check_layers_of_a_package() -> None:
    run("ogr2ogr", "both.gpkg", "stands.geojson", "-nln", "old stands")
    run("ogr2ogr", "-update", "both.gpkg", "roads.geojson", "-nln", "roads")
    forest = {"file": "both.gpkg", "layer": "old stands", "where": "age > 40"}
    scenario: Json = {"ticks": 0, "world": {"size": [COLUMNS, ROWS]}}
    simulate(scenario | {"layers": {"forest": forest}}, "--layer", "forest=forest.csv")

    expected = rasterized("stands.geojson", "-burn", "1", "-where", "age > 40")
    assert (np.loadtxt(folder / "forest.csv", delimiter=",") == expected).all()

    unnamed = "layers.forest={ file: both.gpkg }"
    command = [str(FAUNARIUM), "run", "scenario.yaml", "--set", unnamed]
    refusal = subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
    assert "several layers" in refusal and "`roads`" in refusal, refusal


def check_that_gdal_reads_ours() -> None:
    (folder / "walker.lua").write_text(
        "return species { state = { name = 'Zoë', mass = 2.5 },"
        " step = function(me) me:move(world.random_direction()) end }"
    )
    scenario = {
        "ticks": 5,
        "world": {"space": "continuous", "size": [COLUMNS, ROWS], "edges": "wall"},
        "species": {"walker": {"count": 30}},
    }
    simulate(scenario, "--agents", "steps.csv", "--agents-every", "1")
    simulate(scenario, "--agents", "last.geojson", "--tracks", "tracks.geojson")
    steps = table("steps.csv")

    for agent, feature in zip(steps[-30:], in_utm("last.geojson"), strict=True):
        assert math.dist(on_map(agent), feature["geometry"]["coordinates"]) < 0.01
        read = [feature["properties"][key] for key in ("id", "name", "mass")]
        assert read == [int(agent["id"]), "Zoë", 2.5]

    tracks = in_utm("tracks.geojson")
    assert len(tracks) == 30
    for track in tracks:
        own = [step for step in steps if int(step["id"]) == track["properties"]["id"]]
        for step, point in zip(own, track["geometry"]["coordinates"], strict=True):
            assert math.dist(on_map(step), point) < 0.01
    print("GDAL reads our agents and tracks")


collars = [
    (
        "Point",
        anywhere(1),
        {
            "name": chance.choice(["Zoë", "Åsa", "big one"]),
            "mass": None if index % 7 == 3 else chance.randrange(1, 9000) / 64,
            "collar_number": 3_000_000_000 + index,
            "tame": index % 2 == 0,
            "seen": f"2021-03-{index % 28 + 1:02}",
            "age": index + 1,
        },
    )
    for index in range(100)
]
stands: list[tuple[str, Any, Json]] = [
    ("Polygon", stand(anywhere(0)), {"age": 10.5 * age}) for age in range(1, 9)
]
islands = [stand([WEST + east, NORTH - 2000]) for east in (1000, 3000)]
stands.append(("MultiPolygon", islands, {"age": 200}))
roads = [
    ("LineString", [anywhere(-300) for _ in range(4)], {"age": age})
    for age in range(1, 5)
]

west, south, east, north = CORNERS
extent = [[west, south], [east, south], [east, north], [west, north], [west, south]]
write("extent.geojson", [("Polygon", [extent], {})])
write("collars.geojson", collars)
write("stands.geojson", stands)
write("roads.geojson", roads)
write("wells.geojson", collars)
(folder / "deer.lua").write_text(DEER)

with temporary:
    check_burning("stands.geojson")
    check_burning("roads.geojson", "-at")
    check_burning("wells.geojson")
    check_agents()
    check_layers_of_a_package()
    check_that_gdal_reads_ours()
