//! The controls of time, and the keys.

use eframe::egui::{Key, Modifiers};
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::{Driver, SCENARIO, ant};

#[test]
fn pause_holds_step_takes_one_tick_and_an_idle_window_asks_for_no_frames() {
    let mut driver = Driver::new("");
    driver.click("Play");
    driver.wait_for_ticks(2);
    driver.press(Modifiers::NONE, Key::Space);
    let tick = driver.view().tick;
    driver.press(Modifiers::NONE, Key::Period);
    driver.wait_a_while();
    assert_eq!((driver.view().tick, driver.view().playing), (tick + 1, false));
    driver.window.remove_cursor();
    driver.window.run_steps(100);
    assert!(!driver.window.ctx.has_requested_repaint());
}

#[test]
fn restart_repeats_the_world_unless_the_seed_is_new() {
    let mut driver = Driver::new("me:wander()");
    let mut after = |button| {
        driver.click(button);
        driver.step(9);
        (driver.view().tick, driver.agents())
    };
    let first = after("Fit the world");
    assert_eq!(after("Restart"), first);
    assert_ne!(after("Restart with a new seed"), first);
}

#[test]
fn flat_out_it_still_pauses_at_the_tick_that_was_typed() {
    let mut driver = Driver::new("");
    (0..16).for_each(|_| driver.press(Modifiers::NONE, Key::CloseBracket));
    driver.enter("Tick to pause at", "5000");
    driver.click("Play");
    driver.wait_until("it pauses", |driver| !driver.view().playing);
    assert_eq!(driver.view().tick, 5000);
}

#[test]
fn a_stop_condition_ends_the_run() {
    let scenario = format!("{SCENARIO}stop: ant == 0\n");
    let mut driver = Driver::with_files(&[
        ("scenario.yaml", &scenario),
        ("ant.lua", &ant("if me.age >= 2 then me:die() end")),
    ]);
    driver.click("Play");
    driver.wait_for_text("The run has ended");
    driver.wait_a_while();
    assert_eq!((driver.view().tick, driver.view().playing), (3, false));

    driver.write("ant.lua", &ant("me:die()"));
    driver.wait_for_text("Reloaded ant.lua");
    driver.wait_a_while();
    assert_eq!(driver.view().tick, 3, "a reload that keeps the condition takes no further tick");
}

#[test]
fn a_scenarios_keys_are_listed_and_come_before_the_editors() {
    let script = "return species { keys = { ['3'] = 'leap' }, step = function(me) if world.key_pressed('3') then me:move(vec(3, 0)) end end }";
    let mut driver = Driver::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", script)]);
    assert!(driver.shows("3 leap"));
    driver.press(Modifiers::NONE, Key::Num3);
    driver.wait_for_ticks(2);
    assert!(driver.agents()[0].1 == [5.5, 2.5] && !driver.shows("Species to spawn"));
}

#[test]
fn with_every_panel_open_a_run_has_its_headless_hash() {
    let scenarios = faunarium::project::scenarios();
    assert!(!scenarios.is_empty());
    for name in scenarios.into_iter().map(|listed| listed.name) {
        let mut driver = Driver::shipped(Some(&name));
        if driver.view().playing {
            driver.click("Pause");
        }
        let place = driver.agents().first().and_then(|&(_, place)| driver.window.state().screen_point(place));
        driver.stroke(&[place.unwrap_or(driver.window.ctx.content_rect().center())]);
        for pane in Pane::ALL {
            driver.reveal(pane);
            driver.step(1);
        }
        let mut headless = Session::open(&name, &Options::new().seed(7)).unwrap();
        (0..driver.view().tick).try_for_each(|_| headless.step()).unwrap();
        assert!(headless.tick() >= 15, "{name}");
        assert_eq!(driver.saved_run().hash(), headless.hash(), "{name}");
    }
}
