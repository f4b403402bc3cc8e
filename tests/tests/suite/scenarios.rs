//! Placement, starting values, metrics, events and stopping.

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::{assert_near, assert_says};

fn dots(scenario: &str) -> Sketch {
    Sketch::new(scenario).species("dot", "tags = { 'thing' }, params = { pace = 1 }, state = { n = 0, flag = false, word = '' }, step = function(me, p) me.n = me.n + p.pace end")
}

#[test]
fn agents_are_placed_within_their_region() {
    let places = |world: &str, region: &str| -> Vec<[f64; 3]> {
        let trial = dots(&format!(
            "world: {{ {world} }}\nspecies: {{ dot: {{ count: 2000, region: {{ {region} }} }} }}"
        ))
        .open();
        trial.session.agents().map(|agent| agent.pos()).collect()
    };
    let mut cells: Vec<_> = places("size: [9, 9]", "from: [2, 3], to: [3, 4]")
        .iter()
        .map(|&[x, y, _]| (x as i32, y as i32))
        .collect();
    cells.sort_unstable();
    cells.dedup();
    assert_eq!(cells, [(2, 3), (2, 4), (3, 3), (3, 4)]);
    let disc = places("space: continuous, size: [20, 20]", "center: [10, 10], radius: 4");
    let within = |radius| disc.iter().filter(|[x, y, _]| (x - 10.0).hypot(y - 10.0) <= radius).count() as f64;
    assert_eq!(within(4.0), 2000.0);
    assert_near(within(2.0), 500.0, 78.0);
    let crowded = dots(
        "world: { size: [9, 9], capacity: 2 }\nspecies: { dot: { count: 9, region: { from: [0, 0], to: [1, 1] } } }",
    );
    assert_says(&crowded.failure(), &["no room for another `dot` after the first 8", "scenario.yaml:2"]);
}

#[test]
fn a_map_places_agents_paints_layers_and_sizes_the_world() {
    let legend = "layers: { water: }\nspecies: { dot: }\nmetrics: { wet: { sum: water }, area: { count: cells } }
map:\n  legend: { d: dot, D: { species: dot, state: { n: 5 }, layers: { water: 2 } }, ~: { layers: { water: 1 } } }\n";
    let inline = dots(&format!("{legend}  rows: |\n    . d ~ ~\n    D . . ~\n"));
    let in_file =
        dots(&format!("{legend}  file: island.txt")).with("model/island.txt", "\u{feff}.d~~\r\nD..~\r\n\r\n");
    for sketch in [inline, in_file] {
        let mut trial = sketch.open();
        let agents: Vec<_> = trial.session.agents().map(|agent| (agent.pos(), agent.number("n"))).collect();
        assert_eq!(agents, [([1.0, 0.0, 0.0], Some(0.0)), ([0.0, 1.0, 0.0], Some(5.0))]);
        assert_eq!((trial.metric("wet"), trial.metric("area")), (5.0, 8.0));
    }
    assert_says(
        &dots(&format!("{legend}  rows: |\n    ..\n    .?\n")).failure(),
        &["`legend` has no `?`", "scenario.yaml:8"],
    );
    assert_says(
        &dots(&format!("{legend}  rows: |\n    ..\n    .\n")).failure(),
        &["has 1 cells, and the first has 2"],
    );
}

#[test]
fn distributions_have_their_mean_and_variance() {
    for (distribution, mean, variance) in [
        ("uniform: [2, 8]", 5.0, 3.0),
        ("integer: [1, 6]", 3.5, 35.0 / 12.0),
        ("normal: [10, 2]", 10.0, 4.0),
        ("exponential: 2", 2.0, 4.0),
        ("chance: 0.2", 0.2, 0.16),
        ("choice: [0, 4], weights: [3, 1]", 1.0, 3.0),
    ] {
        let values =
            dots(&format!("species: {{ dot: {{ count: 40000, state: {{ n: {{ {distribution} }} }} }} }}"))
                .open()
                .numbers("n");
        let moment = |power| values.iter().map(|value| (value - mean).powi(power)).sum::<f64>() / 40_000.0;
        assert_near(moment(1), 0.0, 4.0 * f64::sqrt(variance / 40_000.0));
        assert_near(moment(2), variance, 0.06 * variance);
    }
}

#[test]
fn metrics_measure_fields_layers_and_functions() {
    let sketch = dots(
        "world: { size: [2, 2] }\nlayers: { food: { initial: 3 } }\nrules: rules.lua
species: { dot: { agents: [{ n: 1 }, { n: 2, flag: true }, { n: 4, word: sick }, { n: 9 }] }, gone: { script: dot } }
metrics:
  things: { count: thing, where: [n > 1, word ~= sick] }
  sum: { sum: dot.n }
  mean: { mean: dot.n }
  least: { min: dot.n }
  median: { quantile: dot.n }
  upper: { quantile: dot.n, share: 0.75 }
  flagged: { mean: dot.flag }
  food: { sum: food }
  extinct: { mean: gone.n }
  own: { call: own }",
    )
    .rules("functions = { own = function() return world.count() * 10 end }");
    let known = |values: &[f64]| values.iter().copied().map(Some).collect::<Vec<_>>();
    let expected =
        [known(&[4.0, 0.0, 2.0, 16.0, 4.0, 1.0, 3.0, 5.25, 0.25, 12.0]), vec![None, Some(40.0)]].concat();
    assert_eq!(sketch.open().session.metrics().unwrap(), expected);
}

#[test]
fn events_happen_when_scheduled() {
    let sketch = dots(
        "species: { dot: { count: 1 } }\nmetrics: { top: { max: dot.n } }
events:
  - { at: 2, set: { species.dot.params.pace: 10 } }
  - { at: 1, every: 2, until: 3, spawn: { dot: { count: 2, state: { n: -100 } } } }
  - { at: 4, kill: { dot: 3 } }
  - { at: 5, kill: { dot: all } }",
    );
    let mut trial = sketch.open();
    let early: Vec<_> = (0..4).map(|_| (trial.run(1).metric("dot"), trial.metric("top"))).collect();
    assert_eq!(early, [(1.0, 1.0), (3.0, 2.0), (3.0, 12.0), (5.0, 22.0)]);
    assert_eq!((trial.run(1).metric("dot"), trial.run(1).metric("dot")), (2.0, 0.0));
}

#[test]
fn a_condition_or_a_script_stops_the_run() {
    let mut trial = dots(
        "species: { dot: { count: 2 } }\nmetrics: { total: { sum: dot.n } }\nstop: [dot == 0, total >= 6]",
    )
    .open();
    assert_eq!(trial.run(2).session.stopped(), None);
    assert_eq!(trial.run(1).session.stopped(), Some("total >= 6"));
    let mut trial =
        Sketch::new("rules: rules.lua").rules("after_tick = function() world.stop('enough') end").open();
    assert_eq!(trial.run(1).session.stopped(), Some("enough"));
}

#[test]
fn yaml_holds_no_surprises() {
    let sketch = Sketch::new("seed: 9007199254740993\nparams: { y: n, rate: 1e-3 }\nspecies: { no: { count: 1e1, params: { on: off } } }")
        .species("no", "params = { on = '' }, init = function(me, p) if me.id == 1 then print(world.params.y, world.params.rate, p.on) end end");
    let mut trial = sketch.open_with(Options::new());
    assert_eq!(
        (trial.session.seed(), trial.metric("no"), &*trial.printed()),
        (9_007_199_254_740_993, 10.0, "n 0.001 off")
    );
    let listed =
        format!("species:\n  dot:\n    agents:\n{}", "      - { n: 1, flag: true }\n".repeat(50_000));
    assert_eq!(dots(&listed).open().metric("dot"), 50_000.0);
}

#[test]
fn a_species_is_found_nearest_first() {
    let says = |place: &str| format!("return species {{ init = function() print('{place}') end }}");
    let mut sketch = Sketch::new("species: { sheep: { count: 1 } }");
    assert_eq!(sketch.open().numbers("energy"), [10.0], "the built-in");
    for place in ["species/sheep.lua", "model/species/sheep.lua", "model/sheep.lua"] {
        sketch = sketch.with(place, says(place));
        assert_eq!(sketch.open().printed(), place);
    }
    let qualified = Sketch::new("species: { wolf: { script: universe/wolf, count: 1 } }")
        .with("species/universe/wolf.lua", says("qualified"));
    assert_eq!(qualified.open().printed(), "qualified");
}
