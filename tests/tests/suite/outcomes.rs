//! Over 40 seeds, the three benchmark models end as they do on Mesa.
//!
//! The two platforms draw different random numbers, so means are compared, not single runs.
//! With `--nocapture` these tests print the rows of the agreement table in docs/benchmarks.md.

use std::collections::HashMap;

use faunarium::{Options, Session};
use faunarium_tests::models::{Model, Size};

const SEEDS: u64 = 40;
/// Means drawn from one model are this far apart about once in ten thousand comparisons.
const STANDARD_ERRORS_ALLOWED: f64 = 4.0;

/// Each outcome's name, mean and sample standard deviation over 40 reference runs (seeds 1 to 40)
/// of the same rules on Mesa 3.2.0. Those runs were made apart from the models in tests/peers.
fn reference(model: Model, size: Size) -> &'static [(&'static str, f64, f64)] {
    match (model, size) {
        (Model::WolfSheep, Size::Small) => &[
            ("sheep", 89.55, 15.84),
            ("wolf", 19.875, 8.835),
            ("grass", 230.8, 36.81),
            ("agent_steps", 10816.15, 366.7),
        ],
        (Model::WolfSheep, Size::Large) => &[
            ("sheep", 1371.6, 99.88),
            ("wolf", 2387.125, 139.8),
            ("grass", 5957.35, 181.3),
            ("agent_steps", 384006.8, 3769.0),
        ],
        (Model::Boids, Size::Small) => {
            &[("polarisation", 0.2138828, 0.0983), ("mean_neighbours", 4.0715, 0.5313)]
        }
        (Model::Boids, Size::Large) => {
            &[("polarisation", 0.1339527, 0.07208), ("mean_neighbours", 51.81363, 11.49)]
        }
        (Model::Schelling, Size::Small) => {
            &[("agents", 1000.0, 0.0), ("happy", 0.998, 0.001261), ("same_group_share", 0.859063, 0.01314)]
        }
        (Model::Schelling, Size::Large) => &[
            ("agents", 8000.0, 0.0),
            ("happy", 0.9996281, 0.0004362),
            ("same_group_share", 0.8201776, 0.009294),
        ],
    }
}

#[test]
fn small_wolf_sheep_agrees_with_mesa() {
    assert_agreement(Model::WolfSheep, Size::Small);
}

#[test]
fn large_wolf_sheep_agrees_with_mesa() {
    assert_agreement(Model::WolfSheep, Size::Large);
}

#[test]
fn small_boids_agree_with_mesa() {
    assert_agreement(Model::Boids, Size::Small);
}

#[test]
fn large_boids_agree_with_mesa() {
    assert_agreement(Model::Boids, Size::Large);
}

#[test]
fn small_schelling_agrees_with_mesa() {
    assert_agreement(Model::Schelling, Size::Small);
}

#[test]
fn large_schelling_agrees_with_mesa() {
    assert_agreement(Model::Schelling, Size::Large);
}

#[test]
fn grass_that_regrows_a_tick_early_is_told_apart() {
    let nine_ticks = "layers.grass.regrow=0.112";
    assert_told_apart(Model::WolfSheep, Size::Large, nine_ticks, "grass");
}

#[test]
fn birds_that_see_further_are_told_apart() {
    let further = "species.boid.params.sight=7";
    assert_told_apart(Model::Boids, Size::Small, further, "mean_neighbours");
}

#[test]
fn residents_who_want_one_neighbour_fewer_are_told_apart() {
    let fewer = "params.wanted=2";
    assert_told_apart(Model::Schelling, Size::Small, fewer, "same_group_share");
}

#[test]
fn boids_flock_under_simultaneous_updates() {
    let sky = Sky::of(Size::Large);
    let mut session = open(Model::Boids, &simultaneous_boids());
    let mut alignments = Vec::new();
    for seed in 1..=10 {
        session.restart(seed).unwrap();
        let scattered = sky.mean_neighbours(&places(&session));
        Model::Boids.run(&mut session).unwrap();
        let before = places(&session);
        let gathered = sky.mean_neighbours(&before);
        assert!(
            gathered > 2.0 * scattered,
            "seed {seed}: birds in sight went from {scattered} to {gathered}"
        );
        session.step().unwrap();
        alignments.push(sky.alignment(&before, &places(&session)));
    }
    // Cohesion dominates, so these birds swarm more than they align: a run gives 0.10 ± 0.03,
    // and 0.00 ± 0.01 without the alignment rule.
    assert!(Summary::of(&alignments).mean > 0.05, "{alignments:?}");
}

#[test]
fn simultaneous_boids_fly_differently_from_sequential_ones() {
    let after_a_tick = |options: Options| {
        let mut session = open(Model::Boids, &options.seed(1));
        session.step().unwrap();
        places(&session)
    };
    let sequential = Model::Boids.options(Size::Large);
    assert_ne!(after_a_tick(simultaneous_boids()), after_a_tick(sequential));
}

fn simultaneous_boids() -> Options {
    let options = Model::Boids.options(Size::Large);
    options.set("species.boid.update=simultaneous")
}

fn assert_agreement(model: Model, size: Size) {
    let planned_ticks = open(model, &model.options(size)).planned_ticks();
    assert_eq!(planned_ticks, Some(model.ticks()));

    let comparisons = compare(model, size, &model.options(size));
    for comparison in &comparisons {
        println!("| {model} | {size} | {comparison} |");
    }
    let differing: Vec<_> = comparisons.iter().filter(|each| !each.agrees()).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}

fn assert_told_apart(model: Model, size: Size, changed_rule: &str, outcome: &str) {
    let comparisons = compare(model, size, &model.options(size).set(changed_rule));
    let differs = |each: &Comparison| each.outcome == outcome && !each.agrees();
    assert!(comparisons.iter().any(differs), "{comparisons:#?}");
}

fn open(model: Model, options: &Options) -> Session {
    Session::open(model.name(), options).unwrap_or_else(|error| panic!("{error}"))
}

fn compare(model: Model, size: Size, options: &Options) -> Vec<Comparison> {
    let reference = reference(model, size);
    let mut samples = vec![Vec::new(); reference.len()];
    let mut session = open(model, options);
    for seed in 1..=SEEDS {
        session.restart(seed).unwrap();
        model.run(&mut session).unwrap();
        for (sample, (outcome, ..)) in samples.iter_mut().zip(reference) {
            sample.push(measure(outcome, size, &mut session));
        }
    }
    (reference.iter().zip(samples))
        .map(|(&(outcome, mean, deviation), sample)| Comparison {
            outcome,
            faunarium: Summary::of(&sample),
            mesa: Summary { mean, deviation },
        })
        .collect()
}

fn measure(outcome: &str, size: Size, session: &mut Session) -> f64 {
    match outcome {
        "agent_steps" => session.agent_steps() as f64,
        "agents" => session.agents().count() as f64,
        "mean_neighbours" => Sky::of(size).mean_neighbours(&places(session)),
        "same_group_share" => same_group_share(size, session),
        metric => session.metric(metric).unwrap().expect("a value"),
    }
}

#[derive(Debug)]
struct Summary {
    mean: f64,
    deviation: f64,
}

impl Summary {
    fn of(sample: &[f64]) -> Summary {
        let count = sample.len() as f64;
        let mean = sample.iter().sum::<f64>() / count;
        let squares: f64 = sample.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (squares / (count - 1.0)).sqrt();
        Summary { mean, deviation }
    }
}

#[derive(Debug)]
struct Comparison {
    outcome: &'static str,
    faunarium: Summary,
    mesa: Summary,
}

impl Comparison {
    /// The difference of the means, in standard errors of that difference.
    fn gap(&self) -> f64 {
        let difference = self.faunarium.mean - self.mesa.mean;
        if difference == 0.0 {
            // An outcome that never varies has no standard error to divide by.
            return 0.0;
        }
        difference / self.faunarium.deviation.hypot(self.mesa.deviation) * (SEEDS as f64).sqrt()
    }

    fn agrees(&self) -> bool {
        self.gap().abs() <= STANDARD_ERRORS_ALLOWED
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let decimals = match self.mesa.mean {
            100.0.. => 0,
            1.0.. => 2,
            _ => 4,
        };
        write!(formatter, "`{}` | ", self.outcome)?;
        for Summary { mean, deviation } in [&self.faunarium, &self.mesa] {
            write!(formatter, "{mean:.decimals$} ± {deviation:.decimals$} | ")?;
        }
        write!(formatter, "{:+.1}", self.gap())
    }
}

type Place = [f64; 2];

fn places(session: &Session) -> Vec<Place> {
    let positions = session.agents().map(|agent| agent.pos());
    positions.map(|[x, y, _]| [x, y]).collect()
}

/// The boids' wrapped square, searched pair by pair so that the engine's queries play no part.
struct Sky {
    side: f64,
    sight: f64,
}

impl Sky {
    fn of(size: Size) -> Sky {
        let (side, sight) = match size {
            Size::Small => (100.0, 5.0),
            Size::Large => (150.0, 15.0),
        };
        Sky { side, sight }
    }

    fn offset(&self, from: Place, to: Place) -> [f64; 2] {
        let shortest = |along: f64| along - self.side * (along / self.side).round();
        [shortest(to[0] - from[0]), shortest(to[1] - from[1])]
    }

    fn pairs_in_sight(&self, birds: &[Place]) -> Vec<(usize, usize)> {
        (0..birds.len())
            .flat_map(|one| (0..one).map(move |other| (one, other)))
            .filter(|&(one, other)| {
                let [dx, dy] = self.offset(birds[one], birds[other]);
                dx * dx + dy * dy <= self.sight * self.sight
            })
            .collect()
    }

    /// How many other birds a bird sees, on average.
    fn mean_neighbours(&self, birds: &[Place]) -> f64 {
        2.0 * self.pairs_in_sight(birds).len() as f64 / birds.len() as f64
    }

    /// The mean cosine between the unit steps of birds in sight of each other: 0 if unrelated.
    fn alignment(&self, before: &[Place], after: &[Place]) -> f64 {
        let step = |bird: usize| self.offset(before[bird], after[bird]);
        let cosine = |&(one, other): &(usize, usize)| {
            let (one, other) = (step(one), step(other));
            one[0] * other[0] + one[1] * other[1]
        };
        let pairs = self.pairs_in_sight(before);
        pairs.iter().map(cosine).sum::<f64>() / pairs.len() as f64
    }
}

/// Of all pairs of residents within the radius of each other, the share that are of one group.
/// The mean of each resident's own share is a different figure, about 0.01 higher.
fn same_group_share(size: Size, session: &Session) -> f64 {
    let radius = match size {
        Size::Small => 1,
        Size::Large => 2,
    };
    let residents: Vec<_> = session.agents().collect();
    let groups: HashMap<(i32, i32), &str> = (residents.iter())
        .map(|resident| {
            let [x, y, _] = resident.pos();
            ((x as i32, y as i32), resident.species())
        })
        .collect();
    assert_eq!(groups.len(), residents.len(), "two residents share a cell");

    let (mut alike, mut pairs) = (0, 0);
    for (&(x, y), group) in &groups {
        let square = (-radius..=radius).flat_map(|dx| (-radius..=radius).map(move |dy| (dx, dy)));
        let around = square.filter(|&offset| offset != (0, 0));
        for other in around.filter_map(|(dx, dy)| groups.get(&(x + dx, y + dy))) {
            pairs += 1;
            alike += u32::from(other == group);
        }
    }
    f64::from(alike) / f64::from(pairs)
}
