//! Nothing is lost without a question.

use eframe::egui::{Key, Modifiers};
use faunarium_editor::Pane;

use crate::rig::{Rig, SCENARIO, ant};

#[test]
fn a_conflict_is_asked_about_and_either_side_can_win() {
    let theirs = SCENARIO.replace("name: Ants", "name: Theirs");
    for (answer, outcome) in
        [("Keep mine", SCENARIO.replace("value: 3", "value: 8")), ("Take the file's", theirs.clone())]
    {
        let mut rig = Rig::new("");
        rig.enter("params.heat", "8");
        rig.write("scenario.yaml", &theirs);
        rig.wait_for_text("The file has changed on disk");
        rig.press(Modifiers::COMMAND, Key::S);
        assert_eq!(rig.read("scenario.yaml"), theirs);
        rig.click(answer);
        rig.press(Modifiers::COMMAND, Key::S);
        assert_eq!(rig.read("scenario.yaml"), outcome);
        assert_eq!(rig.view().model.name == "Theirs", outcome == theirs);
    }
}

#[test]
fn leaving_with_unsaved_work_asks_first() {
    let mut rig = Rig::new("");
    rig.enter("params.heat", "8");
    rig.click("Gallery");
    rig.click("Cancel");
    assert_eq!(rig.view().model.name, "Ants");
    rig.click("Gallery");
    rig.click("Save the files");
    assert!(rig.window.state().view().is_none() && rig.read("scenario.yaml").contains("value: 8"));
    rig.click("model");
    assert_eq!(rig.view().model.name, "Ants", "it is among the recent files");
}

#[test]
fn unsaved_code_and_edits_to_the_world_outlive_a_crash() {
    let mut rig = Rig::new("");
    rig.reveal(Pane::Scenario);
    rig.enter("world.size", "[12, 12]");
    rig.click("Restart now");
    rig.step(2);
    rig.reveal(Pane::Scripts);
    rig.fill("Code", &ant("-- half a thought"));
    rig.click("Spawn");
    rig.stroke_cells(&[[4, 4]]);
    let folder = rig.path("../state/recovery");
    rig.wait_until("the run is put away", |_| {
        folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.path().join("run.fauna").exists())
    });

    let mut rig = rig.crash_and_relaunch();
    rig.click("Recover");
    assert_eq!((rig.view().tick, rig.agents().len(), rig.read("ant.lua")), (2, 3, ant("")));
    rig.wait_until("the past is plotted", |rig| rig.view().plots.metrics[0].points.len() == 3);
    assert_eq!(rig.view().frame.scene.extent, [12.0, 12.0]);
    assert!(rig.shows("Code"), "the layout is remembered");
    rig.click("Save changes");
    assert_eq!(rig.read("ant.lua"), ant("-- half a thought"));
}

#[test]
fn a_model_that_will_not_open_can_be_mended_on_the_spot() {
    let mut rig = Rig::new("");
    rig.click("Gallery");
    rig.write("ant.lua", "return species {{");
    rig.click("model");
    rig.fill("Code", &ant(""));
    rig.click("Save and try again");
    assert_eq!(rig.agents().len(), 2);
}
