//! Layers: regrowth, decay, diffusion, and rules in Lua.

use faunarium_tests::{Sketch, ask};

use crate::{assert_near, assert_says};

fn one_layer(world: &str, layer: &str, more: &str) -> Sketch {
    Sketch::new(&format!(
        "world: {{ {world} }}\nlayers: {{ heat: {{ {layer} }} }}\nmetrics: {{ total: {{ sum: heat }}, top: {{ max: heat }}, warm: {{ count: cells, where: heat > 0 }} }}\n{more}"
    ))
}

#[test]
fn regrowth_reaches_the_maximum_on_the_tick_that_arithmetic_says() {
    let mut trial = one_layer("size: [1, 1]", "max: 1, regrow: 0.1", "").open();
    assert!(trial.run(9).metric("top") < 0.91);
    assert_eq!(trial.run(1).metric("top"), 1.0);
    assert_eq!(trial.run(5).metric("top"), 1.0);
}

#[test]
fn decay_takes_a_share_and_negative_regrowth_stops_at_zero() {
    assert_eq!(one_layer("size: [1, 1]", "initial: 8, decay: 0.5", "").open().run(2).metric("top"), 2.0);
    assert_eq!(one_layer("size: [1, 1]", "initial: 3, regrow: -2", "").open().run(2).metric("top"), 0.0);
}

#[test]
fn diffusion_spreads_to_each_neighbour_and_loses_nothing() {
    let spot = "map: { rows: x, legend: { x: { layers: { heat: 48 } } } }";
    for (world, warm, top) in [
        ("size: [6, 4]", 9.0, 24.0),
        ("size: [6, 4], neighbors: 4", 5.0, 24.0),
        ("size: [6, 4], space: hex", 7.0, 24.0),
        ("size: [6, 4], edges: wall", 4.0, 39.0),
        ("size: [12, 8], space: continuous, cell_size: 2", 9.0, 24.0),
    ] {
        let mut trial = one_layer(world, "diffuse: 0.5", spot).open();
        assert_eq!((trial.run(1).metric("warm"), trial.metric("top")), (warm, top), "{world}");
        assert_near(trial.run(400).metric("total"), 48.0, 1e-9);
        assert_near(trial.metric("top"), 2.0, 1e-3);
    }
}

#[test]
fn a_rule_reads_every_cell_as_it_was() {
    let glider = "rules: rules.lua\nmap:\n  legend: { x: { layers: { heat: 1 } } }\n  rows: |\n    . x .\n    . . x\n    x x x";
    let sketch = one_layer("size: [8, 8]", "rule: life", glider).rules(
        "functions = { life = function(cell) local n = cell:cells():sum('heat') return n == 3 or (n == 2 and cell.heat == 1) end },
        before_tick = function() print(world.cells():where('heat', '==', 1):mean('pos')) end",
    );
    // A glider of the Game of Life moves one cell diagonally in four generations.
    let lines = sketch.open().run(5).lines();
    assert_eq!((&*lines[0], &*lines[4]), ("(1.2, 1.4)", "(2.2, 2.4)"));
}

#[test]
fn a_rule_may_only_read_and_must_give_a_number() {
    let failure = |rule: &str| {
        one_layer("size: [2, 2]", "rule: f", "rules: rules.lua")
            .rules(&format!("functions = {{ f = function(cell) {rule} end }}"))
            .failure()
    };
    assert_says(&failure("cell.heat = 1"), &["cannot change a cell", "the cell at (0, 0) at tick 0"]);
    assert_says(&failure(""), &["`f` must return a number, not nil", "rules.lua:1"]);
}

#[test]
fn taking_and_depositing_give_what_was_moved() {
    let code = "local me = put(1, 1) print(me:take('food', 0.5), me:take('food', 9), me:take('food', 1), me:deposit('food', 9), me:sense('food'))";
    for world in ["size: [3, 3]", "space: continuous, size: [3, 3, 3]", "space: none"] {
        assert_eq!(ask(world, code), "0.5 1.5 0 5 5");
    }
    assert_eq!(
        ask(
            "space: continuous, size: [3, 3], edges: open",
            "local me = put(-4, 0) print(me:sense('food'), me:take('food', 1), me:cell())"
        ),
        "0 0 nil"
    );
}
