//! A world that has dates and a place on the earth: what the window shows of them, and what it exports.

use eframe::egui::{Event, Key, Modifiers};
use faunarium::project::DataFile;
use faunarium::render::{Page, PageOptions};
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::Driver;

const SCENARIO: &str = "calendar: { start: 2020-02-27, tick: 1 day }
world: { size: [20, 10], crs: 'EPSG:32633', corner: [500000, 4100000], resolution: 250 }
window: { pause_at: 0 }
params: { meal: 1 }
layers: { moss: { initial: 3 } }
species:
  ant: { agents: [{ at: [2, 2] }, { at: [9, 9], mass: 5 }] }
  bee: { script: ant, agents: [{ at: [0, 0] }] }
metrics: { masses: { histogram: ant.mass, bins: [0, 4, 8] } }
";
const ANT: &str = "return species {
  state = { mass = 0 },
  step = function(me)
    me.mass = me.mass + world.params.meal
    if me.id == 1 then world.record('meals', { mass = me.mass }) end
  end,
}";

fn ants() -> Driver {
    Driver::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", ANT)])
}

fn begin_export(driver: &mut Driver, item: &str) {
    driver.click("Export");
    driver.click_containing(item);
}

fn text_of(driver: &mut Driver, file: &str) -> String {
    if driver.shows("Continue") {
        driver.click("Continue");
    }
    String::from_utf8(driver.written(file)).unwrap()
}

#[test]
fn the_view_has_a_scale_bar_coordinates_and_the_date() {
    let mut driver = ants();
    let cell_width = driver.cell([1, 0]).x - driver.cell([0, 0]).x;
    assert!((33.0..65.0).contains(&cell_width), "two cells fit in the longest bar, and four do not");
    assert_eq!(driver.labels("500 m"), ["500 m"]);

    driver.window.event(Event::PointerMoved(driver.cell([2, 9])));
    driver.settle();
    assert!(driver.shows("x 500625  y 4100125  EPSG:32633"));

    driver.step(2);
    assert!(driver.shows("2020-02-29"));
    assert!(!Driver::new("").shows("Date"));
}

#[test]
fn metrics_have_their_dates_as_csv_or_parquet_and_a_histogram_has_bars() {
    let mut driver = ants();
    driver.step(4);
    assert!(driver.shows("Histogram of masses"));
    begin_export(&mut driver, "Metrics…");
    let csv = text_of(&mut driver, "m.csv");
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines[0], "tick,date,ant,bee,masses.0-4,masses.4-8");
    assert_eq!(lines[4..], ["3,2020-03-01,2,1,1,1", "4,2020-03-02,2,1,0,1"]);

    begin_export(&mut driver, "Metrics…");
    assert!(driver.written("m.parquet").starts_with(b"PAR1"));
    let read = DataFile::at(&driver.path("m.parquet")).unwrap().preview(&().into(), &Options::new());
    let table = read.unwrap().table.unwrap();
    assert_eq!((0..6).map(|column| table.cell(4, column)).collect::<Vec<_>>().join(","), lines[5]);
}

#[test]
fn agents_are_exported_with_the_chosen_species_and_fields() {
    let mut driver = ants();
    begin_export(&mut driver, "Agents…");
    for choice in ["bee", "No columns", "mass", "map_x"] {
        driver.click(choice);
    }
    assert_eq!(text_of(&mut driver, "a.csv"), "id,mass,map_x\n1,0,500625\n2,5,502375\n");
}

#[test]
fn records_are_those_of_the_present_future_each_once() {
    let mut driver = ants();
    driver.step(4);
    (0..2).for_each(|_| driver.press(Modifiers::NONE, Key::Comma));
    driver.step(1);
    begin_export(&mut driver, "Records…");
    let shared = "tick,date,mass\n0,2020-02-27,1\n1,2020-02-28,2\n2,2020-02-29,3\n";
    assert_eq!(text_of(&mut driver, "all.csv"), format!("{shared}3,2020-03-01,4\n"));
    assert_eq!((driver.view().tick, driver.view().last_tick), (3, 4));

    driver.reveal(Pane::Console);
    driver.enter("Lua to run", "world.agents():where('id', '==', 1):random().mass = 50");
    driver.step(1);
    begin_export(&mut driver, "Records…");
    assert_eq!(text_of(&mut driver, "branch.csv"), format!("{shared}3,2020-03-01,51\n"));
}

#[test]
fn a_layer_is_exported_with_its_place() {
    let mut driver = ants();
    begin_export(&mut driver, "A layer, as a map…");
    let grid = text_of(&mut driver, "moss.asc");
    let words: Vec<&str> = grid.split_whitespace().collect();
    assert_eq!(words[..10].join(" "), "ncols 20 nrows 10 xllcorner 500000 yllcorner 4100000 cellsize 250");
    assert!(words.ends_with(&["3"; 200]) && driver.read("moss.prj").contains("UTM zone 33N"));
}

#[test]
fn a_web_page_is_the_one_that_the_library_makes_of_the_whole_run() {
    let mut driver = ants();
    driver.step(4);
    driver.press(Modifiers::NONE, Key::Comma);
    begin_export(&mut driver, "Web page (HTML)…");
    let exported = text_of(&mut driver, "run.html");
    assert_eq!((driver.view().tick, driver.view().last_tick), (3, 4));

    let mut session =
        Session::open(driver.path("scenario.yaml"), &Options::new().seed(driver.view().seed)).unwrap();
    let mut page = Page::new(&mut session, 1, PageOptions::default());
    page.record(&mut session, 4, &[], &mut |_| {}).unwrap();
    // The saved runs come last, and differ: the editor's keeps the lineage.
    let before_the_run = |html: &str| html.split("<script").take(2).collect::<String>();
    assert_eq!(before_the_run(&exported), before_the_run(&page.html().unwrap()));
}
