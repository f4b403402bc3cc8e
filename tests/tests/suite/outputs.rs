//! The files that a run writes: their names, their formats, and what a kill leaves.

use std::path::Path;
use std::process::{Output, Stdio};

use faunarium_tests::Sketch;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use crate::assert_says;
use crate::command::{command, faunarium_in, stdout, wait_until};
use crate::experiments::refusal;

/// Twenty cells, each of which now and then gives way to a child.
pub fn dividing() -> Sketch {
    Sketch::new(
        "seed: 1\nworld: { size: [9, 9] }\nlayers: { food: { initial: 1 } }\nspecies: { a: { count: 20 } }
params: { odds: 0.1 }\nmetrics: { far: { mean: a.x } }",
    )
    .species(
        "a",
        "genes = { size = 1 }, state = { word = '=x' }, step = function(me)
          me:wander()
          if me:chance(world.params.odds) then me:log('splits,\\nin two') me:reproduce() me:die() end
        end",
    )
}

/// `faunarium run`, in the model's folder, with arguments that hold no spaces.
pub fn run(sketch: &Sketch, arguments: &str) -> Output {
    faunarium_in(&sketch.path(), &["run"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
}

pub fn read(sketch: &Sketch, name: &str) -> String {
    std::fs::read_to_string(sketch.path().join(name)).unwrap()
}

/// Each column's name and type, as in "tick INT64", and the rows.
pub fn read_parquet(path: &Path) -> (Vec<String>, Vec<Vec<Field>>) {
    let reader = SerializedFileReader::new(std::fs::File::open(path).unwrap()).unwrap();
    let columns = reader.metadata().file_metadata().schema_descr().columns().iter();
    let columns = columns.map(|column| format!("{} {}", column.name(), column.physical_type())).collect();
    let rows = reader
        .into_iter()
        .map(|row| row.unwrap().into_columns().into_iter().map(|(_, field)| field).collect());
    (columns, rows.collect())
}

#[cfg(unix)]
fn listing(sketch: &Sketch) -> Vec<String> {
    let names =
        sketch.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

#[cfg(unix)]
#[test]
fn one_file_under_two_names_is_refused_and_nothing_changes() {
    let sketch = dividing().with("model/sub/old.csv", "old");
    stdout(&run(&sketch, ". --ticks 1 --save s.fauna"));
    let at = |name| sketch.path().join(name);
    std::os::unix::fs::symlink("n.csv", at("dangling.csv")).unwrap();
    std::os::unix::fs::symlink(".", at("here")).unwrap();
    for (original, link) in [("sub/old.csv", "hard.csv"), ("a.lua", "script.csv"), ("s.fauna", "save.csv")] {
        std::fs::hard_link(at(original), at(link)).unwrap();
    }
    let before = (listing(&sketch), read(&sketch, "a.lua"));
    for arguments in [
        ". --metrics n.csv --agents ./n.csv",
        ". --log n.csv --pedigree sub/../n.csv",
        ". --metrics n.csv --tree dangling.csv",
        ". --save n.csv --layer food=here/n.csv",
        ". --layer food=n.csv --layer food=./n.csv",
        ". --metrics hard.csv --agents sub/old.csv",
        ". --metrics script.csv",
        ". --save here/scenario.yaml",
        "s.fauna --agents save.csv",
    ] {
        assert_says(&refusal(&run(&sketch, arguments), 2), &["named twice"]);
    }
    assert_eq!((listing(&sketch), read(&sketch, "a.lua")), before);
    assert_eq!(read(&sketch, "hard.csv"), "old");

    stdout(&run(&sketch, "s.fauna --ticks 1 --save ./s.fauna --metrics /dev/null --log /dev/null"));
    stdout(&run(&sketch, ". --ticks 1 --save dangling.csv"));
    assert!(at("dangling.csv").is_symlink() && at("n.csv").is_file());
}

#[test]
fn a_picture_never_replaces_the_saved_run_that_it_shows() {
    let sketch = dividing();
    stdout(&run(&sketch, ". --ticks 1 --save run.png"));
    assert_says(&refusal(&faunarium_in(&sketch.path(), &["render", "run.png"]), 2), &["named twice"]);
}

#[cfg(unix)]
#[test]
fn a_table_sent_to_standard_output_is_not_overwritten_by_the_summary() {
    let sketch = dividing();
    let file = std::fs::File::create(sketch.path().join("all.txt")).unwrap();
    let arguments = ["run", ".", "--ticks", "1", "--metrics", "/dev/stdout"];
    assert!(command(&sketch.path(), &arguments).stdout(file).status().unwrap().success());
    let all = read(&sketch, "all.txt");
    assert!(
        all.starts_with("tick,a,far\n0,20,") && all.contains("\n1,20,") && all.contains("ran to"),
        "{all}"
    );
}

#[test]
fn parquet_has_the_declared_types_even_with_no_values() {
    let sketch = Sketch::new("ticks: 2\nspecies: { a: }\nmetrics: { none: { mean: a.n } }")
        .species("a", "genes = { n = 1 }, state = { on = true, pal = ref(), word = '' }");
    stdout(&run(&sketch, ". --metrics m.parquet --agents a.PARQUET --log l.parquet --pedigree p.parquet"));
    let table = |name| read_parquet(&sketch.path().join(name));
    let (columns, rows) = table("m.parquet");
    assert_eq!(columns, ["tick INT64", "a INT64", "none DOUBLE"]);
    assert_eq!(rows, [0, 1, 2].map(|tick| [Field::Long(tick), Field::Long(0), Field::Null]));
    assert_eq!(table("a.PARQUET").0[10..], ["n DOUBLE", "on BOOLEAN", "pal INT64", "word BYTE_ARRAY"]);
    assert_eq!(table("l.parquet").0, ["tick INT64", "agent INT64", "other INT64", "text BYTE_ARRAY"]);
    assert_eq!(table("p.parquet").0[6..8], ["died INT64", "cause BYTE_ARRAY"]);
}

#[test]
fn a_failed_run_leaves_whole_parquet() {
    let sketch = Sketch::new("rules: rules.lua").rules("before_tick = function() assert(world.tick < 2) end");
    refusal(&run(&sketch, ". --metrics m.parquet"), 1);
    assert_eq!(read_parquet(&sketch.path().join("m.parquet")).1.len(), 3);
}

#[test]
fn a_file_that_fails_at_the_end_costs_no_other() {
    let sketch = Sketch::new("ticks: 3\nworld: { size: [2, 1] }\nlayers: { heap: { regrow: 1 } }");
    assert_says(
        &refusal(&run(&sketch, ". --layer heap=a.png --layer heap=b.csv --save s.fauna"), 1),
        &["PNG"],
    );
    assert_eq!(read(&sketch, "b.csv"), "3,3\n");
    stdout(&run(&sketch, "s.fauna"));
}

#[cfg(unix)]
#[test]
fn a_kill_leaves_no_temporary_file_and_no_half_of_one() {
    let sketch = Sketch::new("ticks: 1000000000\nrules: rules.lua\nlayers: { food: }")
        .rules("after_tick = function() if world.tick == 3 then print('going') end end")
        .with("model/m.parquet", "earlier");
    let before = listing(&sketch);
    for arguments in [
        "run . --metrics m.parquet --agents a.csv --tree t.nwk --layer food=f.asc --save s.fauna",
        "render . --out film.gif",
    ] {
        let said = sketch.root().join("said.txt");
        let mut command = command(&sketch.path(), &arguments.split(' ').collect::<Vec<_>>());
        let mut child = command.stderr(std::fs::File::create(&said).unwrap()).spawn().unwrap();
        wait_until(|| std::fs::read_to_string(&said).unwrap().contains("going"));
        child.kill().and(child.wait()).unwrap();
        assert_eq!((listing(&sketch), read(&sketch, "m.parquet")), (before.clone(), "earlier".into()));
    }
}

#[cfg(unix)]
#[test]
fn two_runs_never_write_one_table_and_nohup_is_obeyed() {
    let sketch = dividing();
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([
        env!("CARGO_BIN_EXE_faunarium-under-test"),
        "run",
        ".",
        "--ticks=1000000000",
        "--metrics=m.csv",
    ]);
    let mut child =
        nohup.current_dir(sketch.path()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let length = || sketch.path().join("m.csv").metadata().map_or(0, |metadata| metadata.len());
    let signal = |name: &str| {
        let kill = format!("kill -{name} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    };
    wait_until(|| length() > 0);
    let second = run(&sketch, ". --metrics m.csv");
    // If they were heeded, the second would end it at once.
    for _ in 0..3 {
        signal("HUP");
        let reached = length();
        wait_until(|| length() > reached);
    }
    signal("TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_says(&refusal(&second, 2), &["another run is writing"]);
}

#[test]
fn a_reload_adds_its_columns() {
    let script = |state: &str, step: &str| format!("state = {{ {state} }}, step = function(me) {step} end");
    let sketch = Sketch::new("ticks: 2\nworld: { space: none }\nspecies: { a: { count: 1 } }")
        .species("a", &script("m = 1", "assert(world.tick == 0)"));
    let said = sketch.root().join("said.txt");
    let arguments = ["run", ".", "--watch", "--agents", "a.parquet", "--agents-every", "1"];
    let mut command = command(&sketch.path(), &arguments);
    let mut child =
        command.stdout(Stdio::null()).stderr(std::fs::File::create(&said).unwrap()).spawn().unwrap();
    wait_until(|| std::fs::read_to_string(&said).unwrap().contains("paused"));
    sketch.write_species("a", &script("b = 'new'", ""));
    assert!(child.wait().unwrap().success());

    let (columns, rows) = read_parquet(&sketch.path().join("a.parquet"));
    assert_eq!(columns[11..], ["m DOUBLE", "b BYTE_ARRAY"]);
    let (old, new) = ([Field::Double(1.0), Field::Null], [Field::Null, Field::Str("new".into())]);
    assert_eq!(rows.iter().map(|row| &row[11..]).collect::<Vec<_>>(), [&old, &old, &new]);
}
