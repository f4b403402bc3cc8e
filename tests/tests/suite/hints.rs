//! A hint in a scenario's error leads to what was meant, and to nothing else.

use faunarium_tests::Sketch;

#[test]
fn a_hint_never_leads_to_something_that_means_another_thing() {
    for (scenario, says, must_not_say) in [
        ("species: { ant: { state: { speed: 2 } } }", "put it under the species' `params`", "`seed`"),
        ("species: { ant: { params: { seed: 2 } } }", "put it under `state`", "`speed`"),
        ("species: { ant: { agents: [{ pos: [1, 1] }] } }", "at: [x, y]", "declared"),
        ("species: { ant: }\nmetrics: { m: { mean: seed } }", "`ant.seed`", "sheep"),
        ("species: { ant: }\nmetrics: { m: { mean: ant } }", "count: ant", "sheep"),
        (
            "species: { ant: }\nworld: { size: [2, 2] }\nlayers: { ants: }\nmetrics: { m: { count: ants } }",
            "count: cells",
            "mean `ant`",
        ),
        ("species: { ant: { count: no } }", "whole number", "truths"),
        ("species: { ant: { count: '5' } }", "remove the quotes", "plainly"),
        ("layers: { a: { visible: '1' } }", "true or false", "plainly"),
        ("rules: 2020", "put it in quotes", "plainly"),
        ("world: { space: none }\nmap: { rows: '..' }", "another `space`", "`size`"),
        ("species: { ant: }\nstop: ant > tick", "difference", "list"),
        ("layers: { a: { file: ../a.csv } }", "scenario's folder", "`species`"),
        (
            "events: [{ at: 1, spawn: { ant: { genes: { seed: 1 } } } }]\nspecies: { ant: }",
            "under `state`",
            "`genome`",
        ),
        ("layers: { a: { init: 1 } }", "`initial`", "mean `min`"),
        ("layers: { a: { color: red } }", "`colors`", "NOTHING"),
        ("world: { size: [2, 2], wrap: true }", "`edges`", "NOTHING"),
        ("steps: 5", "`ticks`", "mean `stop`"),
        ("speed: 5", "`window`", "mean `seed`"),
        ("species: { ant: }\nmetrics: { m: { median: ant.seed } }", "`quantile`", "mean `mean`"),
        ("species: { ant: { state: { seed: { bernoulli: 0.5 } } } }", "choices", "mean `binomial`"),
    ] {
        let sketch = Sketch::new(scenario).species("ant", "params = { speed = 1 }, state = { seed = 0 }");
        let report = sketch.failure();
        let advice = format!("{} {:?} {:?}", report.message(), report.hint(), report.notes());
        assert!(advice.contains(says) && !advice.contains(must_not_say), "{report}");
    }
}
