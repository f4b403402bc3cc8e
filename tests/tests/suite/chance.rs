//! Distributions, and draws from lists. tests/outside/distributions.py tests their fit.

use faunarium::Options;
use faunarium_tests::{Sketch, ask, refusal};

use crate::{assert_near, assert_says, numbers};

/// Each with its parameters, and the textbook's mean and variance.
const MOMENTS: [(&str, &str, f64, f64); 15] = [
    ("uniform", "2, 8", 5.0, 3.0),
    ("integer", "1, 6", 3.5, 35.0 / 12.0),
    ("normal", "3, 2", 3.0, 4.0),
    ("exponential", "2", 2.0, 4.0),
    ("poisson", "120", 120.0, 120.0),
    ("binomial", "400, 0.75", 300.0, 75.0),
    ("geometric", "0.25", 4.0, 12.0),
    ("negative_binomial", "3, 0.25", 9.0, 36.0),
    ("gamma", "2, 3", 6.0, 18.0),
    ("beta", "0.5, 1.5", 0.25, 0.0625),
    ("lognormal", "0, 0.25", 1.0317, 0.06866),
    ("weibull", "2, 2", 1.7725, 0.8584),
    ("triangular", "0, 3, 6", 3.0, 1.5),
    ("von_mises", "1, 400", 1.0, 0.0025),
    ("wrapped_cauchy", "1, 0", 0.0, 3.2899),
];

#[test]
fn each_distribution_has_its_mean_and_variance_in_both_languages() {
    for (name, parameters, mean, variance) in MOMENTS {
        let value = if parameters.contains(',') { format!("[{parameters}]") } else { parameters.to_owned() };
        let scenario =
            format!("species: {{ dot: {{ count: 10000, state: {{ a: {{ {name}: {value} }} }} }} }}");
        let script = format!(
            "state = {{ a = 0, b = 0 }}, init = function(me) me.b = world.random_{name}({parameters}) end"
        );
        let sketch = Sketch::new(&scenario).species("dot", &script);
        let trial = sketch.open();
        assert_eq!(trial.session.hash(), sketch.open_with(Options::new().seed(1).jit(false)).session.hash());
        for draws in [trial.numbers("a"), trial.numbers("b")] {
            assert_near(draws.iter().sum::<f64>() / 1e4, mean, 4.0 * (variance / 1e4).sqrt());
            assert_near(
                draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / 1e4,
                variance,
                0.12 * variance,
            );
        }
    }
}

#[test]
fn the_ends_of_each_range_are_certain() {
    let code = "print(world.random_poisson(0), world.random_binomial(7, 1), world.random_binomial(7, 0),
        world.random_geometric(1), world.random_negative_binomial(2, 1), world.random_exponential(0),
        world.random_exponential(1 / 0), world.random_triangular(2, 2, 2), world.random_wrapped_cauchy(1, 1))";
    assert_eq!(ask("", code), "0 7 0 1 0 0 inf 2 1");
}

#[test]
fn wrong_parameters_are_explained() {
    for (code, pieces) in [
        ("world.random_binomial(10, 50)", ["random_binomial(10, 50)", "a probability from 0 to 1"]),
        ("world.random_triangular(0, 5, 2)", ["(left, mode, right)", "from least to greatest"]),
        ("world.random_beta(2)", ["a number for `b`", "not nil"]),
        ("world.random_poisson(1 / 0)", ["beyond 10^100", "division by zero"]),
        ("world.random_poison(1)", ["did you mean", "random_poisson"]),
    ] {
        assert_says(&refusal("", code), &[pieces[0], pieces[1], "rules.lua:1"]);
    }
    let layer = |initial| {
        Sketch::new(&format!("world: {{ size: [2, 2] }}\nlayers: {{ a: {{ initial: {initial} }} }}"))
    };
    assert_says(&layer("{ beta: [0, 1] }").failure(), &["[a, b], both above 0", "scenario.yaml:2"]);
    assert_says(&layer("{ weibull: [1, 2, 3] }").failure(), &["[shape, scale]"]);
    assert_says(&layer("{ geometric: 0 }").failure(), &["a probability, above 0"]);
}

#[test]
fn a_layers_rule_can_draw_from_any() {
    let scenario = "world: { size: [100, 100] }\nrules: rules.lua\nlayers: { a: { rule: rain } }\nmetrics: { mean_a: { mean: a } }";
    let sketch =
        Sketch::new(scenario).rules("functions = { rain = function() return world.random_poisson(4) end }");
    let mut trial = sketch.open();
    assert_near(trial.run(1).metric("mean_a"), 4.0, 0.08);
    assert_eq!(
        trial.session.hash(),
        sketch.open_with(Options::new().seed(1).jit(false)).run(1).session.hash()
    );
}

#[test]
fn bounds_hold_for_the_new_distributions() {
    let ants = |outside: &str| {
        Sketch::new(&format!(
            "species: {{ ant: {{ count: 10000, genes: {{ eggs: {{ poisson: 1{outside} }} }} }} }}"
        ))
        .species("ant", "genes = { eggs = gene(1, { min = 1 }) }")
        .open()
    };
    // 1/e of the draws are 0, and as many are 1.
    assert_says(&ants("").warned(), &["about 37% of the draws", "outside: redraw"]);
    let ones =
        |outside| ants(outside).numbers("eggs").iter().filter(|&&eggs| eggs == 1.0).count() as f64 / 1e4;
    let chance = (-1.0_f64).exp();
    assert_near(ones(", outside: clamp"), 2.0 * chance, 0.02);
    assert_near(ones(", outside: redraw"), chance / (1.0 - chance), 0.02);
}

/// The share of 12,000 draws, each a table, that read as each of these when joined.
fn shares(draw: &str, outcomes: &str) -> Vec<f64> {
    numbers(&ask(
        "",
        &format!(
            "local counts, dot = {{}}, put(0, 0) dot.items = {{ 1, 2, 3 }}
            for _ = 1, 12000 do local key = table.concat({draw}) counts[key] = (counts[key] or 0) + 1 end
            for _, key in ipairs({{ {outcomes} }}) do print((counts[tostring(key)] or 0) / 12000) end"
        ),
    ))
}

#[track_caller]
fn assert_shares(draw: &str, outcomes: &str, expected: &[f64]) {
    let found = shares(draw, outcomes);
    assert_near(found.iter().sum(), 1.0, 1e-9);
    found.iter().zip(expected).for_each(|(&found, &expected)| assert_near(found, expected, 0.016));
}

#[test]
fn every_order_and_every_pair_is_as_likely() {
    assert_shares("world.shuffled(dot.items)", "123, 132, 213, 231, 312, 321", &[1.0 / 6.0; 6]);
    assert_shares("world.sample({ 1, 2, 3 }, 2)", "12, 13, 21, 23, 31, 32", &[1.0 / 6.0; 6]);
    assert_shares("world.sample({ 1, 2 }, 2, { replace = true })", "11, 12, 21, 22", &[0.25; 4]);
    assert_shares("{ world.pick(dot.items) }", "1, 2, 3", &[1.0 / 3.0; 3]);
}

#[test]
fn weights_come_from_a_list_a_function_or_a_field() {
    let sixths = [1.0 / 6.0, 2.0 / 6.0, 3.0 / 6.0];
    assert_shares("{ world.pick({ 1, 2, 3 }, dot.items) }", "1, 2, 3", &sixths);
    assert_shares("{ world.pick(dot.items, function(n) return n end) }", "1, 2, 3", &sixths);
    assert_shares(
        "{ world.pick({ { w = 1 }, { w = 0 }, { w = 2 }, { w = 3 } }, 'w').w }",
        "1, 2, 3",
        &sixths,
    );
    assert_shares(
        "world.sample({ 1, 2 }, 2, { replace = true, weights = { 1, 3 } })",
        "11, 12, 21, 22",
        &[0.0625, 0.1875, 0.1875, 0.5625],
    );

    // The second is drawn in proportion among those that are left.
    let pair = |first: f64, second: f64| first / 6.0 * second / (6.0 - first);
    let pairs = [pair(1., 2.), pair(1., 3.), pair(2., 1.), pair(2., 3.), pair(3., 1.), pair(3., 2.)];
    assert_shares("world.sample(dot.items, 2, { weights = dot.items })", "12, 13, 21, 23, 31, 32", &pairs);
}

#[test]
fn a_sample_is_as_large_as_it_can_be() {
    let code = "local list = { 1, 2, 3 }
        print(#world.sample(list, 9), #world.sample(list, 0), #world.sample({}, 2, { replace = true }),
            #world.sample(list, 3, { weights = { 1e-300, 0, 1e300 } }), world.pick({}), world.pick(list, { 0, 0, 0 }))
        world.shuffled(list) print(list)";
    assert_eq!(ask("", code), "3 0 0 2 nil nil; {1, 2, 3}");
}

#[test]
fn a_wrong_draw_from_a_list_is_explained() {
    for (code, piece) in [
        ("world.pick({ 1, 2 }, { 1 })", "a weight for each item, and is given 1 for 2"),
        ("world.pick({ 1, 2 }, { 1, -1 })", "a weight of 0 or more for item 2"),
        ("world.pick({ put(0, 0) }, 'wrod')", "did you mean `word`"),
        ("world.pick({ 1 }, 'size')", "items that have a field `size`"),
        ("world.pick({ a = 1 })", "has no item 1"),
        ("world.shuffled(world.agents())", "group:list()"),
        ("world.sample({ 1 }, 0.5)", "a whole number"),
        ("world.sample({ 1 }, 1, { weight = 'a' })", "did you mean `weights`"),
        ("world.sample({ 1 }, 1e12, { replace = true })", "did not finish"),
    ] {
        assert_says(&refusal("", code), &[piece, "rules.lua:1"]);
    }
}

#[test]
fn a_whole_number_is_drawn_alike_by_compiled_code_and_by_the_engine() {
    // `ask` compares the two. The counts lie on both sides of each limit of the compiled way.
    let code = "local total = 0
        for _, count in ipairs { 1, 2, 3, 1000, 2 ^ 31 - 1, 2 ^ 31, 2 ^ 32 + 1, 2 ^ 53 } do
          for _ = 1, 300 do
            local drawn = math.random(count)
            assert(drawn >= 1 and drawn <= count and drawn % 1 == 0)
            total = (31 * total + drawn % 1000003) % 1000003
          end
        end
        print(total)";
    assert_ne!(ask("space: none", code), "0");
}
