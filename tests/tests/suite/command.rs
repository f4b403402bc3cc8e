//! The `faunarium` command and the files that it writes.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use faunarium_tests::Sketch;

use crate::assert_says;

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_faunarium-under-test"));
    command
        .env("XDG_DATA_HOME", folder.join("user-data"))
        .current_dir(folder)
        .args(arguments)
        .stdin(Stdio::null());
    command
}

pub fn faunarium_in(folder: &Path, arguments: &[&str]) -> Output {
    command(folder, arguments).output().unwrap()
}

/// Runs it in an empty folder, where only the built-ins can be named.
pub fn faunarium(arguments: &[&str]) -> Output {
    faunarium_in(tempfile::tempdir().unwrap().path(), arguments)
}

#[track_caller]
pub fn stdout(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout.clone()).unwrap()
}

#[track_caller]
pub fn json(output: &Output) -> serde_json::Value {
    serde_json::from_str(&stdout(output)).unwrap()
}

/// Waits for something that another process is to do.
#[track_caller]
pub fn wait_until(mut happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !happened() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn walkers() -> Sketch {
    Sketch::new(
        "name: Walkers\nticks: 3\nworld: { size: [9, 9] }\nmetrics: { far: { mean: walker.x }, \"=none\": { mean: rock.weight } }
species: { walker: { agents: [{ at: [0, 2], word: \"=1+1\" }, { at: [1, 5], word: \"a,\\\"b\\\"\" }] }, rock: }",
    )
    .species("walker", "state = { word = '', steps = 0, path = list(), v = vec(1, 2) },
        step = function(me) print('hello') me:move(vec(1, 0)) me.steps = me.steps - 0.5 table.insert(me.path, me.x) end")
    .species("rock", "state = { weight = 1 }")
}

#[test]
fn json_is_all_that_standard_output_holds() {
    let sketch = walkers();
    let output = faunarium_in(
        &sketch.path(),
        &["run", ".", "--json", "--seed", "18446744073709551615", "--ticks", "2"],
    );
    let outcome = json(&output);
    assert_eq!(
        (outcome["tick"].as_u64(), outcome["seed"].as_u64(), outcome["agent_steps"].as_u64()),
        (Some(2), Some(u64::MAX), Some(4))
    );
    assert_eq!(outcome["metrics"], serde_json::json!({ "walker": 2, "rock": 0, "far": 2.5, "=none": null }));
    assert!(
        outcome["setup_seconds"].is_f64() && outcome["run_seconds"].is_f64() && outcome["hash"].is_string()
    );
    assert_eq!(String::from_utf8_lossy(&output.stderr), "hello\n".repeat(4));
}

#[test]
fn a_chosen_seed_is_reported_and_repeats_the_run() {
    let run =
        |more: &[&str]| json(&faunarium(&[&["run", "schelling", "--json", "--ticks", "1"], more].concat()));
    let first = run(&[]);
    assert_eq!(run(&["--seed", &first["seed"].to_string()])["hash"], first["hash"]);
    assert_ne!(run(&[])["seed"], first["seed"]);
}

#[test]
fn tables_hold_every_tick_and_every_field_and_text_stays_text() {
    let sketch = walkers().with("model/m.csv", "an older and much longer file\n".repeat(20));
    let summary =
        stdout(&faunarium_in(&sketch.path(), &["run", ".", "--metrics", "m.csv", "--agents", "a.csv"]));
    assert_says(&summary, &["Walkers ran to tick 3", "far", "6 agent steps"]);
    let read = |name| std::fs::read_to_string(sketch.path().join(name)).unwrap();
    assert_eq!(
        read("m.csv"),
        "tick,walker,rock,far,'=none\n0,2,0,0.5,\n1,2,0,1.5,\n2,2,0,2.5,\n3,2,0,3.5,\n"
    );
    let expected = r#"id,species,x,y,z,age,generation,vel.x,vel.y,vel.z,path,steps,v,weight,word
1,walker,3,2,0,3,0,0,0,0,"[1,2,3]",-1.5,"[1,2,0]",,'=1+1
2,walker,4,5,0,3,0,0,0,0,"[2,3,4]",-1.5,"[1,2,0]",,"a,""b"""
"#;
    assert_eq!(read("a.csv"), expected);

    stdout(&faunarium_in(&sketch.path(), &["run", ".", "--agents", "a.csv", "--agents-every", "2"]));
    let starts: Vec<String> =
        read("a.csv").lines().map(|line| line.split(',').take(4).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        starts,
        [
            "tick id species x",
            "0 1 walker 0",
            "0 2 walker 1",
            "2 1 walker 2",
            "2 2 walker 3",
            "3 1 walker 3",
            "3 2 walker 4"
        ]
    );
}

#[test]
fn a_stop_condition_ends_a_run_that_has_no_ticks() {
    let sketch = Sketch::new("stop: tick >= 150");
    assert_eq!(json(&faunarium_in(&sketch.path(), &["run", ".", "--json"]))["tick"], 150);
}

#[test]
fn a_failed_run_keeps_its_rows_and_bad_input_keeps_the_old_file() {
    let sketch = Sketch::new("rules: rules.lua").rules("before_tick = function() assert(world.tick < 2) end");
    let run = |more: &[&str]| {
        faunarium_in(&sketch.path(), &[&["run", ".", "--metrics", "m.csv"], more].concat()).status.code()
    };
    assert_eq!(
        [run(&[]), run(&["--set", "typo=1"]), run(&["--agents", "no/a.csv"])],
        [Some(1), Some(2), Some(2)]
    );
    assert_eq!(std::fs::read_to_string(sketch.path().join("m.csv")).unwrap(), "tick\n0\n1\n2\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_written() {
    let sketch = Sketch::new("ticks: 1000000000\nspecies: { a: { count: 300 } }")
        .species("a", "step = function(me) me:wander() end");
    let arguments = ["run", ".", "--json", "--metrics", "m.csv", "--agents", "a.csv"];
    let child = command(&sketch.path(), &arguments).stdout(Stdio::piped()).spawn().unwrap();
    let read = |name| std::fs::read_to_string(sketch.path().join(name)).unwrap_or_default();
    wait_until(|| read("m.csv").lines().count() > 3);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    let outcome: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), outcome["stopped"].as_str()), (Some(130), Some("interrupted")));
    assert!(read("m.csv").ends_with(&format!("\n{},300\n", outcome["tick"])));
    assert_eq!(read("a.csv").lines().count(), 301);
}

#[test]
fn a_new_model_checks_runs_lives_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| faunarium_in(folder.path(), arguments);
    let advice =
        if cfg!(windows) { "faunarium run \"my première\"" } else { "faunarium run 'my première'" };
    assert_says(&stdout(&run(&["new", "my première"])), &[advice]);
    assert_says(&stdout(&run(&["check", "my première"])), &["ok:"]);
    assert_says(&stdout(&run(&["check", "my première/species/fox.lua"])), &["is a species"]);
    assert_says(&stdout(&run(&["test", "my première"])), &["2 passed, 0 failed"]);
    let metrics = json(&run(&["run", "my première", "--json"]))["metrics"].clone();
    assert!(metrics["rabbit"].as_u64() > Some(0) && metrics["fox"].as_u64() > Some(0), "{metrics}");
    let model = folder.path().join("my première");
    for file in [".luarc.json", ".faunarium/scenario.schema.json"] {
        assert!(
            serde_json::from_slice::<serde_json::Value>(&std::fs::read(model.join(file)).unwrap())
                .unwrap()
                .is_object()
        );
    }
    std::fs::write(model.join("scenario.yaml"), "mine").unwrap();
    assert_eq!(run(&["new", "my première"]).status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(model.join("scenario.yaml")).unwrap(), "mine");
}

#[test]
fn check_runs_the_code_and_warns() {
    let sketch = Sketch::new("species: { a: { count: 1 } }").species(
        "a",
        "look = { shape = 'shep' }, step = function(me) if me.age == 2 then me.typo = 1 end end",
    );
    let output = faunarium_in(&sketch.path(), &["check", "."]);
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["warning: there is no shape `shep`", "has no field `typo`"],
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn list_shows_where_each_name_comes_from() {
    let sketch = Sketch::new("")
        .with("species/sheep.lua", "-- My own.\n")
        .with("scenarios/pond/scenario.yaml", "# Still water.\n");
    let listing = stdout(&faunarium_in(sketch.root(), &["list"]));
    let line =
        |name: &str| listing.lines().find(|line| line.split_whitespace().next() == Some(name)).unwrap();
    assert_says(&line("pond"), &["scenario.yaml", "Still water."]);
    assert_says(&line("sheep"), &["sheep.lua", "My own."]);
    assert_says(&line("wolf-sheep"), &["built-in"]);
}
