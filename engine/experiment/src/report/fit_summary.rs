//! What a fit's tables come to: its estimates, and its accepted runs beside the observations.

use std::collections::{BTreeMap, HashMap};

use faunarium_base::{Result, words};

use super::chart::{Chart, Curve};
use super::groupings::metrics_of;
use super::statistics::median_and_interval;
use crate::design::Design;
use crate::fit::observations::{Observations, at_tick};
use crate::fit::posterior::Accepted;
use crate::fit::proposal::effective_size;
use crate::plan::Plan;
use crate::results::{Folder, RUNS, SERIES, history, tick_column};

/// Below this, the ends of a 95% interval rest on a run or two.
const SMALL_SAMPLE: f64 = 30.0;
/// A median within this share of a prior's end is pressed against it.
const EDGE: f64 = 0.05;

/// What the accepted runs say of one path, by their weights.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// As under `vary`.
    pub path: String,
    /// Half of the weight lies below it.
    pub median: f64,
    /// The 2.5th percentile.
    pub low: f64,
    /// The 97.5th percentile.
    pub high: f64,
    /// That of each accepted run.
    pub(super) values: Vec<f64>,
}

impl Estimate {
    /// The median, the low end and the high end, with the digits that it takes to tell them apart.
    pub fn rounded(&self) -> [String; 3] {
        let (width, size) = (self.high - self.low, self.median.abs());
        let is_narrow = width > 0.0 && width < size / 100.0 && size < 1e15;
        let places = if is_narrow { (1.0 - libm::log10(width).floor()).max(0.0) as usize } else { 0 };
        let shown = |value: f64| if places > 0 { format!("{value:.places$}") } else { words::rounded(value) };
        [self.median, self.low, self.high].map(shown)
    }
}

/// One metric of the accepted runs, and its observations.
pub(super) struct Comparison {
    pub metric: String,
    pub observed: Vec<[f64; 2]>,
    /// One, if the observations are of the run's end.
    pub ticks: Vec<u64>,
    /// By accepted run, and then by tick.
    pub values: Vec<Vec<Option<f64>>>,
    /// Each tick, with the median and the ends of the 95% interval.
    pub band: Vec<[f64; 4]>,
}

/// What a fit has found by the end of its last whole round.
pub struct FitSummary {
    /// How many runs.
    pub accepted: u64,
    /// The distance of the farthest of them.
    pub tolerance: f64,
    /// How many runs of equal weight they are worth.
    pub effective_size: f64,
    /// For each varied path that holds numbers.
    pub estimates: Vec<Estimate>,
    /// Reasons not to take the estimates as they stand.
    pub cautions: Vec<String>,
    /// Those accepted after each round, the nearest first.
    pub(super) rounds: Vec<Vec<Accepted>>,
    pub(super) comparisons: Vec<Comparison>,
    /// By tick, if the model has a calendar.
    pub(super) dates: BTreeMap<u64, String>,
}

/// A run's ticks, each with the metrics that are matched.
type Course = Vec<(u64, Vec<Option<f64>>)>;

impl FitSummary {
    pub(super) fn of(plan: &Plan, folder: &Folder) -> Result<Option<Self>> {
        let rounds =
            history::from_table(plan, folder, plan.runs)?.map_or(Vec::new(), |posterior| posterior.rounds);
        let Some((fit, accepted)) = plan.design.fit.as_ref().zip(rounds.last()) else { return Ok(None) };
        let (courses, dates) = courses(plan, &fit.observations, folder, accepted)?;
        let mut summary = Self {
            accepted: accepted.len() as u64,
            tolerance: accepted.last().map_or(0.0, |farthest| farthest.distance),
            effective_size: if accepted.is_empty() {
                0.0
            } else {
                effective_size(accepted.iter().map(|run| run.weight))
            },
            estimates: estimates(&plan.design, accepted),
            cautions: Vec::new(),
            comparisons: comparisons(plan, &fit.observations, accepted, &courses),
            dates,
            rounds,
        };
        summary.cautions = summary.find_cautions(&plan.design);
        Ok(Some(summary))
    }

    pub(super) fn accepted_runs(&self) -> &[Accepted] {
        self.rounds.last().map_or(&[], Vec::as_slice)
    }

    fn find_cautions(&self, design: &Design) -> Vec<String> {
        if self.accepted == 0 {
            return vec![
                "no run has a distance: each failed, or had no value for a metric when it was observed"
                    .into(),
            ];
        }
        let mut cautions = Vec::new();
        if self.effective_size < SMALL_SAMPLE {
            cautions.push("the intervals rest on few runs; make more, and accept more".into());
        }
        for span in design.spans() {
            let Some(estimate) = self.estimates.iter().find(|estimate| estimate.path == span.path) else {
                continue;
            };
            let [low, high] = [EDGE, 1.0 - EDGE].map(|share| span.at(share).as_f64().unwrap_or(f64::NAN));
            if estimate.median < low || estimate.median > high {
                cautions
                    .push(format!("`{}` lies near an end of its range, which may be too narrow", span.path));
            }
        }
        cautions
    }

    /// For a program that draws only charts.
    pub(super) fn charts(&self) -> Vec<Chart> {
        let chart = |comparison: &Comparison| {
            let observed = comparison.observed.iter().map(|&[tick, value]| [tick, value, value, value]);
            let is_timed = comparison.ticks.len() > 1;
            Chart {
                metric: comparison.metric.clone(),
                axis: "tick".into(),
                categories: if is_timed { Vec::new() } else { vec!["the end".into()] },
                curves: vec![
                    Curve { name: "accepted runs".into(), points: comparison.band.clone() },
                    Curve { name: "observed".into(), points: observed.collect() },
                ],
                caption: "The median of the accepted runs, and the range of 95% of them".into(),
            }
        };
        self.comparisons.iter().map(chart).collect()
    }
}

pub(super) fn estimates(design: &Design, accepted: &[Accepted]) -> Vec<Estimate> {
    let rows: Vec<_> = accepted.iter().map(|accepted| design.values(design.place(accepted.run).0)).collect();
    let estimate = |(index, path): (usize, &str)| {
        let values: Vec<f64> = rows.iter().map(|row| row.get(index)?.as_f64()).collect::<Option<_>>()?;
        let [median, low, high] =
            median_and_interval(values.iter().copied().zip(accepted.iter().map(|run| run.weight)))?;
        Some(Estimate { path: path.to_owned(), median, low, high, values })
    };
    design.paths().into_iter().enumerate().filter_map(estimate).collect()
}

/// That of each accepted run, and the dates of their ticks. The run's end counts as tick 0, as in its observations.
fn courses(
    plan: &Plan,
    observations: &Observations,
    folder: &Folder,
    accepted: &[Accepted],
) -> Result<(Vec<Course>, BTreeMap<u64, String>)> {
    let ranks: HashMap<u64, usize> =
        accepted.iter().enumerate().map(|(rank, run)| (run.run + 1, rank)).collect();
    let is_timed = !observations.ticks.is_empty();
    let tick_column = tick_column(plan);
    let mut courses = vec![Course::new(); accepted.len()];
    let mut dates = BTreeMap::new();
    for row in folder.rows_of(if is_timed { SERIES } else { RUNS })? {
        let row = row?;
        let number = |column: usize| row.get(column)?.parse::<u64>().ok();
        let Some(&rank) = number(0).and_then(|run| ranks.get(&run)) else { continue };
        let tick = number(tick_column).filter(|_| is_timed).unwrap_or(0);
        let metrics = metrics_of(plan, &row);
        let matched = observations.metrics.iter().map(|observed| *metrics.get(observed.metric)?);
        courses[rank].push((tick, matched.collect()));
        if let Some(date) = row.get(tick_column + 1).filter(|_| plan.has_dates) {
            dates.entry(tick).or_insert_with(|| date.to_owned());
        }
    }
    Ok((courses, dates))
}

fn comparisons(
    plan: &Plan,
    observations: &Observations,
    accepted: &[Accepted],
    courses: &[Course],
) -> Vec<Comparison> {
    let first = courses.iter().find_map(|course| course.first()).map_or(0, |(tick, _)| *tick);
    let ticks: Vec<u64> = match observations.ticks.last() {
        Some(&last) => plan.design.series_ticks(first).take_while(|&tick| tick <= last).collect(),
        None => vec![0],
    };
    let mut comparisons = Vec::new();
    for (index, observed) in observations.metrics.iter().enumerate() {
        let of_run = |course: &Course| ticks.iter().map(|&tick| at_tick(course, tick)?[index]).collect();
        let values: Vec<Vec<Option<f64>>> = courses.iter().map(of_run).collect();
        let spread = |(place, &tick): (usize, &u64)| {
            let weighted =
                values.iter().zip(accepted).filter_map(|(values, run)| Some((values[place]?, run.weight)));
            median_and_interval(weighted).map(|[median, low, high]| [tick as f64, median, low, high])
        };
        comparisons.push(Comparison {
            metric: plan.metrics[observed.metric].clone(),
            observed: observed.points.iter().map(|&(tick, value)| [tick as f64, value]).collect(),
            band: ticks.iter().enumerate().filter_map(spread).collect(),
            ticks: ticks.clone(),
            values,
        });
    }
    comparisons
}
