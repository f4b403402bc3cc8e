//! Plots, and genetics that can be read.

use eframe::egui::{Key, Modifiers};
use egui_kittest::Harness;
use faunarium_editor::Pane;

use crate::driver::Driver;

const SCENARIO: &str = "world: { size: [9, 9] }
window: { pause_at: 0 }
species:
  giant_ant: { label: Giant ants, agents: [{ at: [1, 1], mass: 2 }, { at: [5, 5], mass: 4 }, { at: [7, 7], mass: 4 }] }
";
/// Only the lightest line breeds, and so it doubles in each tick.
const ANT: &str = "return species {
  look = { color = function(me) return me.mass > 3 and 'red' or 'blue' end, legend = { heavy = 'red', light = 'blue' } },
  genes = { mass = gene(1, { label = 'Body mass', unit = 'mg' }), tastes = gene({ 1, 2 }, { names = { 'sweet', 'sour' } }) },
  step = function(me) if me.mass < 3 then me:reproduce() end end,
}";

fn ants() -> Driver {
    Driver::with_files(&[("scenario.yaml", SCENARIO), ("giant_ant.lua", ANT)])
}

fn table(driver: &mut Driver, plot: &str, file: &str) -> String {
    driver.click(&format!("Save the plot of {plot}"));
    driver.click("The numbers (CSV)…");
    String::from_utf8(driver.written(file)).unwrap()
}

#[test]
fn any_field_has_a_histogram_and_a_scatter_plot_with_its_label_and_unit() {
    let mut driver = ants();
    assert!(driver.shows("Plot of Giant ants") && driver.shows("Colour of heavy"));
    driver.pick("Kind of plot", "Histogram");
    let rows = "Body mass (mg),1,0\nBody mass (mg),2,1\nBody mass (mg),3,0\nBody mass (mg),4,2\nBody mass (mg),5,0\n";
    assert_eq!(
        table(&mut driver, "Body mass (mg)", "bars.csv"),
        format!("series,Body mass (mg),number alive\n{rows}")
    );

    driver.pick("Kind of plot", "Scatter");
    driver.pick("Up of the plot", "x");
    let rows = "series,Body mass (mg),x\nGiant ants,2,1\nGiant ants,4,5\nGiant ants,4,7\n";
    assert_eq!(table(&mut driver, "x against Body mass (mg)", "dots.csv"), rows);
}

#[test]
fn a_marked_line_is_followed_and_a_crowd_is_drawn_by_its_lines() {
    let mut driver = ants();
    driver.stroke_cells(&[[1, 1]]);
    assert!(driver.shows("sweet") && driver.shows("sour"));
    driver.click("Mark its line");
    driver.step(3);
    let shares = table(&mut driver, "Line of Giant ants #1", "line.csv");
    let shares: Vec<f64> =
        shares.lines().skip(1).map(|row| row[2..].parse::<f64>().unwrap().round()).collect();
    assert_eq!(shares, [33.0, 50.0, 67.0, 80.0], "1 of 3, 2 of 4, 4 of 6 and 8 of 10");

    driver.press(Modifiers::COMMAND, Key::Num4);
    assert!(driver.shows("Family tree"));
    driver.step(4);
    let sizes = table(&mut driver, "Lines of descent of Giant ants", "lines.csv");
    assert!(sizes.contains("\nline of #1,7,128\n") && sizes.contains("\nline of #2,7,1\n"), "{sizes}");
}

#[test]
fn a_panel_with_nothing_to_show_gives_up_its_room() {
    let mut driver = ants();
    assert!(!driver.shows("Click an organism or a cell") && !driver.shows("gets a slider here"));
    driver.stroke_cells(&[[1, 1]]);
    assert!(driver.shows("Giant ants #1"));
    driver.reveal(Pane::Parameters);
    assert!(driver.shows("gets a slider here"));
}

#[test]
fn a_plot_is_saved_as_a_picture_in_the_shape_of_a_slide() {
    let mut driver =
        Driver::build(Harness::builder().wgpu(), &[("scenario.yaml", SCENARIO), ("giant_ant.lua", ANT)]);
    driver.click("Save the plot of Giant ants");
    driver.click("The picture (PNG)…");
    // A PNG's width and height follow its first 16 bytes.
    assert_eq!(driver.written("ants.png")[16..24], [1280_u32, 720].map(u32::to_be_bytes).concat());
}

#[test]
fn the_log_calls_a_species_by_its_label() {
    let script =
        "return species { state = { mass = 0 }, step = function(me) me:log('is no giant_ant, nor', me) end }";
    let mut driver = Driver::with_files(&[("scenario.yaml", SCENARIO), ("giant_ant.lua", script)]);
    driver.step(1);
    driver.reveal(Pane::Log);
    for filter in ["ants #2", "giant_ant #2"] {
        driver.fill("Filter the log", filter);
        assert_eq!(driver.labels("Giant ants #"), ["Giant ants #2 is no giant_ant, nor Giant ants #2"]);
    }
}
