//! The ways in which a sweep's runs are grouped, each of which becomes a chart.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::chart::{Chart, Curve};
use super::statistics::Moments;
use crate::design::{Design, Factor};
use crate::plan::Plan;
use crate::results::{metric_column, value_text};
use faunarium_base::words;

/// More curves than there are colours would only confuse.
pub(super) const MOST_CURVES: u64 = 7;

/// A path with more values than this is cut into as many bins as follows.
pub(super) const MOST_LEVELS: u64 = 60;

pub(super) const BINS: f64 = 12.0;

/// One way to sort runs into the points of some curves.
pub(super) struct Grouping {
    pub axis: String,
    pub categories: Vec<String>,
    pub names: Vec<String>,
    pub caption: String,
    /// By curve and place: the mean place, then each metric.
    pub groups: BTreeMap<(usize, i64), Vec<Moments>>,
}

impl Grouping {
    pub(super) fn new(axis: &str, names: Vec<String>, caption: &str) -> Self {
        Self {
            axis: axis.into(),
            categories: Vec::new(),
            names,
            caption: caption.into(),
            groups: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, curve: usize, key: i64, place: f64, metrics: &[Option<f64>]) {
        let group =
            self.groups.entry((curve, key)).or_insert_with(|| vec![Moments::default(); metrics.len() + 1]);
        add_each(group, [Some(place)].iter().chain(metrics));
    }

    pub(super) fn chart(&self, index: usize, metric: &str) -> Chart {
        let curve = |(curve, name): (usize, &String)| {
            let groups = self
                .groups
                .range((curve, i64::MIN)..=(curve, i64::MAX))
                .map(|(_, group)| (group[0].mean, group[index + 1]));
            let mut points: Vec<[f64; 4]> = groups
                .filter(|(_, moments)| moments.count > 0)
                .map(|(place, moments)| {
                    let margin = moments.margin().unwrap_or(0.0);
                    [place, moments.mean, moments.mean - margin, moments.mean + margin]
                })
                .collect();
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            Curve { name: name.clone(), points }
        };
        let curves = self.names.iter().enumerate().map(curve).collect();
        Chart {
            metric: metric.into(),
            axis: self.axis.clone(),
            categories: self.categories.clone(),
            curves,
            caption: format!("{}{}", self.caption, self.runs_a_point(index)),
        }
    }

    /// It varies where runs have failed, or have no value for the metric.
    fn runs_a_point(&self, index: usize) -> String {
        let counts = self.groups.values().map(|group| group[index + 1].count).filter(|&count| count > 0);
        match counts.clone().min().zip(counts.max()) {
            None => String::new(),
            Some((least, most)) if least == most => {
                format!(". Each point is of {}.", words::counted(most, "run"))
            }
            Some((least, most)) => {
                format!(". A point is of {} to {} runs.", words::grouped(least), words::grouped(most))
            }
        }
    }
}

pub(super) fn add_each<'a>(all: &mut [Moments], values: impl Iterator<Item = &'a Option<f64>>) {
    all.iter_mut()
        .zip(values)
        .for_each(|(moments, value)| value.iter().for_each(|&value| moments.add(value)));
}

/// How a path's values become places along an axis.
pub(super) enum Scale {
    Exact,
    Binned { low: f64, width: f64 },
    Named,
}

/// As in "params.rain = 2, params.heat = 5".
pub(super) fn label(paths: &[&str], values: impl IntoIterator<Item = Json>) -> String {
    let parts = paths.iter().zip(values).map(|(path, value)| format!("{path} = {}", value_text(&value)));
    parts.collect::<Vec<_>>().join(", ")
}

pub(super) fn level_name(factor: &Factor, level: u64) -> String {
    label(&[&factor.path], [factor.levels.get(level)])
}

fn level_names(factor: &Factor) -> Vec<String> {
    (0..factor.levels.count()).map(|level| level_name(factor, level)).collect()
}

/// A grouping for each path. Of just two factors, one may become the other's curves: that one is given too.
pub(super) fn groupings(design: &Design) -> Vec<(usize, Scale, Option<usize>, Grouping)> {
    let paths = design.paths();
    let levels = |path: usize| design.factors.get(path).map_or(u64::MAX, |factor| factor.levels.count());
    let varying: Vec<usize> = (0..paths.len()).filter(|&path| levels(path) > 1).collect();
    let curves = varying
        .iter()
        .copied()
        .rev()
        .min_by_key(|&path| levels(path))
        .filter(|&path| varying.len() == 2 && levels(path) <= MOST_CURVES);
    let grouping = |(path, values): (usize, Vec<Json>)| {
        let numbers: Option<Vec<f64>> = values.iter().map(Json::as_f64).collect();
        let scale = match numbers {
            Some(_) if levels(path) <= MOST_LEVELS => Scale::Exact,
            Some(numbers) => {
                let (low, high) = numbers
                    .iter()
                    .fold((f64::MAX, f64::MIN), |(low, high), &number| (low.min(number), high.max(number)));
                Scale::Binned { low, width: (high - low) / BINS * (1.0 + 1e-9) }
            }
            None => Scale::Named,
        };
        let caption = match (&scale, varying.len() > 1 && curves.is_none()) {
            (Scale::Binned { .. }, _) => "At the end, over all the runs in each twelfth of the range",
            (_, true) => "At the end, over all the values of the other paths",
            (_, false) => "At the end of the run",
        };
        (
            path,
            scale,
            curves,
            Grouping::new(
                paths[path],
                curves.map_or(vec![String::new()], |factor| level_names(&design.factors[factor])),
                caption,
            ),
        )
    };
    design
        .probe_values()
        .into_iter()
        .enumerate()
        .filter(|(path, _)| varying.contains(path) && Some(*path) != curves)
        .map(grouping)
        .collect()
}

pub(super) fn metrics_of(plan: &Plan, row: &csv::StringRecord) -> Vec<Option<f64>> {
    row.iter().skip(metric_column(plan)).take(plan.metrics.len()).map(|cell| cell.parse().ok()).collect()
}
