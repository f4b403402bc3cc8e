//! A scenario's `tables`: what scripts read from them, what follows them, and how a run keeps them.

use std::time::Duration;

use faunarium::{Command, Options, Session, Value};
use faunarium_tests::{Sketch, Trial};

use crate::assert_says;
use crate::command::{command, faunarium_in, json, stdout, wait_until};

const TRAITS: &str =
    "name,height,evergreen,planted\noak,30,false,1990-05-01\nyew,12.5,true,\nash,,false,2001-11-30\n";
/// Its rows are not in order of time.
const WEATHER: &str = "date,rain\n2020-01-05,0.5\n2020-01-02,0.2\n2020-01-03,\n2020-01-07,0.7\n";
const CALENDAR: &str = "calendar: { start: 2020-01-01, tick: 1 day }";

/// A model whose rules have this callback, and whose table `t` has these keys and this text.
fn sketch(keys: &str, table: &str, callback: &str, code: &str) -> Sketch {
    Sketch::new(&format!("{CALENDAR}\nrules: rules.lua\ntables: {{ t: {{ file: t.csv, {keys} }} }}"))
        .with("model/t.csv", table)
        .rules(&format!("{callback} = function() local t = world.tables.t\n{code} end"))
}

/// What some Lua prints in each of some ticks, which is the same with the compiler off.
fn printed(keys: &str, table: &str, ticks: u64, code: &str) -> String {
    let sketch = sketch(keys, table, "before_tick", code);
    let [compiled, interpreted] =
        [true, false].map(|jit| sketch.open_with(Options::new().jit(jit).strict(true)).run(ticks).printed());
    assert_eq!(compiled, interpreted);
    compiled
}

/// A parameter's value at each of the next ticks.
fn course(trial: &mut Trial, path: &str, ticks: u64) -> Vec<f64> {
    let mut next = || {
        let Value::Number(value) = trial.session.state().param(path).unwrap() else { panic!("{path}") };
        trial.run(1);
        value
    };
    (0..ticks).map(|_| next()).collect()
}

#[test]
fn rows_count_from_one_and_cells_have_their_columns_types() {
    let code = "print(#t, t[1].name, t[2].height + 1, t[2].evergreen == true, t[1].planted)
        print(t[3].height, t[2].planted, t[0], t[4], t[1.5], t[1] == t[1], t[1] == t[2])";
    assert_eq!(printed("", TRAITS, 1, code), "3 oak 13.5 true 1990-05-01; nil nil nil nil nil true false");
}

#[test]
fn a_table_and_a_row_can_be_gone_through() {
    let code = "for number, row in ipairs(t) do print(number, row.name) end
        for name, row in pairs(t) do print(name, row.height) end
        for heading, cell in pairs(t.yew) do print(heading, cell) end";
    assert_eq!(
        printed("key: name", TRAITS, 1, code),
        "1 oak; 2 yew; 3 ash; ash nil; oak 30; yew 12.5; evergreen true; height 12.5; name yew"
    );
}

#[test]
fn a_table_may_have_very_many_columns() {
    let line = |start: &str| (0..20_000).map(|n| format!("{start}{n}")).collect::<Vec<_>>().join(",") + "\n";
    assert_eq!(printed("", &(line("locus") + &line("")), 1, "print(t[1].locus19999)"), "19999");
}

#[test]
fn a_key_finds_its_row_or_nil() {
    assert_eq!(printed("key: name", TRAITS, 1, "print(t['yew'].height, t.elm, t[3].name)"), "12.5 nil ash");
    let by_number = "age,survival\n0,0.2\n5,0.9\n1,0.6\n";
    assert_eq!(
        printed("key: age", by_number, 1, "print(t[0].survival, t[1].survival, t[2], #t)"),
        "0.2 0.6 nil 3"
    );
    let by_date = "local row = t[tostring(world.date)] print(row and row.rain)";
    assert_eq!(printed("key: date", WEATHER, 3, by_date), "nil; 0.2; nil");
}

#[test]
fn a_key_of_several_columns_takes_a_bracket_for_each() {
    let row = |n: u32| format!("{},{},{},{n}\n", ["f", "m"][n as usize % 2], n / 2 % 50, n >= 100);
    let table = "sex,age,tame,n\n".to_owned() + &(0..200).map(row).collect::<String>();
    let code =
        "for n = 0, 199 do assert(t[n % 2 == 0 and 'f' or 'm'][math.floor(n / 2) % 50][n >= 100].n == n) end
        print(t.x, t.f[50], t.m[7][true].n)";
    assert_eq!(printed("key: [sex, age, tame]", &table, 1, code), "nil nil 115");
}

#[test]
fn now_is_the_last_row_at_or_before_the_present() {
    let code = "local row = world.now('t') print(row and (row.rain or 'gap'))";
    let expected = "nil; 0.2; gap; gap; 0.5; 0.5; 0.7; 0.7";
    assert_eq!(printed("time: date", WEATHER, 8, code), expected);
    assert_eq!(printed("time: tick", "tick,rain\n4,0.5\n1,0.2\n1.5,\n6,0.7\n", 8, code), expected);
    let in_parts = "y,m,d,rain\n2020,1,2,0.2\n2020,1,3,\n2020,1,5,0.5\n2020,1,7,0.7\n";
    assert_eq!(printed("time: [y, m, d]", in_parts, 8, code), expected);
    assert_eq!(printed("time: date", &WEATHER.replace('-', ""), 8, code), expected);
    assert_eq!(printed("time: month", "month,rain\n2019-12,1\n2020-02,2\n", 1, code), "1");
}

#[test]
fn with_a_key_and_a_time_each_key_has_its_present_row() {
    let table = "site,tick,rain\nhill,2,5\nhill,0,4\nvale,1,8\nvale,3,9\n";
    let code = "print(t.hill.rain, t.vale and t.vale.rain)";
    assert_eq!(printed("key: site, time: tick", table, 4, code), "4 nil; 4 8; 5 8; 5 9");
}

#[test]
fn a_scripts_mistakes_are_explained() {
    for (keys, code, pieces) in [
        ("", "print(t[1].hieght)", ["rules.lua:2", "did you mean `height`"]),
        ("", "print(t.height)", ["go by number", "world.tables.t[1].height"]),
        ("", "print(t.oak)", ["go by number", "`key`"]),
        ("", "t[1].height = 3", ["rules.lua:2", "read-only"]),
        ("", "t[4] = {}", ["rules.lua:2", "read-only"]),
        ("", "world.tables.u = {}", ["rules.lua:2", "under `tables`"]),
        ("", "print(world.tables.tt)", ["there is no table `tt`", "`t`"]),
        ("", "print(world.now('t'))", ["has no `time`", "time: date"]),
        ("", "print(t[1] + 1)", ["rules.lua:2", "row"]),
        ("key: name", "print(t[nil])", ["the key `name`", "is text"]),
        ("key: [name, evergreen]", "print(t.oak.height)", ["the key `evergreen`", "true or false"]),
    ] {
        assert_says(&sketch(keys, TRAITS, "setup", code).failure(), &pieces);
    }
}

#[test]
fn keys_and_times_that_cannot_serve_are_named_with_their_rows() {
    for (keys, table, pieces) in [
        (
            "key: name",
            "name,n\noak,1\n\nyew,2\noak,3\n",
            ["t.csv:5", "two rows have the key `oak`", "line 2"],
        ),
        ("key: [a, b]", "a,b\n1,2\n1,3\n1,2\n", ["t.csv:4", "the key `1, 2`", "line 2"]),
        ("key: a, time: b", "a,b\n1,2\n1,3\n1,2\n", ["t.csv:4", "at one time", "line 2"]),
        ("key: name", "name,n\noak,1\n,2\n", ["t.csv:3", "no `name`", "`key`"]),
        ("key: nmae", TRAITS, ["scenario.yaml:3", "no column `nmae`", "did you mean `name`"]),
        ("time: name", TRAITS, ["t.csv:2", "`oak`", "no date or tick"]),
        ("time: [y, m, d]", "y,m,d\n2021,2,28\n2021,2,29\n", ["t.csv:3", "no date", "2021-2-29"]),
        ("set: { params.x: n }", "n\n1\n", ["scenario.yaml:3", "`set` goes with `time`", "time: date"]),
    ] {
        assert_says(&sketch(keys, table, "setup", "").failure(), &pieces);
    }
    let undated = Sketch::new("tables: { t: { file: t.csv, time: date } }").with("model/t.csv", WEATHER);
    assert_says(&undated.failure(), &["needs a calendar"]);
    for (heading, advice) in [("year", "time: [year]"), ("Date", "format the cells as dates")] {
        let numbered =
            sketch(&format!("time: {heading}"), &format!("{heading},n\n2021,1\n"), "setup", "").open();
        assert_says(&numbered.warned(), &["read as ticks", advice]);
    }
    let tied = sketch("time: tick", "tick,n\n1,1\n1,2\n", "setup", "").open();
    assert_says(&tied.warned(), &["t.csv:3", "same time as the one at line 2"]);
}

fn following(table: &str) -> Sketch {
    Sketch::new(&format!(
        "{CALENDAR}\nworld: {{ size: [2, 2] }}\nparams: {{ rain: 9 }}\nlayers: {{ grass: {{ max: 99 }} }}
species: {{ ant: {{ count: 1 }} }}\nmetrics: {{ grass: {{ mean: grass }} }}
tables:
  weather:
    file: weather.csv
    time: date
    set: {{ params.rain: rain, layers.grass.regrow: rain, species.ant.params.thirst: rain }}"
    ))
    .species(
        "ant",
        "params = { thirst = param(1, { min = 0, max = 1 }) }, step = function(me, p) print(p.thirst) end",
    )
    .with("model/weather.csv", table)
}

#[test]
fn parameters_and_rates_follow_a_column_and_keep_their_value_over_a_gap() {
    let mut trial = following(WEATHER).open();
    assert_eq!(course(&mut trial, "params.rain", 7), [9.0, 0.2, 0.2, 0.2, 0.5, 0.5, 0.7]);
    assert_eq!(trial.printed(), "1; 0.2; 0.2; 0.2; 0.5; 0.5; 0.7");
    crate::assert_near(trial.metric("grass"), 3.0 * 0.2 + 2.0 * 0.5 + 0.7, 1e-12);
    assert_eq!(trial.session.state().edited_params().count(), 0);

    let mut late = following(WEATHER).open_with(Options::new().set("calendar.start=2020-01-04"));
    assert_eq!(course(&mut late, "params.rain", 2), [0.2, 0.5]);
}

#[test]
fn a_value_that_is_set_by_hand_holds_until_the_next_row() {
    let mut trial = following(WEATHER).open();
    trial.run(2).session.command(Command::Set { path: "params.rain".into(), value: "3".into() }).unwrap();
    assert_eq!(course(&mut trial, "params.rain", 3), [3.0, 3.0, 0.5]);
    let overridden = following(WEATHER).open_with(Options::new().set("params.rain=2"));
    assert_says(&overridden.warned(), &["`params.rain` follows `weather`"]);
}

#[test]
fn a_value_beyond_a_parameters_range_is_refused_before_the_run() {
    let Err(error) = following("date,rain\n2020-01-01,1\n2031-01-01,7\n").try_open(Options::new()) else {
        panic!("it opened")
    };
    assert_says(&error, &["weather.csv:3", "`thirst`", "under `rain`"]);
}

#[test]
fn an_event_happens_at_each_row_and_takes_its_numbers_from_it() {
    let scenario = format!(
        "{CALENDAR}\nparams: {{ quota: 0 }}\nspecies: {{ deer: {{ count: 10 }} }}
tables: {{ plan: {{ file: plan.csv, time: date }} }}
events: [{{ table: plan, spawn: {{ deer: released }}, kill: {{ deer: culled }}, set: {{ params.quota: culled }} }}]"
    );
    let plan = "date,released,culled\n2019-06-01,99,\n2020-01-02,5,\n2020-01-04,1,4\n2020-01-04,2,\n";
    let sketch = Sketch::new(&scenario).species("deer", "").with("model/plan.csv", plan);
    let mut trial = sketch.open_with(Options::new().strict(true));
    let counts: Vec<f64> = (0..5).map(|_| trial.run(1).metric("deer")).collect();
    assert_eq!(counts, [10.0, 15.0, 15.0, 14.0, 14.0]);
    assert_eq!(course(&mut trial, "params.quota", 1), [4.0]);

    sketch.write("plan.csv", &plan.replace(",5,", ",2.5,"));
    assert_says(&sketch.failure(), &["plan.csv:3", "whole", "under `released`"]);
}

#[test]
fn a_changed_table_is_taken_up_at_a_reload_and_the_past_keeps_the_old_one() {
    let sketch = following(WEATHER);
    let mut trial = sketch.open();
    let before = trial.run(2).session.hash();
    trial.run(1);

    sketch.write("weather.csv", &WEATHER.replace("0.2", "wet"));
    assert_says(&trial.session.reload().unwrap_err(), &["weather.csv:3", "`wet`"]);
    sketch.write("weather.csv", &WEATHER.replace("0.2", "0.3"));
    trial.session.reload().unwrap();
    assert_eq!(course(&mut trial, "params.rain", 2), [0.3, 0.5]);

    let save = sketch.root().join("run.fauna");
    trial.session.save(&save).unwrap();
    assert_eq!(Session::replay(&save, &Options::new().on_print(|_| {})).unwrap().mismatch, None);
    trial.session.rewind(2).unwrap();
    assert_eq!(trial.session.hash(), before);
}

#[test]
fn a_watched_run_takes_up_a_table_when_it_is_saved() {
    let sketch = sketch(
        "",
        "n\n1\n",
        "before_tick",
        "if world.tick == 0 then print('begun') end if t[1].n == 2 then world.stop('seen') end",
    );
    let log = sketch.root().join("log");
    let mut run = command(&sketch.path(), &["run", ".", "--watch", "--ticks", "4000000000"]);
    let file = std::fs::File::create(&log).unwrap();
    let mut child = run.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
    wait_until(|| std::fs::read_to_string(&log).unwrap().contains("begun"));
    sketch.write("t.csv", "n\n2\n");
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_says(&std::fs::read_to_string(&log).unwrap(), &["seen"]);
}

/// Reads its tables in every way, from turns that go to several threads and from a layer's rule.
fn busy() -> Sketch {
    Sketch::new(&format!(
        "{CALENDAR}\nworld: {{ size: [40, 40] }}\nrules: rules.lua\nparams: {{ rain: 0 }}
layers: {{ wet: {{ rule: soak, max: 99 }} }}\nspecies: {{ tree: {{ count: 600 }} }}
tables:
  weather: {{ file: weather.csv, time: date, set: {{ params.rain: rain }} }}
  traits: {{ file: traits.csv, key: name }}"
    ))
    .species(
        "tree",
        "update = 'simultaneous', state = { kind = 'oak', size = 0 }, step = function(me)
          local traits, weather = world.tables.traits, world.now('weather')
          me.size = me.size / 2 + (traits[me.kind].height or 1) * (weather and weather.rain or 0) + world.date.weekday
          if me:chance(0.2) then me.kind = traits[math.random(#traits)].name end
        end",
    )
    .rules(
        "functions = { soak = function(cell) local row = world.now('weather')
          return cell.wet / 2 + (row and row.rain or 0) + world.tables.traits.oak.height / world.date.day end }",
    )
    .with("model/weather.csv", WEATHER)
    .with("model/traits.csv", TRAITS)
}

#[test]
fn a_run_with_tables_is_the_same_however_it_is_made() {
    let sketch = busy();
    let open = |options: Options| sketch.open_with(options.seed(4));
    let expected = open(Options::new().jit(false).threads(1)).run(8).session.hash();
    let mut trial = open(Options::new().threads(3));
    assert_eq!(trial.run(8).session.hash(), expected);
    trial.session.rewind(3).unwrap();
    assert_eq!(trial.run(5).session.hash(), expected);

    let save = sketch.root().join("run.fauna");
    open(Options::new()).run(3).session.save(&save).unwrap();
    std::fs::remove_dir_all(sketch.path()).unwrap();
    let mut resumed = Session::open(&save, &Options::new()).unwrap();
    (3..8).try_for_each(|_| resumed.step()).unwrap();
    assert_eq!(resumed.hash(), expected);
}

#[test]
fn a_table_is_part_of_the_hash_and_its_spelling_is_not() {
    let hash = |table| sketch("", table, "setup", "").open().session.hash();
    assert_eq!(hash("a,b\n1.5,x\n"), hash("a;b\r\n1,50;x\r\n"));
    assert_ne!(hash("a,b\n1.5,x\n"), hash("a,b\n1.5,y\n"));
    assert_ne!(hash("a,b\n1.5,x\n"), hash("a,b\n2.5,x\n"));
}

#[test]
fn a_sweeps_manifest_holds_its_tables() {
    let sketch = busy().with("model/e.yaml", "{ scenario: scenario.yaml, ticks: 4, replicates: 2 }");
    stdout(&faunarium_in(&sketch.path(), &["sweep", "e.yaml", "--out", "../out"]));
    let manifest = std::fs::read_to_string(sketch.root().join("out/manifest.json")).unwrap();
    assert_says(&manifest, &["yew,12.5,true", "2020-01-07,0.7"]);

    sketch.write("traits.csv", &TRAITS.replace("30,", "31,"));
    assert!(!faunarium_in(&sketch.path(), &["sweep", "e.yaml", "--out", "../out"]).status.success());
}

#[test]
fn reading_tables_and_dates_is_compiled() {
    let sketch = busy();
    let output = faunarium_in(&sketch.path(), &["run", ".", "--ticks", "60", "--profile", "--json"]);
    assert_eq!(json(&output)["tick"], 60);
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(!report.contains("not compiled"), "{report}");

    let _turn = crate::profilers_turn();
    let report = sketch.open().run(2).session.profile_ahead(Duration::from_nanos(1000)).unwrap().report();
    assert_says(&report, &["The rule `soak` runs on whole rows"]);
}
