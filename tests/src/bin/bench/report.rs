//! The benchmark's two tables: how long each side took, and how its runs ended.

use faunarium_tests::models::{Model, Size};

use crate::comparison::Comparison;
use crate::run::{Outcome, Run};
use crate::table;

const TIME_HEADINGS: [&str; 10] = [
    "model",
    "size",
    "Faunarium",
    "cold",
    "Rust",
    "Mesa",
    "Mesa / Faunarium",
    "target",
    "Faunarium / Rust",
    "target",
];
const OUTCOME_HEADINGS: [&str; 6] = ["model", "size", "metric", "Faunarium", "Rust", "Mesa"];
const ABSENT: &str = "-";

/// The most that a large run may take, as a multiple of the hand-written Rust's time.
fn target(model: Model) -> f64 {
    match model {
        Model::Boids => 1.0,
        Model::WolfSheep | Model::Schelling => 2.5,
    }
}

pub fn render(comparisons: &[Comparison], runs: u64) -> String {
    let times: Vec<_> = comparisons.iter().map(time_row).collect();
    let outcomes: Vec<_> = comparisons.iter().flat_map(outcome_rows).collect();
    format!(
        "Milliseconds for a run on one thread, set-up included: the median of {runs}.\n\
         Cold is Faunarium with loading and a new VM. Rust is hand-written for each model.\n\
         A ratio is the median of the ratios for each seed.\n\n\
         {}\n\
         Mean final values of the same runs. Each side draws its own random numbers.\n\n\
         {}",
        table::render(&TIME_HEADINGS, 2, &times),
        table::render(&OUTCOME_HEADINGS, 3, &outcomes),
    )
}

fn time_row(comparison: &Comparison) -> Vec<String> {
    let under_mesa = median_ratio(&comparison.mesa, &comparison.faunarium);
    let least = if comparison.size == Size::Large { 125.0 } else { 75.0 };
    let over_rust = median_ratio(&comparison.faunarium, &comparison.rust);
    vec![
        comparison.model.to_string(),
        comparison.size.to_string(),
        cell(median_milliseconds(&comparison.faunarium)),
        cell(median_milliseconds(&comparison.faunarium_cold)),
        cell(median_milliseconds(&comparison.rust)),
        cell(median_milliseconds(&comparison.mesa)),
        cell(under_mesa),
        under_mesa.map_or(ABSENT.into(), |ratio| {
            format!(">= {least} {}", if ratio >= least { "met" } else { "MISSED" })
        }),
        cell(over_rust),
        over_rust.map_or(ABSENT.into(), |ratio| verdict(comparison.model, ratio)),
    ]
}

fn verdict(model: Model, over_rust: f64) -> String {
    let target = target(model);
    let verdict = if over_rust <= target { "met" } else { "MISSED" };
    format!("<= {target:.1} {verdict}")
}

fn outcome_rows(comparison: &Comparison) -> Vec<Vec<String>> {
    let row = |name: &str, value: &dyn Fn(&Outcome) -> f64| {
        vec![
            comparison.model.to_string(),
            comparison.size.to_string(),
            name.to_string(),
            cell(mean(&comparison.faunarium, value)),
            cell(mean(&comparison.rust, value)),
            cell(mean(&comparison.mesa, value)),
        ]
    };
    let names = comparison.model.metric_names().iter().enumerate();
    names
        .map(|(index, name)| row(name, &|outcome| outcome.metrics[index]))
        .chain([row("agent steps", &|outcome| outcome.agent_steps as f64)])
        .collect()
}

fn median_milliseconds(runs: &[Run]) -> Option<f64> {
    median(runs.iter().map(|run| run.seconds * 1000.0))
}

/// Seed by seed: runs made a moment apart met the same load, which two medians may not have.
fn median_ratio(above: &[Run], below: &[Run]) -> Option<f64> {
    let pairs = above.iter().zip(below);
    median(pairs.map(|(above, below)| above.seconds / below.seconds))
}

pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

fn mean(runs: &[Run], value: impl Fn(&Outcome) -> f64) -> Option<f64> {
    let total: f64 = runs.iter().map(|run| value(&run.outcome)).sum();
    (!runs.is_empty()).then(|| total / runs.len() as f64)
}

/// At least three significant figures, for values from 0.01 up.
fn cell(value: Option<f64>) -> String {
    let Some(value) = value else {
        return ABSENT.into();
    };
    let decimals = match value {
        100.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 4,
    };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {

    use super::*;

    fn runs(milliseconds: &[f64]) -> Vec<Run> {
        let run = |milliseconds: &f64| Run {
            seconds: milliseconds / 1000.0,
            outcome: Outcome { agent_steps: 0, metrics: Vec::new() },
        };
        milliseconds.iter().map(run).collect()
    }

    #[test]
    fn a_row_holds_medians_and_judges_the_ratio_seed_by_seed() {
        let row = |model| {
            let comparison = Comparison {
                model,
                size: Size::Large,
                faunarium: runs(&[900.0, 10.0, 15.0]),
                faunarium_cold: runs(&[40.0, 60.0]),
                rust: runs(&[10.0, 5.0, 15.0]),
                mesa: Vec::new(),
            };
            time_row(&comparison)[2..].join(" | ")
        };
        assert_eq!(row(Model::Boids), "15.0 | 50.0 | 10.0 | - | - | - | 2.00 | <= 1.0 MISSED");
        assert_eq!(row(Model::Schelling), "15.0 | 50.0 | 10.0 | - | - | - | 2.00 | <= 2.5 met");
    }
}
