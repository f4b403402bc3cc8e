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
    assert!(!report.contains("not compiled"), "{report}");
}

#[test]
fn a_profile_names_the_line_that_cannot_be_compiled() {
    let sketch = Sketch::new("ticks: 30\nworld: { size: [30, 30] }\nspecies: { a: { count: 500 } }")
        .species("a", "state = { n = 0 }, step = function(me)\nme:wander()\nlocal plans = setmetatable({}, { __index = function() return me.x end })\nme.n = plans[1]\nend");
    let output = faunarium_in(&sketch.path(), &["run", ".", "--profile"]);
    assert_says(&String::from_utf8_lossy(&output.stderr), &["a.lua:3  local plans", "is a metamethod"]);
}

#[test]
fn a_profile_counts_each_lines_runs_and_gives_it_the_engines_time() {
    let _turn = crate::profilers_turn();
    let step = "state = { n = 0 }, step = function(me)
        for _ = 1, 3 do
          me.n = me.n + 1
        end
        if me.id <= 100 then
          me.n = world.agents():sorted('x'):count()
        end end";
    let mut trial =
        Sketch::new("world: { size: [99, 99] }\nspecies: { a: { count: 20000 } }").species("a", step).open();
    trial.session.begin_profile().unwrap();
    let lines = trial.run(10).session.end_profile().unwrap().lines();
    let runs = |line| lines.iter().find(|found| found.line == line).unwrap().runs;
    assert_eq!([2, 3, 5, 6].map(runs), [200_000, 600_000, 200_000, 1000]);
    // It reads 20 million agents, where the rest make under a million steps.
    assert_eq!(lines[0].line, 6);
    assert_says(&lines[0].advice.unwrap(), &["goes through everyone"]);
}

#[test]
fn a_costly_store_keeps_its_time_from_the_line_that_follows() {
    let _turn = crate::profilers_turn();
    let step = "state = { n = 0 }, step = function(me)
        local seen, n = {}, 0
        for i = 1, 2000 do
          seen[i + 0.5] = i
          n = n + 1
        end
        seen = {} (tostring)(n) end";
    let mut trial = Sketch::new("species: { a: { count: 100 } }").species("a", step).open();
    trial.session.begin_profile().unwrap();
    // It hashes six million new keys, where the next line makes as many additions.
    assert_eq!(trial.run(30).session.end_profile().unwrap().lines()[0].line, 4);
}

#[test]
fn a_long_step_is_compiled() {
    let line = "me.n = me.n / 2 + (me.pos + vec(1, 1)):unit():rotate(me.n).x + me:nearby(nil, 1):count()\n";
    let sketch = Sketch::new("ticks: 1500\nworld: { size: [30, 30] }\nspecies: { a: { count: 500 } }")
        .species("a", &format!("state = {{ n = 0 }}, step = function(me)\n{}end", line.repeat(6)));
    assert_is_compiled(&sketch);
}

#[test]
fn functions_that_are_returned_or_stored_are_compiled() {
    let step = "local function scaled(k) return function(x) return k * x end end
        local plans = { rest = function() return me.n end, scaled(2) }
        function plans:both() return self.rest() + self[1](me.x) end
        me.n = plans:both() % 7";
    let sketch = Sketch::new("ticks: 2000\nspecies: { a: { count: 2000 } }");
    assert_is_compiled(&sketch.species("a", &format!("state = {{ n = 0 }}, step = function(me) {step} end")));
}

#[test]
fn a_step_that_sorts_a_dozen_or_formats_text_is_compiled() {
    for step in [
        "table.sort(me.items) me.items[12] = me.items[11] + 1",
        "me.word = string.format('%d,%s', me.x, me.y)",
    ] {
        let state = "state = { word = '', items = list({ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }) }";
        let sketch = Sketch::new("ticks: 1500\nspecies: { a: { count: 2000 } }");
        assert_is_compiled(&sketch.species("a", &format!("{state}, step = function(me) {step} end")));
    }
}

fn assert_is_compiled(sketch: &Sketch) {
    let output = faunarium_in(&sketch.path(), &["run", ".", "--profile"]);
    let report = String::from_utf8_lossy(&output.stderr);
    let percent =
        report.split_once("in the interpreter in ").and_then(|(_, rest)| rest.split_once('%')).unwrap().0;
    assert!(percent.parse::<u32>().unwrap() < 30, "{report}");
}

#[test]
#[cfg(unix)]
fn a_timer_signal_that_comes_after_the_profile_does_no_harm() {
    let _turn = crate::profilers_turn();
    let mut session = faunarium::Session::open("boids", &faunarium::Options::new()).unwrap();
    session.begin_profile().unwrap();
    session.end_profile().unwrap();
    let late_signal = format!("kill -PROF {}", std::process::id());
    assert!(std::process::Command::new("sh").args(["-c", &late_signal]).status().unwrap().success());
    session.step().unwrap();
}

#[test]
fn a_statement_over_several_lines_and_an_elseif_have_their_runs() {
    let _turn = crate::profilers_turn();
    let step = "state = { n = 0 }, step = function(me)
        if me.id == 1 then me.n = 1
        elseif me.id == 2 or me.id == 3 then
          me.n = me:nearby()
            :where(function(other) return other.id > 5 end)
            :count()
        end end";
    let mut trial = Sketch::new("species: { a: { count: 10 } }").species("a", step).open();
    trial.session.begin_profile().unwrap();
    let lines = trial.run(1).session.end_profile().unwrap().lines();
    let runs = |line| lines.iter().find(|found| found.line == line).unwrap().runs;
    assert_eq!([2, 3, 4, 5, 6].map(runs), [10, 9, 2, 18, 2]);
}

#[test]
fn a_function_of_one_line_has_its_calls_for_its_runs() {
    let _turn = crate::profilers_turn();
    let step = "state = { n = 0 }, step = function(me)
        local function twice(n) return 2 * n + me.id end
        local thrice = function(n) return 3 * n + me.id end
        local function once(n)
          return n + me.id
        end
        for n = 1, 5 do me.n = twice(n) + thrice(thrice(n)) + once(n) end end";
    let mut trial = Sketch::new("species: { a: { count: 100 } }").species("a", step).open();
    trial.session.begin_profile().unwrap();
    let lines = trial.run(1).session.end_profile().unwrap().lines();
    let runs = |line| lines.iter().find(|found| found.line == line).unwrap().runs;
    assert_eq!([2, 3, 4, 5].map(runs), [500, 1000, 100, 500]);
}
