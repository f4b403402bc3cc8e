//! What a model says of how it is shown: labels, a class's screen and its buttons; and drafts of its files.

use faunarium::model::ScreenPart;
use faunarium::{Command, Options, Session, Source};
use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::faunarium_in;

#[test]
fn a_screen_names_the_models_parts_and_its_button_is_recorded() {
    let sketch = Sketch::new(
        "rules: rules.lua\nparams: { k: { value: 1, label: Heat, unit: K } }\nspecies: { red_ant: { script: a, count: 2 } }
window:
  screen: [{ text: Watch. }, { slider: params.k, max: 9 }, { slider: species.red_ant.count }, { readout: ants },
    { button: more, label: More }, { plot: red_ant }]",
    )
    .species("a", "genes = { w = gene({ 1, 2 }, { names = { 'left', 'right' }, unit = 'g' }) }")
    .rules("functions = { more = function() world.spawn('red_ant') end }");
    let mut session = sketch.open().session;
    let model = session.model();
    let expected = [
        ScreenPart::Text("Watch.".into()),
        ScreenPart::Param("params.k".into(), [None, Some(9.0)]),
        ScreenPart::Count(0, [None; 2]),
        ScreenPart::Button("more".into()),
        ScreenPart::Plot(vec![0]),
    ];
    assert_eq!(model.window.screen.iter().map(|item| item.part.clone()).collect::<Vec<_>>(), expected);
    assert_says(&session.warnings().join(""), &["there is no metric `ants`", "scenario.yaml:5"]);
    assert_eq!((&*model.params[0].label, model.params[0].unit.as_deref()), ("Heat", Some("K")));
    assert_eq!((&*model.species[0].label, &*model.species[0].fields[0].item_names[1]), ("red ant", "right"));

    session.command(Command::Call { function: "more".into() }).unwrap();
    assert_says(&session.command(Command::Call { function: "mor".into() }).unwrap_err(), &["`more`"]);
    let save = sketch.path().join("run.fauna");
    session.save(&save).unwrap();
    assert_eq!(Session::replay(&save, &Options::new()).unwrap().mismatch, None);
    assert_eq!(Session::open(&save, &Options::new()).unwrap().agents().count(), 3);
}

#[test]
fn every_shipped_model_has_a_screen_with_instructions() {
    for listed in faunarium::project::scenarios() {
        let screen =
            faunarium::model::Model::open(&listed.name, &Options::new().strict(true)).unwrap().window.screen;
        assert!(screen.len() > 2 && matches!(screen[0].part, ScreenPart::Text(_)), "{}", listed.name);
    }
}

#[test]
fn a_draft_is_checked_without_a_change_and_runs_with_no_file() {
    let sketch = Sketch::new(
        "species: { sheep: { count: 3, state: { energy: 50 } } }\nworld: { size: [5, 5] }\nlayers: { grass: }",
    );
    let mut trial = sketch.open();
    let session = &mut trial.session;
    let sheep = session.model_files().remove(1).source;
    let draft = |step: &str| {
        let text = format!("return species {{ state = {{ energy = 0 }},\nstep = function(me) {step} end }}");
        vec![Source { text, ..sheep.clone() }]
    };
    let hash = session.hash();
    let mistake = session.check_drafts(draft("me.enrgy = 1")).unwrap_err();
    assert_eq!(mistake.location(), Some((&*sheep.name, 2)), "{mistake}");
    assert_says(&session.check_drafts(draft("me:chance(50)")).unwrap()[0], &["probability"]);
    assert_eq!(
        (session.hash(), session.warnings().len(), session.reload().unwrap().changed.len()),
        (hash, 0, 0)
    );

    session.draft_files(draft("me.energy = 7"));
    session.reload().and(session.step()).unwrap();
    assert_eq!(session.agent(1).unwrap().number("energy"), Some(7.0));
}

#[test]
fn a_species_test_can_start_from_the_models_scenario() {
    let tests = "return tests { scenario = 'scenario.yaml',
      { name = 'whole', check = function(t) t.equal(world.count('a'), 6) t.equal(world.params.k, 3) end },
      { name = 'drawn', legend = { A = 'a' }, params = { k = 2 }, given = 'A . . .', expect = '. . A .',
        check = function(t) t.equal(world.state.ticks, 1) end },
      { name = 'wrong', check = function() return world.count('a') == 5 end } }";
    let sketch = Sketch::new(
        "world: { size: [30, 30] }\nrules: rules.lua\nparams: { k: 3 }\nspecies: { a: { count: 6 } }",
    )
    .species("a", "step = function(me) me:move(vec(world.params.k, 0)) end")
    .rules("state = { ticks = 0 }, after_tick = function() world.state.ticks = world.state.ticks + 1 end")
    .with("model/species/tests/a_test.lua", tests);
    let file = sketch.path().join("species/tests/a_test.lua");
    let outcomes = faunarium::project::tests(&file, &Options::new()).unwrap();
    let outcomes: Vec<_> = outcomes
        .iter()
        .map(|test| test.run(&Options::new()).err().map(|error| error.message().to_owned()))
        .collect();
    assert_eq!(outcomes, [None, None, Some("`check` returned false".into())]);
    assert_eq!(faunarium_in(&sketch.path(), &["test"]).status.code(), Some(1));
}
