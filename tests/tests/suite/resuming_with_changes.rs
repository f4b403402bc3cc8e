//! A saved run that goes on with another seed, or with `--set`.

use faunarium::{Options, Session};
use faunarium_tests::Sketch;

use crate::assert_says;

fn resumed(sketch: &Sketch, options: Options) -> Session {
    let path = sketch.root().join("run.fauna");
    sketch.open().run(3).session.save(&path).unwrap();
    Session::open(&path, &options).unwrap()
}

#[test]
fn a_new_seed_leaves_the_ground_where_it_was() {
    let sketch = Sketch::new(
        "world: { space: continuous, size: [99, 99, 99], edges: open }\nlandscape:\nrules: rules.lua
params: { a: 1 }\nmetrics: { ground: { call: ground } }",
    )
    .rules("functions = { ground = function() return world.ground_height(vec(50, 50)) end }");
    let ground = Some(sketch.open().metric("ground"));
    assert_ne!(Some(sketch.open_with(Options::new().seed(2)).metric("ground")), ground);

    let mut session = resumed(&sketch, Options::new().seed(2));
    assert_eq!((session.seed(), session.metric("ground").unwrap()), (2, ground));
    let again = sketch.root().join("again.fauna");
    session.save(&again).unwrap();
    assert_eq!(
        Session::open(&again, &Options::new().set("params.a=2")).unwrap().metric("ground").unwrap(),
        ground
    );
    assert_eq!(Session::replay(&again, &Options::new()).unwrap().mismatch, None);
}

fn farm() -> Sketch {
    Sketch::new(
        "world: { size: [2, 1] }\nrules: rules.lua\nparams: { stock: 1, rain: 1 }\nlayers: { grass: }
species: { ant: { count: 2 } }\nevents: [{ at: 1, spawn: { ant: 1 } }, { at: 9, spawn: { ant: 1 } }]",
    )
    .with("model/g.csv", "7,2")
    .rules("state = { barn = 0 }, setup = function() world.state.barn = world.params.stock end")
    .species(
        "ant",
        "params = { start = 10, cost = 1 }, state = { energy = 0 }, genes = { size = 1 },
        init = function(me, p) me.energy = p.start end,
        step = function(me, p) me.energy = me.energy - p.cost + world.params.rain end",
    )
}

#[test]
fn a_setting_that_only_the_start_reads_gets_a_note() {
    for (setting, note) in [
        ("species.ant.params.start=99", "reads `species.ant.params.start`"),
        ("params.stock=5", "reads `params.stock`"),
        ("species.ant.state.energy=99", "keep their `energy`"),
        ("species.ant.state.vel=[1, 0]", "keep their `vel`"),
        ("species.ant.genes.size={ uniform: [1, 2] }", "keep their `size`"),
        ("species.ant.count=9", "number of `ant`"),
        ("species.ant.region={ from: [0, 0], to: [0, 0] }", "places and values"),
        ("layers.grass.initial=3", "`grass` keeps its values"),
        ("layers.grass.values=[[1, 2]]", "`grass` keeps its values"),
        ("events.0.spawn.ant=5", "tick 1 is in the past"),
    ] {
        let notes = resumed(&farm(), Options::new().set(setting)).warnings();
        assert_eq!(notes.len(), 1, "{setting}: {notes:?}");
        assert_says(&notes[0], &[note, "restart"]);
    }
}

#[test]
fn a_setting_that_takes_effect_gets_none() {
    for setting in
        ["species.ant.params.cost=2", "params.rain=2", "layers.grass.regrow=1", "events.1.spawn.ant=5"]
    {
        assert_eq!(resumed(&farm(), Options::new().set(setting)).warnings(), [""; 0], "{setting}");
    }
}
