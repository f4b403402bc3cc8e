//! Saved runs: resuming, replaying, and every way that a file can go wrong.

use std::io::{Read, Write};
use std::path::Path;

use faunarium::render::Scene;
use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, repository};
use xxhash_rust::xxh3::xxh3_64;

use crate::assert_says;
use crate::command::{faunarium, faunarium_in, json, stdout};

/// The contents of a save, unpacked as docs/history.md describes.
pub fn unseal(file: &[u8]) -> Vec<u8> {
    let mut contents = Vec::new();
    flate2::read::DeflateDecoder::new(&file[24..]).read_to_end(&mut contents).unwrap();
    contents
}

/// A save's sections: each one's name, version and bytes.
type Sections = Vec<(String, u32, Vec<u8>)>;

fn with_sections(file: &[u8], change: impl FnOnce(&mut Sections)) -> Vec<u8> {
    let mut sections = postcard::from_bytes(&unseal(file)).unwrap();
    change(&mut sections);
    seal(3, &postcard::to_stdvec(&sections).unwrap())
}

pub fn seal(format: u32, contents: &[u8]) -> Vec<u8> {
    let mut packer =
        flate2::write::DeflateEncoder::new(format.to_le_bytes().to_vec(), flate2::Compression::fast());
    packer.write_all(contents).unwrap();
    let sealed = packer.finish().unwrap();
    [b"\x89FAUNARIUM\r\n", &xxh3_64(&sealed).to_le_bytes()[..], &sealed].concat()
}

fn adder(amount: &str) -> Sketch {
    Sketch::new("seed: 1\nticks: 10\nworld: { size: [4, 4] }\nparams: { k: 1 }\nspecies: { a: { count: 3 } }\nmetrics: { n: { mean: a.n } }")
        .species("a", &format!("state = {{ n = 0 }}, step = function(me) me:wander() me.n = me.n + {amount} end"))
}

fn run(sketch: &Sketch, arguments: &[&str]) -> serde_json::Value {
    json(&faunarium_in(&sketch.path(), &[&["run", "--json"], arguments].concat()))
}

#[test]
fn a_resumed_run_does_not_drift() {
    let sketch = Sketch::new("seed: 1\nworld: { space: continuous, size: [9, 9] }\nspecies: { a: { count: 40 } }")
        .species("a", "state = { exact = 1.5777777777770001, n = 0 }, step = function(me) me:wander() me.n = me.n + me:nearby(nil, 2):sum('x') end");
    run(&sketch, &[".", "--ticks", "500", "--save", "half.fauna"]);
    assert_eq!(
        run(&sketch, &["half.fauna", "--ticks", "500"])["hash"],
        run(&sketch, &[".", "--ticks", "1000"])["hash"]
    );
    let resumed = Session::open(sketch.path().join("half.fauna"), &Options::new()).unwrap();
    assert_eq!(
        resumed.agents().next().unwrap().number("exact").map(f64::to_bits),
        Some(1.5777777777770001_f64.to_bits())
    );
}

#[test]
fn resuming_can_take_a_new_seed_new_settings_or_newer_scripts_and_still_replays() {
    let sketch = adder("world.params.k");
    run(&sketch, &[".", "--ticks", "4", "--save", "a.fauna"]);
    let plain = run(&sketch, &["a.fauna"]);
    assert_eq!((&plain["tick"], &plain["metrics"]["n"]), (&10.into(), &10.into()));
    let reseeded = run(&sketch, &["a.fauna", "--seed", "2", "--agents", "reseeded.csv"]);
    run(&sketch, &["a.fauna", "--agents", "plain.csv"]);
    let read = |name| std::fs::read(sketch.path().join(name)).unwrap();
    assert!(reseeded["seed"] == 2 && read("plain.csv") != read("reseeded.csv"));

    assert_eq!(run(&sketch, &["a.fauna", "--set", "seed=2"])["hash"], reseeded["hash"]);

    sketch
        .write_species("a", "state = { n = 0 }, step = function(me) me.n = me.n + 100 * world.params.k end");
    assert_eq!(run(&sketch, &["a.fauna"])["hash"], plain["hash"], "it keeps its own scripts");
    let arguments = [
        "a.fauna",
        "--ticks",
        "1",
        "--scripts",
        ".",
        "--set",
        "params.k=2",
        "--seed",
        "9",
        "--save",
        "a.fauna",
    ];
    assert_eq!(run(&sketch, &arguments)["metrics"]["n"], 204);
    assert_says(
        &stdout(&faunarium_in(&sketch.path(), &["replay", "a.fauna"])),
        &["5 ticks with 1 command and 1 reload", "hashes matched"],
    );
}

#[test]
fn a_resumed_run_adds_to_its_own_tables_and_replaces_any_other() {
    let sketch = adder("math.random()");
    let tables = |arguments: &[&str]| {
        run(
            &sketch,
            &[arguments, &["--metrics", "m.csv", "--agents", "a.csv", "--agents-every", "2"]].concat(),
        );
        ["m.csv", "a.csv"].map(|name| std::fs::read_to_string(sketch.path().join(name)).unwrap())
    };
    let straight = tables(&["."]);
    tables(&[".", "--ticks", "5", "--save", "a.fauna"]);
    assert_eq!(tables(&["a.fauna"]), straight);
    tables(&[".", "--seed", "2"]);
    assert!(tables(&["a.fauna"])[0].starts_with("tick,a,n\n5,"));
}

#[test]
fn a_run_that_fails_is_saved_at_its_last_whole_tick() {
    let sketch = adder("1 if me.n == 7 and me.id == 2 then while true do end end");
    let failed = faunarium_in(&sketch.path(), &["run", ".", "--save", "a.fauna"]);
    assert_says(
        &String::from_utf8_lossy(&failed.stderr),
        &["did not finish", "a #2 at tick 6", "tick 6 is saved"],
    );
    assert_eq!(failed.status.code(), Some(1));
    let fixed = adder("1");
    let resumed = run(&sketch, &["a.fauna", "--scripts", fixed.path().to_str().unwrap()]);
    assert_eq!(resumed["hash"], run(&fixed, &["."])["hash"]);
}

fn saved(sketch: &Sketch) -> Vec<u8> {
    run(sketch, &[".", "--ticks", "200", "--save", "a.fauna"]);
    std::fs::read(sketch.path().join("a.fauna")).unwrap()
}

fn replace(contents: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = contents.windows(old.len()).position(|window| window == old).unwrap();
    [&contents[..start], new, &contents[start + old.len()..]].concat()
}

#[test]
fn a_replay_notices_a_run_that_does_not_repeat() {
    let sketch = adder("(world.tick < 100 and 1 or 2)");
    let contents = unseal(&saved(&sketch));
    let tampered_state = replace(&contents, &300_f64.to_le_bytes(), &301_f64.to_le_bytes());
    for (contents, tick) in [(replace(&contents, b"or 2", b"or 3"), 128), (tampered_state, 200)] {
        std::fs::write(sketch.path().join("b.fauna"), seal(3, &contents)).unwrap();
        let output = faunarium_in(&sketch.path(), &["replay", "b.fauna"]);
        assert_says(&String::from_utf8_lossy(&output.stdout), &[&format!("tick {tick} did NOT match")]);
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn a_damaged_or_newer_save_is_refused_with_the_reason() {
    let sketch = adder("1");
    let (whole, path) = (saved(&sketch), sketch.path().join("b.fauna"));
    let refusal = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        let error = Session::open(&path, &Options::new()).err().expect("it should be refused");
        assert_eq!(error.exit_code(), 2);
        error
    };
    for position in 0..whole.len() {
        assert_says(&refusal(&whole[..position]), &["b.fauna` is damaged"]);
        let mut altered = whole.clone();
        altered[position] ^= 0x10;
        assert_says(&refusal(&altered), &[if position < 10 { "is not a saved run" } else { "is damaged" }]);
    }
    assert_says(
        &refusal(&seal(4, b"who knows")),
        &["saved by a newer Faunarium, in format 4", "update Faunarium"],
    );
    std::fs::write(&path, seal(2, &vec![0; 3 << 20])).unwrap();
    assert_says(
        &Session::open(&path, &Options::new().limit("memory=2")).err().unwrap(),
        &["holds more than 2 MiB"],
    );
}

#[test]
fn sections_are_found_by_name_and_one_from_a_later_release_is_refused() {
    let sketch = adder("math.random()");
    let (whole, path) = (saved(&sketch), sketch.path().join("b.fauna"));
    let open = |change: fn(&mut Sections)| {
        std::fs::write(&path, with_sections(&whole, change)).unwrap();
        Session::open(&path, &Options::new()).map(|session| session.hash())
    };
    assert_eq!(open(|sections| sections.reverse()).unwrap(), sketch.open().run(200).session.hash());

    let refusal = |change| open(change).unwrap_err();
    assert_says(
        &refusal(|sections| sections.push(("weather".into(), 1, Vec::new()))),
        &["newer Faunarium", "version 1 of its section `weather`"],
    );
    assert_says(&refusal(|sections| sections[2].1 = 99), &["version 99 of its section `agents`"]);
    assert_says(&refusal(|sections| drop(sections.remove(2))), &["is damaged", "lacks a section"]);
    assert_says(&refusal(|sections| sections.push(sections[1].clone())), &["is damaged", "a section twice"]);
}

#[test]
fn a_save_of_another_behaviour_opens_and_says_so() {
    let sketch = adder("1");
    // The behaviour version opens the first section.
    let file = with_sections(&saved(&sketch), |sections| sections[0].2[0] += 1);
    let path = sketch.path().join("b.fauna");
    std::fs::write(&path, file).unwrap();
    let mut session = Session::open(&path, &Options::new()).unwrap();
    assert_says(&session.warnings().join(""), &["behaves differently"]);
    session.step().and_then(|()| session.rewind(200)).unwrap();
    assert_says(&session.rewind(199).unwrap_err(), &["cannot go back before tick 200"]);
    assert!(!Session::replay(&path, &Options::new()).unwrap().same_behavior);
}

/// A limit on the size of files stops the write halfway: with a signal that kills, or if that is
/// ignored, with an error, as a full disk does.
#[cfg(unix)]
#[test]
fn a_save_that_is_cut_off_leaves_the_old_one_whole() {
    let sketch = adder("math.random()");
    let old = saved(&sketch);
    for prelude in ["", "trap '' XFSZ;"] {
        let script = format!(
            "{prelude} ulimit -c 0; ulimit -f 8; exec \"$0\" run . --set species.a.count=20000 --save a.fauna"
        );
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_faunarium-under-test")])
            .current_dir(sketch.path())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), (!prelude.is_empty()).then_some(1));
        if !prelude.is_empty() {
            assert_says(
                &String::from_utf8_lossy(&output.stderr),
                &["could not be saved", "earlier file there is untouched"],
            );
        }
        assert!(std::fs::read(sketch.path().join("a.fauna")).unwrap() == old);
    }
    for (target, piece) in [
        ("no/a.fauna", "cannot be written"),
        ("a.lua", "one of the model's files"),
        (".", "not an ordinary file"),
    ] {
        let output = faunarium_in(&sketch.path(), &["run", ".", "--ticks", "1000000000", "--save", target]);
        assert_says(&String::from_utf8_lossy(&output.stderr), &[piece]);
    }
}

pub fn fixture(format: u32) -> std::path::PathBuf {
    repository().join(format!("tests/fixtures/format-{format}.fauna"))
}

/// What a replay went through, in which every hash must match: ticks, commands, reloads and hashes.
fn replayed(format: u32) -> [u64; 4] {
    let replay = Session::replay(fixture(format), &Options::new()).unwrap();
    assert_eq!(replay.mismatch, None);
    [replay.ticks, replay.commands as u64, replay.reloads as u64, replay.matched as u64]
}

/// A fixture must never be made again: it stands for the saves that users have.
#[test]
fn the_fixture_of_format_1_opens_whole() {
    let mut session = Session::open(fixture(1), &Options::new()).unwrap();
    let text = |session: &Session, id, field| {
        session.agents().find(|agent| agent.id() == id).unwrap().text(field).unwrap()
    };
    let fields = ["age_seen", "awake", "diary", "heading", "name", "pal", "visits"]
        .map(|field| text(&session, 1, field));
    assert_eq!(fields, ["4", "true", "[0,1,2,3,4]", "[1,2,0]", "Élodie", "2", r#"{"2":5}"#]);
    assert_eq!(session.metrics().unwrap(), [Some(2.0), Some(10.0), Some(5.0)]);
    assert_eq!((session.tick(), session.seed(), session.timeline().change_ticks().count()), (5, 8, 7));
    session.step().unwrap();
    assert_eq!(replayed(1), [5, 6, 1, 4]);
    assert_eq!(
        json(&faunarium(&["run", repository().join("tests/fixtures/format-1").to_str().unwrap(), "--json"]))
            ["tick"],
        5
    );
}

/// Both hold the run that `write_the_fixture` makes.
#[test]
fn the_fixtures_of_formats_2_and_3_open_whole() {
    for format in [2, 3] {
        let mut session = Session::open(fixture(format), &Options::new()).unwrap();
        assert_eq!(session.agent(4).unwrap().text("weights").unwrap(), "[0.25,-1]");
        assert_eq!(session.family_tree().unwrap().trim(), "((moth_3:0,moth_4:1)moth_1:0,moth_2:0);");
        assert_eq!(&*session.state().log().since(0).last().unwrap().text, "moth #1 bore moth #4");
        assert!(Scene::of(&mut session).error.is_none());
        session.step().unwrap();
        assert_eq!(session.agents().count(), 5, "the key is still down");
        assert_eq!(replayed(format), [2, 3, 0, 3]);
    }
}

#[test]
#[ignore = "it changes the current folder, and is for making the fixture of a new format"]
fn write_the_fixture() {
    std::env::set_current_dir(repository().join("tests/fixtures/format-2")).unwrap();
    let mut session = Session::open(Path::new("."), &Options::new()).unwrap();
    for command in [
        Command::SpawnGenome {
            genome: "species: moth\ngenes: { morph: pale }".into(),
            species: None,
            at: None,
        },
        Command::Lua { code: "world.log('begun')".into() },
        Command::Key { key: "b".into(), down: true },
    ] {
        session.command(command).unwrap();
    }
    (0..2).try_for_each(|_| session.step()).unwrap();
    assert!(!fixture(3).exists(), "a fixture is never made again");
    session.save(fixture(3)).unwrap();
}
