//! Each kind of mistake names its file, line, cause and cure, and has the right exit code.

use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::faunarium_in;

const SCENARIO: &str = "ticks: 2\nworld:\n  space: continuous\n  size: [9, 9]\nlayers:\n  grass: { initial: 1 }\nspecies:\n  goat:\n    count: 1\n";
const GOAT: &str = "return species {\n  params = { meal = param(5, { min = 0 }) },\n  state = { energy = 10 },\n  step = function(me, p)\n    me.energy = me.energy - 1\n  end,\n}\n";

/// The exit code and the report, after one piece of the scenario or the script is replaced.
fn outcome(right: &str, wrong: &str) -> (i32, String) {
    assert!(SCENARIO.contains(right) != GOAT.contains(right), "{right} must be in one file");
    let sketch = Sketch::new(&SCENARIO.replacen(right, wrong, 1))
        .with("model/goat.lua", GOAT.replacen(right, wrong, 1));
    let output = faunarium_in(&sketch.path(), &["run", ".", "--json", "--seed", "1"]);
    assert!(output.stdout.is_empty());
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_all(code: i32, cases: &[(&str, &str, &[&str])]) {
    for (right, wrong, pieces) in cases {
        let (actual, report) = outcome(right, wrong);
        assert_says(&report, pieces);
        assert_eq!(actual, code, "{report}");
    }
}

#[test]
fn a_misspelt_field_is_reported_in_full() {
    let expected = "\
error: a goat has no field `enrgy`
 --> goat.lua:5:8
  |
5 |     me.enrgy = me.energy - 1
  |        ^^^^^ did you mean `energy`?
  |
  = goat #1 at tick 0
  = fields are declared under `state` or `genes`
  = the seed was 1
";
    assert_eq!(outcome("me.energy =", "me.enrgy ="), (1, expected.to_owned()));
}

#[test]
fn mistakes_in_a_scenario_exit_with_2() {
    assert_all(
        2,
        &[
            ("ticks", "tikcs", &["there is no key `tikcs`", "scenario.yaml:1:1", "did you mean `ticks`?"]),
            ("count", "cuont", &["scenario.yaml:9:5", "did you mean `count`?"]),
            ("continuous", "continous", &["scenario.yaml:3:10", "did you mean `continuous`?"]),
            ("goat", "gaot", &["there is no script `gaot.lua`", "scenario.yaml:8:3", "did you mean `goat`?"]),
            (
                "count: 1",
                "script: gone.lua",
                &["there is no script `gone.lua`", "scenario.yaml:9:13", "looked for in"],
            ),
            (
                "count: 1",
                "count: many",
                &["`count` must be a whole number, 0 or more, not the text \"many\"", "scenario.yaml:9:12"],
            ),
            ("count: 1", "count: -1", &["`count` must be a whole number"]),
            ("count: 1", "count: 1\n    count: 2", &["scenario.yaml:10:5", "a key may appear only once"]),
            ("count: 1", "state: { enrgy: 1 }", &["a goat has no field `enrgy`", "did you mean `energy`?"]),
            ("count: 1", "state: { energy: full }", &["`energy` must be a number, not the text \"full\""]),
            ("count: 1", "params: { mael: 1 }", &["did you mean `meal`?"]),
            ("count: 1", "params: { meal: -1 }", &["`meal` must be at least 0, not -1"]),
            ("count: 1", "agents: [{ at: [.nan, 1] }]", &["scenario.yaml:9", "NaN"]),
            ("count: 1", "agents: [{ at: [20, 1] }]", &["[20, 1] is outside the world"]),
            ("count: 1", "look:\n      color: #ff0000", &["# starts a comment"]),
            ("initial: 1", "regrow: .nan", &["scenario.yaml:6", "NaN"]),
            ("initial: 1", "regrow: 0,5", &["write decimals with a point"]),
            ("initial: 1", "initial: { unifrom: [0, 1] }", &["did you mean `uniform`?"]),
            ("[9, 9]", "[9, 9", &["this YAML cannot be read", "scenario.yaml:"]),
            ("  space", "\tspace", &["never tabs"]),
            ("ticks: 2", "format: 2", &["reads format 1, not 2"]),
            (
                "ticks: 2",
                "metrics: { m: { sum: gras } }",
                &["there is no layer `gras`", "did you mean `grass`?"],
            ),
            (
                "ticks: 2",
                "metrics: { m: { mean: goat.species } }",
                &["`species` holds text", "scenario.yaml:1"],
            ),
            ("ticks: 2", "metrics: { goat: { sum: grass } }", &["there is a metric called `goat` already"]),
            (
                "ticks: 2",
                "metrics: { m: { count: goat, where: species == a || age > 1 } }",
                &["is not a single test"],
            ),
            ("ticks: 2", "ticks:\u{a0}2", &["no-break space", "scenario.yaml:1:7"]),
            ("ticks: 2", "stop: gaot == 0", &["there is no metric `gaot`", "did you mean `goat`?"]),
            ("ticks: 2", "events: [{ at: 1, spawn: { gaot: 1 } }]", &["there is no species `gaot`"]),
            ("ticks: 2", "rules: rules.lua", &["there is no script `rules.lua`"]),
        ],
    );
}

#[test]
fn mistakes_in_a_declaration_exit_with_2() {
    assert_all(
        2,
        &[
            ("- 1\n", "- \n", &["syntax error", "goat.lua:6:3"]),
            ("= me.energy - 1", "= 1 != 2", &["syntax error", "goat.lua:5", "~="]),
            ("state = {", "state =\u{a0}{ ,", &["goat.lua:3", "no-break space"]),
            ("step", "setp", &["`setp` is not part of a species", "goat.lua:4:3", "did you mean `step`?"]),
            ("min = 0", "mni = 0", &["goat.lua:2:32", "did you mean `min`?"]),
            ("energy = 10", "age = 10", &["the name `age` is reserved", "goat.lua:3:13"]),
            (
                "energy = 10",
                "energy = print",
                &["`energy` must be a number, true or false, text, a vec or a list, not a function"],
            ),
            ("state =", "tags = { 'goat' }, state =", &["`goat` is both a species and a tag"]),
            ("return species", "return", &["this script does not return a species"]),
            ("me.energy =", "total =", &["`total` is a global", "goat.lua:5:5"]),
            ("return", "require('lib.gone') return", &["there is no script `lib/gone.lua`", "goat.lua:1:9"]),
        ],
    );
}

#[test]
fn mistakes_while_running_exit_with_1() {
    let line = "me.energy = me.energy - 1";
    assert_all(
        1,
        &[
            (
                line,
                "return me:take('gras', 1)",
                &["there is no layer `gras`", "goat.lua:5:21", "did you mean `grass`?", "goat #1 at tick 0"],
            ),
            (line, "me:nearest('gaot')", &["there is no species or tag `gaot`", "did you mean `goat`?"]),
            (line, "me.energy = p.mael", &["there is no parameter `mael`", "did you mean `meal`?"]),
            (line, "me.energy = me.meal", &["`meal` is a parameter: write p.meal"]),
            (
                line,
                "me.energy = 'full'",
                &["`energy` must be a number, not the text \"full\"", "goat.lua:5:8"],
            ),
            (
                line,
                "me:move_to(vec(0 / 0, 1))",
                &["a position cannot hold NaN", "goat.lua:5", "division by zero"],
            ),
            (line, "me:move(vec(1 / 0, 1))", &["a move cannot hold an endless number"]),
            (line, "me:wnader()", &["did you mean `wander`?"]),
            (
                line,
                "me.energy = me:nearest().energy",
                &["attempt to index a nil value", "goat.lua:5", "finds nobody gives nil"],
            ),
            (
                line,
                "me.energy = me:nearby():mean('age') + 1",
                &["attempt to perform arithmetic", "goat.lua:5"],
            ),
            (line, "me.energy = me.vel ^ 2", &["`^` needs numbers, not a vec", "goat.lua:5"]),
            (line, "me:pos()", &["a vec is not callable", "goat.lua:5"]),
            (line, "me:move(1, 0)", &["write vec(x, y)"]),
            (line, "me:reproduce { me }", &["needs a name"]),
            (line, "me.energy = maths.floor(1)", &["there is no variable `maths`", "did you mean `math`?"]),
            (line, "error('too hungry')", &["error: too hungry", "goat.lua:5"]),
        ],
    );
}

#[test]
fn mistakes_on_the_command_line_exit_with_2() {
    let sketch = Sketch::new(SCENARIO).with("model/goat.lua", GOAT);
    for (arguments, pieces) in [
        (&["run", "missing.yaml"][..], &["there is no file, folder or scenario called `missing.yaml`"][..]),
        (&["run", "wolf-shep"], &["did you mean `wolf-sheep`?"]),
        (
            &["run", ".", "--set", "species.gaot.count=2"],
            &["the scenario has no species `gaot`", "--set species.gaot.count=2", "did you mean `goat`?"],
        ),
        (
            &["run", ".", "--set", "species.goat.cuont=2"],
            &["--set species.goat.cuont=2", "did you mean `count`?"],
        ),
        (&["run", ".", "--set", "params.rain=2"], &["the scenario has no parameter `rain`"]),
        (&["run", ".", "--limit", "feul=2"], &["did you mean `fuel`?"]),
        (&["run", ".", "--metrics", "no/such/folder.csv"], &["cannot be written"]),
        (&["run", ".", "--agents", "goat.lua"], &["one of the model's files"]),
        (&["run", ".", "--ticks", "soon"], &["--ticks"]),
    ] {
        let output = faunarium_in(&sketch.path(), arguments);
        assert_says(&String::from_utf8_lossy(&output.stderr), pieces);
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
    }
    assert_eq!(std::fs::read_to_string(sketch.path().join("goat.lua")).unwrap(), GOAT);
}

#[test]
fn an_error_in_a_module_names_its_callers() {
    let sketch = Sketch::new("species: { a: { count: 1 } }")
        .with(
            "species/lib/help.lua",
            "local help = {}\nfunction help.eat(me)\n  me.fod = 1\nend\nreturn help",
        )
        .with(
            "model/a.lua",
            "local help = require('lib.help')\nreturn species {\n  step = function(me) help.eat(me) end,\n}",
        );
    let error = sketch.failure();
    assert_says(&error, &["help.lua:3:6", "called from", "a.lua:3"]);
    assert_eq!(error.location().map(|(_, line)| line), Some(3));
}
