//! A sweep in pieces. `tests/outside/slurm` does the same under a real Slurm.

use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::{command, faunarium_in, stdout};
use crate::experiments::{assert_same_results, coins, refusal, sweep};

const STUDY: &str = "replicates: 4\nseries: 2\nvary: { params.gain: [0.1, -1] }";

fn shard(sketch: &Sketch, out: &str, which: &str) {
    stdout(&sweep(sketch, out, &["--shard", which]));
}

#[test]
fn a_merge_names_what_is_missing_and_then_gives_the_bytes_of_a_whole_sweep() {
    let sketch = coins(STUDY);
    let merge = || faunarium_in(sketch.root(), &["merge", "parts"]);
    ["3/3", "1/3"].iter().for_each(|which| shard(&sketch, "parts", which));
    assert_says(&refusal(&merge(), 1), &["3 runs missing: 2, 5, 8", "2/3"]);
    shard(&sketch, "parts", "2/3");

    let path = sketch.root().join("parts/shards/1-of-3.jsonl");
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..whole.len() - 5]).unwrap();
    assert_says(&refusal(&merge(), 1), &["1 run missing: 7", "1/3"]);
    shard(&sketch, "parts", "1/3");

    stdout(&merge());
    stdout(&sweep(&sketch, "whole", &[]));
    assert_same_results(sketch.root(), "parts", "whole");
}

#[test]
fn a_line_out_of_place_in_a_shard_counts_for_no_run() {
    let sketch = coins(STUDY);
    ["1/2", "2/2"].iter().for_each(|which| shard(&sketch, "parts", which));
    let path = sketch.root().join("parts/shards/1-of-2.jsonl");
    let whole = std::fs::read_to_string(&path).unwrap();
    let mut lines: Vec<&str> = whole.split_inclusive('\n').collect();
    lines[4] = lines[3];
    std::fs::write(&path, lines.concat()).unwrap();
    assert_says(&refusal(&faunarium_in(sketch.root(), &["merge", "parts"]), 1), &["1 run missing: 7"]);
    shard(&sketch, "parts", "1/2");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), whole);
}

#[test]
fn a_shard_of_another_experiment_is_refused() {
    let (ours, theirs) = (coins(STUDY), coins(&format!("seed: 2\n{STUDY}")));
    shard(&ours, "out", "1/2");
    shard(&theirs, "out", "2/2");
    let [from, to] = [&theirs, &ours].map(|sketch| sketch.root().join("out/shards/2-of-2.jsonl"));
    std::fs::copy(from, to).unwrap();
    assert_says(
        &refusal(&faunarium_in(ours.root(), &["merge", "out"]), 2),
        &["2-of-2.jsonl", "another experiment"],
    );
}

#[test]
fn a_shard_that_cannot_exist_is_refused() {
    for which in ["0/3", "4/3", "3"] {
        assert_says(&refusal(&sweep(&coins(STUDY), "out", &["--shard", which]), 2), &["from 1 to N"]);
    }
}

#[test]
fn with_no_slurm_nothing_is_written() {
    let sketch = coins(STUDY);
    let output =
        command(sketch.root(), &["sweep", "study.yaml", "--slurm"]).env("PATH", sketch.root()).output();
    assert_says(&refusal(&output.unwrap(), 2), &["`squeue` cannot be run", "login node"]);
    assert!(!sketch.root().join("study-results").exists());
}

#[test]
fn runs_that_another_division_made_are_not_made_again() {
    let sketch = Sketch::new("ticks: 1\nparams: { n: 0 }\nrules: rules.lua")
        .rules("after_tick = function() print('made', world.params.n) end")
        .with("study.yaml", "scenario: model\nseries: 1\nvary: { params.n: { from: 1, to: 9, step: 1 } }");
    let made = |flags: &[&str]| {
        let said = refusal(&sweep(&sketch, "parts", &[&["--threads=1"], flags].concat()), 0);
        said.lines().filter_map(|line| line.strip_prefix("made\t")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(made(&["--shard=1/2"]), "1 3 5 7 9");
    assert_eq!(made(&["--shard=2/3"]), "2 8");
    assert_says(&refusal(&faunarium_in(sketch.root(), &["merge", "parts"]), 1), &["4, 6", "are 1/3, 3/3"]);
    assert_eq!(made(&[]), "4 6");
    stdout(&sweep(&sketch, "whole", &[]));
    assert_same_results(sketch.root(), "parts", "whole");
}

#[cfg(target_os = "linux")]
#[test]
fn where_there_are_no_locks_sweeps_and_merges_at_once_repeat_no_row() {
    let sketch =
        coins("replicates: 1500\nseries: 1").with("no_locks.c", "int flock(int file, int how) { return 0; }");
    let library = sketch.root().join("no_locks.so");
    let mut compiler = std::process::Command::new("cc");
    compiler.args(["-shared", "no_locks.c", "-o"]).arg(&library);
    assert!(compiler.current_dir(sketch.root()).status().unwrap().success());
    let thrice_at_once = |arguments: &[&str]| {
        let start = |_| {
            let mut command = command(sketch.root(), arguments);
            command
                .env("LD_PRELOAD", &library)
                .stdout(std::process::Stdio::piped())
                .stderr(std::process::Stdio::piped())
                .spawn()
                .unwrap()
        };
        for child in [(); 3].map(start) {
            stdout(&child.wait_with_output().unwrap());
        }
    };
    thrice_at_once(&["sweep", "study.yaml", "--out=parts", "--shard=1/1"]);
    thrice_at_once(&["merge", "parts"]);
    stdout(&sweep(&sketch, "whole", &[]));
    assert_same_results(sketch.root(), "parts", "whole");
}
