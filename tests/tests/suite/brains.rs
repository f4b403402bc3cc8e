//! The brain library, and the arms race that it is used for.

use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, over_seeds};

use crate::{assert_near, assert_says};

fn thinker(options: &str, weights: &str, step: &str) -> Sketch {
    Sketch::new(&format!("species: {{ a: {{ count: 1, genes: {{ brain: {weights} }} }} }}")).species(
        "a",
        &format!("extends = require('lib.brain') {{ {options} }}, step = function(me) {step} end"),
    )
}

#[test]
fn each_neuron_is_the_tanh_of_its_bias_and_its_weighed_sources() {
    let hidden = [f64::tanh(0.1 + 0.2 * 1.0 - 0.3 * 2.0), f64::tanh(-0.4 + 0.5 * 1.0 + 0.6 * 2.0)];
    let outputs = [(0.7 + 0.8 * hidden[0] - 0.9 * hidden[1]).tanh(), (hidden[0] + 2.0 * hidden[1]).tanh()];
    let weights = "[0.1, 0.2, -0.3, -0.4, 0.5, 0.6, 0.7, 0.8, -0.9, 0, 1, 2]";
    let layers = "inputs = { 'a', 'b' }, hidden = { 2 }, outputs = { 'c', 'd' }";
    for more in ["", "chromosome = 1", "extends = species { update = 'simultaneous' }"] {
        let step = "print(me:think { 1, 2 }) print(unpack(me.neurons))";
        let mut trial = thinker(&format!("{layers}, {more}"), weights, step).open();
        let printed = crate::numbers(&trial.run(2).printed());
        let expected = [&outputs[..], &[1.0, 2.0], &hidden, &outputs].concat().repeat(2);
        assert_eq!(printed.len(), expected.len());
        printed.into_iter().zip(expected).for_each(|(value, expected)| assert_near(value, expected, 1e-12));
    }
}

#[test]
fn a_mistake_with_a_brain_is_shown_in_the_users_script() {
    let layers = "inputs = { 'light' }, outputs = { 'turn' }";
    for (options, step, message) in [
        ("inputs = { 'light' }", "", "`outputs` must be a list"),
        (&format!("{layers}, hidden = 3"), "", "as in { 4 }"),
        (&format!("{layers}, hiden = {{ 3 }}"), "", "`hiden` is not an option"),
        (layers, "me:think(1, 2)", "me:think { light }"),
        (layers, "me:think {}", "the input `light` must be a number"),
    ] {
        assert_says(&thinker(options, "0", step).failure(), &[message, "a.lua:1"]);
    }
}

fn genomes(session: &Session, species: &str) -> Vec<String> {
    session.state().agents(species).unwrap().map(|agent| agent.genome()).collect()
}

/// The mean number of ticks, of at most 200, that these minnows last among these pike.
fn mean_life(minnows: &[String], pike: &[String], seed: u64) -> f64 {
    let empty = ["species.minnow.count=0", "species.pike.count=0", "params.breeding=false"].map(String::from);
    let mut session =
        Session::open("arms-race", &Options::new().seed(seed).history(0).threads(1).overrides(empty))
            .unwrap();
    for genome in minnows.iter().chain(pike).cloned() {
        session.command(Command::SpawnGenome { genome, species: None, at: None }).unwrap();
    }
    let mut lived = 0;
    for _ in 0..200 {
        session.step().unwrap();
        lived += session.state().count("minnow").unwrap();
    }
    lived as f64 / minnows.len() as f64
}

#[test]
fn evolved_prey_outlive_their_ancestors_against_the_same_predators() {
    let lives = over_seeds(6, |seed| {
        let mut session =
            Session::open("arms-race", &Options::new().seed(seed).history(0).threads(1)).unwrap();
        let [first_minnows, first_pike] = ["minnow", "pike"].map(|species| genomes(&session, species));
        (0..session.planned_ticks().unwrap()).for_each(|_| session.step().unwrap());
        let [minnows, pike] = ["minnow", "pike"].map(|species| genomes(&session, species));
        [(&first_minnows, &first_pike), (&first_minnows, &pike), (&minnows, &pike)]
            .map(|(minnows, pike)| mean_life(minnows, pike, seed))
    });
    println!("{lives:.0?}");
    for [_, ancestors, evolved] in &lives {
        assert!(*evolved > 1.1 * ancestors, "minnows last {evolved} ticks, and their ancestors {ancestors}");
    }
    let [at_first, among_evolved_pike] =
        [0, 1].map(|trial| lives.iter().map(|life| life[trial]).sum::<f64>());
    assert!(among_evolved_pike < 0.9 * at_first, "the pike hunt no better than their own ancestors");
}
