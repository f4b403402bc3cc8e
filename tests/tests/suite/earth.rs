//! The world's place on the earth: where it comes from, what scripts ask of it, and the maps that carry it.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, Trial, ask, refusal};

use crate::command::{faunarium_in, stdout};
use crate::rasters::Tiff;
use crate::{assert_near, assert_says, numbers};

/// Zone 33 is defined to have the equator at 15 degrees east at (500000, 0). Here that is at (2, 3), in cells.
const WRITTEN: &str = "size: [8, 6], crs: EPSG:32633, corner: [499800, -300], resolution: 100";
const GRID: &str = "ncols 2\nnrows 1\nxllcorner 499800\nyllcorner 200\ncellsize 100\n1 2";
/// Zone 33 as ArcGIS writes it, with no code.
const ESRI_PRJ: &str = r#"PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;

fn sketch(world: &str, layers: &str) -> Sketch {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(2, 1).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let line = r#"{ "type": "LineString", "coordinates": [[499800, 200], [500000, 300]] }"#;
    Sketch::new(&format!("world: {{ {world} }}\nlayers: {{ {layers} }}"))
        .with("model/a.tif", Tiff::new(2, &[&[1.0, 2.0]]).bytes())
        .with("model/coarse.tif", Tiff::new(1, &[&[1.0]]).placed([499_000.0, 1000.0], 2000.0).bytes())
        .with("model/a.asc", GRID)
        .with("model/a.prj", ESRI_PRJ)
        .with("model/bare.asc", GRID)
        .with("model/a.png", png.into_inner())
        .with("model/a.pgw", "100\r\n0\r\n0\r\n-100\r\n499850\r\n250\r\n")
        .with("model/a.csv", "1,2")
        .with("model/a.geojson", line)
}

/// Its system, and the centres of its first two cells.
fn place(session: &Session) -> (Option<String>, [[f64; 2]; 2]) {
    let frame = session.model().map_frame.clone().expect("a place");
    (frame.system(), [0.0, 1.0].map(|x| frame.to_map([x, 0.0, 0.0])))
}

fn assert_is_in_place(trial: &Trial) {
    let wanted = (Some("EPSG:32633".to_owned()), [[499_850.0, 250.0], [499_950.0, 250.0]]);
    assert_eq!((place(&trial.session), trial.warned()), (wanted, String::new()));
}

#[test]
fn the_place_comes_from_the_first_map_or_the_scenario() {
    for (world, layers) in [
        ("", "made: , land: { file: a.tif }"),
        ("", "land: { file: a.asc }, same: { file: a.tif }"),
        ("", "land: { file: a.png }"),
        ("", "table: { file: a.csv }, land: { file: a.tif }"),
        ("", "rain: { file: coarse.tif, resample: nearest }, land: { file: a.tif }"),
        ("", "land: { file: bare.asc, crs: 32633 }"),
        ("crs: EPSG:32633", "land: { file: bare.asc }"),
        ("resolution: 100", "road: { file: a.geojson, crs: EPSG:32633 }"),
        (
            "crs: +proj=utm +zone=33 +datum=WGS84, corner: [499800, 200], resolution: 100",
            "table: { file: a.csv }",
        ),
        (WRITTEN, "rain: { file: coarse.tif, resample: nearest }"),
    ] {
        assert_is_in_place(&sketch(world, layers).open());
    }
    assert_eq!(place(&sketch("", "land: { file: bare.asc }").open().session).0, None);
    assert_eq!(sketch("", "table: { file: a.csv }").open().session.model().map_frame, None);
}

#[test]
fn a_computed_layer_is_written_with_the_worlds_place_and_a_save_keeps_it() {
    let source = sketch("", "land: { file: a.asc }, made: { initial: 0.2 }");
    stdout(&faunarium_in(source.root(), &["run", "model", "--ticks=0", "--save=run.fauna"]));
    std::fs::remove_dir_all(source.path()).unwrap();

    for name in ["out.tif", "out.asc", "out.png"] {
        let reader = sketch("", &format!("made: {{ file: {name} }}"));
        let flag = format!("--layer=made={}", reader.path().join(name).display());
        stdout(&faunarium_in(source.root(), &["run", "run.fauna", "--ticks=1", &flag]));
        let trial = reader.open();
        assert_is_in_place(&trial);
        assert_eq!(trial.session.state().layer("made").unwrap()[..], [0.2; 2]);
    }
}

#[test]
fn a_reload_moves_the_world() {
    let sketch = sketch("", "land: { file: a.asc }");
    let mut trial = sketch.open();
    sketch.write("a.prj", "EPSG:32733");
    trial.session.reload().unwrap();
    assert_eq!(place(&trial.session).0.unwrap(), "EPSG:32733");
}

#[test]
fn scripts_convert_both_ways() {
    let code = "print(world.to_map(put(2, 3)))
        local back = world.from_map(500120, -10)
        print(back.x, back.y, world.from_map(499799, 0), world.from_lonlat(-165, 0))";
    // On a board, a place stands for the middle of its cell.
    assert_eq!(ask(WRITTEN, code), "500050 -50; 3 3 nil nil");
    let continuous = format!("space: continuous, {WRITTEN}");
    assert_eq!(ask(&continuous, code), "500000 0; 3.2 3.1 nil nil");

    // On the equator a degree is 111,319.49 m, and at its central meridian UTM has a scale of 0.9996.
    let east = 15.0 + 300.0 / 0.9996 / 111_319.49;
    let code =
        format!("local at = world.from_lonlat({east}, 0) print(at.x, at.y, world.to_lonlat(vec(5, 3)))");
    for (found, wanted) in numbers(&ask(&continuous, &code)).into_iter().zip([5.0, 3.0, east, 0.0]) {
        assert_near(found, wanted, 1e-6);
    }
}

#[test]
fn scripts_ask_for_metres() {
    let code = "print(world.metres_per_unit(), world.metres_between(put(0, 0), vec(3, 4)))";
    let feet = "size: [9, 9], crs: EPSG:2263, corner: [0, 0], resolution: 3937";
    let vast = "space: continuous, size: [90000, 90000], crs: EPSG:32633, corner: [0, 0], resolution: 2";
    for (world, unit, way) in [
        (format!("{WRITTEN}, edges: wall"), 100.0, 500.0),
        (format!("{WRITTEN}, edges: wrap"), 100.0, 130_000_f64.sqrt()),
        (format!("{WRITTEN}, edges: wall, space: continuous, cell_size: 0.5"), 200.0, 1000.0),
        // 3,937 US survey feet are 1,200 m.
        (feet.to_owned(), 1200.0, 6000.0),
    ] {
        let found = numbers(&ask(&world, code));
        assert_near(found[0], unit, 1e-6);
        assert_near(found[1], way, 1e-6);
    }
    let frame = sketch(vast, "").open().session.model().map_frame.clone().unwrap();
    assert_eq!((frame.metres_per_unit(), frame.to_map([10.0, 90_000.0, 0.0])), (Some(2.0), [20.0, 0.0]));

    // From the equator of WGS 84 to its pole is 10,001,966 m, and a quarter of the way round it 10,018,754 m.
    let globe = "space: continuous, edges: wall, size: [360, 180], crs: EPSG:4326, corner: [-180, -90], resolution: 1";
    let ways =
        "print(world.metres_between(vec(0, 90), vec(0, 0)), world.metres_between(vec(0, 90), vec(90, 90)))";
    for (found, wanted) in numbers(&ask(globe, ways)).into_iter().zip([10_001_966.0, 10_018_754.0]) {
        assert_near(found, wanted, 20.0);
    }
    assert_says(&refusal(globe, "world.metres_per_unit()"), &["in degrees", "metres_between"]);
}

#[test]
fn what_is_not_known_is_said() {
    assert_says(
        &refusal("size: [3, 3]", "world.to_map(vec(0, 0))"),
        &["rules.lua:1", "no place on the earth"],
    );
    let local = "size: [3, 3], corner: [0, 0], resolution: 5";
    assert_says(&refusal(local, "world.to_lonlat(vec(0, 0))"), &["system is not known", "crs:"]);

    for (world, layers, pieces) in [
        ("size: [3, 3], crs: EPSG:32633", "", &["both `corner` and `resolution`"][..]),
        ("corner: [0, 0], resolution: 5", "", &["give it a `size`"]),
        ("crs: EPSG:1", "land: { file: a.tif }", &["no system EPSG:1"]),
        ("crs: UTM 33", "land: { file: a.tif }", &["not a coordinate system", "EPSG:32633"]),
        ("resolution: 0", "land: { file: a.tif }", &["a number above 0"]),
        ("resolution: 50", "land: { file: a.tif }", &["cell sizes are 50 and 100", "resample"]),
        ("crs: EPSG:3857", "land: { file: a.tif }", &["EPSG:3857 and EPSG:32633", "resample"]),
        ("", "land: { file: a.csv, crs: EPSG:32633 }", &["does not say where it lies"]),
    ] {
        assert_says(&sketch(world, layers).failure(), pieces);
    }

    // These differ only in whether the earth is taken for a sphere.
    let web = sketch("crs: EPSG:3395", "land: { file: a.tif, crs: EPSG:3857 }");
    assert_says(&web.failure(), &["EPSG:3395 and EPSG:3857"]);

    let unnamed = sketch("", "land: { file: a.tif }, rain: { file: bare.asc, resample: average }");
    assert_says(&unnamed.open().warned(), &["`bare.asc` has no .prj", "taken to be in EPSG:32633"]);
    assert_is_in_place(&unnamed.open_with(Options::new().set("layers.rain.crs=EPSG:32633")));
    let unread = sketch("", "land: { file: a.asc }").with("model/a.prj", "Projection UTM").open();
    assert_says(&unread.warned(), &["`a.prj` is not understood"]);
}

#[test]
fn metres_on_web_mercator_are_those_on_the_ground() {
    // 8,399,738 m is 60 degrees north, where the map doubles lengths. The ellipsoid adds a quarter of a percent.
    let world = "size: [2, 2], crs: 'EPSG:3857', corner: [0, 8399638], resolution: 100";
    let metres = faunarium_tests::ask(world, "print(world.metres_per_unit())");
    crate::assert_near(metres.parse().unwrap(), 50.126, 0.01);
}
