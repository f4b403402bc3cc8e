//! Agents that start with an age.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, Trial, ask, refusal};

use crate::{assert_near, assert_says};

fn ages(trial: &Trial) -> Vec<u64> {
    trial.session.agents().map(|agent| agent.age()).collect()
}

#[test]
fn founders_start_with_it_and_later_ones_at_0() {
    let scenario = "species: { tree: { count: 1, state: { age: 40 }, agents: [{ age: 7.9 }] } }
events: [{ at: 1, spawn: { tree: { count: 1, state: { age: 100 } } } }]
metrics: { oldest: { max: tree.age } }";
    let script = "init = function(me) print(me.age) end,
        step = function(me) if me.age == 40 then me:reproduce() world.spawn('tree') world.spawn('tree', { age = 20 }) end end";
    let mut trial =
        Sketch::new(scenario).species("tree", script).open_with(Options::new().seed(1).lineage(true));
    assert_eq!(ages(trial.run(2)), [9, 42, 2, 2, 22, 101]);
    assert_eq!((trial.printed(), trial.metric("oldest")), ("7; 40; 0; 20; 100".into(), 101.0));
    assert_eq!(trial.session.agent(2).unwrap().as_start()["age"], 42);
    assert_eq!(trial.session.state().lineage().unwrap().get(6).unwrap().born, 1);
}

#[test]
fn it_can_be_drawn() {
    let trees = |age: &str| {
        Sketch::new(&format!("species: {{ tree: {{ count: 5000, state: {{ age: {age} }} }} }}"))
            .species("tree", "")
    };
    let drawn = ages(&trees("{ uniform: [0, 80] }").open());
    assert_eq!((drawn.iter().min(), drawn.iter().max()), (Some(&0), Some(&79)));
    assert_near(drawn.iter().sum::<u64>() as f64 / 5000.0, 39.5, 1.3);
    assert_says(&trees("{ normal: [10, 10] }").open().warned(), &["15.9%", "`age`"]);
    assert_says(&trees("-1").failure(), &["`age` must be from 0", "scenario.yaml:1"]);
    assert_says(&trees("old").failure(), &["`age` must be a number"]);
    assert_says(&refusal("", "world.spawn('dot', { age = -1 })"), &["`age` must be from 0"]);
    assert_eq!(
        ask("", "print(world.spawn('dot', { age = 3, n = 1 }).age, world.agents():sum('age'))"),
        "3 3"
    );
}

#[test]
fn a_newborn_waits_for_its_turn_among_older_ones_who_came_later() {
    let sketch = Sketch::new("rules: rules.lua\norder: [id]\nspecies: { a: { count: 1 } }")
        .species("a", "step = function(me) print(me.id) end")
        .rules("before_agents = function()
            if world.tick == 1 then world.agents():random():reproduce() for _ = 1, 3 do world.spawn('a', { age = 5 }) end end end");
    assert_eq!(sketch.open().run(2).printed(), "1; 1; 3; 4; 5");
}

#[test]
fn it_is_saved() {
    let sketch = Sketch::new("species: { a: { count: 50, state: { age: { exponential: 30 } } } }")
        .species("a", "step = function(me) if me.age > 30 then me:reproduce() me:die() end end");
    let (mut trial, save) = (sketch.open(), sketch.root().join("run.fauna"));
    trial.run(2).session.save(&save).unwrap();
    let mut resumed = Session::open(&save, &Options::new()).unwrap();
    (0..20).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.hash(), trial.run(20).session.hash());
}
