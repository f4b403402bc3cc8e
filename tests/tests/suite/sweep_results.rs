//! A sweep's folder holds what the runs gave: after damage, in each format, and on any thread.

use std::process::Output;

use faunarium::Options;
use faunarium::experiment::{Folder, Summary};
use faunarium_tests::Sketch;
use parquet::record::Field;

use crate::command::{faunarium_in, stdout};
use crate::experiments::{assert_same_results, coins, column, refusal, sweep, table};
use crate::outputs::read_parquet;
use crate::{assert_near, assert_says};

fn read(sketch: &Sketch, name: &str) -> String {
    std::fs::read_to_string(sketch.root().join(name)).unwrap()
}

fn write(sketch: &Sketch, name: &str, text: &str) {
    std::fs::write(sketch.root().join(name), text).unwrap();
}

fn verify(sketch: &Sketch) -> Output {
    faunarium_in(sketch.root(), &["verify", "out", "--all"])
}

#[test]
fn runs_that_a_cut_table_lacks_are_made_again() {
    let sketch = coins("replicates: 3\nseries: 2\nvary: { params.gain: [1, 99, -1] }");
    ["whole", "out"].iter().for_each(|out| drop(refusal(&sweep(&sketch, out, &[]), 1)));
    for name in ["out/series.csv", "out/runs.csv"] {
        let text = read(&sketch, name);
        let last_line = text.trim_end().rfind('\n').unwrap() + 1;
        for length in [0, 7, text.len() / 3, text.len() / 2, last_line, text.len() - 1] {
            write(&sketch, name, &text[..length]);
            assert_says(&refusal(&faunarium_in(sketch.root(), &["merge", "out"]), 1), &["missing"]);
            assert_says(&refusal(&sweep(&sketch, "out", &[]), 1), &["3 runs failed"]);
            assert_same_results(sketch.root(), "out", "whole");
        }
    }
}

#[test]
fn a_table_that_was_changed_within_is_refused_at_its_line() {
    let sketch = coins("replicates: 4\nseries: 2");
    stdout(&sweep(&sketch, "out", &[]));
    for name in ["out/series.csv", "out/runs.csv"] {
        let text = read(&sketch, name);
        let line = format!("{}\n", text.lines().nth(2).unwrap());
        for changed in
            [String::new(), line.replace(",6,", ",x,"), line.replacen(",6,", ",", 1), "\0\0\n".into()]
        {
            let changed = text.replace(&line, &changed);
            write(&sketch, name, &changed);
            assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &[&name[4..], "at line 3"]);
            assert_eq!(read(&sketch, name), changed);
        }
        write(&sketch, name, &text);
    }
}

#[test]
fn verify_compares_every_row_of_the_series() {
    let sketch = coins("replicates: 3\nseries: 2");
    stdout(&sweep(&sketch, "out", &[]));
    let text = read(&sketch, "out/series.csv");
    // Each run has four rows, and this is the second run's second.
    let line = format!("{}\n", text.lines().nth(6).unwrap());
    for changed in [line.replace(",6,", ",7,"), String::new(), line.repeat(2)] {
        write(&sketch, "out/series.csv", &text.replace(&line, &changed));
        let output = verify(&sketch);
        refusal(&output, 1);
        assert_says(
            &String::from_utf8_lossy(&output.stdout),
            &["run 2: did NOT match", "series.csv", "2 of 3"],
        );
    }
    write(&sketch, "out/series.csv", &text);
    let runs = read(&sketch, "out/runs.csv");
    write(&sketch, "out/runs.csv", &runs[..runs.len() - 5]);
    assert_says(&refusal(&verify(&sketch), 0), &["only 2 of the experiment's 3 runs"]);
}

#[test]
fn a_run_that_stopped_is_carried_on_at_its_last_value() {
    let sketch = Sketch::new("ticks: 10\nspecies: { ant: { count: 1 } }\nstop: ant == 0")
        .species("ant", "step = function(me) if me:chance(0.2) then me:die() end end")
        .with("study.yaml", "scenario: model\nreplicates: 60\nseries: 4");
    stdout(&sweep(&sketch, "out", &[]));
    let rows = csv::Reader::from_path(sketch.root().join("out/runs.csv")).unwrap().into_records().flatten();
    let deaths: Vec<f64> = rows.filter(|row| &row[5] == "0").map(|row| row[4].parse().unwrap()).collect();

    let folder = Folder::new(&sketch.root().join("out"));
    let chart = Summary::of(&folder.plan().unwrap(), &folder).unwrap().charts.remove(0);
    assert_eq!(
        chart.curves[0].points.iter().map(|point| point[0]).collect::<Vec<_>>(),
        [0.0, 4.0, 8.0, 10.0]
    );
    for [tick, mean, ..] in &chart.curves[0].points {
        assert_near(*mean, 1.0 - deaths.iter().filter(|&death| death <= tick).count() as f64 / 60.0, 1e-12);
    }
    let early = deaths.iter().filter(|&&death| death < 10.0).count();
    assert_says(&read(&sketch, "out/report.html"), &[&format!("{early} runs stopped early"), "of 60 runs"]);
}

#[test]
fn the_largest_numbers_reach_the_tables_and_do_not_break_the_report() {
    let sketch = Sketch::new("ticks: 1\nparams: { sign: 1 }\nrules: rules.lua\nmetrics: { m: { call: m } }")
        .rules("functions = { m = function() return world.params.sign * 1.7e308 end }")
        .with("study.yaml", "scenario: model\nreplicates: 2\nseries: 1\nvary: { params.sign: [1, -1] }");
    stdout(&sweep(&sketch, "out", &[]));
    assert_eq!(read_parquet(&sketch.root().join("out/runs.parquet")).1[1][6], Field::Double(-1.7e308));
    assert!(!read(&sketch, "out/report.html").contains("NaN"));
}

#[test]
fn a_parquet_column_has_its_type_whatever_its_values() {
    let sketch = coins("vary: { params.note: ['007', '1'], params.gain: [-1] }");
    stdout(&sweep(&sketch, "out", &[]));
    let (columns, rows) = read_parquet(&sketch.root().join("out/runs.parquet"));
    assert_eq!(
        columns[4..].join(", "),
        "params.note BYTE_ARRAY, params.gain INT64, tick INT64, coin INT64, wealth DOUBLE, \
         hash BYTE_ARRAY, stopped BYTE_ARRAY, error BYTE_ARRAY"
    );
    assert_eq!(rows[0][4], Field::Str("007".into()));
}

fn sites() -> Sketch {
    Sketch::new(
        "ticks: 1\nspecies: { a: { count: 1 } }
params: { site: '001', plot: { value: x, doc: Where }, n: 1, level: { value: low, choices: { low: 1, high: 2 } } }",
    )
    .species(
        "a",
        "params = { code = 'x' }, step = function(me, p)
          for _, value in ipairs { world.params.site, world.params.plot, p.code, world.params.n, world.params.level } do
            print(type(value) == 'string' and '<' .. value .. '>' or value)
          end
        end",
    )
}

#[test]
fn a_text_parameter_is_set_to_what_was_typed() {
    for typed in ["007", "1.50", "true", "1e3"] {
        let paths = ["params.site", "params.plot", "species.a.params.code"];
        let options = Options::new().overrides(paths.map(|path| format!("{path}={typed}")));
        let mut trial = sites().open_with(options.set("params.n=007").set("params.level=2"));
        assert_eq!(trial.run(1).printed(), format!("<{typed}>; <{typed}>; <{typed}>; 7; 2"));
    }
    let mut trial = sites().open_with(Options::new().set("params.site=plot #3").set("params.plot='a'"));
    assert_eq!(trial.run(1).lines()[..2], ["<plot #3>", "<a>"]);
}

#[test]
fn a_text_parameter_stays_text_in_a_sweep_on_any_number_of_threads() {
    for design in ["sample: { file: rows.csv }", "vary: { params.site: [A12, 007, 1.50, True] }"] {
        let sketch = sites()
            .with("rows.csv", "params.site\nA12\n\"007\"\n1.50\nTrue\n")
            .with("study.yaml", format!("scenario: model\nseries: 1\nset: {{ params.plot: 010 }}\n{design}"));
        let printed = refusal(&sweep(&sketch, "out", &["--threads", "1"]), 0);
        assert_says(&printed, &["<A12>\n<010>", "<007>", "<1.50>", "<True>"]);
        stdout(&sweep(&sketch, "three", &["--threads", "3"]));
        assert_same_results(sketch.root(), "out", "three");
        assert_says(&read(&sketch, "out/runs.csv"), &[",007,", ",1.50,"]);
        stdout(&verify(&sketch));
    }
}

#[test]
fn a_run_does_not_depend_on_those_that_its_thread_made_before() {
    let sketch = Sketch::new(
        "ticks: 30\nparams: { mode: 1 }\nworld: { space: grid, size: [2, 2], capacity: 1 }\nspecies: { a: { count: 1 } }",
    )
    .species(
        "a",
        "state = { heap = list() }, step = function(me)
          if world.params.mode == 'fail' then me.heap = { 1, 2, {} } end
          if world.params.mode == 2 then table.insert(me.heap, string.rep('x', 700000 + world.tick)) end
        end",
    )
    .with("study.yaml", "scenario: model\nreplicates: 2\nseries: 7\nvary: { species.a.count: [1, 5], params.mode: [1, fail, 2, 3] }");
    refusal(&sweep(&sketch, "out", &["--threads=1", "--limit=memory=16"]), 1);
    assert_says(&read(&sketch, "out/runs.csv"), &["16 MiB"]);
    let verified = faunarium_in(sketch.root(), &["verify", "out", "--all", "--limit=memory=16"]);
    assert_says(&String::from_utf8_lossy(&verified.stdout), &["16 of 16"]);
}

#[test]
fn scripts_that_have_swapped_texts_are_another_experiment() {
    let sketch = Sketch::new("ticks: 1\nspecies: { a: { count: 1 }, b: { count: 2 } }")
        .species("a", "")
        .species("b", "step = function(me) me:die() end")
        .with("study.yaml", "scenario: model");
    stdout(&sweep(&sketch, "out", &[]));
    let sketch = sketch.species("b", "").species("a", "step = function(me) me:die() end");
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["another experiment"]);
}

#[test]
fn a_users_own_start_is_not_overwritten() {
    let sketch =
        coins("").with("study.yaml", "scenario: warm.fauna\nseries: 2").with("out/start.fauna", "mine");
    stdout(&faunarium_in(sketch.root(), &["run", "model", "--save=warm.fauna"]));
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["start.fauna", "exists already"]);
    assert_eq!(read(&sketch, "out/start.fauna"), "mine");
    stdout(&sweep(&sketch, "other", &[]));
    assert_says(&refusal(&sweep(&sketch, "other", &[]), 0), &["1 were made before"]);
}

/// Each goat's `mass` grows by `gain`, the moss by 1, and the rules note both. Only a gain of 2 has `twice`.
fn goats(experiment: &str) -> Sketch {
    Sketch::new(
        "ticks: 3\ncalendar: { start: 2020-02-28 }\nparams: { gain: 1 }\nworld: { size: [2, 1] }\nrules: rules.lua
layers: { moss: { regrow: 1, max: 9, initial: 0 }, rock: {} }\nspecies: { goat: { count: 2 }, crow: { count: 1 } }",
    )
    .species("crow", "")
    .species(
        "goat",
        "state = { mass = 0, run = 0 }, step = function(me)
          if world.params.gain > 90 and world.tick == 2 then error('too fat') end
          me.mass = me.mass + world.params.gain
        end",
    )
    .rules(
        "before_tick = function()
          if world.tick == 1 then world.record('notes', { twice = world.params.gain == 2 or nil, what = '=a,\\n' }) end
        end",
    )
    .with("study.yaml", format!("scenario: model\n{experiment}"))
}

const ALL_OUTPUT: &str = "vary: { params.gain: [1, 2] }\nseries: 2
output: { agents: { species: goat, fields: [mass, run], every: 2 }, records: true, layers: moss }";
const OUTPUT_TABLES: [&str; 3] = ["agents.csv", "layers/moss.csv", "records/notes.csv"];

#[test]
fn a_calendar_puts_a_date_beside_each_tick() {
    let sketch = goats("series: 2\nvary: { calendar.start: [2020-02-28, 2021-02-28] }");
    stdout(&sweep(&sketch, "out", &[]));
    assert_says(
        &read(&sketch, "out/runs.csv"),
        &[",tick,date,goat,", ",3,2020-03-02,2,", ",3,2021-03-03,2,"],
    );
    let series = table(&sketch.root().join("out/series.csv"));
    assert_eq!(column(&series[..3], "date"), ["2020-02-28", "2020-03-01", "2020-03-02"]);
    stdout(&verify(&sketch));
}

#[test]
fn agents_records_and_layers_are_gathered_from_every_run() {
    let sketch = goats(ALL_OUTPUT);
    assert_says(&stdout(&sweep(&sketch, "out", &[])), &["notes.csv"]);
    let mut agents = "run,tick,date,id,mass,state.run\n".to_owned();
    for gain in [1, 2] {
        for (tick, date) in [(0, "2020-02-28"), (2, "2020-03-01"), (3, "2020-03-02")] {
            agents.extend([1, 2].map(|id| format!("{gain},{tick},{date},{id},{},0\n", gain * tick)));
        }
    }
    assert_eq!(read(&sketch, "out/agents.csv"), agents);
    assert_eq!(
        read(&sketch, "out/records/notes.csv"),
        "run,tick,date,what,twice\n1,1,2020-02-29,\"'=a,\n\",\n2,1,2020-02-29,\"'=a,\n\",true\n"
    );
    let moss =
        [(1, 0), (1, 1), (2, 0), (2, 1)].map(|(run, column)| format!("{run},3,2020-03-02,{column},0,3\n"));
    assert_eq!(
        read(&sketch, "out/layers/moss.csv"),
        format!("run,tick,date,column,row,moss\n{}", moss.concat())
    );
    assert!(["layers/rock.csv", "shards"].iter().all(|name| !sketch.root().join("out").join(name).exists()));
}

#[test]
fn output_can_be_parquet_and_a_failed_run_keeps_its_earlier_rows() {
    let sketch = goats(
        "vary: { params.gain: [99, 2] }\noutput: { agents: { every: 2 }, records: true, format: parquet }",
    );
    refusal(&sweep(&sketch, "out", &[]), 1);
    // Three animals, at ticks 0 and 2 of the first run, and 0, 2 and 3 of the second.
    assert_eq!(read_parquet(&sketch.root().join("out/agents.parquet")).1.len(), 15);
    let (columns, rows) = read_parquet(&sketch.root().join("out/records/notes.parquet"));
    assert_eq!(columns.join(", "), "run INT64, tick INT64, date BYTE_ARRAY, what BYTE_ARRAY, twice BOOLEAN");
    assert_eq!(rows[0][3..], [Field::Str("=a,\n".into()), Field::Null]);
}

#[test]
fn output_outlasts_shards_cut_tables_and_lost_files() {
    let sketch = goats(&format!("replicates: 3\n{ALL_OUTPUT}"));
    let assert_whole = || {
        assert_same_results(sketch.root(), "out", "whole");
        for name in OUTPUT_TABLES {
            assert_eq!(read(&sketch, &format!("out/{name}")), read(&sketch, &format!("whole/{name}")));
        }
    };
    stdout(&sweep(&sketch, "whole", &["--threads=1"]));
    for shard in ["--shard=2/2", "--shard=1/2"] {
        stdout(&sweep(&sketch, "out", &[shard]));
    }
    std::fs::remove_file(sketch.root().join("out/shards/output/6.rows")).unwrap();
    assert_says(&refusal(&faunarium_in(sketch.root(), &["merge", "out"]), 1), &["1 run missing: 6", "2/2"]);
    stdout(&sweep(&sketch, "out", &["--shard=2/2"]));
    stdout(&faunarium_in(sketch.root(), &["merge", "out"]));
    assert_whole();

    let runs = read(&sketch, "out/runs.csv");
    write(&sketch, "out/runs.csv", &runs[..runs.len() / 2]);
    stdout(&sweep(&sketch, "out", &[]));
    assert_whole();
    std::fs::remove_file(sketch.root().join("out/records/notes.csv")).unwrap();
    stdout(&sweep(&sketch, "out", &["--threads=3"]));
    assert_whole();
}

#[test]
fn mistakes_in_output_are_named_before_any_run() {
    for (output, piece) in [
        ("agents: gaot", "`goat`"),
        ("agents: { species: crow, fields: mass }", "no field `mass`"),
        ("agents: { every: 0 }", "1 or more"),
        ("agents: { field: mass }", "`fields`"),
        ("layers: [mos]", "`moss`"),
        ("format: xlsx", "parquet"),
    ] {
        let sketch = goats(&format!("output:\n  {output}"));
        assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["study.yaml:3", piece]);
    }
    let sketch = goats(ALL_OUTPUT).with("out/agents.csv", "mine");
    assert_says(&refusal(&sweep(&sketch, "out", &[]), 2), &["agents.csv", "exists already"]);
}
