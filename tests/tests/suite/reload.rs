//! Reloading keeps the agents, and a failed reload changes nothing.

use std::sync::mpsc;
use std::time::Duration;

use faunarium::Options;
use faunarium::Watcher;
use faunarium::render::Scene;
use faunarium_tests::Sketch;

use crate::assert_says;

const ONE: &str = "world: { size: [4, 4] }\nspecies: { a: { count: 1 } }";

fn adding(amount: u32) -> String {
    format!("state = {{ n = 0 }}, step = function(me) me.n = me.n + {amount} end")
}

#[test]
fn new_code_runs_on_the_same_agents() {
    let sketch = Sketch::new(ONE).species("a", &adding(1));
    let mut trial = sketch.open();
    trial.run(10);
    sketch.write_species("a", &adding(2));
    assert!(trial.session.reload().unwrap().changed[0].ends_with("a.lua"));
    assert_eq!((trial.run(10).numbers("n"), trial.session.agents().next().unwrap().id()), (vec![30.0], 1));
}

#[test]
fn the_old_code_runs_on_until_a_good_save() {
    let sketch = Sketch::new(ONE).species("a", &adding(1));
    let mut trial = sketch.open();
    for broken in
        ["return species {", "", "return species { step = function(me) print('trial') me.typo = 1 end }"]
    {
        sketch.write("a.lua", broken);
        let before = trial.session.hash();
        assert_says(&trial.session.reload().unwrap_err(), &["a.lua"]);
        assert_eq!(trial.session.hash(), before);
        trial.run(1);
    }
    sketch.write_species("a", &adding(10));
    trial.session.reload().unwrap();
    assert_eq!((trial.run(1).numbers("n"), &*trial.printed()), (vec![13.0], ""));
}

#[test]
fn every_user_of_a_module_is_updated() {
    let user = "state = { n = 0 }, step = function(me) me.n = require('lib.shared').value end";
    let sketch = Sketch::new("species: { a: { count: 1 }, b: { count: 1 } }")
        .species("a", user)
        .species("b", user)
        .with("model/lib/shared.lua", "return { value = 1 }");
    let mut trial = sketch.open();
    sketch.write("lib/shared.lua", "return { value = 2 }");
    trial.session.reload().unwrap();
    assert_eq!(trial.run(1).numbers("n"), [2.0, 2.0]);
}

#[test]
fn fields_are_added_removed_brought_back_renamed_and_retyped() {
    let sketch = Sketch::new(ONE).species("a", &adding(1));
    let mut trial = sketch.open();
    trial.run(5);
    let mut reload = |state: &str, field: &str| {
        sketch.write_species("a", &format!("state = {{ {state} }}"));
        trial.session.reload().map(|_| trial.session.agents().next().unwrap().text(field))
    };
    let text = |text: &str| Some(text.to_owned());
    assert_eq!(reload("extra = 7, n = 0", "extra").unwrap(), text("7"));
    assert_eq!(reload("extra = 1", "n").unwrap(), None);
    assert_eq!(reload("n = 0", "n").unwrap(), text("5"));
    assert_eq!(reload("total = field(0, { was = 'n' })", "total").unwrap(), text("5"));
    assert_says(
        &reload("total = ''", "total").unwrap_err(),
        &["`total` of a held a number and would now hold text", "migrate = function(old)", "a.lua:1"],
    );
    assert_eq!(
        reload("total = field('', { migrate = function(old) return 'was ' .. old end })", "total").unwrap(),
        text("was 5")
    );
}

#[test]
fn a_rename_from_a_name_that_never_was_is_pointed_out() {
    let sketch = Sketch::new(ONE).species("a", &adding(1));
    let mut trial = sketch.open();
    sketch.write_species("a", "state = { total = field(0, { was = 'm' }) }");
    assert_says(&trial.session.reload().unwrap().notes.join(""), &["there is no `m` for it to take over"]);
}

#[test]
fn a_new_species_joins_and_a_new_size_waits_for_a_restart() {
    let sketch = Sketch::new(ONE).species("a", &adding(1));
    let mut trial = sketch.open();
    trial.run(2);
    sketch.write(
        "scenario.yaml",
        "world: { size: [4, 4] }\nspecies: { b: { script: a, count: 2 }, a: { count: 9 } }",
    );
    assert_says(&trial.session.reload().unwrap().notes.join("\n"), &["`b` has joined", "restart"]);
    assert_eq!(trial.run(1).numbers("n"), [3.0, 1.0, 1.0]);

    sketch.write("scenario.yaml", "world: { size: [5, 4] }\nspecies: { a: { count: 9 } }");
    let before = trial.session.hash();
    assert_says(&trial.session.reload().unwrap_err(), &["needs a restart", "scenario.yaml:1"]);
    assert_eq!(trial.session.hash(), before);
    trial.session.restart(1).unwrap();
    assert_eq!((trial.metric("a"), Scene::of(&mut trial.session).columns), (9.0, 5));
}

#[test]
fn a_change_that_something_else_hides_is_pointed_out() {
    let scenario = |k: u32, rain: u32| {
        format!("params: {{ rain: {rain} }}\nspecies: {{ a: {{ count: 1, params: {{ j: 5, k: {k} }} }} }}")
    };
    let script = |default: u32| {
        format!(
            "params = {{ j = {default}, k = 0 }}, step = function(_, p) print(p.j, p.k, world.params.rain) end"
        )
    };
    let sketch = Sketch::new(&scenario(1, 1)).species("a", &script(1));
    let mut trial = sketch.open_with(Options::new().set("species.a.params.k=7").set("params.rain=8"));
    trial.session.command(faunarium::Command::Set { path: "params.rain".into(), value: "9".into() }).unwrap();
    sketch.write("scenario.yaml", &scenario(2, 1));
    sketch.write_species("a", &script(2));
    let notes = trial.session.reload().unwrap().notes;
    assert_eq!(
        notes,
        [
            "the scenario's new `species.a.params.k` is hidden by --set",
            "the script's new default for `species.a.params.j` is hidden by the scenario"
        ]
    );
    assert_eq!(trial.run(1).printed(), "5 7 9");

    let mut trial = sketch.open();
    trial.session.command(faunarium::Command::Set { path: "params.rain".into(), value: "9".into() }).unwrap();
    sketch.write("scenario.yaml", &scenario(2, 3));
    assert_says(&trial.session.reload().unwrap().notes.join(""), &["`params.rain` is hidden by the 9"]);
}

#[test]
fn the_rules_and_their_state_are_reloaded_too() {
    let sketch = Sketch::new("rules: rules.lua")
        .rules("state = { n = 0 }, after_tick = function() world.state.n = world.state.n + 1 end");
    let mut trial = sketch.open();
    trial.run(3);
    sketch.write("rules.lua", "return rules { state = { all = list({}, { was = 'n', migrate = function(n) return { n, n } end }) }, after_tick = function() print(world.state.all) end }");
    trial.session.reload().unwrap();
    assert_eq!(trial.run(1).printed(), "{3, 3}");
}

#[test]
fn a_failed_tick_is_undone_and_goes_on_after_a_fix() {
    let failing = "state = { n = 0 }, step = function(me) me.n = me.n + 1 assert(me.n < 41 or me.id < 3) end";
    let sketch = Sketch::new("species: { a: { count: 5 } }").species("a", failing);
    let mut trial = sketch.open_with(Options::new());
    let before = trial.run(40).session.hash();
    assert_says(&trial.session.step().unwrap_err(), &["at tick 40", "a.lua:1"]);
    assert_eq!(trial.session.hash(), before);
    sketch.write_species("a", &adding(1));
    trial.session.reload().unwrap();
    assert_eq!(trial.run(2).numbers("n"), [42.0; 5]);
}

#[test]
fn every_way_of_saving_is_noticed() {
    let sketch = Sketch::new(ONE).species("a", &adding(0));
    let mut trial = sketch.open();
    let (sender, changes) = mpsc::channel();
    let _watcher = Watcher::new(&trial.session, move || sender.send(()).unwrap_or(())).unwrap();
    let script = sketch.path().join("a.lua");
    for amount in 1..=7 {
        match amount {
            6 => std::fs::remove_file(&script).unwrap(),
            7 => {
                sketch.write("a.lua", "");
                std::thread::sleep(Duration::from_millis(100));
            }
            _ => {}
        }
        sketch.write_species(if amount <= 5 { "draft" } else { "a" }, &adding(amount));
        if amount <= 5 {
            std::fs::rename(sketch.path().join("draft.lua"), &script).unwrap();
        }
        loop {
            changes.recv_timeout(Duration::from_secs(60)).expect("the save was missed");
            if trial.session.reload().is_ok_and(|reloaded| !reloaded.changed.is_empty()) {
                break;
            }
        }
        let before = trial.numbers("n")[0];
        assert_eq!(trial.run(1).numbers("n")[0] - before, f64::from(amount));
    }
}
