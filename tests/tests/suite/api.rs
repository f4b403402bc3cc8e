//! The model, the state and errors, as a Rust program sees them.

use faunarium::model::{FieldType, Model};
use faunarium::state::Column;
use faunarium::{Command, ErrorKind, Options, Session, Value};
use faunarium_tests::Sketch;

use crate::assert_says;

fn ants() -> Sketch {
    Sketch::new(
        "world: { size: [3, 2] }\nparams: { k: 2 }\nlayers: { food: { initial: 1, max: 9 } }
species: { ant: { agents: [{ at: [2, 0], n: 7 }, { at: [0, 1], word: b, awake: true }, { at: [1, 1], n: 5 }] } }
metrics: { total: { sum: ant.n } }",
    )
    .species(
        "ant",
        "params = { pace = 3 }, genes = { size = gene(1, { min = 0, max = 4 }) },
        state = { n = 0, word = 'a', awake = false, seen = list() }",
    )
}

#[test]
fn a_model_lists_what_it_declares() {
    let model = Model::open(ants().path(), &Options::new()).unwrap();
    let ant = &model.species[0];
    let fields: Vec<_> = ant.fields.iter().map(|field| (&*field.name, field.kind, field.is_gene)).collect();
    assert_eq!(
        fields,
        [
            ("awake", FieldType::Boolean, false),
            ("n", FieldType::Number, false),
            ("seen", FieldType::List, false),
            ("size", FieldType::Number, true),
            ("word", FieldType::Text, false),
        ]
    );
    assert_eq!((&*ant.name, ant.count, ant.founders), ("ant", 0, 3));
    assert_eq!((&*model.layers[0].name, model.layers[0].max), ("food", 9.0));
    assert_eq!((model.space.columns, model.space.rows), (3, 2));
    assert_eq!(model.metrics, ["ant", "total"]);
    let paths: Vec<_> = model.all_params().map(|param| &*param.path).collect();
    assert!(paths.contains(&"params.k") && paths.contains(&"species.ant.params.pace"), "{paths:?}");
}

#[test]
fn columns_hold_the_living_in_order_of_id() {
    let mut session = ants().open().session;
    session.command(Command::Kill { id: 1 }).unwrap();
    session.step().unwrap();
    // It takes the row that the first has left.
    session.command(Command::Spawn { species: "ant".into(), at: Some([2.0, 1.0, 0.0]) }).unwrap();

    let column = |field| session.state().column("ant", field).unwrap();
    assert_eq!(column("id").numbers().unwrap(), [2.0, 3.0, 4.0]);
    assert_eq!(column("n").numbers().unwrap(), [0.0, 5.0, 0.0]);
    assert_eq!(column("awake"), Column::Boolean(vec![true, false, false]));
    assert_eq!(column("pos"), Column::Vec(vec![[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [2.0, 1.0, 0.0]]));
    assert_eq!(column("word").into_values(), ["b", "a", "a"].map(|word| Value::Text(word.into())));
    assert_eq!(session.state().count("ant").unwrap(), 3);
    assert_says(&session.state().column("ant", "wrd").unwrap_err(), &["`word`"]);
    assert_says(&session.state().column("anr", "n").unwrap_err(), &["`ant`"]);
}

#[test]
fn layers_and_parameters_show_commands() {
    let mut session = ants().open().session;
    session.command(Command::Paint { layer: "food".into(), at: [0.0, 1.0, 0.0], value: 4.0 }).unwrap();
    session.command(Command::Set { path: "params.k".into(), value: "6".into() }).unwrap();
    let state = session.state();
    assert_eq!(*state.layer("food").unwrap(), [1.0, 1.0, 1.0, 4.0, 1.0, 1.0]);
    assert_eq!(state.param("params.k").unwrap(), Value::Number(6.0));
    assert_eq!(state.edited_params().collect::<Vec<_>>(), ["params.k"]);
    assert_eq!([2, 1, 6].map(|cell| state.count_on(cell)), [Some(1), Some(0), None]);
}

#[test]
fn an_error_has_its_kind_and_place() {
    let failure = |body: &str| {
        let error = Sketch::new("species: { a: { count: 1 } }").species("a", body).failure();
        let (file, line) = error.location().unwrap();
        assert!(file.ends_with("a.lua"), "{file}");
        (error.kind(), line)
    };
    assert_eq!(failure("\nstep = = 1"), (ErrorKind::Input, 2));
    assert_eq!(failure("\n\nstep = function() error('no') end"), (ErrorKind::Script, 3));
    assert_eq!(failure("step = function() while true do end end"), (ErrorKind::Limit, 1));

    let sketch = ants();
    let unwritable = sketch.open().session.save(sketch.path().join("no/such/folder.fauna")).unwrap_err();
    assert_eq!(unwritable.kind(), ErrorKind::Io);
    let crowded = Session::open(sketch.path(), &Options::new().limit("agents=2")).err().unwrap();
    assert_eq!(crowded.kind(), ErrorKind::Limit);
}

#[test]
fn runs_within_a_rayon_pool_do_not_nest() {
    thread_local!(static IS_RUNNING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    let sketch = faunarium_tests::Sketch::new("species: { a: { count: 600 } }").species(
        "a",
        "update = 'simultaneous', state = { n = 0 }, step = function(me) me.n = math.random() end",
    );
    let hashes = faunarium_tests::over_seeds(40, |_| {
        assert!(!IS_RUNNING.replace(true));
        let hash = sketch.open_with(faunarium::Options::new().seed(1).threads(3)).run(20).session.hash();
        IS_RUNNING.set(false);
        hash
    });
    let alone = sketch.open_with(faunarium::Options::new().seed(1).threads(3)).run(20).session.hash();
    assert_eq!(hashes, vec![alone; 40]);
}
