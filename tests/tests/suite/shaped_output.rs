//! Records, histograms, chosen agents, layers through time, and dates in output.

use faunarium::Options;
use faunarium_tests::{Sketch, refusal};
use parquet::record::Field;

use crate::assert_says;
use crate::command::stdout;
use crate::experiments::refusal as refused;
use crate::outputs::{read, read_parquet, run};

/// Agents 1 and 2 weigh 1.5 and 4, and gain 1 in a tick. Agent 3 is a rock.
fn herd(more: &str, step: &str) -> Sketch {
    let scenario = format!(
        "seed: 1
world: {{ size: [4, 2], crs: 'EPSG:32633', corner: [500000, 4000000], resolution: 30 }}
layers: {{ grass: {{ initial: 0, max: 100, regrow: 2 }} }}
species:
  deer: {{ agents: [{{ at: [0, 0], mass: 1.5 }}, {{ at: [3, 1], mass: 4, sex: male }}] }}
  rock: {{ agents: [{{ at: [1, 1] }}] }}
{more}"
    );
    let deer = format!(
        "state = {{ mass = 0, sex = field('female', {{ choices = {{ 'female', 'male' }} }}) }},
        step = function(me) me.mass = me.mass + 1 {step} end"
    );
    Sketch::new(&scenario).species("deer", &deer).species("rock", "state = { hardness = 7 }")
}

const LEAP_DAY: &str = "calendar: { start: 2020-02-28, tick: 1 day }";

fn written(sketch: &Sketch, arguments: &str, file: &str) -> String {
    stdout(&run(sketch, &format!(". {arguments}")));
    read(sketch, file)
}

#[test]
fn a_record_has_its_tick_and_a_column_for_each_part() {
    let step = "if me.id == 2 then world.record('kills', { who = me, mass = me.mass, at = me.pos, note = '=1', tick = true }) end";
    assert_eq!(
        written(&herd(LEAP_DAY, step), "--ticks 2 --records out", "out/kills.csv"),
        "tick,date,at.x,at.y,mass,note,record.tick,who
0,2020-02-28,3,1,5,'=1,true,2
1,2020-02-29,3,1,6,'=1,true,2
"
    );
}

#[test]
fn a_column_can_come_late_or_change_its_type() {
    let step =
        "if me.id == 1 then world.record('t', ({ { b = 1 }, { a = 2 }, { b = 'x' } })[world.tick + 1]) end";
    let sketch = herd("", step);
    assert_eq!(written(&sketch, "--ticks 3 --records .", "t.csv"), "tick,b,a\n0,1,\n1,,2\n2,x,\n");

    stdout(&run(&sketch, ". --ticks 3 --records . --records-format parquet"));
    let (columns, rows) = read_parquet(&sketch.path().join("t.parquet"));
    assert_eq!(columns, ["tick INT64", "b BYTE_ARRAY", "a DOUBLE"]);
    assert_eq!(rows[0], [Field::Long(0), Field::Str("1".into()), Field::Null]);
    assert_eq!(rows[1], [Field::Long(1), Field::Null, Field::Double(2.0)]);
}

fn recording_crowd() -> Sketch {
    Sketch::new("seed: 1\nworld: { size: [60, 60] }\nspecies: { a: { count: 3000, update: simultaneous } }")
        .species(
            "a",
            "init = function(me) if me.id < 3 then world.record('seen', { id = me.id }) end end,
        step = function(me) me:wander() if me:chance(0.01) then world.record('seen', { id = me.id }) end end",
        )
}

#[test]
fn records_depend_on_neither_threads_nor_the_compiler_nor_a_break() {
    let sketch = recording_crowd();
    let whole = written(&sketch, "--ticks 6 --threads 1 --records one", "one/seen.csv");
    assert!(whole.starts_with("tick,id\n0,1\n0,2\n") && whole.lines().count() > 100);
    assert_eq!(written(&sketch, "--ticks 6 --threads 3 --no-jit --records three", "three/seen.csv"), whole);

    for saved_at in [0, 2] {
        stdout(&run(&sketch, &format!(". --ticks {saved_at} --records parts --save s.fauna")));
        // The second time, the file goes on past the save.
        for _ in 0..2 {
            stdout(&run(&sketch, &format!("s.fauna --ticks {} --records parts", 6 - saved_at)));
            assert_eq!(read(&sketch, "parts/seen.csv"), whole);
        }
    }
}

#[test]
fn a_rewound_run_has_that_ticks_records() {
    let mut trial = herd("", "world.record('t', {})").open_with(Options::new());
    trial.run(5).session.rewind(3).unwrap();
    assert_eq!(trial.session.state().records().map(|record| record.tick).collect::<Vec<_>>(), [2, 2]);
}

#[test]
fn records_spare_other_files_and_name_stale_ones() {
    let sketch = herd("", "world.record('notes', { id = me.id })");
    let sketch =
        sketch.with("model/notes.csv", "name,age\nAda,36\n").with("model/kills.csv", "tick,prey\n0,1\n");
    let output = run(&sketch, ". --ticks 1 --records .");
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["notes.old.csv", "kills.csv` is not from this run"],
    );
    assert_eq!(read(&sketch, "notes.old.csv"), "name,age\nAda,36\n");
}

#[test]
fn a_resumed_run_names_later_rows_in_a_table_that_it_adds_nothing_to() {
    let sketch = herd("", "if world.tick % 3 == 0 then world.record('notes', { id = me.id }) end");
    run(&sketch, ". --ticks 1 --save early.fauna");
    run(&sketch, ". --ticks 4 --records out");
    let output = run(&sketch, "early.fauna --ticks 1 --records out");
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["notes.csv` from tick 3 on are not from this run"],
    );
}

#[test]
fn a_wrong_record_is_explained() {
    let world = "size: [3, 3]";
    assert_says(&refusal(world, "world.record('../up', {})"), &["cannot be called `../up`"]);
    assert_says(&refusal(world, "world.record('t', 3)"), &["a value for each column"]);
    assert_says(&refusal(world, "world.record('t', { 3 })"), &["have names"]);
    assert_says(&refusal(world, "world.record('t', { a = {} })"), &["`a` in a record"]);
}

#[test]
fn a_histogram_has_a_column_for_each_bin() {
    let metrics = "metrics:
  m: { histogram: deer.mass, bins: [0, 2.5, 5] }
  s: { histogram: deer.mass, bins: { to: 10, count: 1 }, by: sex, where: mass > 2 }
  g: { histogram: grass, bins: { from: 0.1, to: 0.4, count: 3 } }";
    assert_eq!(
        written(&herd(metrics, ""), "--ticks 2 --set layers.grass.regrow=0.3 --metrics m.csv", "m.csv"),
        "tick,deer,rock,m.0-2.5,m.2.5-5,s.female.0-10,s.male.0-10,g.0.1-0.2,g.0.2-0.3,g.0.3-0.4
0,2,1,1,1,0,1,0,0,0
1,2,1,0,2,1,1,0,0,8
2,2,1,0,1,1,1,0,0,0
"
    );
}

#[test]
fn a_wrong_histogram_is_explained() {
    for (metric, complaint) in [
        ("histogram: deer.mass", "needs `bins`"),
        ("histogram: deer.mass, bins: [3, 1]", "rising order"),
        ("histogram: deer.mass, bins: 10", "rising order"),
        ("histogram: deer.mass, bins: { to: 1, cuont: 3 }", "did you mean `count`"),
        ("histogram: deer.mass, bins: { to: 1, count: 1e9 }", "1 to 1,000"),
        ("histogram: deer.sex, bins: [0, 1]", "text"),
        ("mean: deer.mass, bins: [0, 1]", "does not go with `mean`"),
    ] {
        assert_says(
            &herd(&format!("metrics: {{ h: {{ {metric} }} }}"), "").failure(),
            &[complaint, "scenario.yaml:"],
        );
    }
}

#[test]
fn agents_can_be_chosen_by_species_and_field() {
    let sketch = herd(LEAP_DAY, "");
    let flags = "--agents a.csv --agents-every 2 --agents-species deer --agents-fields mass,map_x,map_y";
    let whole = "tick,date,id,mass,map_x,map_y
0,2020-02-28,1,1.5,500015,4000045
0,2020-02-28,2,4,500105,4000015
2,2020-03-01,1,3.5,500015,4000045
2,2020-03-01,2,6,500105,4000015
";
    assert_eq!(written(&sketch, &format!("--ticks 2 {flags}"), "a.csv"), whole);

    stdout(&run(&sketch, ". --ticks 1 --save s.fauna"));
    stdout(&run(&sketch, &format!("s.fauna --ticks 1 {flags}")));
    assert_eq!(read(&sketch, "a.csv"), whole);

    assert_eq!(
        written(&sketch, "--ticks 0 --agents r.csv --agents-species rock", "r.csv"),
        "id,species,x,y,z,age,generation,vel.x,vel.y,vel.z,hardness,map_x,map_y\n3,rock,1,1,0,0,0,0,0,0,7,500045,4000015\n"
    );
    assert_says(&refused(&run(&sketch, ". --agents a.csv --agents-fields mas"), 2), &["did you mean `mass`"]);
    assert_says(
        &refused(&run(&sketch, ". --agents a.csv --agents-species der"), 2),
        &["did you mean `deer`"],
    );
    assert_eq!(read(&sketch, "a.csv"), whole);
}

#[test]
fn layers_are_written_through_time() {
    let sketch = herd("", "");
    stdout(&run(&sketch, ". --ticks 3 --layer grass=g.csv --layer grass=g.parquet --layers-every 2"));
    for (tick, value) in [(0, 0), (2, 4), (3, 6)] {
        assert_eq!(
            read(&sketch, &format!("g-00000{tick}.csv")),
            format!("{value},{value},{value},{value}\n").repeat(2)
        );
    }
    let (columns, rows) = read_parquet(&sketch.path().join("g.parquet"));
    assert_eq!(
        columns,
        ["tick INT64", "column INT64", "row INT64", "grass DOUBLE", "map_x DOUBLE", "map_y DOUBLE"]
    );
    assert_eq!(rows.len(), 3 * 8);
    assert_eq!(rows[23][..3], [3, 3, 1].map(Field::Long));
    assert_eq!(rows[23][3..], [6.0, 500_105.0, 4_000_015.0].map(Field::Double));
}

#[test]
fn metrics_and_the_log_have_dates() {
    let sketch = herd(LEAP_DAY, "if me.id == 1 then world.log('hello') end");
    assert_eq!(
        written(&sketch, "--ticks 2 --metrics m.csv --log l.csv", "m.csv"),
        "tick,date,deer,rock\n0,2020-02-28,2,1\n1,2020-02-29,2,1\n2,2020-03-01,2,1\n"
    );
    assert_eq!(
        read(&sketch, "l.csv"),
        "tick,agent,other,text,date\n0,,,hello,2020-02-28\n1,,,hello,2020-02-29\n"
    );
}

#[test]
fn a_layers_prj_spares_a_file_of_the_model() {
    let sketch = Sketch::new("layers: { h: { file: dem.asc } }")
        .with("model/dem.asc", "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5\n")
        .with("model/dem.prj", "EPSG:32633");
    assert_says(&refused(&run(&sketch, ". --ticks 0 --layer h=dem.ASC"), 2), &["one of the model's files"]);
    assert_eq!(read(&sketch, "dem.prj"), "EPSG:32633");
}
