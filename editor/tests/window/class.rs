//! A screen for a class.

use eframe::egui::{Key, Modifiers};
use faunarium_editor::Pane;

use crate::driver::{Driver, ant};

#[test]
fn a_screen_is_arranged_exported_and_opens_with_only_its_tools() {
    let scenario = "world: { size: [9, 9] }\nwindow: { pause_at: 0 }\nrules: rules.lua\nparams: { windy: false }\n\
                    species: { ant: { count: 3 } }\n";
    let rules = "return rules { functions = { add_one = function() world.spawn('ant') end } }";
    let ants = ant("me.size = world.params.windy and 9 or 1");
    let mut driver =
        Driver::with_files(&[("scenario.yaml", scenario), ("rules.lua", rules), ("ant.lua", &ants)]);
    driver.reveal(Pane::Screen);
    driver.pick("Add a slider to the screen", "ant at the start");
    driver.pick("Add a button to the screen", "add one");
    driver.pick("Add a switch to the screen", "windy");
    driver.pick("Add a readout to the screen", "ant");
    driver.enter("The label of item 2", "One more ant");
    driver.click("Move up: item 2");
    driver.click("Remove organisms");
    driver.click("Go back in time");
    driver.click("Export for a class…");
    driver.written("lesson.fauna");
    assert_eq!(driver.view().model.window.screen[0].label.as_deref(), Some("One more ant"));

    let lesson = driver.path("lesson.fauna");
    std::fs::remove_file(driver.path("ant.lua")).unwrap();
    let mut driver = driver.reopen(lesson);
    assert!(driver.shows("Erase") && !driver.view().playing);
    for absent in ["Paint", "Timeline", "Build", "Arrange", "Open the editor"] {
        assert!(!driver.shows(absent), "{absent}");
    }
    driver.enter("species.ant.count", "12");
    driver.click("One more ant");
    driver.click("params.windy");
    driver.step(1);
    driver.press(Modifiers::NONE, Key::N);
    assert_eq!(driver.agents().len(), 13);
    assert_eq!(driver.view().inspection.agent.as_ref().unwrap().values[0].number(), Some(9.0));

    driver.click("Restart");
    assert!(driver.agents().len() == 12 && !driver.shows("unsaved"));
}

#[test]
fn one_click_turns_ecologias_mutation_on() {
    let mut driver = Driver::shipped(Some("ecologia"));
    driver.click("Pause");
    driver.reveal(Pane::Screen);
    driver.click("Turn mutation on");
    let run = driver.saved_run();
    let mut animals = run.agents().filter(|agent| agent.species() != "spring").peekable();
    assert!(animals.peek().is_some() && animals.all(|animal| animal.number("mutation_rate").unwrap() > 0.0));
}
