//! An experiment's `fit`: what it finds, how it reads observations, and its rounds in pieces.

use std::process::Stdio;

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::command::{command, faunarium_in, stdout, wait_until};
use crate::experiments::{Row, assert_same_results, column, lines_in, refusal, sweep, table};
use crate::{assert_near, assert_says};

/// `y` is `a + b * tick`, with no chance. Above 50 it has no value, and above 60 it fails.
fn line(scenario: &str, experiment: &str, observed: impl AsRef<[u8]>) -> Sketch {
    Sketch::new(&format!(
        "ticks: 4\nparams: {{ a: 0, b: 1 }}\nrules: rules.lua\nmetrics: {{ y: {{ call: y }}, z: {{ call: z }} }}\n{scenario}"
    ))
    .rules(
        "functions = {
          y = function()
            if world.params.a > 60 then error('too high') end
            if world.params.a <= 50 then return world.params.a + world.params.b * world.tick end
          end,
          z = function() return 2 * world.params.a end,
        }",
    )
    .with("study.yaml", format!("scenario: model\n{experiment}"))
    .with("seen.csv", observed)
}

fn read(sketch: &Sketch, name: &str) -> Vec<Row> {
    table(&sketch.root().join(name))
}

fn numbers(rows: &[Row], name: &str) -> Vec<f64> {
    column(rows, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

fn distances(sketch: &Sketch) -> Vec<f64> {
    stdout(&sweep(sketch, "out", &[]));
    numbers(&read(sketch, "out/runs.csv"), "distance")
}

fn weighted_mean(accepted: &[Row], path: &str, of: impl Fn(f64) -> f64) -> f64 {
    numbers(accepted, path)
        .into_iter()
        .zip(numbers(accepted, "weight"))
        .map(|(value, weight)| of(value) * weight)
        .sum()
}

/// A herd that gains `arrivals` a tick on average, and of which each dies with the chance `risk`.
#[test]
fn a_fit_finds_the_two_parameters_that_made_its_data() {
    const TRUTH: [f64; 2] = [30.0, 0.25];
    let sketch = Sketch::new(
        "ticks: 10\nparams: { arrivals: 30, risk: 0.25 }\nrules: rules.lua\nmetrics: { herd: { call: herd } }",
    )
    .rules(
        "state = { herd = 0 }, functions = { herd = function() return world.state.herd end },
        after_tick = function()
          local p = world.params
          world.state.herd = world.random_binomial(world.state.herd, 1 - p.risk) + world.random_poisson(p.arrivals)
        end",
    );
    let (mut covered, mut widths) = ([0; 2], [0.0; 2]);
    for seed in 1..=20 {
        let mut trial = sketch.open_with(Options::new().seed(seed));
        let counts: String =
            (1..=10).map(|tick| format!("{tick},{}\n", trial.run(1).metric("herd"))).collect();
        sketch.write("counts.csv", &format!("tick,herd\n{counts}"));
        let priors = "params.arrivals: { from: 0, to: 100 }, params.risk: { from: 0, to: 1 }";
        let fit = "file: model/counts.csv, runs: 400, rounds: 4, accept: 60";
        let study = format!("scenario: model\nseed: {seed}\nvary: {{ {priors} }}\nfit: {{ {fit} }}");
        std::fs::write(sketch.root().join("study.yaml"), study).unwrap();

        stdout(&sweep(&sketch, &format!("out{seed}"), &[]));
        let estimates = read(&sketch, &format!("out{seed}/estimates.csv"));
        let [low, high] = ["low", "high"].map(|end| numbers(&estimates, end));
        for (index, truth) in TRUTH.into_iter().enumerate() {
            covered[index] += usize::from((low[index]..=high[index]).contains(&truth));
            widths[index] += (high[index] - low[index]) / 20.0;
        }
    }
    assert!(covered.iter().all(|&count| count >= 17), "{covered:?}");
    // The priors' own intervals, which are 95 and 0.95 wide, would cover them too.
    assert!(widths[0] < 30.0 && widths[1] < 0.3, "{widths:?}");
}

/// After 3 heads in 20, a uniform prior gives Beta(4, 18). A log-uniform one gives Beta(3, 18), since
/// next to none of that lies below 0.001. Unweighted, the accepted runs are a seventh too narrow.
#[test]
fn the_posterior_of_a_coin_is_the_beta_distribution() {
    // The quantiles are SciPy's.
    for (prior, [alpha, beta], quantiles) in [
        ("{ from: 0, to: 1 }", [4.0, 18.0], [0.1721, 0.0545, 0.3634]),
        ("{ from: 0.001, to: 1, log: true }", [3.0, 18.0], [0.1315, 0.0321, 0.3170]),
    ] {
        let sketch = Sketch::new("ticks: 1\nparams: { p: 0.5 }\nrules: rules.lua\nmetrics: { heads: { call: heads } }")
            .rules("functions = { heads = function() return world.random_binomial(20, world.params.p) end }")
            .with("seen.csv", "heads\n3\n")
            .with(
                "study.yaml",
                format!("scenario: model\nvary: {{ params.p: {prior} }}\nfit: {{ file: seen.csv, runs: 3000, accept: 1200 }}"),
            );
        let printed = stdout(&sweep(&sketch, "out", &[]));
        assert_says(
            &printed,
            &["1,200 runs accepted, within a distance of 0 ", "params.p  0.1", "(95%: 0.0"],
        );

        let accepted = read(&sketch, "out/accepted.csv");
        let mean = alpha / (alpha + beta);
        let deviation = f64::sqrt(mean * (1.0 - mean) / (alpha + beta + 1.0));
        assert_near(weighted_mean(&accepted, "params.p", |_| 1.0), 1.0, 1e-9);
        assert_near(weighted_mean(&accepted, "params.p", |p| p), mean, 0.008);
        assert_near(weighted_mean(&accepted, "params.p", |p| (p - mean).powi(2)).sqrt(), deviation, 0.006);
        let estimate = read(&sketch, "out/estimates.csv");
        for ((name, exact), margin) in ["median", "low", "high"].iter().zip(quantiles).zip([0.01, 0.01, 0.03])
        {
            assert_near(numbers(&estimate, name)[0], exact, margin);
        }
    }
}

/// All that is seen is that `a + b` is near 1, so both are uniform along a ridge from corner to corner.
#[test]
fn a_ridge_that_meets_the_priors_bounds_keeps_an_even_weight() {
    let study = "vary: { params.a: { from: 0, to: 1 }, params.b: { from: 0, to: 1 } }
fit: { file: seen.csv, runs: 2000, rounds: 4, accept: 1000 }";
    let sketch = line("", study, "tick,y\n1,1\n");
    stdout(&sweep(&sketch, "out", &[]));
    let runs = read(&sketch, "out/runs.csv");
    assert!(
        ["params.a", "params.b"]
            .iter()
            .flat_map(|path| numbers(&runs, path))
            .all(|value| 0.0 < value && value < 1.0)
    );

    let accepted = read(&sketch, "out/accepted.csv");
    // From the priors alone, the nearest eighth of the runs would reach to 0.065.
    assert!(numbers(&accepted, "distance")[999] < 0.03);
    assert_near(weighted_mean(&accepted, "params.a", |a| f64::from((a - 0.5).abs() > 0.4)), 0.2, 0.04);
    assert_near(weighted_mean(&accepted, "params.b", |b| (b - 0.5).powi(2)), 1.0 / 12.0, 0.008);
}

#[test]
fn a_distance_is_the_root_mean_square_of_scaled_differences() {
    // `y` has a standard deviation of 2, and the one `z` is its own scale.
    let seen = "tick,y,z\n0,1,\n2,3,NA\n3,,4\n4,5,\n";
    let by_default = distances(&line("", "vary: { params.a: [1, 3] }\nfit: { file: seen.csv }", seen));
    assert_near(by_default[0], f64::sqrt(0.25 / 4.0), 1e-12);
    assert_near(by_default[1], f64::sqrt(3.25 / 4.0), 1e-12);

    let study =
        "set: { params.a: 3 }\nfit: { file: seen.csv, time: day, match: { y: counted }, scale: { y: 4 } }";
    assert_eq!(distances(&line("", study, "day,counted,z\n1,2,99\n4,9,99\n")), [0.5]);
}

#[test]
fn a_narrow_interval_is_printed_with_enough_digits() {
    let study = "vary: { params.b: [1000.21, 1000.25, 1000.29] }\nfit: { file: seen.csv, accept: 3 }";
    let printed = stdout(&sweep(&line("", study, "y\n4001\n"), "out", &[]));
    assert_says(&printed, &["params.b  1000.250  (95%: 1000.210 to 1000.290)"]);
}

#[test]
fn a_run_that_stopped_is_compared_at_its_last_value() {
    let study = "fit: { file: seen.csv, scale: { y: 1 } }";
    assert_eq!(distances(&line("stop: y >= 2", study, "tick,y\n4,7\n")), [5.0]);
}

#[test]
fn dates_fall_in_their_ticks_however_the_table_was_saved() {
    for (seen, options) in [
        ("date,y\n2020-01-31,0\n2020-02-28,0\n2020-02-29,1\n2020-05-15,3\n", ""),
        (
            "\u{feff}Counts at the lake\r\n\r\nDate;y;by\r\n15.05.2020;3,0;Al\r\n29.02.2020;1;Jo\r\n;;\r\n31.01.2020;0;Jo\r\n",
            "",
        ),
        ("when\ty\n03/04/2020\t2\n05/03/2020\t1\n", ", time: when, dates: day_first"),
        ("date,y\n20200331,2\n20200531,4\n", ""),
    ] {
        let study =
            format!("vary: {{ params.a: [0, 2] }}\nfit: {{ file: seen.csv, scale: {{ y: 1 }}{options} }}");
        assert_eq!(
            distances(&line("calendar: { start: 2020-01-31, tick: 1 month }", &study, seen)),
            [0.0, 2.0]
        );
    }
}

#[test]
fn what_a_run_wrote_can_be_fitted_from_a_saved_run() {
    let sketch = line("", "", "").with(
        "study.yaml",
        "scenario: warm.fauna\nticks: 3\nvary: { params.b: [1, 2] }\nfit: { file: seen.parquet, match: y, scale: { y: 1 } }",
    );
    stdout(&faunarium_in(sketch.root(), &["run", "model", "--ticks=0", "--save=warm.fauna"]));
    stdout(&faunarium_in(sketch.root(), &["run", "model", "--ticks=3", "--metrics=seen.parquet"]));
    assert_eq!(distances(&sketch), [0.0, f64::sqrt(14.0 / 4.0)]);

    stdout(&faunarium_in(sketch.root(), &["run", "model", "--ticks=2", "--save=warm.fauna"]));
    assert_says(
        &refusal(&sweep(&sketch, "late", &[]), 2),
        &["seen.parquet", "before the run's start, at tick 2"],
    );
    let study = "scenario: warm.fauna\nticks: 3\nvary: { params.b: [1, 2] }\nfit: { file: seen.csv }";
    assert_eq!(
        distances(
            &line("", "", "tick,y\n5,5\n")
                .with("study.yaml", study)
                .with("warm.fauna", std::fs::read(sketch.root().join("warm.fauna")).unwrap())
        ),
        [0.0, 1.0]
    );
}

#[test]
fn mistakes_name_their_file_row_and_cause() {
    let good = "tick,y\n1,1\n2,2\n";
    for (rest, seen, pieces) in [
        ("  match: yy", good, ["study.yaml:5", "no metric `yy`"]),
        ("  match: { y: why }", good, ["study.yaml:5", "no column `why`"]),
        ("  time: day", good, ["study.yaml:5", "no column `day`"]),
        ("  scale: { z: 1 }", good, ["study.yaml:5", "matches no metric `z`"]),
        ("  scale: { y: 0 }", good, ["study.yaml:5", "above 0"]),
        ("  accept: 2000", good, ["study.yaml:5", "from 10 to 1,000"]),
        ("  round: 2", good, ["study.yaml:5", "`rounds`"]),
        ("replicates: 3", good, ["study.yaml:5", "seed of its own"]),
        ("  runs: 50\nsample: { latin: 9 }", good, ["study.yaml:5", "draws its own values"]),
        ("", "tick,y\n1,1\n\n5,2\n", ["seen.csv:4", "past the run's end, at tick 4"]),
        ("", "tick,y\n-1,1\n", ["seen.csv:2", "before the run's start"]),
        ("", "tick,y\n1.5,1\n", ["seen.csv:2", "no whole number"]),
        ("", "tick,y\n1,1\n,2\n", ["seen.csv:3", "no `tick`"]),
        ("", "tick,y\n1,1\n2,many\n3,3\n", ["seen.csv:3", "`many`"]),
        ("", "tick,y\n1,1\n2,few\n3,many\n", ["seen.csv:3", "`few` under `y` is no number"]),
        ("", "date,y\n2020-01-01,1\n", ["seen.csv:2", "no calendar"]),
        ("", "day,y\n1,1\n2,2\n", ["study.yaml:4", "`time: day`"]),
        ("", "tick,w\n1,1\n", ["study.yaml:4", "named after a metric"]),
        ("", "tick,y\n1,\n", ["study.yaml:4", "no values under `y`"]),
    ] {
        let study = format!("vary: {{ params.a: {{ from: 0, to: 1 }} }}\nfit:\n  file: seen.csv\n{rest}");
        let sketch = line("", &study, seen);
        assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &pieces);
        assert!(!sketch.root().join("out").exists());
    }
    let listed = "vary:\n  params.a: { from: 0, to: 1 }\n  params.b: [1, 2]\nfit: { file: seen.csv }";
    assert_says(&refusal(&sweep(&line("", listed, good), "out", &[]), 2), &["study.yaml:4", "from a range"]);
}

#[test]
fn a_column_that_is_left_out_gets_a_warning() {
    let sketch = line("", "fit: { file: seen.csv }", "tick,y,zz\n1,1,0\n");
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 0), &["warning", "`zz` is no metric"]);
    assert_says(&refusal(&sweep(&sketch, "other", &["--strict"]), 2), &["`zz` is no metric"]);
}

#[test]
fn runs_that_fail_or_lack_a_value_are_never_accepted() {
    let study = |from| {
        format!(
            "vary: {{ params.a: {{ from: {from}, to: 70 }} }}\nfit: {{ file: seen.csv, runs: 60, rounds: 2 }}"
        )
    };
    let sketch = line("", &study(40), "tick,y\n0,65\n");
    refusal(&sweep(&sketch, "out", &[]), 1);
    for row in read(&sketch, "out/runs.csv") {
        assert_eq!(row["distance"].is_empty(), row["params.a"].parse::<f64>().unwrap() > 50.0);
    }
    assert!(
        numbers(&read(&sketch, "out/accepted.csv"), "params.a").iter().all(|a| (48.0..=50.0).contains(a))
    );
    let hopeless = line("", &study(51), "tick,y\n0,65\n");
    assert_says(&refusal(&sweep(&hopeless, "out", &[]), 1), &["no run has a distance"]);
}

fn in_rounds(runs: u64) -> Sketch {
    let study = format!(
        "series: 3\nvary: {{ params.a: {{ from: 0, to: 9, whole: true }}, params.b: {{ from: 0, to: 5 }} }}
fit: {{ file: seen.csv, runs: {runs}, rounds: 3 }}"
    );
    line("calendar: { start: 2020-01-01 }", &study, "date,y\n2020-01-02,5\n2020-01-03,7\n")
}

#[track_caller]
fn assert_same_fit(sketch: &Sketch, a: &str, b: &str) {
    assert_same_results(sketch.root(), a, b);
    for name in ["accepted.csv", "accepted.parquet", "estimates.csv"] {
        let [a, b] = [a, b].map(|folder| std::fs::read(sketch.root().join(folder).join(name)).unwrap());
        assert!(a == b, "{name} differs");
    }
}

#[test]
fn a_fit_is_the_same_on_any_threads_and_after_a_kill() {
    let sketch = in_rounds(1500);
    stdout(&sweep(&sketch, "whole", &["--threads=1"]));
    let mut child = command(sketch.root(), &["sweep", "study.yaml", "--out=out", "--threads=4"]);
    let mut child = child.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let path = sketch.root().join("out/runs.csv");
    wait_until(|| lines_in(&path) > 1);
    child.kill().and(child.wait()).unwrap();
    stdout(&sweep(&sketch, "out", &["--threads=3"]));
    assert_same_fit(&sketch, "out", "whole");

    // Wherever the kill fell, these stop at the end of a round and within one. The folder is all that is needed.
    std::fs::remove_file(sketch.root().join("seen.csv")).unwrap();
    let whole = std::fs::read_to_string(&path).unwrap();
    for lines in [1501, 3700] {
        std::fs::write(&path, whole.split_inclusive('\n').take(lines).collect::<String>()).unwrap();
        stdout(&faunarium_in(sketch.root(), &["sweep", "out", "--threads=5"]));
        assert_same_fit(&sketch, "out", "whole");
    }
    assert_says(&stdout(&faunarium_in(sketch.root(), &["verify", "out"])), &["10 of 10"]);
}

#[test]
fn shards_make_a_round_at_a_time() {
    let sketch = in_rounds(25);
    let shard = |which: &str| stdout(&sweep(&sketch, "parts", &["--shard", which]));
    let merge = || faunarium_in(sketch.root(), &["merge", "parts"]);
    for which in ["1/2", "1/2", "2/2"] {
        assert_says(&shard(which), &["has made round 1 of 3"]);
    }
    assert_says(&shard("2/2"), &["has made round 2 of 3"]);
    assert_says(&refusal(&merge(), 1), &["for round 2 of 3, the shards to run are 1/2\n"]);
    for which in ["3/3", "1/3", "2/3", "1/2"] {
        shard(which);
    }
    assert_says(&shard("2/2"), &["Shard 2/2 is whole"]);
    assert_says(&stdout(&merge()), &["params.b", "95%"]);
    stdout(&sweep(&sketch, "whole", &[]));
    assert_same_fit(&sketch, "parts", "whole");
}

#[test]
fn changed_observations_or_distances_are_not_carried_on_from() {
    let sketch = in_rounds(25);
    stdout(&sweep(&sketch, "out", &[]));
    let rows = read(&sketch, "out/runs.csv");
    let farthest = numbers(&rows[..25], "distance").into_iter().fold(0.0, f64::max);
    let path = sketch.root().join("out/runs.csv");
    let changed = std::fs::read_to_string(&path).unwrap().replace(&format!(",{farthest},"), ",0,");
    std::fs::write(&path, changed).unwrap();
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["runs.csv", "has been changed"]);
    let sketch = sketch.with("seen.csv", "date,y\n2020-01-02,5\n2020-01-03,8\n");
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["another experiment"]);
}

#[test]
fn the_report_shows_the_data_and_keeps_text_as_text() {
    // Windows allows no `<` in a name.
    let (file, shown) = if cfg!(windows) { ("&lt.csv", "&amp;lt.csv") } else { ("<b>.csv", "&lt;b&gt;.csv") };
    let study = format!(
        "vary: {{ params.a: {{ from: 0, to: 9 }} }}\nfit: {{ file: '{file}', runs: 200, rounds: 3 }}"
    );
    let sketch = line("calendar: { start: 2020-01-01 }", &study, "").with(file, "tick,y\n1,12.5\n3,14.5\n");
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 0), &["`params.a` lies near an end of its range"]);
    let page = std::fs::read_to_string(sketch.root().join("out/report.html")).unwrap();
    assert_says(&page, &["<title>12.5</title>", ">2020-01-02<", "the distribution of params.a", shown]);
    assert!(!page.contains("<b>") && !page.contains("NaN"));
}
