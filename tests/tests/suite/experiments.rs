//! `faunarium sweep` and `verify`: designs, tables and the report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Output, Stdio};

use faunarium::state::{CellType, TableColumn};
use faunarium_tests::{Sketch, repository};

use crate::command::{command, faunarium_in, json, stdout, wait_until};
use crate::{assert_near, assert_says};

/// Coins that add `gain` on heads. Above 90 they fail, and below 0 they die.
pub fn coins(experiment: &str) -> Sketch {
    Sketch::new(
        "ticks: 5\nparams: { gain: 1, note: plain, toil: 0, lucky: false }\nworld: { size: [8, 8] }\nspecies: { coin: { count: 6 } }
metrics: { wealth: { mean: coin.wealth } }",
    )
    .species(
        "coin",
        "state = { wealth = 0 }, step = function(me)
            local p = world.params
            for _ = 1, p.toil do me:wander() end
            if p.gain > 90 then error('too <b>rich</b>') end
            if p.gain < 0 then return me:die() end
            if me:chance(0.5) then me.wealth = me.wealth + p.gain end
        end",
    )
    .with("study.yaml", format!("scenario: model\n{experiment}"))
}

pub fn sweep(sketch: &Sketch, out: &str, flags: &[&str]) -> Output {
    faunarium_in(sketch.root(), &[&["sweep", "study.yaml", "--out", out], flags].concat())
}

#[track_caller]
pub fn refusal(output: &Output, code: i32) -> String {
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}

pub type Row = BTreeMap<String, String>;

pub fn table(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[track_caller]
fn results(sketch: &Sketch) -> Vec<Row> {
    stdout(&sweep(sketch, "out", &[]));
    table(&sketch.root().join("out/runs.csv"))
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

pub fn lines_in(path: &Path) -> usize {
    std::fs::read(path).unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count()
}

#[track_caller]
pub fn assert_same_results(root: &Path, a: &str, b: &str) {
    for name in ["runs.csv", "series.csv", "runs.parquet", "series.parquet", "report.html", "manifest.json"] {
        let [a, b] = [a, b].map(|folder| std::fs::read(root.join(folder).join(name)).unwrap());
        assert!(a == b, "{name} differs");
    }
}

#[test]
fn a_range_keeps_its_end() {
    let rows = results(&coins("vary: { params.gain: { from: 0.2, to: 0.3, step: 0.025 } }"));
    assert_eq!(column(&rows, "params.gain"), ["0.2", "0.225", "0.25", "0.275", "0.3"]);
    let rows = results(&coins("vary: { params.gain: { from: 1, to: 0, count: 3 } }"));
    assert_eq!(column(&rows, "params.gain"), ["1", "0.5", "0"]);
}

#[test]
fn mistakes_are_named_at_their_line_before_any_run() {
    for (experiment, pieces) in [
        ("vary:\n  params.gain: { from: 0, to: 1, step: 0 }", ["study.yaml:3", "step"]),
        ("vary:\n  params.gain: { from: 0, to: 1 }", ["study.yaml:3", "latin"]),
        ("vary:\n  params.gian: [1, 2]", ["study.yaml:3", "gain"]),
        ("vary:\n  species.coin.count: [1, -2]", ["study.yaml:3", "count"]),
        ("vary:\n  seed: [1, 2]", ["study.yaml:3", "replicates"]),
        ("vary:\n  params.lucky: [yes, no]", ["study.yaml:3", "true or false"]),
        ("replicate: 3", ["study.yaml:2", "replicates"]),
        ("replicates: 0", ["study.yaml:2", "1 or more"]),
        ("sample: { file: absent.csv }", ["study.yaml:2", "absent.csv"]),
    ] {
        let sketch = coins(experiment);
        assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &pieces);
        assert!(!sketch.root().join("out").exists());
    }
}

#[test]
fn replicates_share_seeds_across_settings_unless_told_not_to() {
    let seeds = |extra: &str| {
        let rows = results(&coins(&format!("replicates: 4\nvary: {{ params.gain: [1, 2, 4] }}\n{extra}")));
        (column(&rows, "seed").into_iter().collect::<BTreeSet<_>>().len(), rows)
    };
    let (distinct, rows) = seeds("");
    assert_eq!((distinct, seeds("paired: false").0), (4, 12));
    // The same tosses, at twice the stake.
    for settings in rows.chunks(3) {
        let wealth = |setting: usize| settings[setting]["wealth"].parse::<f64>().unwrap();
        assert!(wealth(0) > 0.0 && wealth(1) == 2.0 * wealth(0));
    }
}

#[test]
fn each_row_is_the_run_that_the_run_command_makes() {
    let sketch = coins(
        "replicates: 2\nset: { params.toil: 1 }
vary: { params.gain: [1, 3], species.coin.count: [2, 9], world.size: [[4, 4], [9, 5]] }",
    );
    let rows = results(&sketch);
    assert_eq!(rows.len(), 16);
    for row in rows {
        let sets = ["params.gain", "species.coin.count", "world.size"]
            .map(|path| format!("--set={path}={}", row[path]));
        let fixed = ["run", "model", "--json", "--set=params.toil=1", "--seed", &row["seed"]];
        let alone =
            json(&faunarium_in(sketch.root(), &[&fixed[..], &sets.each_ref().map(String::as_str)].concat()));
        assert_eq!(alone["hash"], row["hash"]);
    }
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let sketch = coins("replicates: 30\nseries: 2\nvary: { params.gain: [1, 2, 3] }");
    stdout(&sweep(&sketch, "one", &["--threads", "1"]));
    stdout(&sweep(&sketch, "five", &["--threads", "5"]));
    assert_same_results(sketch.root(), "one", "five");
    assert_eq!(column(&table(&sketch.root().join("one/series.csv"))[..5], "tick"), ["0", "2", "4", "5", "0"]);
}

#[cfg(target_os = "linux")]
#[test]
fn it_takes_only_the_processors_granted() {
    let sketch = coins("replicates: 200");
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    let mut confined = std::process::Command::new("taskset");
    confined.args(["--cpu-list", allowed.split([',', '-']).next().unwrap()]);
    confined.args([env!("CARGO_BIN_EXE_faunarium-under-test"), "sweep", "study.yaml"]);
    assert_says(&refusal(&confined.current_dir(sketch.root()).output().unwrap(), 0), &["on 1 thread\n"]);
}

#[test]
fn a_killed_sweep_is_a_fair_sample_and_resumes() {
    let sketch =
        coins("replicates: 10\nseries: 1\nset: { params.toil: 40000 }\nvary: { params.gain: [1, 2, 3, 4] }");
    let arguments = ["sweep", "study.yaml", "--out", "broken", "--threads", "1"];
    let mut child = command(sketch.root(), &arguments).stderr(Stdio::null()).spawn().unwrap();
    let path = sketch.root().join("broken/runs.csv");
    wait_until(|| lines_in(&path) > 1);
    child.kill().and(child.wait()).unwrap();
    // Wherever the kill fell, the last row now stops in mid-line.
    let written = std::fs::read(&path).unwrap();
    std::fs::write(&path, &written[..written.len() - 9]).unwrap();
    stdout(&sweep(&sketch, "broken", &[]));
    let rows = results(&sketch);
    assert_same_results(sketch.root(), "broken", "out");
    assert_eq!(rows.len(), 40);
    for gain in ["1", "2", "3", "4"] {
        assert_eq!(column(&rows[..20], "params.gain").iter().filter(|&&value| value == gain).count(), 5);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn six_million_planned_runs_take_no_room() {
    let sketch = coins(
        "replicates: 1000\nset: { params.toil: 100 }\nvary: { params.gain: { from: 0, to: 60, count: 6000 } }",
    );
    let arguments = ["sweep", "study.yaml", "--threads", "1"];
    let mut child = command(sketch.root(), &arguments).stderr(Stdio::null()).spawn().unwrap();
    let kilobytes = [100, 10_000].map(|runs| {
        wait_until(|| lines_in(&sketch.root().join("study-results/runs.csv")) > runs);
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<f64>().ok())
    });
    child.kill().and(child.wait()).unwrap();
    let [early, late] = kilobytes.map(Option::unwrap);
    assert!(late < 1.2 * early && late < 100_000.0, "{early} kB grew to {late} kB");
}

#[test]
fn a_failed_run_is_recorded_and_the_rest_go_on() {
    let sketch = coins("replicates: 2\nvary: { params.gain: [99, -1, 1] }");
    assert_says(&refusal(&sweep(&sketch, "out", &["--threads", "1"]), 1), &["2 runs failed", "coin.lua:4"]);
    let rows = table(&sketch.root().join("out/runs.csv"));
    assert_says(&rows[3]["error"], &["coin.lua:4", "too <b>rich</b>"]);
    assert_eq!(column(&rows[3..], "coin"), ["", "0", "6"]);
    assert_eq!(rows[4]["wealth"], "", "an extinct species has no mean");
    assert_says(&stdout(&faunarium_in(sketch.root(), &["verify", "out", "--all"])), &["6 of 6 runs matched"]);
}

#[test]
fn users_text_stays_text() {
    let sketch =
        coins("name: <script>a & b\nvary: { params.note: ['=1+1', '<img src=x>'], params.gain: [-1, 99] }");
    refusal(&sweep(&sketch, "out", &[]), 1);
    let rows = table(&sketch.root().join("out/runs.csv"));
    assert_eq!([&rows[0]["params.note"], &rows[0]["params.gain"]], ["'=1+1", "-1"]);
    let page = std::fs::read_to_string(sketch.root().join("out/report.html")).unwrap();
    assert_says(&page, &["&lt;script&gt;a &amp; b", "&lt;img src=x&gt;", "&lt;b&gt;rich"]);
    assert!(["<script", "<img", "<b>", "href="].iter().all(|markup| !page.contains(markup)));
}

#[test]
fn the_report_gives_students_interval() {
    let sketch = coins("replicates: 5\nvary: { params.gain: [50] }");
    let wealth: Vec<f64> = results(&sketch).iter().map(|row| row["wealth"].parse().unwrap()).collect();
    let mean = wealth.iter().sum::<f64>() / 5.0;
    let deviation = (wealth.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 4.0).sqrt();
    let page = std::fs::read_to_string(sketch.root().join("out/report.html")).unwrap();
    let cell = page.rsplit("<td>").next().unwrap().split_once('<').unwrap().0;
    let [shown_mean, margin] = [0, 2].map(|word| cell.split(' ').nth(word).unwrap().parse().unwrap());
    assert_near(shown_mean, mean, 0.1);
    // The 97.5th percentile of t with 4 degrees of freedom.
    assert_near(margin, 2.776 * deviation / 5f64.sqrt(), 0.1);
}

#[test]
fn a_latin_hypercube_has_one_point_in_each_stratum() {
    let rows = results(&coins(
        "vary: { params.gain: { from: 10, to: 30 }, species.coin.count: { from: 1, to: 20 } }\nsample: { latin: 20 }",
    ));
    let strata =
        |name| column(&rows, name).iter().map(|cell| cell.parse::<f64>().unwrap() as u32).collect::<Vec<_>>();
    assert_eq!(BTreeSet::from_iter(strata("params.gain")), (10..30).collect());
    assert_eq!(BTreeSet::from_iter(strata("coin")), (1..=20).collect());
    assert!(strata("coin").iter().zip(strata("params.gain")).any(|(count, gain)| count + 9 != gain));
}

#[test]
fn ishigamis_indices_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let experiment = repository().join("scenarios/ishigami");
    stdout(&faunarium_in(folder.path(), &["sweep", experiment.to_str().unwrap(), "--out", "."]));
    let rows = table(&folder.path().join("sobol.csv"));
    assert_eq!(column(&rows, "path"), ["params.x1", "params.x2", "params.x3"]);
    // Worked out in closed form, for a = 7 and b = 0.1.
    for (index, exact) in [("first_order", [0.3139, 0.4424, 0.0]), ("total", [0.5576, 0.4424, 0.2437])] {
        for (row, exact) in rows.iter().zip(exact) {
            let [low, found, high] =
                ["_low", "", "_high"].map(|end| row[&format!("{index}{end}")].parse::<f64>().unwrap());
            assert_near(found, exact, 0.02);
            assert!(low <= exact && exact <= high && high - low < 0.15);
        }
    }
}

#[test]
fn rows_come_from_a_table_however_it_was_saved() {
    for text in [
        "params.gain,species.coin.count\n0.5,3\n2.25,7\n",
        "\u{feff}params.gain;species.coin.count\r\n0,5;3\r\n2,25;7\r\n\r\n",
        "\"\",\"params.gain\",\"species.coin.count\"\n\"1\",0.5,3\n\"2\",2.25,7",
    ] {
        let rows = results(&coins("sample: { file: données.csv }").with("données.csv", text));
        assert_eq!([column(&rows, "params.gain"), column(&rows, "coin")], [["0.5", "2.25"], ["3", "7"]]);
    }
    let bad = coins("sample: { file: rows.csv }").with("rows.csv", "species.coin.count\n3\n-4\n5\n");
    assert_says(&refusal(&sweep(&bad, "out", &[]), 2), &["rows.csv:3"]);
    let ambiguous = coins("sample: { file: rows.csv }").with("rows.csv", "params.gain,params.toil\n0,5,3\n");
    assert_says(&refusal(&sweep(&ambiguous, "out", &[]), 2), &["rows.csv:2", "decimal commas"]);
}

#[test]
fn rows_come_from_parquet_too() {
    let sketch = coins("sample: { file: rows.parquet }");
    let columns =
        [TableColumn::new("params.gain", CellType::Number), TableColumn::new("params.note", CellType::Text)];
    let cells = [["0.5", "007"], ["2", "b"]].map(|row| row.map(|cell| Some(cell.to_owned())).to_vec());
    faunarium::project::write_table(&sketch.root().join("rows.parquet"), &columns, cells).unwrap();
    let rows = results(&sketch);
    assert_eq!([column(&rows, "params.gain"), column(&rows, "params.note")], [["0.5", "2"], ["007", "b"]]);
}

#[test]
fn runs_can_start_from_a_saved_run() {
    let sketch = coins("")
        .with("study.yaml", "scenario: warm.fauna\nticks: 3\nreplicates: 3\nvary: { params.gain: [0, 8] }");
    let saved =
        json(&faunarium_in(sketch.root(), &["run", "model", "--seed=1", "--json", "--save=warm.fauna"]));
    let rows = results(&sketch);
    assert_eq!(column(&rows, "tick"), ["8"; 6]);
    assert_eq!(rows[0]["wealth"].parse().ok(), saved["metrics"]["wealth"].as_f64());
    assert!(rows[1]["hash"] != rows[3]["hash"], "replicates go their own ways");
    std::fs::remove_file(sketch.root().join("warm.fauna")).unwrap();
    stdout(&faunarium_in(sketch.root(), &["verify", "out", "--all"]));
}

#[test]
fn a_series_counts_its_ticks_from_the_saved_one() {
    let sketch = coins("").with("study.yaml", "scenario: warm.fauna\nticks: 7\nseries: 3");
    stdout(&faunarium_in(sketch.root(), &["run", "model", "--save=warm.fauna"]));
    results(&sketch);
    assert_eq!(column(&table(&sketch.root().join("out/series.csv")), "tick"), ["5", "8", "11", "12"]);
}

#[test]
fn a_row_with_another_runs_number_or_a_word_for_a_metric_is_refused() {
    for (name, wrong) in [("run", "3"), ("wealth", "plenty")] {
        let sketch = coins("replicates: 3");
        results(&sketch);
        let path = sketch.root().join("out/runs.csv");
        let whole = std::fs::read_to_string(&path).unwrap();
        let mut rows: Vec<Vec<&str>> = whole.lines().map(|line| line.split(',').collect()).collect();
        let place = rows[0].iter().position(|heading| *heading == name).unwrap();
        rows[2][place] = wrong;
        let changed: String = rows.iter().map(|row| row.join(",") + "\n").collect();
        std::fs::write(&path, &changed).unwrap();
        assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["runs.csv", "has been changed", "line 3"]);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), changed);
    }
}

#[test]
fn verify_needs_only_the_folder_and_finds_an_altered_row() {
    let sketch = coins("replicates: 3");
    let rows = results(&sketch);
    std::fs::remove_dir_all(sketch.path()).unwrap();
    let path = sketch.root().join("out/runs.csv");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(&rows[1]["hash"], "0bad")).unwrap();
    stdout(&faunarium_in(sketch.root(), &["merge", "out"]));
    stdout(&faunarium_in(sketch.root(), &["verify", "out", "--run", "3"]));
    let output = faunarium_in(sketch.root(), &["verify", "out"]);
    refusal(&output, 1);
    assert_says(&String::from_utf8_lossy(&output.stdout), &["run 2: did NOT match", "`hash`", "2 of 3"]);
}

#[test]
fn results_are_never_mixed_with_those_of_a_changed_model() {
    let sketch = coins("replicates: 2");
    let rows = results(&sketch);
    sketch.write_species("coin", "state = { wealth = 1 }");
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["another experiment", "--out"]);
    assert_eq!(table(&sketch.root().join("out/runs.csv")), rows);
}

/// The fixture was written by the first release. It pins that release's hashes.
#[test]
fn results_of_format_1_still_verify_and_merge() {
    let (fixture, copy) = (repository().join("tests/fixtures/results-1"), tempfile::tempdir().unwrap());
    assert_says(&stdout(&faunarium_in(&fixture, &["verify", ".", "--all"])), &["4 of 4 runs matched"]);
    std::fs::create_dir(copy.path().join("shards")).unwrap();
    for name in ["manifest.json", "shards/1-of-1.jsonl"] {
        std::fs::copy(fixture.join(name), copy.path().join(name)).unwrap();
    }
    stdout(&faunarium_in(copy.path(), &["merge", "."]));
    assert_eq!(table(&copy.path().join("runs.csv")), table(&fixture.join("runs.csv")));
}
