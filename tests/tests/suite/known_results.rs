//! The library's classic models against figures from papers, formulas and independent calculations.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, PI};

use faunarium::{Options, Session};
use faunarium_tests::over_seeds;

use crate::assert_near;

fn open(name: &str, seed: u64, assignments: &[&str]) -> Session {
    let options = Options::new().seed(seed).threads(1).history(0);
    let options = assignments.iter().fold(options, |options, one| options.set(one));
    Session::open(name, &options).unwrap()
}

fn metric_at(session: &mut Session, tick: u64, name: &str) -> f64 {
    while session.tick() < tick {
        session.step().unwrap();
    }
    session.metric(name).unwrap().unwrap()
}

fn metric_at_stop(session: &mut Session, name: &str) -> f64 {
    while session.stopped().is_none() {
        assert!(session.tick() < 100_000, "{} does not stop", session.name());
        session.step().unwrap();
    }
    session.metric(name).unwrap().unwrap()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The mean of a metric when the run stops, over seeds 1 to `runs`. Restarting is far quicker than
/// opening, so a few sessions share the seeds.
fn mean_at_stop(name: &str, assignments: &[&str], runs: u64, metric: &str) -> f64 {
    const SESSIONS: u64 = 4;
    let outcomes = over_seeds(SESSIONS, |first| {
        let mut session = open(name, first, assignments);
        let mut values = Vec::new();
        for seed in (first..=runs).step_by(SESSIONS as usize) {
            session.restart(seed).unwrap();
            values.push(metric_at_stop(&mut session, metric));
        }
        values
    });
    mean(&outcomes.concat())
}

#[test]
fn the_r_pentomino_settles_at_116_cells() {
    let mut session = open("life", 1, &["world.size=[600,600]", "params.pattern=r-pentomino"]);
    let populations = [0, 100, 500, 1103].map(|tick| metric_at(&mut session, tick, "live"));
    assert_eq!(populations, [5.0, 121.0, 174.0, 116.0]);
}

#[test]
fn langtons_ant_builds_a_highway_with_a_period_of_104() {
    let mut session = open("langtons-ant", 1, &[]);
    assert_eq!(metric_at(&mut session, 10_000, "black"), 720.0);

    // Each step adds a black cell or takes one away, as the ant turns right or left.
    let counts: Vec<f64> = (10_000..=11_000).map(|tick| metric_at(&mut session, tick, "black")).collect();
    assert_eq!(counts[1000], 834.0);
    let turns: Vec<f64> = counts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let period = (1..500_usize).find(|&period| turns[period..] == turns[..turns.len() - period]);
    assert_eq!(period, Some(104));
}

#[test]
fn fire_crosses_197_of_the_512_forests_of_3_by_3() {
    let crossed = over_seeds(512, |number| {
        let trees = number - 1;
        let rows = [0_u64, 3, 6].map(|row| [0_u64, 1, 2].map(|column| (trees >> (row + column)) & 1));
        let forest = format!("layers.forest.values={rows:?}");
        let mut session = open("forest-fire", 1, &["world.size=[3,3]", "params.density=0", forest.as_str()]);
        metric_at_stop(&mut session, "crossed")
    });
    assert_eq!(crossed.iter().sum::<f64>(), 197.0);
}

#[test]
fn fire_crosses_half_the_forests_at_the_percolation_threshold() {
    let critical = ["world.size=[64,64]", "params.density=0.592746"];
    assert_near(mean_at_stop("forest-fire", &critical, 4000, "crossed"), 0.505, 0.035);
}

#[test]
fn a_mutant_takes_over_as_often_as_morans_formula_says() {
    let one_in_ten = ["species.resident.count=9", "species.mutant.count=1", "params.fitness=1.5"];
    let fixation = (1.0 - 1.0 / 1.5) / (1.0 - 1.5_f64.powi(-10));
    assert_near(mean_at_stop("moran", &one_in_ten, 10_000, "mutant") / 10.0, fixation, 0.019);
}

/// The share z solves z = 1 - exp(-R0 z).
#[test]
fn an_epidemic_reaches_its_final_size() {
    let town = ["species.person.count=10000", "params.r0=2", "params.duration=1", "params.first_cases=10"];
    assert_near(mean_at_stop("sir", &town, 100, "recovered") / 10_000.0, 0.7968, 0.01);
}

#[test]
fn walkers_mean_squared_displacement_is_their_number_of_steps() {
    let mut session = open("random-walk", 1, &["species.walker.count=10000"]);
    let measured = metric_at(&mut session, 100, "mean_squared_displacement");
    assert_near(measured, 100.0, 4.0);

    // The walkers keep their own accounts, which must agree with where they are.
    let places = session.agents().map(|agent| agent.pos());
    let squares: Vec<f64> = places.map(|[x, y, _]| (x - 50.0).powi(2) + (y - 50.0).powi(2)).collect();
    assert_near(mean(&squares), measured, 1e-6);
}

/// At a noise of 3, single runs differ by more than the tolerance, so this takes a mean.
#[test]
fn noise_lowers_the_order_of_vicseks_flock() {
    for (noise, expected) in [("params.noise=1", 0.945), ("params.noise=2", 0.78), ("params.noise=3", 0.55)] {
        let orders = over_seeds(20, |seed| metric_at(&mut open("vicsek", seed, &[noise]), 500, "order"));
        assert_near(mean(&orders), expected, 0.04);
    }
}

/// y = sin x1 + 7 sin² x2 + 0.1 x3⁴ sin x1
#[test]
fn the_ishigami_function_follows_its_formula() {
    for ([x1, x2, x3], expected) in [
        ([0.0, 0.0, 3.0], 0.0),
        ([FRAC_PI_2, 0.0, 0.0], 1.0),
        ([0.0, FRAC_PI_2, 0.0], 7.0),
        ([FRAC_PI_6, -FRAC_PI_6, 2.0], 0.5 + 1.75 + 0.8),
        ([-FRAC_PI_2, PI, -PI], -1.0 - 0.1 * PI.powi(4)),
    ] {
        let inputs = [format!("params.x1={x1}"), format!("params.x2={x2}"), format!("params.x3={x3}")];
        let mut session = open("ishigami", 1, &[inputs[0].as_str(), inputs[1].as_str(), inputs[2].as_str()]);
        assert_near(metric_at(&mut session, 1, "y"), expected, 1e-9);
    }
}

/// Epstein and Axtell (1996), chapter II: without replacement, metabolism falls and vision rises.
#[test]
fn hunger_on_the_sugarscape_selects_for_low_metabolism_and_long_sight() {
    let changes = over_seeds(8, |seed| {
        let mut session =
            open("sugarscape", seed, &["params.replacement=false", "species.forager.count=400"]);
        [0, 200].map(|tick| ["metabolism", "vision"].map(|name| metric_at(&mut session, tick, name)))
    });
    for [[metabolism, vision], [later_metabolism, later_vision]] in changes {
        assert!(later_metabolism < metabolism, "metabolism went from {metabolism} to {later_metabolism}");
        assert!(later_vision > vision, "vision went from {vision} to {later_vision}");
    }
}

/// The same chapter: with replacement, wealth that starts out uniform grows unequal, with a few rich.
#[test]
fn wealth_on_the_sugarscape_grows_skewed() {
    let outcomes = over_seeds(8, |seed| {
        let mut session = open("sugarscape", seed, &[]);
        let first_gini = metric_at(&mut session, 0, "gini");
        let names = ["forager", "gini", "mean_wealth", "median_wealth"];
        let last = names.map(|name| metric_at(&mut session, 500, name));
        let wealths: Vec<f64> = session.agents().filter_map(|agent| agent.number("wealth")).collect();
        (first_gini, last, wealths)
    });
    for (first_gini, [foragers, gini, mean_wealth, median_wealth], wealths) in outcomes {
        assert_eq!(foragers, 250.0);
        assert!(gini > first_gini, "the Gini coefficient went from {first_gini} to {gini}");
        assert!(mean_wealth > median_wealth, "the mean is {mean_wealth} and the median {median_wealth}");

        // By its definition, the coefficient is half the mean gap between two, over the mean.
        let gaps: Vec<f64> =
            wealths.iter().flat_map(|a| wealths.iter().map(move |b| (a - b).abs())).collect();
        assert_near(gini, mean(&gaps) / (2.0 * mean_wealth), 1e-9);
    }
}

#[test]
fn ants_gather_more_with_trails_than_without() {
    let outcomes = over_seeds(8, |seed| {
        ["params.scent=1", "params.scent=0"].map(|scent| {
            let mut session = open("ants", seed, &[scent]);
            let food = metric_at(&mut session, 0, "food_left");
            let [gathered, carried, left] =
                ["gathered", "carrying", "food_left"].map(|name| metric_at(&mut session, 500, name));
            assert_eq!(gathered + carried + left, food, "food is neither made nor lost");
            gathered
        })
    });
    let best_without = outcomes.iter().map(|pair| pair[1]).fold(0.0, f64::max);
    assert!(outcomes.iter().all(|pair| pair[0] > best_without), "{outcomes:?}");
}
