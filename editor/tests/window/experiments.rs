//! The Experiments panel.

use egui_kittest::kittest::Queryable;
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::Driver;

#[test]
fn a_sweep_is_set_up_run_and_one_of_its_runs_is_watched() {
    let mut driver = Driver::new("if me:chance(world.params.heat / 9) then me:wander() end");
    driver.reveal(Pane::Experiments);
    driver.click_containing("Vary a value");
    driver.click("params.heat");
    driver.enter("params.heat values", "4");
    driver.enter("Replicates", "2");
    driver.enter("Ticks", "3");
    driver.click("Make 8 runs");
    driver.wait_for_text("8 of 8 runs of Ants");

    let table = driver.read("results/ants-1/runs.csv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.iter().map(|row| row[4]).collect::<Vec<_>>(), ["0", "3", "6", "9"].repeat(2));
    let (seed, hash) = (rows[6][3].parse().unwrap(), rows[6][7]);
    let mut alone = Session::open(driver.path(""), &Options::new().seed(seed).set("params.heat=6")).unwrap();
    (0..3).for_each(|_| alone.step().unwrap());
    assert_eq!(alone.hash(), hash);

    driver.click("Save the plot of ant against heat");
    driver.click("The numbers (CSV)…");
    let numbers = "series,heat,ant,low,high\n,0,2,2,2\n,3,2,2,2\n,6,2,2,2\n,9,2,2,2\n";
    assert_eq!(driver.written("sweep.csv"), numbers.as_bytes());
    assert!(!driver.shows("still going"));

    driver.enter("Setting to watch", "3");
    driver.enter("Replicate to watch", "2");
    // It has to be scrolled to.
    driver.window.get_by_label("Open run 7").click_accesskit();
    driver.wait_until("the run opens", |driver| driver.view().seed == seed);
    driver.step(3);
    assert_eq!(driver.saved_run().hash(), hash);
    assert!(driver.shows("8 of 8 runs"), "the results stay at hand");
}

#[test]
fn a_sweep_keeps_what_the_user_set_and_not_what_an_event_did() {
    let scenario =
        "window: { pause_at: 0 }\nparams: { rain: 5, heat: 1 }\nevents: [{ at: 1, set: { params.rain: 0 } }]";
    let mut driver = Driver::with_files(&[("scenario.yaml", scenario)]);
    driver.step(3);
    driver.enter("params.heat", "2");
    driver.reveal(Pane::Experiments);
    driver.click("Make 5 runs");
    driver.wait_for_text("5 of 5 runs");
    let experiment = driver.read("results/model-1/experiment.yaml");
    assert!(experiment.contains("params.heat: 2") && !experiment.contains("rain"), "{experiment}");
}
