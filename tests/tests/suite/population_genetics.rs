//! Diploid populations follow the textbook's laws. Each tolerance is about four standard errors.

use faunarium::{Options, Session, Value};
use faunarium_tests::{Sketch, Trial, over_seeds};

use crate::assert_near;

/// Wright and Fisher's population: each is replaced by the child of two that are drawn from them all.
fn ideal_population(size: usize, genes: &str, founders: &str, metrics: &str) -> Sketch {
    Sketch::new(&format!(
        "world: {{ space: none }}\nrules: rules.lua
species: {{ a: {{ count: {size}, genes: {{ {founders} }} }} }}\nmetrics: {{ {metrics} }}"
    ))
    .species("a", &format!("genes = {{ {genes} }}"))
    .rules(
        "before_tick = function()
          local adults = world.agents():list()
          for _ = 1, #adults do adults[math.random(#adults)]:reproduce { mate = adults[math.random(#adults)] } end
          for _, adult in ipairs(adults) do adult:die() end
        end",
    )
}

fn alleles(trial: &Trial, field: &str) -> Vec<Vec<f64>> {
    let numbers = |value| match value {
        Some(Value::List(items)) => items.iter().filter_map(Value::number).collect(),
        other => panic!("{other:?}"),
    };
    trial.session.agents().map(|agent| numbers(agent.value(field))).collect()
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    values.clone().sum::<f64>() / values.count() as f64
}

#[track_caller]
fn assert_agrees(what: &str, value: f64, expected: f64, tolerance: f64) {
    println!("{what}: {value:.4}, against {expected:.4}");
    assert_near(value, expected, tolerance);
}

#[test]
fn one_generation_of_random_mating_gives_hardy_weinberg_proportions() {
    let homozygotes = "g: { choice: [[1, 1], [0, 0]], weights: [0.3, 0.7] }";
    let metrics = "p: { frequency: a.g, allele: 1 }, f: { inbreeding: a }";
    let mut trial =
        ideal_population(20_000, "g = gene(0, { choices = { 0, 1 }, loci = 1 })", homozygotes, metrics)
            .open();
    assert_eq!(trial.metric("f"), 1.0);

    let p = trial.metric("p");
    let values = trial.run(1).numbers("g");
    for (value, expected) in [(1.0, p * p), (0.5, 2.0 * p * (1.0 - p)), (0.0, (1.0 - p) * (1.0 - p))] {
        let share = mean(values.iter().map(|&own| f64::from(own == value)));
        assert_agrees("share of a genotype", share, expected, 0.014);
    }
    assert_near(trial.metric("f"), 0.0, 0.028);
}

#[test]
fn drift_takes_one_part_in_2n_of_the_heterozygosity_in_each_generation() {
    for size in [10, 40] {
        let sketch = ideal_population(
            size,
            "g = gene(0, { loci = 100 })",
            "g: { uniform: [0, 1] }",
            "h: { expected_heterozygosity: a }",
        );
        let kept = over_seeds(20, |seed| {
            let mut trial = sketch.open_with(Options::new().seed(seed).history(0).threads(1));
            let at_first = trial.metric("h");
            trial.run(size as u64).metric("h") / at_first
        });
        let loss = 1.0 - mean(kept.into_iter()).powf(1.0 / size as f64);
        let expected = 1.0 / (2.0 * size as f64);
        assert_agrees("loss in a generation", loss, expected, 0.1 * expected);
    }
}

/// For an allele at frequency `start` among `size` diploids, each copy of which multiplies fitness by `gain`.
fn kimura(size: f64, start: f64, gain: f64) -> f64 {
    let strength = 4.0 * size * gain.ln();
    if gain == 1.0 { start } else { (-strength * start).exp_m1() / (-strength).exp_m1() }
}

#[track_caller]
fn assert_chance(share: f64, chance: f64, trials: u64) {
    assert_agrees(
        "chance of fixation",
        share,
        chance,
        4.0 * (chance * (1.0 - chance) / trials as f64).sqrt(),
    );
}

#[test]
fn an_allele_fixes_with_kimuras_chance() {
    const TRIALS: u64 = 1000;
    for gain in [1.0, 1.04, 0.98] {
        let sketch = ideal_population(20, "g = gene(0, { choices = { 0, 1 }, loci = 1 })", "", "fixed: { state: fixed }")
            .rules(&format!(
                "state = {{ trials = 0, fixed = 0 }},
                before_tick = function()
                  local adults, frequency = world.agents():list(), world.agents():mean('g')
                  if frequency % 1 == 0 then
                    world.state.trials, world.state.fixed = world.state.trials + 1, world.state.fixed + frequency
                    if world.state.trials > {TRIALS} then return world.stop() end
                    for index, adult in ipairs(adults) do adult.g = {{ index <= 8 and 1 or 0, 0 }} end
                  end
                  local function draw()
                    while true do
                      local adult = adults[math.random(20)]
                      if 1.1 * math.random() < {gain} ^ adult:copies('g', 1) then return adult end
                    end
                  end
                  for _ = 1, 20 do draw():reproduce {{ mate = draw() }} end
                  for _, adult in ipairs(adults) do adult:die() end
                end"
            ));
        let mut trial = sketch.open_with(Options::new().seed(1).history(0));
        while trial.session.stopped().is_none() {
            trial.run(1);
        }
        assert_chance(trial.metric("fixed") / TRIALS as f64, kimura(20.0, 0.2, gain), TRIALS);
    }
}

/// With no migration, each of its twelve islands is a trial of its own.
#[test]
fn the_shipped_islands_turn_dark_with_kimuras_chance() {
    const SEEDS: u64 = 12;
    let settings = [
        "params.pairs=5",
        "species.mouse.params={ selection: 0.3, dominance: 0.47 }",
        "metrics.apart={ fst: mouse.coat, between: island }",
    ];
    let fixed = over_seeds(SEEDS, |seed| {
        let options = Options::new().seed(seed).history(0).threads(1).overrides(settings.map(String::from));
        let mut session = Session::open("drift", &options).unwrap();
        // An Fst of 1, or none, means that every island has lost one allele or the other.
        while session.metric("apart").unwrap().is_some_and(|fst| fst < 1.0 - 1e-9) {
            session.step().unwrap();
        }
        session.metric("dark").unwrap().unwrap()
    });
    assert_chance(mean(fixed.into_iter()), kimura(10.0, 0.1, 1.3_f64.sqrt()), 12 * SEEDS);
}

#[test]
fn linkage_disequilibrium_decays_by_one_minus_r() {
    // Two haplotypes, paired at random, so D starts at a quarter.
    let founders = "g: { choice: [0, [0, 1, 0, 1, 0, 1, 0, 1], 1], weights: [1, 2, 1] }";
    let genes = "g = gene(0, { chromosome = 1, position = { 0, 5, 25, 1000 } })";
    let held = alleles(ideal_population(20_000, genes, founders, "").open().run(4), "g_alleles");
    let at = |locus: usize| held.iter().flat_map(move |own| [own[2 * locus], own[2 * locus + 1]]);

    // By Haldane's map function, those distances recombine with these chances.
    for (locus, r) in [(1, 0.04758), (2, 0.19673), (3, 0.5_f64)] {
        let together = mean(at(0).zip(at(locus)).map(|(a, b)| a * b));
        let disequilibrium = together - mean(at(0)) * mean(at(locus));
        assert_agrees("D after 4 generations", disequilibrium, 0.25 * (1.0 - r).powi(4), 0.007);
    }
}

/// The variance of a mean of 2L independent alleles.
#[test]
fn a_trait_of_many_loci_keeps_the_variance_that_its_alleles_give() {
    let mut trial =
        ideal_population(5000, "g = gene(0, { choices = { 0, 1 }, loci = 25 })", "g: { chance: 0.2 }", "")
            .open();
    let values = trial.run(3).numbers("g");
    let variance = mean(values.iter().map(|value| (value - 0.2).powi(2)));
    assert_near(variance, 0.2 * 0.8 / 50.0, 0.0003);
}
