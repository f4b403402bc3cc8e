//! Keys, the log, the screen, and looks that follow state.

use faunarium::render::Scene;
use faunarium::state::Shown;
use faunarium::{Command, Options, Session};
use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

pub fn key(session: &mut Session, key: &str, down: bool) {
    session.command(Command::Key { key: key.into(), down }).unwrap();
}

fn player(body: &str) -> Sketch {
    Sketch::new("world: { size: [9, 9] }\nspecies: { a: { count: 1 } }")
        .species("a", &format!("keys = {{ arrows = 'walk', j = 'jump' }}, state = {{ n = 0 }}, {body}"))
}

#[test]
fn a_key_is_pressed_once_held_while_down_and_never_missed() {
    let mut trial =
        player("step = function() print(world.key_pressed('j'), world.key_held('j'), world.arrows().y) end")
            .open();
    key(&mut trial.session, "j", true);
    key(&mut trial.session, "up", true);
    assert_eq!(trial.run(2).printed(), "true true -1; false true -1");
    key(&mut trial.session, "j", false);
    key(&mut trial.session, "down", true);
    assert_eq!(trial.run(1).printed(), "false false 0");
    key(&mut trial.session, "j", true);
    key(&mut trial.session, "j", false);
    assert_eq!(trial.run(2).printed(), "true true 0; false false 0");
    assert_says(&player("step = function() world.key_held('k') end").failure(), &["a.lua:1", "`k`", "keys"]);
}

#[test]
fn a_played_game_replays_and_rewinds() {
    let play = |presses: bool| {
        let mut session = Session::open("universe", &Options::new().seed(4)).unwrap();
        for (turn, name) in (0..40).zip(["left", "up", "p", "right", "down"].into_iter().cycle()) {
            presses.then(|| key(&mut session, name, turn % 3 != 2));
            (0..5).try_for_each(|_| session.step()).unwrap();
        }
        session
    };
    let (mut played, folder) = (play(true), tempfile::tempdir().unwrap());
    let (hash, path) = (played.hash(), folder.path().join("game.fauna"));
    assert_ne!(hash, play(false).hash());
    played.save(&path).unwrap();
    assert_eq!(Session::replay(&path, &Options::new()).unwrap().mismatch, None);
    played.rewind(33).unwrap();
    (33..200).try_for_each(|_| played.step()).unwrap();
    assert_eq!(played.hash(), hash);
}

#[test]
fn a_game_of_turns_waits_for_each_key() {
    let mut session = Session::open("universe-board", &Options::new().seed(1)).unwrap();
    assert!(session.awaits_key());
    key(&mut session, "left", true);
    assert!(!session.awaits_key());
    session.step().unwrap();
    assert!(session.awaits_key());
}

#[test]
fn the_log_is_written_whole_and_stays_text() {
    let sketch = player("step = function(me) me:log('met', me) world.log('=1+1') end");
    stdout(&faunarium_in(&sketch.path(), &["run", ".", "--ticks", "1500", "--log", "log.csv"]));
    let log = std::fs::read_to_string(sketch.path().join("log.csv")).unwrap();
    assert_eq!(log.lines().count(), 3001);
    assert_says(&log, &["a #1 met a #1", "'=1+1"]);
}

#[test]
fn the_screen_and_looks_follow_state_and_cannot_change_it() {
    let sketch = player(
        "step = function(me) me.n = me.n + 1 end,
        look = { color = function(me) return me.n > 1 and 'red' or 'blue' end, size = function(me) return me.n end },
        display = function(me) world.show_gauge('N', me.n, 10) end",
    );
    let mut trial = sketch.open();
    for (n, color) in [(1.0, [0, 0, 255]), (2.0, [255, 0, 0])] {
        let sprite = Scene::of(&mut trial.run(1).session).sprites[0];
        assert_eq!((f64::from(sprite.size), sprite.color), (n, color));
        assert!(
            matches!(trial.session.display().unwrap()[..], [Shown::Gauge { value, most: 10.0, .. }] if value == n)
        );
    }
    let mut session =
        player("look = { size = function(me) me.n = 5 end }, display = function(me) me:die() end")
            .open()
            .session;
    let hash = session.hash();
    assert_says(&Scene::of(&mut session).error.unwrap(), &["a.lua:1"]);
    assert_says(&session.display().unwrap_err(), &["a.lua:1"]);
    assert_eq!(session.hash(), hash);
}

#[test]
fn a_species_extends_another() {
    let sketch = Sketch::new("world: { space: none }\nspecies: { pup: { count: 1 } }")
        .with("model/lib/dog.lua", "return species { params = { legs = 4, size = 9 }, state = { n = 1 }, step = function(me, p) print(p.legs, p.size, me.n, me.cute) end }")
        .species("pup", "extends = require('lib.dog'), params = { size = 2 }, state = { cute = true }");
    assert_eq!(sketch.open().run(1).printed(), "4 2 1 true");
    sketch.write_species("pup", "extends = 'dog'");
    assert_says(&sketch.failure(), &["pup.lua:1", "extends = require("]);
}

#[test]
fn universe_gives_the_player_time_to_find_the_keys() {
    for seed in 1..=20 {
        let mut session = Session::open("universe", &Options::new().seed(seed)).unwrap();
        (0..10).try_for_each(|_| session.step()).unwrap();
        assert_eq!(session.metric("human").unwrap(), Some(1.0), "seed {seed}");
    }
}
