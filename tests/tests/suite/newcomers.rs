//! Values that are given for one agent, and what its `init` or `born` sees of them.

use faunarium_tests::{Sketch, Trial};

use crate::assert_says;

fn run(agents: &str, body: &str) -> Trial {
    let mut trial = Sketch::new(&format!("species: {{ a: {{ agents: {agents} }} }}"))
        .species("a", &format!("state = {{ mass = 1, need = 0 }},\n{body}"))
        .open();
    trial.run(1);
    trial
}

#[test]
fn born_sees_given_values_and_they_still_win() {
    let births = "step = function(me) me:reproduce { mass = 7 } end";
    let outcome = |born: &str| {
        let trial = run("[{}]", &format!("born = function(me) {born} end, {births}"));
        (trial.numbers("mass")[1], trial.numbers("need")[1], trial.session.warnings())
    };
    assert_eq!(outcome("me.need = 2 * me.mass"), (7.0, 14.0, vec![]));
    assert_eq!(outcome("me.mass = 3 me.need = me:given().mass"), (7.0, 7.0, vec![]));
    let (mass, _, warnings) = outcome("me.mass = me.mass / 2");
    assert_eq!((mass, warnings.len()), (7.0, 1));
    assert_says(&warnings[0], &["`born` reads and changes `mass`", "a.lua:2"]);
}

#[test]
fn init_comes_before_given_values_and_can_ask_for_them() {
    let spawning = "step = function(me) world.spawn('a', { mass = 5 }) end";
    let unaware =
        run("[{ mass: 8 }]", &format!("init = function(me) me.need = 2 * me.mass end,\n{spawning}"));
    assert_eq!((unaware.numbers("mass"), unaware.numbers("need")), (vec![8.0, 5.0], vec![2.0, 2.0]));
    assert_says(&unaware.session.warnings().concat(), &["`init` reads `mass`", "me:given().mass", "a.lua:2"]);

    let init = "init = function(me) me.mass = me:given().mass or 3 me.need = 2 * me.mass end";
    let aware = run("[{ mass: 8 }, {}]", &format!("{init},\n{spawning}"));
    assert_eq!(aware.numbers("need"), [16.0, 6.0, 10.0, 10.0]);
    assert_eq!(aware.session.warnings(), [""; 0]);
}

#[test]
fn a_given_gene_mutates_only_when_asked_to() {
    let body = "genes = { size = gene(5, { step = 1, rate = 1 }), fixed = gene(5, { step = 1, rate = 0 }) },
        step = function(me)
          local child = me:reproduce { size = 20 }
          print(child.size)
          child:mutate('size')
          child:mutate('fixed')
          print(math.abs(child.size - 20), child.fixed)
        end";
    assert_eq!(run("[{}]", body).printed(), "20; 1 5");
}
