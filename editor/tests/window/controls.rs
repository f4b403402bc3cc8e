//! The controls of time, and the keys.

use eframe::egui::{Key, Modifiers};
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::rig::{Rig, SCENARIO, ant};

#[test]
fn pause_holds_step_takes_one_tick_and_an_idle_window_asks_for_no_frames() {
    let mut rig = Rig::new("");
    rig.click("Play");
    rig.wait_for_ticks(2);
    rig.press(Modifiers::NONE, Key::Space);
    let tick = rig.view().tick;
    rig.press(Modifiers::NONE, Key::Period);
    rig.linger();
    assert_eq!((rig.view().tick, rig.view().playing), (tick + 1, false));
    rig.window.remove_cursor();
    rig.window.run_steps(100);
    assert!(!rig.window.ctx.has_requested_repaint());
}

#[test]
fn restart_repeats_the_world_unless_the_seed_is_new() {
    let mut rig = Rig::new("me:wander()");
    let mut after = |button| {
        rig.click(button);
        rig.step(9);
        (rig.view().tick, rig.agents())
    };
    let first = after("Fit the world");
    assert_eq!(after("Restart"), first);
    assert_ne!(after("Restart with a new seed"), first);
}

#[test]
fn flat_out_it_still_pauses_at_the_tick_that_was_typed() {
    let mut rig = Rig::new("");
    (0..16).for_each(|_| rig.press(Modifiers::NONE, Key::CloseBracket));
    rig.enter("Tick to pause at", "5000");
    rig.click("Play");
    rig.wait_until("it pauses", |rig| !rig.view().playing);
    assert_eq!(rig.view().tick, 5000);
}

#[test]
fn a_stop_condition_ends_the_run() {
    let scenario = format!("{SCENARIO}stop: ant == 0\n");
    let mut rig = Rig::with_files(&[
        ("scenario.yaml", &scenario),
        ("ant.lua", &ant("if me.age >= 2 then me:die() end")),
    ]);
    rig.click("Play");
    rig.wait_for_text("The run has ended");
    rig.linger();
    assert_eq!((rig.view().tick, rig.view().playing), (3, false));
}

#[test]
fn a_scenarios_keys_are_listed_and_come_before_the_editors() {
    let script = "return species { keys = { ['3'] = 'leap' }, step = function(me) if world.key_pressed('3') then me:move(vec(3, 0)) end end }";
    let mut rig = Rig::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", script)]);
    assert!(rig.shows("3 leap"));
    rig.press(Modifiers::NONE, Key::Num3);
    rig.wait_for_ticks(2);
    assert!(rig.agents()[0].1 == [5.5, 2.5] && !rig.shows("Species to spawn"));
}

#[test]
fn with_every_panel_open_a_run_has_its_headless_hash() {
    for name in faunarium::internal::built_in_scenarios() {
        let mut rig = Rig::shipped(Some(&name));
        rig.view().playing.then(|| rig.click("Pause"));
        let place = rig.agents().first().and_then(|&(_, place)| rig.window.state().screen_point(place));
        rig.stroke(&[place.unwrap_or(rig.window.ctx.content_rect().center())]);
        for pane in Pane::ALL {
            rig.reveal(pane);
            rig.step(1);
        }
        let mut headless = Session::open(&name, &Options::new().seed(7)).unwrap();
        (0..rig.view().tick).try_for_each(|_| headless.step()).unwrap();
        assert!(headless.tick() >= 15, "{name}");
        assert_eq!(rig.saved_run().hash(), headless.hash(), "{name}");
    }
}
