//! `faunarium run --profile`. Its times are not tested, only what it counts and names.

use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::{faunarium, faunarium_in, json};

#[test]
fn a_profile_counts_turns_by_species_and_changes_nothing() {
    let run = |more: &[&str]| faunarium(&[&["run", "schelling", "--seed", "1", "--json"], more].concat());
    let profiled = run(&["--profile"]);
    assert_eq!(json(&profiled)["hash"], json(&run(&[]))["hash"]);
    let report = String::from_utf8(profiled.stderr).unwrap();
    for species in ["orange", "blue"] {
        assert_says(&report.lines().find(|line| line.contains(species)).unwrap(), &["80,000 turns"]);
    }
    assert!(!report.contains("keep the code around them"), "{report}");
}

#[test]
fn a_profile_names_the_line_that_cannot_be_compiled() {
    let sketch = Sketch::new("ticks: 30\nworld: { size: [30, 30] }\nspecies: { a: { count: 500 } }")
        .species("a", "state = { n = 0 }, step = function(me)\nme:wander() local seen = 0\nme.n = me:nearby('a', 1):where(function(other) seen = seen + 1 return seen > 2 end):count()\nend");
    let output = faunarium_in(&sketch.path(), &["run", ".", "--profile"]);
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["a.lua:3  me.n = me:nearby", "use group:where(field, op, value)"],
    );
}

#[test]
fn a_long_step_is_compiled() {
    let line = "me.n = me.n / 2 + (me.pos + vec(1, 1)):unit():rotate(me.n).x + me:nearby(nil, 1):count()\n";
    let sketch = Sketch::new("ticks: 1500\nworld: { size: [30, 30] }\nspecies: { a: { count: 500 } }")
        .species("a", &format!("state = {{ n = 0 }}, step = function(me)\n{}end", line.repeat(6)));
    let output = faunarium_in(&sketch.path(), &["run", ".", "--profile"]);
    let report = String::from_utf8_lossy(&output.stderr);
    let percent =
        report.split_once("in the interpreter in ").and_then(|(_, rest)| rest.split_once('%')).unwrap().0;
    assert!(percent.parse::<u32>().unwrap() < 30, "{report}");
}

#[test]
#[cfg(unix)]
fn a_timer_signal_that_comes_after_the_profile_does_no_harm() {
    let mut session = faunarium::Session::open("boids", &faunarium::Options::new()).unwrap();
    session.begin_profile().unwrap();
    session.end_profile().unwrap();
    let late_signal = format!("kill -PROF {}", std::process::id());
    assert!(std::process::Command::new("sh").args(["-c", &late_signal]).status().unwrap().success());
    session.step().unwrap();
}
