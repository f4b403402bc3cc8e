//! Nothing is lost without a question.

use eframe::egui::{Key, Modifiers};
use faunarium_editor::Pane;

use crate::driver::{Driver, SCENARIO, ant};

#[test]
fn a_conflict_is_asked_about_and_either_side_can_win() {
    let theirs = SCENARIO.replace("name: Ants", "name: Theirs");
    for (answer, outcome) in
        [("Keep mine", SCENARIO.replace("value: 3", "value: 8")), ("Take the file's", theirs.clone())]
    {
        let mut driver = Driver::new("");
        driver.enter("params.heat", "8");
        driver.write("scenario.yaml", &theirs);
        driver.wait_for_text("The file has changed on disk");
        driver.press(Modifiers::COMMAND, Key::S);
        assert_eq!(driver.read("scenario.yaml"), theirs);
        driver.click(answer);
        driver.press(Modifiers::COMMAND, Key::S);
        assert_eq!(driver.read("scenario.yaml"), outcome);
        assert_eq!(driver.view().model.name == "Theirs", outcome == theirs);
    }
}

#[test]
fn leaving_with_unsaved_work_asks_first() {
    let mut driver = Driver::new("");
    driver.enter("params.heat", "8");
    driver.click("Gallery");
    driver.click("Cancel");
    assert_eq!(driver.view().model.name, "Ants");
    driver.click("Gallery");
    driver.click("Save the files");
    assert!(driver.window.state().view().is_none() && driver.read("scenario.yaml").contains("value: 8"));
    driver.click("model");
    assert_eq!(driver.view().model.name, "Ants", "it is among the recent files");
}

#[test]
fn unsaved_code_and_edits_to_the_world_outlive_a_crash() {
    let mut driver = Driver::new("");
    driver.step(1);
    driver.reveal(Pane::Scenario);
    driver.enter("world.size wide", "12");
    driver.enter("world.size high", "12");
    driver.click("Restart now");
    driver.step(2);
    driver.reveal(Pane::Scripts);
    driver.fill("Code", &ant("-- half a thought"));
    driver.click("Spawn");
    driver.stroke_cells(&[[4, 4]]);
    let folder = driver.path("../state/recovery");
    driver.wait_until("the run is put away", |_| {
        folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.path().join("run.fauna").exists())
    });

    let mut driver = driver.crash_and_relaunch();
    driver.click("Recover");
    assert_eq!((driver.view().tick, driver.agents().len(), driver.read("ant.lua")), (2, 3, ant("")));
    driver.wait_until("the past is plotted", |driver| driver.view().plots.metrics[0].points.len() == 3);
    assert_eq!(driver.view().frame.scene.extent, [12.0, 12.0]);
    assert!(driver.shows("Code"), "the layout is remembered");
    driver.click("Save changes");
    assert_eq!(driver.read("ant.lua"), ant("-- half a thought"));
}

#[test]
fn a_model_that_will_not_open_can_be_mended_on_the_spot() {
    let mut driver = Driver::new("");
    driver.click("Gallery");
    driver.write("ant.lua", "return species {{");
    driver.click("model");
    driver.fill("Code", &ant(""));
    driver.click("Save and try again");
    assert_eq!(driver.agents().len(), 2);
}

#[test]
fn a_window_that_is_cut_off_keeps_even_its_last_keystrokes() {
    let mut driver = Driver::new("");
    driver.reveal(Pane::Scripts);
    driver.fill("Code", &ant("-- first"));
    driver.fill("Code", &ant("-- last"));
    let mut driver = driver.crash_and_relaunch();
    driver.click("Recover");
    driver.click("Save changes");
    assert_eq!(driver.read("ant.lua"), ant("-- last"));
}
