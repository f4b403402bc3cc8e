//! Fields that have choices, and the metrics and looks that follow them.

use faunarium::{Command, Options};
use faunarium_tests::Sketch;

use crate::assert_says;

const STATE: &str = "state = { health = field('well', { choices = { 'well', 'sick', 'immune' } }), mass = 1, old = false,
    stage = field(1, { choices = { egg = 1, larva = 2 } }), way = field(vec(1, 0), { choices = { vec(1, 0), vec(0, 1) } }),
    meals = list({}, { choices = { 'seed', 'bug' } }), ranks = map({}, { choices = { 1, 2 } }) }";

/// Three are well, and two are sick.
fn people(scenario: &str, script: &str) -> Sketch {
    let species = "species: { person: { count: 3, agents: [{ health: sick, mass: 4 }, { health: sick, mass: 6, stage: larva }] } }";
    Sketch::new(&format!("{species}\n{scenario}")).species("person", &format!("{STATE},\n{script}"))
}

fn stepping(code: &str) -> Sketch {
    people("", &format!("step = function(me) {code} end"))
}

#[test]
fn a_value_that_is_no_choice_is_refused_where_it_is_written() {
    for (code, pieces) in [
        ("me.health = 'sik'", ["`health` cannot be the text \"sik\"", "did you mean `sick`"]),
        ("me.health = 1", ["`health` must be text", "the number 1"]),
        ("me.stage = 3", ["`stage` cannot be the number 3", "`2`"]),
        ("me.way = vec(1, 1)", ["`way` cannot be (1, 1)", "(0, 1)"]),
        ("me:reproduce({ health = 'imune' })", ["cannot be", "did you mean `immune`"]),
        ("table.insert(me.meals, 'sead')", ["`meals` cannot be", "did you mean `seed`"]),
        ("me.meals = { 'bug', 1 }", ["`meals` cannot be", "the number 1"]),
        ("me.meals = { 'bug' } me.meals[1] = 1", ["`meals` cannot be", "the number 1"]),
        ("me.ranks.a = 1 me.ranks.a = 3", ["`ranks` cannot be", "the number 3"]),
        ("world.agents():where('health', '~=', 'si' .. 'k')", ["`health` cannot be", "did you mean `sick`"]),
        ("world.agents():where('stage', '==', 0)", ["`stage` cannot be", "egg (1), larva (2)"]),
    ] {
        assert_says(&stepping(code).failure(), &[pieces[0], pieces[1], "person.lua:4"]);
    }
    let allowed = "me.health, me.stage, me.way, me.meals, me.ranks.a = 'immune', 2, vec(0, 1), { 'bug' }, 2
        me.ranks.a = nil world.agents():where('stage', '<', 1.5):count()";
    assert_eq!(stepping(allowed).open().run(1).warned(), "");
}

#[test]
fn the_worlds_fields_have_choices_too() {
    let seasons = |next: &str| {
        Sketch::new("rules: rules.lua").rules(&format!(
            "state = {{ season = field('wet', {{ choices = {{ 'wet', 'dry' }} }}) }},
            after_tick = function() world.state.season = '{next}' print(world.state.season) end"
        ))
    };
    assert_eq!(seasons("dry").open().run(1).printed(), "dry");
    assert_says(&seasons("dri").failure(), &["did you mean `dry`", "rules.lua:2"]);
}

#[test]
fn each_species_is_held_to_its_own_choices() {
    let pair = |code: &str| {
        Sketch::new("species: { cat: { count: 1 }, dog: { count: 1 } }")
            .species("dog", "state = { mood = field('glad', { choices = { 'glad', 'sad' } }) }")
            .species("cat", &format!("state = {{ mood = field('glad', {{ choices = {{ 'glad', 'aloof' }} }}) }}, step = function(me) {code} end"))
    };
    assert_eq!(pair("print(world.agents():where('mood', '~=', 'sad'):count())").open().run(1).printed(), "2");
    assert_says(&pair("world.agents('cat'):where('mood', '==', 'sad')").failure(), &["cannot be"]);
    assert_says(&pair("me.mood = 'sad'").failure(), &["cannot be"]);
}

#[test]
fn a_scenario_and_a_command_are_held_to_them() {
    let start = |state: &str| {
        Sketch::new(&format!("species: {{ person: {{ count: 50, state: {{ {state} }} }} }}"))
            .species("person", STATE)
    };
    for (state, piece) in [
        ("health: sik", "did you mean `sick`"),
        ("health: { choice: [well, imune] }", "did you mean `immune`"),
        ("stage: lava", "egg (1), larva (2)"),
        ("stage: { uniform: [1, 2] }", "only be one of its choices"),
        ("stage: { integer: [1, 1e9] }", "cannot be the number 3"),
        ("meals: [seed, sed]", "did you mean `seed`"),
    ] {
        assert_says(&start(state).failure(), &[piece, "scenario.yaml:1"]);
    }
    let mut trial = start("stage: { integer: [1, 2] }").open();
    let edit = |value: &str| Command::Edit { id: 1, field: "health".into(), value: value.into() };
    assert_says(&trial.session.command(edit("sik")).unwrap_err(), &["did you mean `sick`"]);
    trial.session.command(edit("sick")).unwrap();
    assert_eq!(trial.session.state().count_by("person", "health").unwrap(), [49, 1, 0]);
}

#[test]
fn wrong_declarations_are_explained() {
    for (field, piece) in [
        ("field('wel', { choices = { 'well' } })", "did you mean `well`"),
        ("field('a', { choices = { 'a', 1 } })", "holds text, so the number 1"),
        ("field('a', { choices = { 'a', 'a' } })", "twice"),
        ("field('a', { choices = {} })", "from 1 to 256 choices"),
        ("ref({ choices = { 1 } })", "no choices"),
    ] {
        let sketch = Sketch::new("species: { a: }").species("a", &format!("state = {{ f = {field} }}"));
        assert_says(&sketch.failure(), &[piece, "a.lua:1"]);
    }
}

#[test]
fn a_comparison_that_can_never_hold_gets_a_warning() {
    assert_says(
        &stepping("if me.health == 'sik' then me:die() end").open().warned(),
        &["did you mean `sick`", "person.lua:4"],
    );
    // The model has this text, but not for this field.
    assert_says(
        &stepping("if me.health ~= 'seed' then me:die() end").open().warned(),
        &["`health` cannot be"],
    );
    assert_says(&stepping("if me.stage == 3 then me:die() end").open().warned(), &["`stage` cannot be"]);
    let sound =
        "local plan = { health = 'any' } if plan.health == 'any' or me.health == 'immune' then me:die() end";
    assert_eq!(stepping(sound).open().warned(), "");
}

#[test]
fn by_gives_a_column_for_each_choice() {
    let metrics = "metrics:
  n: { count: person, by: health }
  mass: { mean: person.mass, by: health, where: mass < 5 }
  stages: { count: person, by: stage }
  aged: { count: person, by: old }
  larvae: { count: person, where: stage == larva }
stop: n.sick == 0
window: { plots: [[n, larvae]] }";
    let mut trial = people(metrics, "step = function(me) me.health = 'immune' end").open();
    let model = trial.session.model();
    let names = "person n.well n.sick n.immune mass.well mass.sick mass.immune stages.egg stages.larva aged.false aged.true larvae";
    assert_eq!(model.metrics.join(" "), names);
    let values: Vec<f64> =
        trial.session.metrics().unwrap().iter().map(|value| value.unwrap_or(-1.0)).collect();
    assert_eq!(values, [5., 3., 2., 0., 1., 4., -1., 4., 1., 5., 0., 1.]);
    assert_eq!((&model.window.plots, model.splits[1].metrics.clone()), (&vec![vec![1, 2, 3, 11]], 4..7));
    assert_eq!(trial.run(1).metric("n.immune"), 5.0);
    assert_eq!(trial.session.stopped(), Some("n.sick == 0"));
    assert_eq!(trial.warned(), "");
}

#[test]
fn a_wrong_metric_is_explained() {
    for (metric, piece) in [
        ("{ count: person, where: health == sik }", "did you mean `sick`"),
        ("{ count: person, by: helth }", "did you mean `health`"),
        ("{ count: person, by: mass }", "`mass` has no choices"),
        ("{ count: cells, by: health }", "a metric of agents"),
        ("{ count: person, by: health }, m.sick: { count: person }", "called `m.sick` already"),
    ] {
        assert_says(
            &people(&format!("metrics: {{ m: {metric} }}"), "").failure(),
            &[piece, "scenario.yaml:2"],
        );
    }
}

#[test]
fn a_colour_follows_the_choices() {
    let mut trial =
        people("", "look = { color = 'health', colors = { '#000001' }, legend = { sick = '#000002' } }")
            .open();
    let legend = trial.session.model().species[0].look.legend.clone();
    assert_eq!(legend[..2], [("well".to_owned(), [0, 0, 1]), ("sick".to_owned(), [0, 0, 2])]);
    assert_eq!(legend[2].0, "immune");
    let blues: Vec<u8> =
        trial.session.appearances("person").unwrap().iter().map(|own| own.color.unwrap()[2]).collect();
    assert_eq!(blues, [2, 2, 1, 1, 1]);

    let by_stage = people("", "").open_with(Options::new().set("species.person.look.color=stage"));
    assert_eq!(by_stage.session.model().species[0].look.legend[1].0, "larva");
    assert_says(&people("", "look = { color = 'mass' }").failure(), &["has no choices", "person.lua:4"]);
    assert_says(
        &people("", "look = { color = 'health', legend = { well = 'red', sik = 'red' } }").failure(),
        &["did you mean `sick`"],
    );
}

#[test]
fn choices_change_no_run_and_a_reload_keeps_to_them() {
    let script = |options: &str| {
        format!(
            "state = {{ health = field('well', {{ {options} }}) }}, step = function(me) if me.health == 'well' then me.health = 'ill' end end"
        )
    };
    let sketch = Sketch::new("species: { a: { count: 2 } }").species("a", &script(""));
    let mut trial = sketch.open();
    let hash = trial.run(1).session.hash();
    sketch.write_species("a", &script("choices = { 'well', 'ill' }"));
    assert_eq!(sketch.open().run(1).session.hash(), hash);

    let renamed = |options: &str| {
        script(&format!("choices = {{ 'well', 'sick' }}, {options}")).replace("'ill'", "'sick'")
    };
    sketch.write_species("a", &renamed(""));
    assert_says(&trial.session.reload().unwrap_err(), &["holds `ill`", "migrate"]);
    sketch.write_species("a", &renamed("migrate = function() return 'sick' end"));
    trial.session.reload().unwrap();
    assert_eq!(trial.session.state().count_by("a", "health").unwrap(), [0, 2]);
}
