//! Building a model with no YAML typed.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use faunarium::model::ScreenPart;
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::{Driver, SCENARIO, ant};

/// Opens or closes a section of the form. Tabs and plots, further right, may have the same name.
fn fold(driver: &mut Driver, title: &str) {
    driver.window.get_all_by_label(title).next().unwrap().click();
    driver.settle();
}

#[test]
fn from_an_empty_world_to_a_pond() {
    let mut driver = Driver::shipped(None);
    driver.click("New empty world");
    driver.enter("Path", driver.path("").to_str().unwrap());
    assert!(!driver.view().playing);
    for (part, name) in [("New layer", "algae"), ("New species", "snail"), ("New species", "fish")] {
        driver.click(part);
        driver.type_text(name);
        driver.press(Modifiers::NONE, Key::Enter);
    }
    for part in ["New slider", "New gene", "New plot", "New event"] {
        driver.click(part);
        driver.click("Create");
    }
    driver.click("Class");
    driver.click("Add a text to the screen");
    driver.pick("Add a slider to the screen", "skill factor");
    driver.pick("Add a plot to the screen", "All head counts");
    driver.click("Save changes");
    assert!(driver.view().error().is_none() && driver.view().warnings.is_empty());
    assert_eq!(driver.clicks, 19, "docs/window.md gives this count");

    let pond = |options: Options| {
        let mut pond =
            Session::open(driver.path(""), &options.strict(true)).unwrap_or_else(|error| panic!("{error}"));
        (0..600).for_each(|_| pond.step().unwrap());
        pond
    };
    for seed in 1..=3 {
        let mut pond = pond(Options::new().seed(seed));
        let [snails, fish, gene] =
            ["snail", "fish", "mean_snail_bite_gene"].map(|name| pond.metric(name).unwrap().unwrap());
        assert!(
            snails > 50.0 && fish > 5.0 && gene > 1.0,
            "all live, and larger bites win: {snails} {fish} {gene}"
        );
        assert!(matches!(pond.model().window.screen[2].part, ScreenPart::Plot(_)));
    }
    let mut unskilled = pond(Options::new().seed(1).set("params.skill_factor=0"));
    assert_eq!(unskilled.metric("fish").unwrap(), Some(0.0), "the slider acts");
    let scenario = driver.read("scenario.yaml");
    assert!(scenario.contains("at: 100") && scenario.lines().all(|line| line.len() < 110), "{scenario}");
}

#[test]
fn a_new_species_has_members_even_in_a_model_with_no_folder() {
    let mut driver = Driver::shipped(Some("pasture"));
    driver.click("Pause");
    driver.click("New species…");
    driver.enter("Name", "dog");
    let dogs = &driver.view().frame.scene.species[2];
    assert_eq!((dogs.name.as_str(), dogs.count), ("dog", 20));

    driver.click("Keep a copy");
    driver.enter("Path", driver.path("").to_str().unwrap());
    driver.wait_until("it is kept", |driver| !driver.shows("Keep a copy") && !driver.shows("Save changes"));
    assert_eq!(Session::open(driver.path(""), &Options::new()).unwrap().state().count("dog").unwrap(), 20);
}

#[test]
fn with_another_script_broken_a_new_species_still_opens_its_own_file() {
    let mut driver = Driver::new("");
    driver.write("ant.lua", &ant("me:wander())"));
    driver.wait_until("it fails", |driver| driver.view().error().is_some());
    driver.click("New species…");
    driver.enter("Name", "bee");
    driver.stroke_cells(&[[5, 5]]);
    assert_eq!(driver.agents().len(), 2, "no ant is spawned in its place");
    driver.reveal(Pane::Scripts);
    assert!(driver.code().starts_with("-- bee "));
}

#[test]
fn controls_write_sizes_regions_distributions_order_and_tests() {
    let scenario =
        SCENARIO.replace("ant: { agents: [{ at: [2, 2] }, { at: [9, 9] }] }", "ant: { count: 30 }");
    let scenario = scenario
        .replace("params:\n  heat:   { value: 3, min: 0, max: 9 }  # degrees\n", "")
        .replace("window: { pause_at: 0 }\n", "");
    let scenario = scenario.replace("name: Ants\nseed: 7\n", "window: { pause_at: 0 }\n");
    let mut driver = Driver::with_files(&[("scenario.yaml", &scenario), ("ant.lua", &ant(""))]);
    driver.reveal(Pane::Scenario);
    driver.press(Modifiers::COMMAND, Key::Num2);
    driver.enter("world.size wide", "40");
    fold(&mut driver, "World");
    fold(&mut driver, "moss");
    driver.pick("Add to layers.moss", "At the start");
    driver.pick("How layers.moss.initial is drawn", "A whole number between");
    driver.enter("layers.moss.initial from", "1");
    fold(&mut driver, "Layers");
    fold(&mut driver, "ant");
    driver.pick("Add to species.ant", "Where");
    driver.pick("species.ant.region", "In a box");
    fold(&mut driver, "Species");
    driver.pick("Add to the scenario", "Turn order");
    driver.pick("order 1", "Highest size first");
    driver.pick("Add to the scenario", "The run ends when");
    driver.pick("stop 1 comparison", "is over");
    driver.click("Save changes");

    let mut run = Session::open(driver.path(""), &Options::new()).unwrap_or_else(|error| panic!("{error}"));
    assert!(
        run.agents().all(|ant| (10.0..=30.0).contains(&ant.pos()[0]) && (5.0..=15.0).contains(&ant.pos()[1]))
    );
    assert_eq!(*run.state().layer("moss").unwrap(), [1.0; 40 * 20]);
    run.step().unwrap();
    assert!(run.stopped().is_some() && driver.read("scenario.yaml").contains("-size"));
    assert_eq!(driver.view().model.space.columns, 40, "a run that has not begun restarts by itself");
}

#[test]
fn a_change_to_the_start_of_a_run_under_way_offers_a_restart() {
    let scenario = "world: { size: [9, 9] }\nwindow: { pause_at: 0 }\nspecies: { ant: { count: 3 } }";
    let mut driver = Driver::with_files(&[("scenario.yaml", scenario), ("ant.lua", &ant(""))]);
    driver.step(1);
    driver.press(Modifiers::COMMAND, Key::Num2);
    fold(&mut driver, "ant");
    driver.enter("species.ant.count", "7");
    assert_eq!(driver.agents().len(), 3);
    driver.click("Restart to see it");
    assert!(driver.agents().len() == 7 && !driver.shows("Restart to see it"));
}
