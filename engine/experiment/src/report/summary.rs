//! What a folder's tables come to, as charts that the report and the editor both draw.

use std::collections::{BTreeMap, HashSet};

use super::chart::{Chart, Curve};
use super::fit_summary::FitSummary;
use super::groupings::{Scale, add_each, groupings, label, metrics_of};
use super::over_time::over_time;
use super::statistics::{Moments, sobol_indices};
use crate::design::{Design, Sample};
use crate::plan::Plan;
use crate::results::Folder;
use crate::results::value_text;
use faunarium_base::Result;

const MOST_TABLED: usize = 200;
const MOST_SOBOL_OUTCOMES: u64 = 50_000_000;

/// The indices of one metric, at one combination of the values that are not sampled.
pub struct Sensitivity {
    pub metric: String,
    pub setting: String,
    pub indices: Vec<[[f64; 3]; 2]>,
}

/// What a folder's tables come to.
#[derive(Default)]
pub struct Summary {
    /// How many runs they hold.
    pub runs: u64,
    /// Each error, with how many runs had it and the first that did.
    pub(super) errors: BTreeMap<String, (u64, u64)>,
    /// Metric by metric.
    pub charts: Vec<Chart>,
    /// What a fit has found, once it has a whole round.
    pub fit: Option<FitSummary>,
    /// For the first settings, each metric.
    pub(super) table: Vec<Vec<Moments>>,
    pub(super) sensitivities: Vec<Sensitivity>,
}

impl Summary {
    /// It takes the runs that are there, so it serves for a sweep that was stopped too.
    pub fn of(plan: &Plan, folder: &Folder) -> Result<Self> {
        let (design, width) = (&plan.design, plan.metrics.len());
        let mut summary = Self { fit: FitSummary::of(plan, folder)?, ..Self::default() };
        // A fit's runs crowd where it looked, so means over them would say nothing of the model.
        let mut groupings = if design.is_in_rounds() { Vec::new() } else { groupings(design) };
        let has_indices = matches!(design.sample, Some(Sample::Sobol { .. }))
            && design.settings() * width as u64 <= MOST_SOBOL_OUTCOMES;
        let mut by_setting = vec![
            vec![Moments::default(); width];
            design.settings().min(if has_indices { u64::MAX } else { MOST_TABLED as u64 })
                as usize
        ];
        let mut failed = HashSet::new();
        for (run, row) in (0..plan.runs).zip(folder.rows()?) {
            let (row, setting) = (row?, design.place(run).0);
            summary.runs += 1;
            if let Some(error) = row.iter().next_back().filter(|error| !error.is_empty()) {
                failed.extend(design.has_series().then_some(run));
                // Without who was acting and when, many runs share one error.
                let general = error.rsplit_once("; ").map_or(error, |(general, _)| general);
                let general = if summary.errors.len() < MOST_TABLED || summary.errors.contains_key(general) {
                    general
                } else {
                    "others"
                };
                summary.errors.entry(general.to_owned()).or_insert((0, run + 1)).0 += 1;
                continue;
            }
            let (metrics, values, levels) =
                (metrics_of(plan, &row), design.values(setting), design.levels_of(setting));
            by_setting.get_mut(setting as usize).into_iter().for_each(|all| add_each(all, metrics.iter()));
            for (path, scale, curves, grouping) in &mut groupings {
                let number = values[*path].as_f64().unwrap_or(0.0);
                let (key, place) = match *scale {
                    Scale::Exact => (levels[*path] as i64, number),
                    Scale::Binned { low, width } => (((number - low) / width) as i64, number),
                    Scale::Named => {
                        let name = value_text(&values[*path]);
                        let known = grouping.categories.iter().position(|known| *known == name);
                        let place = known.unwrap_or(grouping.categories.len());
                        grouping.categories.extend(known.is_none().then_some(name));
                        (place as i64, place as f64)
                    }
                };
                grouping.add(curves.map_or(0, |factor| levels[factor] as usize), key, place, &metrics);
            }
        }
        let counts = |run: u64| run < summary.runs && !failed.contains(&run);
        let over_time = design
            .series
            .filter(|_| !design.is_in_rounds())
            .map(|_| over_time(plan, folder, counts))
            .transpose()?;
        for (index, metric) in plan.metrics.iter().enumerate() {
            summary.charts.extend(
                groupings
                    .iter()
                    .map(|(.., grouping)| grouping)
                    .chain(&over_time)
                    .map(|grouping| grouping.chart(index, metric)),
            );
            has_indices.then(|| {
                summary.add_sensitivities(design, metric, by_setting.iter().map(|all| all[index]).collect())
            });
        }
        if let Some(fit) = summary.fit.as_ref().filter(|_| design.is_in_rounds()) {
            summary.charts = fit.charts();
        }
        by_setting.truncate(MOST_TABLED);
        Ok(Self { table: by_setting, ..summary })
    }

    /// A line for each error.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.errors.iter().map(|(error, (count, first))| {
            format!(
                "{} failed, the first being run {first}: {error}",
                faunarium_base::words::counted(*count, "run")
            )
        })
    }

    fn add_sensitivities(&mut self, design: &Design, metric: &str, outcomes: Vec<Moments>) {
        let (paths, rows) = (design.paths(), design.sample_rows() as usize);
        let (fixed, sampled) = paths.split_at(design.factors.len());
        for (first, block) in (0..).step_by(rows).zip(outcomes.chunks(rows)) {
            let means: Vec<f64> =
                block.iter().map(|moments| if moments.count > 0 { moments.mean } else { f64::NAN }).collect();
            let points: Vec<&[f64]> = means
                .chunks(sampled.len() + 2)
                .filter(|point| point.iter().all(|mean| !mean.is_nan()))
                .collect();
            let Some(indices) = sobol_indices(&points) else { continue };
            let setting = label(fixed, design.values(first));
            let curve = |(order, name): (usize, &str)| {
                let point = |(input, indices): (usize, &[[f64; 3]; 2])| {
                    [input as f64, indices[order][0], indices[order][1], indices[order][2]]
                };
                Curve { name: name.into(), points: indices.iter().enumerate().map(point).collect() }
            };
            self.charts.push(Chart {
                metric: metric.into(),
                axis: format!("Sobol indices{}{setting}", if setting.is_empty() { "" } else { " at " }),
                categories: sampled.iter().map(|&path| path.to_owned()).collect(),
                curves: ["first order", "total"].into_iter().enumerate().map(curve).collect(),
                caption: format!(
                    "The share of its variance that each explains, alone and in all, from {} points",
                    points.len()
                ),
            });
            self.sensitivities.push(Sensitivity { metric: metric.into(), setting, indices });
        }
    }
}
