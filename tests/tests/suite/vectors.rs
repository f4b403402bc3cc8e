//! Vector maps: burnt into layers, made into agents, used as regions, and written.

use faunarium::render::{Framing, Rasteriser, Scene};
use faunarium::{Options, Session};
use faunarium_tests::{Sketch, Trial};
use serde_json::{Value as Json, json};

use crate::command::{faunarium_in, stdout};
use crate::{assert_near, assert_says};

/// The worlds here are 8 x 6 cells of 100 m, with this north-west corner in UTM zone 33.
const CORNER: [f64; 2] = [499_800.0, 300.0];

/// From columns and rows to the map.
fn at(column: f64, row: f64) -> [f64; 2] {
    [CORNER[0] + 100.0 * column, CORNER[1] - 100.0 * row]
}

fn ring([left, top]: [f64; 2], [right, bottom]: [f64; 2]) -> [[f64; 2]; 5] {
    [at(left, top), at(right, top), at(right, bottom), at(left, bottom), at(left, top)]
}

fn feature(kind: &str, coordinates: Json, properties: Json) -> Json {
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": kind, "coordinates": coordinates } })
}

fn collection(features: &[Json]) -> String {
    let crs = json!({ "type": "name", "properties": { "name": "urn:ogc:def:crs:EPSG::32633" } });
    json!({ "type": "FeatureCollection", "crs": crs, "features": features }).to_string()
}

/// A world that takes its place from its first layer. `rest` goes on from that layer.
fn sketch(world: &str, rest: &str, features: &[Json]) -> Sketch {
    let extent = feature("Polygon", json!([ring([0.0, 0.0], [8.0, 6.0])]), json!({}));
    Sketch::new(&format!(
        "world: {{ size: [8, 6], {world} }}\nlayers:\n  all: {{ file: extent.geojson }}\n{rest}"
    ))
    .with("model/extent.geojson", collection(&[extent]))
    .with("model/shapes.geojson", collection(features))
    .species("deer", "state = { mass = 1, name = 'none', tame = false }")
}

/// A square of 16 cells with a hole of 4, and a block of 6 that overlaps it by one.
fn stands() -> [Json; 2] {
    let holed = json!([ring([0.9, 0.9], [5.1, 5.1]), ring([2.0, 2.0], [4.0, 4.0])]);
    [
        feature("Polygon", holed, json!({ "age": 7, "kind": "oak" })),
        feature("Polygon", json!([ring([4.0, 4.0], [7.0, 9.0])]), json!({ "age": 3, "kind": "pine" })),
    ]
}

/// The layer `land`, with a slash between rows, and `_` for no data.
fn drawing(session: &Session) -> String {
    let table = String::from_utf8(session.state().export_layer("land", "a.csv".as_ref()).unwrap()).unwrap();
    let row =
        |line: &str| line.split(',').map(|cell| cell.parse::<u8>().map_or("_", |_| cell)).collect::<String>();
    table.lines().map(row).collect::<Vec<_>>().join("/")
}

fn burnt(keys: &str, features: &[Json]) -> String {
    let trial = sketch("", &format!("  land: {{ file: shapes.geojson, {keys} }}"), features).open();
    assert_eq!(trial.warned(), "");
    drawing(&trial.session)
}

fn places(trial: &Trial) -> Vec<[f64; 2]> {
    trial.session.agents().map(|agent| [agent.pos()[0], agent.pos()[1]]).collect()
}

/// A shapefile of points, laid out as ESRI's technical description says.
fn shapefile(points: &[[f64; 2]]) -> Vec<u8> {
    let length = 50 + 14 * points.len() as i32;
    let mut bytes: Vec<u8> = [9994, 0, 0, 0, 0, 0, length].into_iter().flat_map(i32::to_be_bytes).collect();
    bytes.extend([1000, 1].into_iter().flat_map(i32::to_le_bytes).chain([0; 64]));
    for (number, point) in (1..).zip(points) {
        bytes.extend([number, 10].into_iter().flat_map(i32::to_be_bytes).chain(1_i32.to_le_bytes()));
        bytes.extend(point.iter().flat_map(|part| part.to_le_bytes()));
    }
    bytes
}

/// A dBASE table with the one field `NAME`. Each row is its mark of deletion, and three bytes.
fn dbase(rows: &[&[u8; 4]]) -> Vec<u8> {
    let mut bytes = vec![0; 64];
    bytes[..12].copy_from_slice(&[3, 0, 0, 0, rows.len() as u8, 0, 0, 0, 65, 0, 4, 0]);
    bytes[32..49].copy_from_slice(b"NAME\0\0\0\0\0\0\0C\0\0\0\0\x03");
    bytes.push(0x0D);
    bytes.extend(rows.iter().copied().flatten());
    bytes
}

fn collars(keys: &str) -> Sketch {
    sketch("", &format!("species: {{ deer: {{ file: collars.shp, {keys} }} }}"), &[])
        .with("model/collars.shp", shapefile(&[at(0.5, 0.5), at(1.5, 1.5), at(2.5, 2.5)]))
        .with("model/collars.dbf", dbase(&[b" \xC0\xED\xFF", b"*old", b" Bo "]))
        .with("model/collars.cpg", "1251")
}

#[test]
fn polygons_burn_the_cells_whose_centres_they_cover() {
    assert_eq!(burnt("", &stands()), "00000000/01111000/01001000/01001000/01111110/00001110");
    assert_eq!(burnt("field: age", &stands()), "00000000/07777000/07007000/07007000/07773330/00003330");
    assert_eq!(
        burnt("field: kind, legend: { oak: 1, pine: 2 }, no_data: 0", &stands()),
        "________/_1111___/_1__1___/_1__1___/_111222_/____222_"
    );
    assert_eq!(
        burnt("where: kind == pine or age > 7, initial: 5", &stands()),
        "55555555/55555555/55555555/55555555/55551115/55551115"
    );
}

#[test]
fn lines_and_points_burn_the_cells_that_they_touch() {
    let features = [
        feature("LineString", json!([at(-3.0, 0.5), at(0.5, 0.5), at(4.5, 2.5)]), json!({ "n": 1 })),
        feature("MultiPoint", json!([at(0.1, 4.9), at(8.0, 6.0), at(8.1, 0.0)]), json!({ "n": 2 })),
        feature("Point", json!(at(6.5, 0.5)), json!({ "n": null })),
    ];
    assert_eq!(burnt("field: n", &features), "110000_0/01110000/00011000/00000000/20000000/00000002");
}

#[test]
fn features_become_agents_with_their_attributes() {
    let features = [
        feature("Point", json!(at(1.25, 2.75)), json!({ "mass": "80.5", "NAME": 7, "tame": 1, "other": 0 })),
        feature("LineString", json!([at(0.0, 0.5), at(6.0, 0.5), at(6.0, 1.5)]), json!({ "mass": null })),
        feature("Polygon", json!([ring([0.0, 3.0], [8.0, 6.0]), ring([1.0, 4.0], [5.0, 5.0])]), json!({})),
        feature("Point", json!(at(9.0, 1.0)), json!({})),
    ];
    let open = |world| sketch(world, "species: { deer: { file: shapes.geojson } }", &features).open();
    assert_eq!(places(&open("space: continuous")), [[1.25, 2.75], [3.5, 0.5], [6.5, 4.5]]);

    let trial = open("");
    assert_eq!(places(&trial), [[1.0, 2.0], [3.0, 0.0], [6.0, 4.0]]);
    assert_eq!(trial.numbers("mass"), [80.5, 1.0, 1.0]);
    assert_eq!(trial.numbers("tame"), [1.0, 0.0, 0.0]);
    assert_eq!(trial.session.agents().next().unwrap().text("name").unwrap(), "7");
    assert_says(&trial.warned(), &["feature 4 of `shapes.geojson` is outside the world"]);
}

#[test]
fn a_point_in_degrees_lands_on_a_utm_map() {
    // Zone 33 is defined to have the equator at 15 degrees east at (500000, 0).
    let sketch = sketch("space: continuous", "species: { deer: { file: gps.geojson } }", &[])
        .with("model/gps.geojson", r#"{ "type": "Point", "coordinates": [15, 0] }"#);
    let [x, y] = places(&sketch.open())[0];
    assert_near(x, 2.0, 1e-6);
    assert_near(y, 3.0, 1e-6);
}

#[test]
fn a_world_is_laid_around_its_only_map() {
    let land = |world: &str| {
        let sketch = Sketch::new(&format!("world: {{ {world} }}\nlayers: {{ land: {{ file: a.geojson }} }}"));
        drawing(&sketch.with("model/a.geojson", collection(&stands()[1..])).open().session)
    };
    // The block is 300 m wide and 500 m high.
    assert_eq!(land("size: [7, 5]"), ["0011100"; 5].join("/"));
    assert_eq!(land("resolution: 50"), ["111111"; 10].join("/"));
    // This zone differs only in its false northing.
    assert_eq!(land("size: [5, 5], crs: EPSG:32733"), ["01110"; 5].join("/"));
}

#[test]
fn shapes_land_on_a_raster_and_narrow_a_density() {
    let scenario = "
world: { space: continuous }
layers: { food: { file: food.asc }, land: { file: shapes.geojson } }
regions: { oaks: { file: shapes.geojson, where: kind == oak } }
species: { sheep: { count: 200, region: oaks, density: food } }
metrics: { inside: { count: sheep, in: oaks } }";
    let header = "ncols 8\nnrows 6\nxllcorner 499800\nyllcorner -300\ncellsize 100\n";
    let mut trial = Sketch::new(scenario)
        .with("model/food.asc", header.to_owned() + &"1 0 0 0 0 0 0 0\n".repeat(6))
        .with("model/food.prj", "EPSG:32633")
        .with("model/shapes.geojson", collection(&stands()))
        .open();
    assert_eq!(drawing(&trial.session), burnt("", &stands()));
    assert_eq!(trial.metric("inside"), 200.0);
    assert!(places(&trial).iter().all(|[x, _]| (0.9..1.0).contains(x)));
}

#[test]
fn a_shapefile_is_read_with_its_companions_and_kept_in_a_save() {
    assert_says(&collars("").failure(), &["there is no file `collars.prj`", "crs: EPSG:"]);
    assert_eq!(places(&collars("crs: EPSG:32633").open()), [[0.0, 0.0], [2.0, 2.0]]);

    let sketch = collars("").with("model/collars.prj", "EPSG:32633");
    let save = sketch.root().join("run.fauna");
    sketch.open().session.save(&save).unwrap();
    std::fs::remove_dir_all(sketch.path()).unwrap();
    let mut session = Session::open(&save, &Options::new()).unwrap();
    session.restart_afresh(2).unwrap();
    assert_eq!(session.agents().map(|agent| agent.text("name").unwrap()).collect::<Vec<_>>(), ["Аня", "Bo"]);
}

#[test]
fn a_damaged_shapefile_is_refused_and_never_panics() {
    let sketch = collars("crs: EPSG:32633");
    for file in ["collars.shp", "collars.dbf"] {
        let path = sketch.path().join(file);
        let whole = std::fs::read(&path).unwrap();
        for index in (0..whole.len()).step_by(2) {
            std::fs::write(&path, &whole[..index]).unwrap();
            assert_says(&sketch.failure(), &[file]);

            let mut changed = whole.clone();
            changed[index] ^= 0xF0;
            std::fs::write(&path, changed).unwrap();
            sketch.try_open(Options::new()).err().inspect(|error| assert_says(error, &["collars."]));
        }
        std::fs::write(&path, whole).unwrap();
    }
}

#[test]
fn regions_place_and_measure_in_every_space() {
    let rest = "
regions:
  oaks: { file: shapes.geojson, where: kind == oak }
  corner: { from: [0, 0], to: [2, 2] }
rules: rules.lua
species: { deer: { count: 2000, region: oaks } }
events: [{ at: 0, spawn: { deer: { count: 5, region: corner } } }]
metrics:
  inside: { count: deer, in: oaks }
  cells: { count: cells, in: oaks }
  north: { sum: deer.mass, in: { from: [0, 0], to: [7, 2] } }
  by_lua: { call: inside }
  one_by_one: { call: each }";
    let rules = "functions = {
        inside = function() return world.agents('deer'):within('oaks'):count() end,
        each = function() return #world.cells():where(function(cell) return world.is_within(cell, 'oaks') end) end }";

    // In the continuous world, the part above y = 2 is 4.2 x 1.1 of an area of 4.2 x 4.2 - 4.
    for (space, share) in [("grid", 0.5), ("hex", 0.5), ("continuous", 4.62 / 13.64)] {
        let mut trial = sketch(&format!("space: {space}"), rest, &stands()).rules(rules).open();
        let is_in_hole = |place: &[f64; 2]| place.iter().all(|part| (2.0..4.0).contains(part));
        let is_in_square = |place: &[f64; 2]| place.iter().all(|part| (0.9..5.1).contains(part));
        assert!(places(&trial).iter().all(|place| is_in_square(place) && !is_in_hole(place)), "{space}");

        let measured = ["inside", "by_lua", "cells", "one_by_one"].map(|name| trial.metric(name));
        assert_eq!(measured, [2000.0, 2000.0, 12.0, 12.0], "{space}");
        assert_near(trial.metric("north") / 2000.0, share, 0.04);
        assert!(places(trial.run(1))[2000..].iter().flatten().all(|&part| part <= 2.0), "{space}");
    }
}

#[test]
fn a_disc_holds_the_cells_that_so_many_steps_reach_round_the_edges() {
    for (world, cells) in
        [("neighbors: 8", 25), ("neighbors: 4", 13), ("space: hex", 19), ("space: continuous", 12)]
    {
        let scenario = format!(
            "world: {{ size: [10, 10], {world} }}\nlayers: {{ grass: {{ initial: 1 }} }}\nrules: rules.lua\n\
             regions: {{ pond: {{ center: [0, 0], radius: 2 }} }}"
        );
        let rules = "setup = function()
            print(#world.cells():within('pond'), #world.cells():where('grass', '>', 0):within('pond')) end";
        assert_eq!(
            Sketch::new(&scenario).rules(rules).open().printed(),
            format!("{cells} {cells}"),
            "{world}"
        );
    }
}

#[test]
fn a_region_follows_its_file_at_a_reload() {
    let rest = "regions: { park: { file: shapes.geojson } }\nmetrics: { cells: { count: cells, in: park } }";
    let sketch = sketch("", rest, &stands());
    let mut trial = sketch.open();
    assert_eq!(trial.metric("cells"), 17.0);

    sketch.write("shapes.geojson", &collection(&stands()[1..]));
    trial.session.reload().unwrap();
    assert_eq!(trial.metric("cells"), 6.0);
}

#[test]
fn mistakes_are_named() {
    for (rest, pieces) in [
        ("  land: { file: shapes.geojson, field: agee }", &["no attribute `agee`", "did you mean `age`"][..]),
        (
            "  land: { file: shapes.geojson, field: kind }",
            &["feature 1 of `shapes.geojson`", "oak", "legend"],
        ),
        (
            "  land: { file: shapes.geojson, field: kind, legend: { oak: 1 } }",
            &["feature 2", "not in the `legend`"],
        ),
        ("  land: { file: shapes.geojson, layer: a }", &["only one layer"]),
        ("  land: { field: age }", &["`field` goes with a `file` of shapes"]),
        ("  land: { file: broken.geojson }", &["broken.geojson:2", "`coordinates` of a Polygon"]),
        ("  land: { file: metres.geojson }", &["feature 1 is not in longitude and latitude", "crs:"]),
        ("  land: { file: text.gpkg }", &["`text.gpkg` is not a GeoPackage"]),
        ("species: { deer: { file: metres.geojson, crs: EPSG:32633 } }", &["feature 1", "`mass`", "heavy"]),
        (
            "regions: { park: { file: shapes.geojson } }\nspecies: { deer: { count: 1, region: prak } }",
            &["there is no region `prak`", "did you mean `park`"],
        ),
        ("metrics: { m: { count: cells, in: park } }", &["there is no region `park`"]),
        ("rules: rules.lua", &["rules.lua:1", "there is no region `park`"]),
    ] {
        let sketch = sketch("", rest, &stands())
            .with(
                "model/broken.geojson",
                "{ \"type\": \"Feature\", \"geometry\":\n{ \"type\": \"Polygon\", \"coordinates\": [1, 2] }}",
            )
            .with(
                "model/metres.geojson",
                feature("Point", json!(at(1.0, 1.0)), json!({ "mass": "heavy" })).to_string(),
            )
            .with("model/text.gpkg", "hello")
            .rules("setup = function() world.cells():within('park') end");
        assert_says(&sketch.failure(), pieces);
    }
    let sizeless =
        Sketch::new("layers: { land: { file: a.geojson } }").with("model/a.geojson", collection(&stands()));
    assert_says(&sizeless.failure(), &["shapes need a world with a size"]);
}

#[test]
fn regions_are_drawn_as_outlines_within_the_world() {
    let rest = "regions:
  pines: { file: shapes.geojson, where: kind == pine, color: '#ff0000' }
  pen: { from: [1, 1], to: [2, 3] }
  hidden: { center: [1, 1], radius: 1, visible: false }";
    let scene = Scene::of(&mut sketch("", rest, &stands()).open().session);
    let [pines, pen] = &scene.outlines[..] else { panic!("{:?}", scene.outlines) };
    assert_eq!(pines.lines[..], [vec![[4.0, 4.0], [7.0, 4.0], [7.0, 6.0]], vec![[4.0, 6.0], [4.0, 4.0]]]);
    assert_eq!(pen.lines[..], [vec![[1.0, 1.0], [3.0, 1.0], [3.0, 4.0], [1.0, 4.0], [1.0, 1.0]]]);

    let frame = Rasteriser::default().draw(&scene, Framing::whole(&scene, 80)).unwrap();
    let is_red =
        |x: usize, y: usize| matches!(frame.rgba()[4 * (80 * y + x)..], [180..=255, 0..80, 0..80, ..]);
    assert!(is_red(55, 40) && !is_red(55, 50));
}

#[test]
fn agents_and_tracks_are_written_in_degrees() {
    let rest = "species: { deer: { agents: [{ at: [2, 3] }, { at: [7, 1] }, { at: [0, 0], mass: 0 }] } }";
    let step = "state = { mass = 1, tag = '=A1' }, step = function(me) if me.mass == 0 then me:die() else me:move(vec(0.75, 0)) end end";
    let sketch = sketch("space: continuous", rest, &[]).species("deer", step);
    let flags = "run . --ticks 3 --agents a.geojson --agents-every 3 --tracks t.geojson";
    stdout(&faunarium_in(&sketch.path(), &flags.split(' ').collect::<Vec<_>>()));
    let features = |name: &str| {
        let all: Json = serde_json::from_slice(&std::fs::read(sketch.path().join(name)).unwrap()).unwrap();
        all["features"].as_array().unwrap().clone()
    };

    let agents = features("a.geojson");
    assert_eq!(
        agents.iter().map(|agent| agent["properties"]["tick"].clone()).collect::<Json>(),
        json!([0, 0, 0, 3, 3])
    );
    assert_eq!(agents[0]["geometry"]["coordinates"], json!([15.0, 0.0]));
    assert_eq!(agents[0]["properties"]["mass"], 1);

    let flags = "run . --ticks 0 --agents b.geojson --agents-fields map_x,tag";
    stdout(&faunarium_in(&sketch.path(), &flags.split(' ').collect::<Vec<_>>()));
    assert_eq!(features("b.geojson")[0]["properties"], json!({ "id": 1, "map_x": 500_000, "tag": "=A1" }));

    let [dead, straight, wrapped] = &features("t.geojson")[..] else { panic!("three have lived") };
    assert_eq!(dead["properties"]["last_tick"], 0);
    assert_eq!(wrapped["geometry"]["type"], "MultiLineString");
    // On the equator a degree is 111,319.49 m, and at its central meridian UTM has a scale of 0.9996.
    let last_longitude = straight["geometry"]["coordinates"][3][0].as_f64().unwrap();
    assert_near(last_longitude, 15.0 + 225.0 / 0.9996 / 111_319.49, 1e-8);
}

#[test]
fn shapes_can_be_the_mask() {
    let masked = |keys: &str| {
        let rest =
            format!("  land: {{ file: shapes.geojson, {keys} }}\nspecies: {{ deer: {{ count: 50 }} }}");
        sketch("mask: land", &rest, &stands()[1..])
    };
    let is_in_block = |&[x, y]: &[f64; 2]| (4.0..7.0).contains(&x) && y >= 4.0;
    assert!(places(&masked("no_data: 0").open()).iter().all(is_in_block));
    assert_says(&masked("").failure(), &["has data outside its shapes", "`no_data: 0`"]);
}
