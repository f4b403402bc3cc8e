//! Tables and maps that are dropped on the window.

use eframe::egui::{Key, Modifiers};
use faunarium::{Options, Session};

use crate::driver::{Driver, SCENARIO};

const WEATHER: &str = "date;rain;site\n03/04/2020;1,5;north\n04/04/2020;0;north\n";
const DEM: &str = "ncols 4\nnrows 2\nxllcorner 500000\nyllcorner 4100000\ncellsize 100\n1 2 3 4\n5 6 7 8\n";
/// The western half of that is oak, and the eastern pine.
const STANDS: &str = r#"{ "type": "FeatureCollection", "crs": { "type": "name", "properties": { "name": "EPSG:32633" } },
"features": [
  { "type": "Feature", "properties": { "kind": "oak", "height": 20 }, "geometry": { "type": "Polygon",
    "coordinates": [[[500000, 4100000], [500200, 4100000], [500200, 4100200], [500000, 4100200]]] } },
  { "type": "Feature", "properties": { "kind": "pine", "height": 9 }, "geometry": { "type": "Polygon",
    "coordinates": [[[500200, 4100000], [500400, 4100000], [500400, 4100200], [500200, 4100200]]] } }
] }"#;

fn drop_file(driver: &mut Driver, name: &str, contents: &str) {
    let path = driver.download(name, contents);
    driver.drop_files(&[path]);
}

fn saved(driver: &mut Driver) -> Session {
    assert!(driver.view().error().is_none(), "{}", driver.view().error().unwrap());
    driver.press(Modifiers::COMMAND, Key::S);
    Session::open(driver.path(""), &Options::new().strict(true)).unwrap_or_else(|error| panic!("{error}"))
}

/// A world that has taken its size and place from `DEM`.
fn mapped_world() -> Driver {
    let mut driver =
        Driver::with_files(&[("scenario.yaml", "world: { size: [9, 9] }\nwindow: { pause_at: 0 }\n")]);
    let files = [driver.download("dem.prj", "EPSG:32633"), driver.download("dem.asc", DEM)];
    driver.drop_files(&files);
    assert!(driver.shows("4 × 2 cells") && driver.shows("EPSG:32633"));
    driver.click("Add and restart");
    assert!(!driver.shows("Add a map"), "the .prj is no second map");
    driver
}

#[test]
fn a_table_is_previewed_copied_over_nothing_and_can_be_undone() {
    let mut driver = Driver::new("");
    driver.write("weather.csv", "mine");
    drop_file(&mut driver, "weather.csv", WEATHER);
    assert!(driver.shows("weather.csv:2"), "the date could be either of two");
    driver.click("Add");
    assert!(driver.view().model.tables.is_empty());

    driver.pick("03/04/2020 is", "3 April");
    assert!(driver.shows("2020-04-04") && driver.shows("1.5") && driver.shows("2 rows of 3 columns"));
    driver.pick("Its time is in", "No column");
    driver.pick("Find a row by", "site");
    assert!(driver.shows("two rows have the key `north`"));
    driver.pick("Its time is in", "date");
    driver.click("Add");
    assert!(driver.shows("weather-2.csv · key: site · time: date") && driver.shows("2020-04-04"));
    assert_eq!([driver.read("weather.csv"), driver.read("weather-2.csv")], ["mine", WEATHER]);

    let model = saved(&mut driver).model();
    assert_eq!(
        (model.tables[0].name.as_str(), model.calendar.unwrap().date_text(0).as_str()),
        ("weather", "2020-04-03")
    );
    assert!(driver.read("scenario.yaml").starts_with(SCENARIO), "its comments and layout stay");
    driver.press(Modifiers::COMMAND, Key::Z);
    assert!(saved(&mut driver).model().tables.is_empty() && driver.view().model.tables.is_empty());
    assert_eq!(driver.read("scenario.yaml"), SCENARIO);
}

#[test]
fn a_table_from_the_menu_becomes_a_species_in_a_model_that_had_no_folder() {
    let mut driver = Driver::shipped(Some("pasture"));
    driver.click("Pause");
    let path = driver.download("Collars 2020.csv", "id,x,y,mass,end\n7,1,2,61.5,a\n8,3,4,48,b\n");
    driver.click("Edit");
    driver.click_containing("Add a table or a map…");
    driver.enter("Path", path.to_str().unwrap());
    driver.settle();
    driver.pick("Add it as", "A new species, one for each row");
    driver.fill("Name", "deer");
    driver.click("Add");
    driver.enter("Path", driver.path("").to_str().unwrap());
    driver.wait_until("deer join", |driver| driver.view().model.species_named("deer").is_some());

    let run = saved(&mut driver);
    let deer = run.agents().filter(|agent| agent.species() == "deer");
    let deer: Vec<_> = deer.map(|deer| (deer.pos(), deer.value("mass").unwrap().number().unwrap())).collect();
    assert_eq!(deer, [([1.0, 2.0, 0.0], 61.5), ([3.0, 4.0, 0.0], 48.0)]);
}

#[test]
fn a_first_raster_gives_the_world_its_cells_and_a_coarser_one_is_resampled() {
    let mut driver = mapped_world();
    assert_eq!(driver.view().model.map_frame.as_ref().unwrap().system().unwrap(), "EPSG:32633");
    driver.download("soil.prj", "EPSG:32633");
    drop_file(
        &mut driver,
        "soil.asc",
        "ncols 2\nnrows 1\nxllcorner 500000\nyllcorner 4100000\ncellsize 200\n3 9\n",
    );
    driver.pick("It is on another grid", "Resample: the nearest value, for classes");
    driver.click("Add");
    drop_file(&mut driver, "again.asc", DEM);
    assert!(driver.shows("Add a map") && !driver.shows("It is on another grid"));
    driver.click("Cancel");

    let run = saved(&mut driver);
    assert_eq!(*run.state().layer("dem").unwrap(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
    assert_eq!(*run.state().layer("soil").unwrap(), [3.0, 3.0, 9.0, 9.0].repeat(2));
    assert!(!driver.path("again.asc").exists());
}

#[test]
fn shapes_become_a_layer_a_region_and_a_species() {
    let mut driver = mapped_world();
    for (list, option) in [
        ("Cells take", "kind"),
        ("Add it as", "A region"),
        ("Add it as", "A new species, one for each feature"),
    ] {
        drop_file(&mut driver, "stands.geojson", STANDS);
        assert!(driver.shows("2 features") && driver.shows("pine"));
        driver.pick(list, option);
        driver.click("Add");
    }
    assert_eq!(driver.view().frame.scene.outlines[0].lines.len(), 2);
    assert!(!driver.path("stands-2.geojson").exists(), "one copy serves all three");

    let run = saved(&mut driver);
    assert_eq!(*run.state().layer("stands").unwrap(), [1.0, 1.0, 2.0, 2.0].repeat(2));
    let heights: Vec<_> = run.agents().map(|tree| tree.value("height").unwrap().number().unwrap()).collect();
    assert_eq!(heights, [20.0, 9.0]);
}

#[test]
fn a_shapefile_comes_with_its_sidecars_and_needs_a_system() {
    let mut driver = mapped_world();
    let files = [
        driver.download("nest.dbf", one_row_of_dbase()),
        driver.download("nest.shp", one_point([500_350.0, 4_100_050.0])),
    ];
    driver.drop_files(&files);
    assert!(driver.shows("1 feature") && driver.shows("there is no file nest.prj"));
    driver.fill("Its system", "EPSG:32633");
    driver.pick("Cells take", "eggs");
    driver.click("Add");
    assert!(!driver.shows("Add a map") && driver.path("nest.dbf").exists());
    assert_eq!(*saved(&mut driver).state().layer("nest").unwrap(), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 6.0]);
}

/// A .shp: a header of 100 bytes, and one record. Lengths are in pairs of bytes.
fn one_point(point: [f64; 2]) -> Vec<u8> {
    let place = point.map(f64::to_le_bytes).concat();
    let code_and_length = [9994, 0, 0, 0, 0, 0, 64].map(i32::to_be_bytes).concat();
    let version_and_type = [1000, 1].map(i32::to_le_bytes).concat();
    let record = [[1, 10].map(i32::to_be_bytes).concat(), 1_i32.to_le_bytes().into(), place.clone()].concat();
    [code_and_length, version_and_type, place.repeat(2), vec![0; 32], record].concat()
}

/// A .dbf in which `eggs` is 6.
fn one_row_of_dbase() -> Vec<u8> {
    let header = [&[3, 120, 1, 1, 1, 0, 0, 0, 65, 0, 2, 0][..], &[0; 20]].concat();
    let field = [&b"eggs"[..], &[0; 7], b"N", &[0; 4], &[1], &[0; 15]].concat();
    [header, field, b"\r 6\x1a".into()].concat()
}

#[test]
fn a_bad_file_shows_its_error_and_a_scenario_still_opens() {
    let mut driver = Driver::new("");
    drop_file(&mut driver, "cut.asc", &DEM.replace("6 7", "six 7"));
    assert!(driver.shows("cut.asc:7"));
    driver.click("Add");
    driver.click("Cancel");
    assert!(!driver.path("cut.asc").exists() && !driver.shows("Save changes"));

    drop_file(&mut driver, "other.yaml", "name: Another\n");
    assert_eq!(driver.view().model.name, "Another");
}
