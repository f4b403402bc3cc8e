//! Values on their way in: from YAML, from `--set`, from a genome's file, and through `faunarium import`.

use faunarium::{Command, Options, project};
use faunarium_tests::Sketch;

use crate::assert_says;

fn printing(scenario: &str, code: &str) -> Sketch {
    Sketch::new(&format!("rules: rules.lua\n{scenario}")).rules(&format!("setup = function() {code} end"))
}

#[test]
fn what_holds_text_takes_it_as_it_was_typed() {
    for typed in ["007", "1.10", "1e3", "true", "0x1F"] {
        let sketch = Sketch::new(&format!(
            "name: {typed}\nparams: {{ site: A12, plot: {{ value: B }} }}
events: [{{ at: 0, set: {{ species.ant.params.later: {typed} }} }}]
species: {{ ant: {{ count: 1, params: {{ tag: {typed} }}, state: {{ code: {{ choice: [{typed}] }} }} }} }}"
        ))
        .species(
            "ant",
            "params = { tag = '', later = '' }, state = { code = '' },
            step = function(me, p) print(me.code .. p.tag .. p.later .. world.params.site .. world.params.plot) end",
        );
        let options =
            Options::new().set(&format!("params.site={typed}")).set(&format!("params.plot={typed}"));
        let mut trial = sketch.open_with(options);
        assert_eq!(trial.run(1).printed(), typed.repeat(5));
        assert_eq!((trial.session.name(), &*trial.warned()), (typed, ""));
    }
}

#[test]
fn a_named_choice_can_still_be_set_by_its_number() {
    let sketch = printing(
        "params: { land: { value: Wet, choices: { Wet: 1, Dry: 0 } } }",
        "print(world.params.land + 5)",
    );
    assert_eq!(sketch.open_with(Options::new().set("params.land=0")).printed(), "5");
}

#[test]
fn a_parameter_that_may_be_of_another_type_than_was_meant_gets_a_warning() {
    for (typed, read) in [
        ("007", "the number 7"),
        ("9007199254740993", "the number 9007199254740992"),
        ("no", "the text \"no\""),
        ("0,5", "the text \"0,5\""),
        ("5%", "the text \"5%\""),
    ] {
        assert_says(
            &Sketch::new(&format!("params:\n  a: {typed}")).open().warned(),
            &[read, "scenario.yaml:2"],
        );
        assert_eq!(Sketch::new(&format!("params:\n  a: '{typed}'")).open().warned(), "");
    }
    let mistyped = Sketch::new("params: { rain: 0.5 }").open_with(Options::new().set("params.rain=O.7"));
    assert_says(&mistyped.warned(), &["`rain` is a number", "\"O.7\""]);
}

#[test]
fn a_maps_keys_keep_their_types_through_a_genome() {
    let sketch = Sketch::new("species: { ant: { count: 1, genes: { m: { 1: a, '2': b, 007: c, 2.5: [3, 4] } } } }").species(
        "ant",
        "genes = { m = { x = 'y' } }, step = function(me) print(me.m[1], me.m['2'], me.m['007'], me.m[2.5].y) end",
    );
    let mut trial = sketch.open();
    let genome = trial.session.agent(1).unwrap().genome();
    trial.session.command(Command::SpawnGenome { genome, species: None, at: None }).unwrap();
    assert_eq!(trial.run(1).printed(), "a b c 4; a b c 4");
}

fn importing(code: &str) -> (Sketch, faunarium::Result<project::Import>) {
    let sketch = Sketch::new(
        "# Kept.\nimport: import.lua\nworld: { size: [100, 100] }\nspecies: { ant: { agents: [] } }",
    )
    .species("ant", "state = { n = 0, notes = map(), items = list() }")
    .with("model/import.lua", format!("return importer(function(file) {code} end)"))
    .with("model/in.txt", "line\n".repeat(9000));
    let imported = project::import(&sketch.path(), &sketch.path().join("in.txt"), &Options::new());
    (sketch, imported)
}

#[test]
fn an_import_keeps_every_one_of_many_agents() {
    let agent = "{ at = { (i - 1) % 100, math.floor((i - 1) / 100) }, n = i }";
    for code in [
        format!(
            "local all = {{}} for i = 1, 9000 do all[i] = {agent} end file.set('species.ant.agents', all)"
        ),
        format!("for i = 1, 9000 do file.set('species.ant.agents.' .. i - 1, {agent}, i) end"),
    ] {
        let (sketch, imported) = importing(&code);
        let text = imported.unwrap().text;
        assert!(text.starts_with("# Kept."));
        sketch.write("scenario.yaml", &text);
        let trial = sketch.open();
        let expected = |value: fn(u32) -> u32| (0..9000).map(value).map(f64::from).collect::<Vec<_>>();
        assert_eq!(trial.numbers("n"), expected(|index| index + 1));
        let columns: Vec<f64> = trial.session.agents().map(|agent| agent.pos()[0]).collect();
        assert_eq!(columns, expected(|index| index % 100));
    }
}

#[test]
fn an_import_blames_the_line_of_the_one_bad_value() {
    let code =
        "for i = 1, 300 do file.set('species.ant.agents.' .. i - 1, { n = i == 217 and 'x' or i }, i) end";
    assert_says(&importing(code).1.unwrap_err(), &["in.txt:217", "`n` must be a number"]);
}

#[test]
fn an_import_refuses_what_a_scenario_cannot_hold_whole() {
    for (value, cause) in [
        ("{ 1, 2, name = 3 }", "both a list and named"),
        ("{ [1] = 1, [3] = 3 }", "gap"),
        ("{ 1, 1 / 0 }", "endless"),
    ] {
        let code = format!("file.set('species.ant.state.items', {value}, 5)");
        assert_says(&importing(&code).1.unwrap_err(), &[cause, "in.txt:5"]);
    }
}

#[test]
fn an_import_takes_an_empty_table_as_a_list_or_a_map() {
    let code = "file.set('species.ant.agents', {}) file.set('species.ant.state', { items = {}, notes = {} })";
    let (sketch, imported) = importing(code);
    sketch.write("scenario.yaml", &imported.unwrap().text);
    assert_eq!(sketch.open().metric("ant"), 0.0);
}

#[test]
fn an_import_takes_a_table_as_it_was_when_it_was_set() {
    let code =
        "local agent = {} for i = 1, 2 do agent.n = i file.set('species.ant.agents.' .. i - 1, agent) end";
    assert_says(&importing(code).1.unwrap().text, &["n: 1", "n: 2"]);
}

#[test]
fn an_import_names_the_map_that_it_needs() {
    let sketch = Sketch::new("import: import.lua\nlayers: { a: { file: a.csv } }")
        .with("model/import.lua", "return importer(function() end)")
        .with("model/a.csv", "7,2");
    let needs = project::import(&sketch.path(), &sketch.path().join("a.csv"), &Options::new()).unwrap().needs;
    assert!(matches!(&needs[..], [only] if only.ends_with("a.csv")), "{needs:?}");
}
