//! `faunarium run --watch`

use std::fs::File;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use faunarium::{Options, Session, Value, Watcher};
use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::{command, faunarium, wait_until};

#[test]
fn a_watched_run_survives_a_broken_save_and_an_error_and_takes_a_plugin() {
    let script =
        |more: &str| format!("state = {{ n = 0 }}, step = function(me) me.n = me.n + 1\n{more}\nend");
    let sketch =
        Sketch::new("ticks: 4000000000\nspecies: { a: { count: 2 } }\nmetrics: { n: { mean: a.n } }")
            .species("a", &script("assert(world.tick < 100, 'too late')"));
    let log = sketch.root().join("log");
    let mut child = command(&sketch.path(), &["run", ".", "--watch", "--json", "--save", "a.fauna"]);
    let child =
        child.stderr(File::create(&log).unwrap()).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let child = Reaper(Some(child));
    let wait_for = |piece: &str| wait_until(|| std::fs::read_to_string(&log).unwrap().contains(piece));

    wait_for("paused at tick 100");
    sketch.write("a.lua", "return species {");
    wait_for("the old code stays");
    sketch.write_species("a", &script(""));
    wait_for("reloaded a.lua at tick 100");
    let sketch = sketch.with("model/plugins/bees/plugin.yaml", "").with(
        "model/plugins/bees/species/bee.lua",
        "return species { step = function(me) if me.age == 3 then world.stop('buzz') end end }",
    );
    wait_for("`bees/bee` can now be used");
    sketch.write(
        "scenario.yaml",
        "species: { a: , bee: { script: bees/bee, count: 5 } }\nmetrics: { n: { mean: a.n } }",
    );

    let outcome = crate::command::json(&child.finish());
    assert_eq!(
        (&outcome["stopped"], &outcome["metrics"]["bee"], &outcome["metrics"]["n"]),
        (&"buzz".into(), &5.into(), &outcome["tick"])
    );
    assert_says(&std::fs::read_to_string(&log).unwrap(), &["too late", "a.lua:2", "at tick 100"]);
}

/// Ends a run that a failing test would leave behind.
struct Reaper(Option<std::process::Child>);

impl Reaper {
    fn finish(mut self) -> std::process::Output {
        wait_until(|| self.0.as_mut().unwrap().try_wait().unwrap().is_some());
        self.0.take().unwrap().wait_with_output().unwrap()
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| drop(child.kill()));
    }
}

#[test]
fn a_built_in_has_nothing_to_watch() {
    assert_says(
        &String::from_utf8_lossy(&faunarium(&["run", "boids", "--watch"]).stderr),
        &["no files on disk to watch"],
    );
}

/// Saves a new value of `n`, and reloads whenever the watcher says, until the model has it.
fn save_and_see(
    sketch: &Sketch,
    session: &mut Session,
    watcher: &mut Watcher,
    changes: &Receiver<()>,
    n: f64,
) {
    sketch.write_species("a", &format!("params = {{ n = {n} }}"));
    while session.model().species[0].params[0].default != Value::Number(n) {
        changes.recv_timeout(Duration::from_secs(60)).expect("the save should be noticed");
        session.reload().ok();
        if watcher.follow(session).unwrap() {
            session.reload().ok();
        }
    }
}

#[test]
fn saves_are_noticed_after_the_folder_is_made_again_and_by_polling_alone() {
    const SCENARIO: &str = "species: { a: }";
    for options in [Options::new(), Options::new().poll(Duration::from_millis(20))] {
        let sketch = Sketch::new(SCENARIO).species("a", "params = { n = 0 }");
        let mut session = sketch.open_with(options).session;
        let (sender, changes) = channel();
        let mut watcher = Watcher::new(&session, move || sender.send(()).unwrap_or(())).unwrap();
        save_and_see(&sketch, &mut session, &mut watcher, &changes, 10.0);

        std::fs::remove_dir_all(sketch.path()).unwrap();
        changes.recv_timeout(Duration::from_secs(60)).unwrap();
        assert!(session.reload().is_err());
        watcher.follow(&session).unwrap();
        let sketch = sketch.with("model/scenario.yaml", SCENARIO);
        for n in [200.0, 3000.0] {
            save_and_see(&sketch, &mut session, &mut watcher, &changes, n);
        }
    }
}

#[test]
fn a_reload_keeps_no_second_copy_of_what_has_not_changed() {
    let sketch = Sketch::new("species: { a: }\nlayers: { land: { file: land.csv } }")
        .species("a", "")
        .with("model/land.csv", "7,2");
    let mut session = sketch.open().session;
    let before = session.model().bundle();
    sketch.write_species("a", "state = { n = 1 }");
    session.reload().unwrap();
    let after = session.model().bundle();
    for (old, new) in before.sources().zip(after.sources()) {
        assert_eq!(std::ptr::eq(old, new), !new.name.ends_with("a.lua"), "{}", new.name);
    }
}
