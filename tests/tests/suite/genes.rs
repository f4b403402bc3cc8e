//! Genes, their mutation and inheritance, and genomes' files.

use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, Trial};

use crate::command::{faunarium_in, stdout};
use crate::{assert_near, assert_says};

const BROOD: usize = 4000;

/// The children that agent 1 bears in the first tick, given its genes, its mate's, and the arguments.
fn brood(genes: &str, mates_genes: &str, arguments: &str) -> Trial {
    let sketch = Sketch::new(&format!(
        "world: {{ space: none }}\nspecies: {{ a: {{ agents: [{{}}, {{ {mates_genes} }}] }} }}"
    ))
    .species(
        "a",
        &format!(
            "params = {{ often = 0.3 }}, genes = {{ {genes} }}, step = function(me)
                  if me.id > 1 then return end
                  local mate = world.agents():where('id', '==', 2):random()
                  for _ = 1, {BROOD} do me:reproduce {{ {arguments} }} end
                end"
        ),
    );
    let mut trial = sketch.open();
    trial.run(1);
    trial
}

fn texts(trial: &Trial, gene: &str) -> Vec<String> {
    trial.session.agents().skip(2).map(|child| child.text(gene).unwrap()).collect()
}

/// Within four standard errors.
#[track_caller]
fn assert_share(values: &[String], wanted: &str, chance: f64) {
    let share = values.iter().filter(|value| *value == wanted).count() as f64 / BROOD as f64;
    assert_near(share, chance, 4.0 * (chance * (1.0 - chance) / BROOD as f64).sqrt());
}

#[test]
fn a_step_goes_up_or_down_at_its_rate_which_may_be_a_parameter_or_a_gene() {
    for rate in ["0.3", "'often'", "'share'", "'hundredths'"] {
        let genes = format!(
            "share = 0.3, hundredths = gene(30, {{ percent = true }}), size = gene(5, {{ step = 2, rate = {rate} }})"
        );
        let sizes = texts(&brood(&genes, "", ""), "size");
        for (size, chance) in [("3", 0.15), ("5", 0.7), ("7", 0.15)] {
            assert_share(&sizes, size, chance);
        }
    }
}

#[test]
fn a_gaussian_mutation_has_its_deviation_and_keeps_within_bounds() {
    let genes = "free = gene(1, { sd = 0.5 }), held = gene(0, { sd = 1, min = 0, max = 1 }), whole = gene(0, { sd = 1, whole = true })";
    let trial = brood(genes, "", "");
    let squares: f64 = trial.numbers("free")[2..].iter().map(|value| (value - 1.0).powi(2)).sum();
    assert_near((squares / BROOD as f64).sqrt(), 0.5, 0.025);
    // The normal distribution below 0, above 1, and within 0.5 of its mean.
    assert_share(&texts(&trial, "held"), "0", 0.5);
    assert_share(&texts(&trial, "held"), "1", 0.1587);
    assert_share(&texts(&trial, "whole"), "0", 0.3829);
    assert!(trial.numbers("whole").iter().all(|value| value.fract() == 0.0));
}

#[test]
fn a_choice_mutates_to_any_other_and_a_list_number_by_number() {
    let genes = "morph = gene('x', { choices = { 'x', 'y', 'z' }, rate = 0.4 }), w = gene({ 0, 5 }, { step = 1, rate = 0.5 })";
    let trial = brood(genes, "", "");
    for (gene, value, chance) in
        [("morph", "x", 0.6), ("morph", "z", 0.2), ("w", "[0,5]", 0.25), ("w", "[1,4]", 0.0625)]
    {
        assert_share(&texts(&trial, gene), value, chance);
    }
}

#[test]
fn at_rate_0_children_are_clones() {
    let genes = "a = gene(0.7, { sd = 1, rate = 0 }), b = gene('x', { choices = { 'x', 'y' } }), c = gene({ 1, 2 }, { step = 1, rate = 0 })";
    let trial = brood(genes, "", "");
    for (gene, value) in [("a", "0.7"), ("b", "x"), ("c", "[1,2]")] {
        assert_eq!(texts(&trial, gene), vec![value; BROOD]);
    }
}

#[test]
fn with_a_mate_each_gene_and_each_number_of_a_list_comes_from_either_parent() {
    let trial = brood("a = 0, b = 0, w = gene({ 0, 0 })", "a: 1, b: 1, w: [1, 1]", "mate = mate");
    let pairs: Vec<String> =
        texts(&trial, "a").into_iter().zip(texts(&trial, "b")).map(|(a, b)| format!("[{a},{b}]")).collect();
    for outcome in ["[0,0]", "[0,1]", "[1,0]", "[1,1]"] {
        assert_share(&pairs, outcome, 0.25);
        assert_share(&texts(&trial, "w"), outcome, 0.25);
    }
}

#[test]
fn a_gene_under_selection_moves_and_a_neutral_one_does_not() {
    let sketch = Sketch::new("world: { space: none }\nspecies: { a: { count: 100 } }\nmetrics: { armour: { mean: a.armour }, hue: { mean: a.hue } }").species(
        "a",
        "genes = { armour = gene(0.5, { min = 0, max = 1, sd = 0.03 }), hue = gene(0.5, { min = 0, max = 1, sd = 0.03 }) },
        step = function(me)
          if me:chance(0.5 - 0.4 * me.armour) then return me:die() end
          if world.count('a') < 200 then me:reproduce() end
        end",
    );
    let ends: Vec<[f64; 2]> = (1..=20)
        .map(|seed| {
            let mut trial = sketch.open_with(Options::new().seed(seed));
            ["armour", "hue"].map(|gene| trial.run(if gene == "armour" { 150 } else { 0 }).metric(gene))
        })
        .collect();
    assert!(ends.iter().all(|[armour, _]| *armour > 0.6), "{ends:?}");
    assert_near(ends.iter().map(|[_, hue]| hue).sum::<f64>() / 20.0, 0.5, 0.1);
}

const BOUNDED: &str = "genes = { n = gene(2, { whole = true, min = 1, max = 4 }), morph = gene('x', { choices = { 'x', 'y' } }), w = gene(0, { length = 2, min = -1, max = 1 }) }";

fn bounded(entry: &str) -> Sketch {
    Sketch::new(&format!("world: {{ size: [4, 4] }}\nspecies:\n  a: {{ {entry} }}")).species("a", BOUNDED)
}

fn genes_of(session: &Session, id: u64) -> [String; 3] {
    ["n", "morph", "w"].map(|gene| session.agent(id).unwrap().text(gene).unwrap())
}

#[test]
fn a_scripts_write_is_held_within_bounds_and_a_file_or_command_out_of_them_is_refused() {
    let sketch = bounded("count: 1");
    sketch.write_species("a", &format!("{BOUNDED}, step = function(me) me.n = 9 print(me.n) me.n = 2.6 me.w[2] = -7 print(pcall(function() me.morph = 'q' end)) end"));
    let mut trial = sketch.open();
    assert!(trial.run(1).printed().starts_with("4; false"));
    for (field, value) in [("n", "5"), ("n", "1.5"), ("morph", "q"), ("w", "[0]"), ("w", "[0, 2]")] {
        assert!(
            trial.session.command(Command::Edit { id: 1, field: field.into(), value: value.into() }).is_err(),
            "{field} {value}"
        );
        assert_says(
            &bounded(&format!("count: 1, genes: {{ {field}: {value} }}")).failure(),
            &["scenario.yaml:3"],
        );
    }
    assert_eq!(genes_of(&trial.session, 1), ["3", "x", "[0,-1]"]);
}

#[test]
fn a_reload_refits_every_agent_to_a_narrower_gene() {
    let sketch = bounded("count: 1, genes: { morph: y }");
    let mut trial = sketch.open();
    trial.session.command(Command::Edit { id: 1, field: "n".into(), value: "4".into() }).unwrap();
    sketch.write_species("a", &BOUNDED.replace("max = 4", "max = 3").replace("length = 2", "length = 3"));
    trial.session.reload().unwrap();
    assert_eq!(genes_of(&trial.session, 1), ["3", "y", "[0,0,0]"]);
}

#[test]
fn a_genome_is_saved_and_spawned_into_another_world() {
    let first = bounded("count: 1, genes: { n: 3, morph: y, w: [0.125, -1] }");
    stdout(&faunarium_in(&first.path(), &["run", ".", "--ticks", "1", "--save", "a.fauna"]));
    stdout(&faunarium_in(&first.path(), &["genome", "a.fauna", "1", "--out", "best.yaml"]));
    let genome = std::fs::read_to_string(first.path().join("best.yaml")).unwrap();

    let second = bounded("count: 1, genome: best.yaml, genes: { n: 1 }").with("model/best.yaml", &genome);
    assert_eq!(genes_of(&second.open().session, 1), ["1", "y", "[0.125,-1]"]);
    let mut third = bounded("count: 0").open().session;
    let id = third.command(Command::SpawnGenome { genome, species: None, at: None }).unwrap().unwrap();
    assert_eq!(genes_of(&third, id), ["3", "y", "[0.125,-1]"]);

    let misspelt = bounded("count: 1, genome: best.yaml").with("model/best.yaml", "genes:\n  morp: y\n");
    assert_says(&misspelt.failure(), &["best.yaml:2", "morph"]);
}

#[test]
fn likely_slips_with_rates_and_choices_are_refused() {
    let refusal = |metrics: &str, genes: &str| {
        Sketch::new(&format!("species: {{ a: }}\n{metrics}"))
            .species("a", &format!("genes = {{ {genes} }}"))
            .failure()
            .to_string()
    };
    assert_says(
        &refusal("", "often = gene(20), size = gene(1, { sd = 1, rate = 'often' })"),
        &["starts at 20", "percent = true"],
    );
    let metric = "metrics: { dark: { count: a, where: morph == drak } }";
    assert_says(
        &refusal(metric, "morph = gene('pale', { choices = { 'pale', 'dark' } })"),
        &["scenario.yaml:2", "`dark`"],
    );
}
