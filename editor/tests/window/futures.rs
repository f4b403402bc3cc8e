//! Comparing futures.

use eframe::egui::{Key, Modifiers};
use faunarium_editor::Pane;

use crate::driver::Driver;

#[test]
fn named_futures_run_to_one_tick_side_by_side_over_shared_plots() {
    let mut driver = Driver::new(
        "me:move(vec(1, 0)) if world.tick == 10 and world.params.heat > 5 then me:reproduce() end",
    );
    driver.step(2);
    driver.click("Futures");
    driver.click("Branch here");
    driver.enter("Name of future 1", "cool");
    driver.enter("Name of future 2", "hot");
    driver.press(Modifiers::NONE, Key::Escape);
    driver.enter("params.heat", "8");
    driver.click("Futures (1)");
    driver.enter("Tick to run all to", "15");
    driver.click("Run all to tick");
    driver.wait_for_text("World of cool at tick 15");
    assert!(
        driver.shows("World of hot at tick 15") && driver.shows("Lines for cool") && !driver.view().playing
    );

    let cool = driver.view().futures[0].frame.clone().unwrap();
    assert_eq!((driver.agents().len(), cool.scene.sprites.len()), (4, 2));
    assert_eq!(cool.scene.sprites[0].position, [17.5, 2.5]);
    driver.click("Save the plot of ant");
    driver.click("The numbers (CSV)…");
    let table = String::from_utf8(driver.written("ants.csv")).unwrap();
    assert!(
        table.starts_with("tick,ant in hot,ant in cool\n0,2,2\n") && table.ends_with("\n15,4,2\n"),
        "{table}"
    );

    driver.press(Modifiers::NONE, Key::Comma);
    driver.wait_for_text("World of cool at tick 14");
    driver.click("Futures (1)");
    driver.click("Go to cool, at tick 15");
    driver.wait_for_text("World of cool at tick 15");
    assert_eq!((driver.view().tick, driver.agents().len()), (15, 2));
    driver.click("Restart");
    assert!(driver.shows("The futures that you have named will go") && driver.view().tick == 15);
}

#[test]
fn what_changes_no_rule_starts_no_future() {
    let mut driver = Driver::new("");
    driver.step(2);
    driver.enter("params.heat", "8");
    driver.step(2);
    driver.press(Modifiers::NONE, Key::Comma);
    driver.write("notes.csv", "a file that is no part of the model");
    driver.wait_a_while();
    driver.reveal(Pane::Screen);
    driver.click("Add a text to the screen");
    assert_eq!(
        (driver.view().futures.len(), driver.view().last_tick, driver.view().model.window.screen.len()),
        (0, 4, 1)
    );
}
