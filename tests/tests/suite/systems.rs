//! What could differ between Linux, Windows, macOS and ARM64. `scripts/check-systems` runs these on the others.

use std::fs::{self, File};
use std::path::PathBuf;

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

#[test]
fn no_script_can_tell_the_sign_of_a_zero() {
    let code = "local seen = {}
        for turn = 1, 400 do
          local none = turn - turn
          for _, zero in ipairs { none, -none, -3 * none, none / -1, math.ceil(-0.5), math.floor(-none), -1e-300 * 1e-300 } do
            local facts = {
              math.atan2(zero, -1) == math.pi, math.atan(zero, zero) == 0, vec(-1, zero):angle() == math.pi,
              1 / zero == math.huge, (vec(1, 1, 1) / zero).x == math.huge, zero ^ -1 == math.huge,
              tostring(zero), 'a' .. zero .. 'b', zero .. '', string.format('%g %.1f %s', zero, zero, zero),
              table.concat({ zero, zero }, ','), string.rep(zero, 2), tostring(vec(zero, zero)),
            }
            for i, fact in ipairs(facts) do facts[i] = tostring(fact) end
            seen[table.concat(facts, ' ')] = true
          end
        end
        for line in pairs(seen) do print(line) end";
    assert_eq!(ask("space: none", code), "true true true true true true 0 a0b 0 0 0.0 0 0,0 00 (0, 0)");
}

#[test]
fn nor_can_a_layers_rule() {
    let sketch = Sketch::new(
        "world: { size: [8, 8] }\nrules: rules.lua\nlayers: { a: { rule: sign } }\nmetrics: { least: { min: a } }",
    )
    .rules(
        "functions = { sign = function(cell)
           local zero = -3 * (cell.x - cell.x)
           return (1 / zero > 0 and 1 or 0) + (zero ^ -3 > 0 and 2 or 0) + (1 / (-3 * 0) > 0 and 4 or 0)
         end }",
    );
    for is_compiled in [true, false] {
        assert_eq!(sketch.open_with(Options::new().jit(is_compiled)).run(1).metric("least"), 7.0);
    }
}

#[test]
fn a_missing_divisor_or_piece_of_text_is_still_named() {
    let missing = "local t = {}";
    assert_says(
        &refusal("", &format!("{missing} print(1 / t.mass)")),
        &["arithmetic on `t.mass`, a nil value"],
    );
    assert_says(
        &refusal("", &format!("{missing} print('a' .. t.name)")),
        &["concatenate `t.name`, a nil value"],
    );
}

/// Each is exact by IEEE 754, or by the manual's rule for `%`. Fusing a product with a sum would change the first two.
#[test]
fn arithmetic_rounds_at_each_step_and_whole_numbers_do_not_wrap() {
    let code = "local seen = {}
        for turn = 1, 400 do
          local one, tenth = turn / turn, turn / turn / 10
          local big = 2147483647 + turn - turn
          seen[string.format('%.17g %.17g %.17g %.17g %.17g %s %s', tenth * 10 - one, one % tenth, big + 1, big * big,
            -7 % (3 + turn - turn), turn % (turn - turn), math.abs(-big - 1))] = true
        end
        for line in pairs(seen) do print(line) end";
    assert_eq!(ask("space: none", code), "0 0 2147483648 4.6116860141324206e+18 2 nan 2147483648");
}

fn ants() -> Sketch {
    Sketch::new("name: Maur på Røst 蟻\nticks: 3\nspecies: { ant: { count: 2, script: kinds/ant } }")
        .with("model/kinds/ant.lua", "return species { step = function(me) me:wander() end }")
}

#[test]
fn a_save_names_its_files_with_forward_slashes() {
    let sketch = ants();
    stdout(&faunarium_in(sketch.root(), &["run", "model", "--save", "a.fauna"]));
    let session = Session::open(sketch.root().join("a.fauna"), &Options::new()).unwrap();
    let names: Vec<String> = session.model_files().into_iter().map(|file| file.source.name).collect();
    assert_eq!(names, ["model/scenario.yaml", "model/kinds/ant.lua"]);
}

#[test]
fn a_name_in_the_wrong_case_is_no_file_on_any_system() {
    let sketch = ants();
    sketch.write("scenario.yaml", "species: { ant: { script: kinds/Ant } }");
    assert_says(&sketch.failure(), &["there is no script `kinds/Ant.lua`", "did you mean `ant`?"]);
}

#[test]
fn a_model_runs_from_a_long_path_in_any_letters() {
    let sketch = ants();
    // At 248 the folder is within Windows' old limit of 260, and its files are beyond it. Wine 8 goes no further.
    let longest = if std::env::var_os("WINEPREFIX").is_some() { 247 } else { 600 };
    for length in [240, 248, longest] {
        let mut folder = sketch.root().join(format!("Røst 蟻 {length}"));
        while let Some(room @ 2..) = usize::checked_sub(length, folder.to_string_lossy().chars().count()) {
            folder.push("d".repeat((room - 1).min(100)));
        }
        fs::create_dir_all(folder.join("kinds")).unwrap();
        for file in ["scenario.yaml", "kinds/ant.lua"] {
            fs::copy(sketch.path().join(file), folder.join(file)).unwrap();
        }
        let [model, table, save] =
            ["", "tæl.csv", "a.fauna"].map(|name| folder.join(name).display().to_string());
        let said =
            stdout(&faunarium_in(sketch.root(), &["run", &model, "--metrics", &table, "--save", &save]));
        assert_says(&said, &["Maur på Røst 蟻 ran to tick 3"]);
        assert_eq!(fs::read_to_string(table).unwrap(), "tick,ant\n0,2\n1,2\n2,2\n3,2\n");
        stdout(&faunarium_in(sketch.root(), &["replay", &save]));
    }
}

#[test]
fn a_file_that_is_being_read_is_replaced_whole_or_left_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    fs::write(&path, "old").unwrap();
    let reader = File::open(&path).unwrap();
    match faunarium::project::write_file(&path, b"new") {
        Ok(()) => assert_eq!(fs::read_to_string(&path).unwrap(), "new"),
        // FAT drives and Wine cannot.
        Err(error) if cfg!(windows) => {
            assert_says(&error, &["close any program that has it open"]);
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        }
        Err(error) => panic!("{error}"),
    }
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    let left: Vec<PathBuf> = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(left, [path]);
}

#[cfg(any(windows, target_os = "macos"))]
#[test]
fn two_outputs_that_differ_only_in_case_are_refused() {
    let output = faunarium_in(&ants().path(), &["run", ".", "--metrics", "a.csv", "--agents", "A.CSV"]);
    assert_says(&String::from_utf8_lossy(&output.stderr), &["named twice"]);
}

#[cfg(windows)]
#[test]
fn only_a_devices_plain_name_is_written_to() {
    let sketch = ants();
    stdout(&faunarium_in(&sketch.path(), &["run", ".", "--metrics", "NUL", "--log", "nul"]));
    for (flag, name, cause) in [("--metrics", "nul.csv", "for a device"), ("--save", "12:30.fauna", "no `:`")]
    {
        let output = faunarium_in(&sketch.path(), &["run", ".", flag, name]);
        assert_eq!(output.status.code(), Some(2));
        assert_says(&String::from_utf8_lossy(&output.stderr), &[cause]);
    }
}
