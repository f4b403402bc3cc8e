"""Rasters agree with GDAL: what it writes, resamples and projects, and what it reads.

Usage: python rasters.py PATH-OF-FAUNARIUM
"""

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.crs import CRS
from rasterio.transform import from_origin

FAUNARIUM = Path(sys.argv[1]).resolve()
UTM = "EPSG:32633"
WEST, NORTH, CELL, COLUMNS, ROWS = 500_010, 5_600_040, 30, 72, 48
TILED = "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32"

# Each kind of file is what gdal_translate makes of a source, with these options.
KINDS = {
    "heights": [
        "",
        "-co COMPRESS=LZW",
        "-co COMPRESS=PACKBITS -co BLOCKYSIZE=7",
        f"-co COMPRESS=DEFLATE {TILED}",
        f"-co COMPRESS=DEFLATE -co PREDICTOR=3 {TILED}",
        "-co COMPRESS=ZSTD -co PREDICTOR=2",
        "-co COMPRESS=LZW -co PREDICTOR=3 -ot Float64",
        "-co COMPRESS=LZW -co ENDIANNESS=BIG -ot Float64",
        f"-co BIGTIFF=YES -co COMPRESS=ZSTD {TILED}",
        f"-co SPARSE_OK=YES {TILED}",
        "-of COG -co BLOCKSIZE=32 -co PREDICTOR=YES",
        "-co NBITS=16",
        "-mo AREA_OR_POINT=Point",
        "-co PROFILE=BASELINE -co TFW=YES -a_nodata none -ot UInt16",
        "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG",
        "-ot Int16 -a_scale 0.25 -a_offset 10",
        "-ot Int32 -co COMPRESS=DEFLATE -co PREDICTOR=2",
        "-ot Int64",
        "-of AAIGrid -ot Float64",
    ],
    "classes": [
        "",
        "-co NBITS=4 -co COMPRESS=LZW",
        "-of COG",
    ],
    "bands": [
        "-b 1 -a_nodata 200",
        "-b 1 -co PIXELTYPE=SIGNEDBYTE",
        "-b 1 -ot UInt16 -co NBITS=11",
        "-b 1 -ot UInt32",
        "-b 1 -ot UInt64",
        "-b 1 -of PNG",
        "-co INTERLEAVE=PIXEL -co COMPRESS=LZW -co PREDICTOR=2",
        f"-co INTERLEAVE=PIXEL -ot Float32 -co COMPRESS=ZSTD -co PREDICTOR=3 {TILED}",
        "-co INTERLEAVE=BAND -co BLOCKYSIZE=5",
        f"-co INTERLEAVE=BAND -co COMPRESS=DEFLATE {TILED}",
        "-b 1 -b 2 -b 3 -b 1 -co PHOTOMETRIC=RGB -co ALPHA=YES",
        "-mask 1 --config GDAL_TIFF_INTERNAL_MASK YES",
    ],
    "lowest": ["-co COMPRESS=LZW"],
    "nan": ["-co COMPRESS=DEFLATE"],
}

# Each with a longitude and a latitude that it is meant for.
SYSTEMS = {
    "EPSG:4326": (15, 50),
    "EPSG:32733": (15, -20),
    "EPSG:25832": (9, 50),
    "EPSG:26910": (-122, 45),
    "EPSG:3857": (15, 50),
    "EPSG:3395": (15, 50),
    "EPSG:3035": (15, 50),
    "EPSG:2154": (2, 47),
    "EPSG:5070": (-100, 40),
    "EPSG:2263": (-74, 40.7),
    "EPSG:3577": (135, -25),
    "EPSG:2193": (174, -40),
    "EPSG:3031": (60, -75),
    "EPSG:27700": (-2, 53),
    "EPSG:2056": (8, 47),
    "EPSG:27572": (2, 47),
    "+proj=utm +zone=34 +south +a=6378249.145 +b=6356514.966": (21, -22),
    "+proj=utm +zone=36 +south +ellps=clrk66": (33, -20),
    "+proj=laea +lat_0=-3 +lon_0=35 +x_0=1000 +datum=WGS84": (35, -3),
    "+proj=aea +lat_1=20 +lat_2=-23 +lon_0=25 +datum=WGS84": (30, -10),
    "+proj=lcc +lat_1=46 +lat_2=49 +lat_0=47 +lon_0=13 +ellps=GRS80": (14, 48),
    "+proj=stere +lat_0=90 +lat_ts=75 +lon_0=20 +datum=WGS84": (15, 78),
    "+proj=tmerc +lon_0=21.5 +k=0.9999 +x_0=1000 +datum=WGS84 +units=ft": (22, 60),
    "ESRI:54009": (15, 50),
}

Json = dict[str, Any]
Cells = NDArray[np.float64]
temporary = tempfile.TemporaryDirectory()
folder = Path(temporary.name)


def attempt(*command: object, text: str = "") -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=folder, input=text, capture_output=True, encoding="utf-8"
    )


def run(*command: object, text: str = "") -> str:
    done = attempt(*command, text=text)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


def simulate(name: str, scenario: Json, *flags: str) -> None:
    """It allows no warning."""
    (folder / f"{name}.yaml").write_text(json.dumps({"ticks": 0} | scenario))
    run(FAUNARIUM, "run", f"{name}.yaml", "--strict", "--seed", 1, *flags)


def write(name: str, bands: NDArray[Any], no_data: float | None = None) -> None:
    with rasterio.open(
        folder / f"{name}.tif",
        "w",
        width=COLUMNS,
        height=ROWS,
        count=len(bands),
        dtype=bands.dtype,
        crs=UTM,
        transform=from_origin(WEST, NORTH, CELL, CELL),
        nodata=no_data,
    ) as file:
        file.write(bands)
        if name == "classes":
            file.write_colormap(1, {n: (20 * n, 90, 0, 255) for n in range(10)})


def cells(name: str, band: int = 1) -> Cells:
    """As GDAL reads them, with NaN for no data."""
    exact = rasterio.Env(AAIGRID_DATATYPE="Float64")
    with exact, rasterio.open(folder / name) as file:
        stored = file.read(band, masked=True).astype(float).filled(np.nan)
        return np.array(stored * file.scales[band - 1] + file.offsets[band - 1])


def ours(name: str) -> Cells:
    return np.genfromtxt(folder / name, delimiter=",", missing_values="NA")


def assert_same_place(name: str, original: str) -> None:
    """By gdalinfo: the same size, corner, cell size and system."""
    found, wanted = (
        json.loads(run("gdalinfo", "-json", "-proj4", file))
        for file in (name, original)
    )
    assert found["size"] == wanted["size"], name
    assert np.allclose(found["geoTransform"], wanted["geoTransform"], 1e-14, 0), name
    # GDAL adds a datum's shift to a system that it knows by its code.
    systems = [
        CRS.from_proj4(re.sub(r"\+towgs84=\S+", "", info["coordinateSystem"]["proj4"]))
        for info in (found, wanted)
    ]
    assert systems[0] == systems[1], (name, systems)


def check_kind(number: int, source: str, options: str) -> None:
    ending = "asc" if "AAIGrid" in options else "png" if "PNG" in options else "tif"
    name = f"kind{number}.{ending}"
    run("gdal_translate", f"{source}.tif", name, *options.split())
    with rasterio.open(folder / name) as file:
        band = min(file.count, 2)

    layer = {"file": name, "band": band} | ({"max": 255} if ending == "png" else {})
    # A map that lies elsewhere, or in another system, would be refused.
    layers = {"original": {"file": "heights.tif"}, "read": layer}
    simulate(name, {"layers": layers}, f"--layer=read={name}.csv")
    np.testing.assert_allclose(
        ours(f"{name}.csv"), cells(name, band), 1e-15, 0, True, options
    )

    simulate(name, {"layers": {"read": layer}}, f"--layer=read={name}.out.tif")
    with rasterio.open(folder / f"{name}.out.tif") as file:
        assert file.transform == from_origin(WEST, NORTH, CELL, CELL), options
        assert file.crs == UTM, options


def check_jpeg(options: str) -> None:
    """Decoders round differently, and differ more in how they spread colour."""
    name = f"jpeg{len(options)}.tif"
    run("gdal_translate", "smooth.tif", name, "-co", "COMPRESS=JPEG", *options.split())
    layers = {"read": {"file": name, "band": 1}}
    simulate(name, {"layers": layers}, f"--layer=read={name}.csv")
    errors = np.abs(ours(f"{name}.csv") - cells(name))
    assert errors.max() <= 5 and errors.mean() < 0.5, options


def check_refusal(method: str, called: str) -> None:
    name = f"{method}.tif"
    run("gdal_translate", "smooth.tif", name, "-co", f"COMPRESS={method}")
    (folder / f"{name}.yaml").write_text(f"layers: {{ read: {{ file: {name} }} }}")
    said = attempt(FAUNARIUM, "run", f"{name}.yaml").stderr
    assert f"is compressed with {called}" in said and "gdal_translate" in said, said


def check_bands_in_turn(interleave: str) -> None:
    name = f"turns-{interleave}.tif"
    options = f"-co INTERLEAVE={interleave} -co COMPRESS=LZW -co PREDICTOR=2 {TILED}"
    run("gdal_translate", "bands.tif", name, *options.split())
    scenario = {"layers": {"read": {"file": name, "every": 1}}}
    for tick in range(3):
        simulate(name, scenario, f"--ticks={tick}", f"--layer=read={name}.csv")
        np.testing.assert_array_equal(ours(f"{name}.csv"), cells(name, tick + 1))


def check_writing() -> None:
    """A layer from a file, and one that a rule computes, in each format."""
    (folder / "rules.lua").write_text(
        "return rules { functions = {"
        " third = function(cell) return (cell.height or 0) / 3 end } }"
    )
    layers = {"height": {"file": "heights.tif"}, "third": {"rule": "third"}}
    heights = cells("heights.tif")
    for ending in ("tif", "asc"):
        flags = [f"--layer={layer}={layer}.out.{ending}" for layer in layers]
        simulate("out", {"ticks": 1, "rules": "rules.lua", "layers": layers}, *flags)
        for layer, wanted in (
            ("height", heights),
            ("third", np.nan_to_num(heights) / 3),
        ):
            name = f"{layer}.out.{ending}"
            assert_same_place(name, "heights.tif")
            doubles = "--config AAIGRID_DATATYPE Float64"
            run("gdal_translate", *doubles.split(), name, f"{name}.tif")
            np.testing.assert_array_equal(cells(f"{name}.tif"), wanted)

    layers = {"class": {"file": "classes.tif", "max": 65535}}
    simulate("out", {"layers": layers}, "--layer=class=class.out.png")
    assert_same_place("class.out.png", "classes.tif")
    np.testing.assert_array_equal(cells("class.out.png"), cells("classes.tif"))


def check_system(number: int, system: str) -> None:
    """It is carried from map to map, and a point in degrees lands where PROJ says."""
    degrees = SYSTEMS[system]
    projecting = ["gdaltransform", "-s_srs", "EPSG:4326", "-t_srs", system]
    x, y, _ = map(float, run(*projecting, text="{} {}".format(*degrees)).split())
    side = 1e-3 if system == "EPSG:4326" else 100
    west, north = x - 10.25 * side, y + 20.5 * side
    corners = [west, north, west + COLUMNS * side, north - ROWS * 0.75 * side]
    point = {"type": "Point", "coordinates": degrees}
    (folder / f"point{number}.geojson").write_text(json.dumps(point))

    for ending in ("tif", "asc"):
        name = f"system{number}.{ending}"
        run("gdal_translate", "nan.tif", name, "-a_srs", system, "-a_ullr", *corners)
        scenario = {
            "world": {"space": "continuous"},
            "layers": {"read": {"file": name}},
            "species": {"dot": {"file": f"point{number}.geojson"}},
        }
        flags = [f"--layer=read=out-{name}", f"--agents={name}.csv"]
        simulate(name, scenario, *flags)
        assert_same_place(f"out-{name}", name)
        if system.startswith("EPSG"):
            with rasterio.open(folder / f"out-{name}") as file:
                assert f"EPSG:{file.crs.to_epsg()}" == system, (name, system)

        agent = np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True)
        error = np.hypot(agent["x"] - 10.25, agent["y"] * 0.75 - 20.5) * 100
        assert error < 0.01, f"in {system}, as .{ending}, a point is {error} m out"


def check_resampling(number: int, source: str, method: str, grid: Json) -> None:
    name = f"warped{number}"
    (west, south), (columns, rows) = grid["corner"], grid["size"]
    east, north = (
        west + columns * grid["resolution"],
        south + rows * grid["resolution"],
    )
    run(
        *f"gdalwarp -et 0 -ot Float64 -dstnodata nan -r {method}".split(),
        *["-t_srs", grid["crs"], "-te", west, south, east, north, "-ts", columns, rows],
        *[f"{source}.tif", f"{name}.tif"],
    )
    layers = {"read": {"file": f"{source}.tif", "resample": method}}
    simulate(name, {"world": grid, "layers": layers}, f"--layer=read={name}.csv")

    found, wanted = ours(f"{name}.csv"), cells(f"{name}.tif")
    assert np.isfinite(wanted).mean() > 0.3
    # GDAL and we take different boxes for a cell that projecting has turned.
    is_turned = grid["crs"] != UTM and method == "average"
    tolerance = 0.01 * np.ptp(wanted[np.isfinite(wanted)]) if is_turned else 1e-3
    agrees = np.isclose(found, wanted, 0, tolerance, equal_nan=True)
    assert agrees.all(), f"{method} on {grid}: {(~agrees).sum()} cells differ"


def grid(crs: str, corner: list[float], resolution: float, size: list[int]) -> Json:
    return {"crs": crs, "corner": corner, "resolution": resolution, "size": size}


chance = np.random.default_rng(17)
down, across = np.mgrid[0:ROWS, 0:COLUMNS]
hills = 500 * np.sin(across / 9) * np.cos(down / 7)
heights = (hills + chance.normal(0, 20, hills.shape)).astype(np.float32)
is_gap = (chance.random(hills.shape) < 0.03) | (down >= 32) & (across >= 64)
lowest = float(np.finfo(np.float32).min)
for source, marker in (("heights", -9999), ("lowest", lowest), ("nan", np.nan)):
    write(source, np.where(is_gap, np.float32(marker), heights)[None], marker)
write("hills", hills[None])
write("bands", chance.integers(0, 256, (3, ROWS, COLUMNS), dtype=np.uint8))
write("smooth", np.array([128 + hills / n for n in (5, 6, 7)], dtype=np.uint8))
# In each block of 3 x 3, one class has most of the cells.
majority = chance.integers(1, 10, (ROWS // 3, COLUMNS // 3)).repeat(3, 0).repeat(3, 1)
classes = np.where(down % 3 == 1, chance.integers(0, 10, hills.shape), majority)
write("classes", classes.astype(np.uint8)[None], 0)
(folder / "dot.lua").write_text("return species {}")

SOUTH = NORTH - ROWS * CELL
finer = grid(UTM, [WEST - 100, SOUTH + 7], 13, [150, 100])
coarser = grid(UTM, [WEST, SOUTH], 90, [24, 16])
shifted = grid(UTM, [WEST + 100, SOUTH + 110], 70, [25, 16])
european = grid("EPSG:3035", [4_675_600, 3_059_500], 17, [60, 40])
degrees = grid("EPSG:4326", [15.003, 50.542], 0.001, [24, 9])
WARPS = [
    *[("heights", "nearest", on) for on in (finer, shifted, european, degrees)],
    *[("heights", "bilinear", on) for on in (finer, coarser, european)],
    *[("heights", how, shifted) for how in ("average", "min", "max", "sum")],
    ("hills", "average", degrees),
    ("classes", "mode", coarser),
]

kinds = [(source, options) for source in KINDS for options in KINDS[source]]
refused = {"LERC": "LERC", "WEBP": "WebP", "LZMA": "LZMA"}
with temporary, ThreadPoolExecutor(2) as pool:
    checks = [
        *[pool.submit(check_kind, n, *kind) for n, kind in enumerate(kinds)],
        *[pool.submit(check_jpeg, how) for how in ("", "-b 1", "-of COG")],
        *[pool.submit(check_refusal, *names) for names in refused.items()],
        *[pool.submit(check_bands_in_turn, order) for order in ("PIXEL", "BAND")],
        pool.submit(check_writing),
        *[pool.submit(check_system, n, system) for n, system in enumerate(SYSTEMS)],
        *[pool.submit(check_resampling, n, *warp) for n, warp in enumerate(WARPS)],
    ]
    failures = [failure for check in checks if (failure := check.exception())]
    if failures:
        raise BaseExceptionGroup("we differ from GDAL", failures)
print(
    f"{len(kinds)} kinds of file, {len(SYSTEMS)} systems and {len(WARPS)} warps agree"
)
