use eframe::egui::{Key, Modifiers};

use crate::rig::{Rig, SCENARIO, ant};

#[test]
fn it_starts_playing_and_pause_holds_until_play() {
    let mut rig = Rig::new();
    rig.wait_for_ticks(2);
    rig.pause();
    let tick = rig.view().tick;
    rig.linger();
    assert_eq!(rig.view().tick, tick);

    rig.click("Play");
    rig.wait_for_ticks(2);
}

#[test]
fn step_advances_exactly_one_tick() {
    let mut rig = Rig::new();
    rig.pause();
    let tick = rig.view().tick;
    rig.click("Step one tick");
    rig.wait_for_ticks(1);
    rig.linger();
    assert_eq!(rig.view().tick, tick + 1);
    assert!(!rig.view().playing);
}

#[test]
fn restart_repeats_the_world_unless_the_seed_is_new() {
    let mut rig = Rig::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", &ant("me:wander()"))]);
    rig.wait_for_ticks(2);
    rig.pause();
    rig.click("Restart");
    rig.wait_until("it restarts", |rig| rig.view().tick == 0);
    let start = rig.agents();
    assert_eq!(rig.view().seed, 7);
    assert_eq!(rig.view().history.series[0].samples, [(0, Some(12.0))]);

    rig.click("Step one tick");
    rig.wait_for_ticks(1);
    assert_ne!(rig.agents(), start);
    rig.click("Restart");
    rig.wait_until("it restarts", |rig| rig.view().tick == 0);
    assert_eq!(rig.agents(), start);

    rig.click("Restart with a new seed");
    rig.wait_until("the seed changes", |rig| rig.view().seed != 7);
    assert_ne!(rig.agents(), start);
}

#[test]
fn the_keys_do_what_the_buttons_do() {
    let mut rig = Rig::new();
    rig.window.key_press(Key::Space);
    rig.wait_until("it pauses", |rig| !rig.view().playing);
    rig.window.key_press(Key::Period);
    rig.wait_for_ticks(1);

    let chord = Modifiers::COMMAND | Modifiers::SHIFT;
    rig.window.key_press_modifiers(chord, Key::R);
    rig.wait_until("the seed changes", |rig| rig.view().seed != 7);
    assert_eq!(rig.view().run, 1, "plain Restart must not fire too");
}

#[test]
fn flat_out_still_answers_the_controls() {
    let mut rig = Rig::new();
    for _ in 0..12 {
        rig.click("Faster");
    }
    rig.wait_for_text("Flat out");
    rig.wait_for_ticks(5000);
    rig.pause();
    assert!(rig.view().history.first_tick() > 0, "history is bounded");
}

#[test]
fn a_stop_condition_ends_the_run_and_restart_plays_again() {
    let scenario = format!("{SCENARIO}stop: ant == 0\n");
    let dies = ant("if me.age >= 2 then me:die() end");
    let mut rig = Rig::with_files(&[("scenario.yaml", &scenario), ("ant.lua", &dies)]);
    rig.wait_for_text("The run has ended");
    let tick = rig.view().tick;
    rig.linger();
    assert_eq!((rig.view().tick, rig.view().playing), (tick, false));

    rig.click("Restart");
    rig.wait_until("it runs to its end again", |rig| rig.view().run == 1 && rig.view().tick == tick);
}
