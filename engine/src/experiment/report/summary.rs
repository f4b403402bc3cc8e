//! What a folder's tables come to, as figures that the report and the editor both draw.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::statistics::{Moments, sobol_indices};
use crate::base::Result;
use crate::experiment::design::{Design, Sample};
use crate::experiment::results::{SERIES, value_text};
use crate::experiment::{Folder, Plan};

/// More curves than there are colours would only confuse.
const MOST_CURVES: u64 = 7;
/// A path with more values than this is cut into as many bins as follows.
const MOST_LEVELS: u64 = 60;
const BINS: f64 = 12.0;
const MOST_TABLED: usize = 200;
const MOST_SOBOL_OUTCOMES: u64 = 50_000_000;

/// Each point is a place along the axis, a mean, and the ends of its 95% interval.
#[derive(Clone, Debug)]
pub struct Curve {
    pub name: String,
    pub points: Vec<[f64; 4]>,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub metric: String,
    /// What runs along it.
    pub axis: String,
    /// If that is not a number, the name of each place from 0 on.
    pub categories: Vec<String>,
    pub curves: Vec<Curve>,
    /// How to read it.
    pub caption: String,
}

/// The indices of one metric, at one combination of the values that are not sampled.
pub struct Sensitivity {
    pub metric: String,
    pub setting: String,
    pub indices: Vec<[[f64; 3]; 2]>,
}

#[derive(Default)]
pub struct Summary {
    pub runs: u64,
    /// Each error, with how many runs had it and the first that did.
    pub errors: BTreeMap<String, (u64, u64)>,
    pub figures: Vec<Figure>,
    /// For the first settings, each metric.
    pub(super) table: Vec<Vec<Moments>>,
    pub(super) sensitivities: Vec<Sensitivity>,
}

/// One way to sort runs into the points of some curves.
struct Cut {
    axis: String,
    categories: Vec<String>,
    names: Vec<String>,
    caption: String,
    /// By curve and place: the mean place, then each metric.
    groups: BTreeMap<(usize, i64), Vec<Moments>>,
}

impl Cut {
    fn new(axis: &str, names: Vec<String>, caption: &str) -> Self {
        Self {
            axis: axis.into(),
            categories: Vec::new(),
            names,
            caption: caption.into(),
            groups: BTreeMap::new(),
        }
    }

    fn add(&mut self, curve: usize, key: i64, place: f64, metrics: &[Option<f64>]) {
        let group =
            self.groups.entry((curve, key)).or_insert_with(|| vec![Moments::default(); metrics.len() + 1]);
        add_each(group, [Some(place)].iter().chain(metrics));
    }

    fn figure(&self, index: usize, metric: &str) -> Figure {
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
        Figure {
            metric: metric.into(),
            axis: self.axis.clone(),
            categories: self.categories.clone(),
            curves,
            caption: self.caption.clone(),
        }
    }
}

fn add_each<'a>(all: &mut [Moments], values: impl Iterator<Item = &'a Option<f64>>) {
    all.iter_mut()
        .zip(values)
        .for_each(|(moments, value)| value.iter().for_each(|&value| moments.add(value)));
}

/// How a path's values become places along an axis.
enum Scale {
    Exact,
    Binned { low: f64, width: f64 },
    Named,
}

fn level_names(design: &Design, factor: usize) -> Vec<String> {
    let factor = &design.factors[factor];
    (0..factor.levels.count())
        .map(|level| format!("{} = {}", factor.path, value_text(&factor.levels.get(level))))
        .collect()
}

/// A cut for each path. Of just two factors, one may become the other's curves: that one is given too.
fn cuts(design: &Design) -> Vec<(usize, Scale, Option<usize>, Cut)> {
    let paths = design.paths();
    let levels = |path: usize| design.factors.get(path).map_or(u64::MAX, |factor| factor.levels.count());
    let varying: Vec<usize> = (0..paths.len()).filter(|&path| levels(path) > 1).collect();
    let curves = varying
        .iter()
        .copied()
        .rev()
        .min_by_key(|&path| levels(path))
        .filter(|&path| varying.len() == 2 && levels(path) <= MOST_CURVES);
    let cut = |(path, values): (usize, Vec<Json>)| {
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
            Cut::new(
                paths[path],
                curves.map_or(vec![String::new()], |factor| level_names(design, factor)),
                caption,
            ),
        )
    };
    design
        .telling_values()
        .into_iter()
        .enumerate()
        .filter(|(path, _)| varying.contains(path) && Some(*path) != curves)
        .map(cut)
        .collect()
}

fn metrics_of(plan: &Plan, row: &csv::StringRecord) -> Vec<Option<f64>> {
    row.iter().skip(tick_column(plan) + 1).take(plan.metrics.len()).map(|cell| cell.parse().ok()).collect()
}

fn tick_column(plan: &Plan) -> usize {
    4 + plan.design.paths().len()
}

impl Summary {
    /// It takes the runs that are there, so it serves for a sweep that was stopped too.
    pub fn of(plan: &Plan, folder: &Folder) -> Result<Self> {
        let (design, width) = (&plan.design, plan.metrics.len());
        let (mut summary, mut cuts) = (Self::default(), cuts(design));
        let has_indices = matches!(design.sample, Some(Sample::Sobol { .. }))
            && design.settings() * width as u64 <= MOST_SOBOL_OUTCOMES;
        let mut by_setting = vec![
            vec![Moments::default(); width];
            design.settings().min(if has_indices { u64::MAX } else { MOST_TABLED as u64 })
                as usize
        ];
        for (run, row) in (0..plan.runs).zip(folder.rows()?) {
            let (row, setting) = (row?, design.place(run).0);
            summary.runs += 1;
            if let Some(error) = row.iter().next_back().filter(|error| !error.is_empty()) {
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
            for (path, scale, curves, cut) in &mut cuts {
                let number = values[*path].as_f64().unwrap_or(0.0);
                let (key, place) = match *scale {
                    Scale::Exact => (levels[*path] as i64, number),
                    Scale::Binned { low, width } => (((number - low) / width) as i64, number),
                    Scale::Named => {
                        let name = value_text(&values[*path]);
                        let known = cut.categories.iter().position(|known| *known == name);
                        let place = known.unwrap_or(cut.categories.len());
                        cut.categories.extend(known.is_none().then_some(name));
                        (place as i64, place as f64)
                    }
                };
                cut.add(curves.map_or(0, |factor| levels[factor] as usize), key, place, &metrics);
            }
        }
        let over_time = design.series.map(|every| over_time(plan, folder, every)).transpose()?;
        for (index, metric) in plan.metrics.iter().enumerate() {
            summary.figures.extend(
                cuts.iter().map(|(.., cut)| cut).chain(&over_time).map(|cut| cut.figure(index, metric)),
            );
            has_indices.then(|| {
                summary.add_sensitivities(design, metric, by_setting.iter().map(|all| all[index]).collect())
            });
        }
        by_setting.truncate(MOST_TABLED);
        Ok(Self { table: by_setting, ..summary })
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
            let setting = fixed
                .iter()
                .zip(design.values(first))
                .map(|(path, value)| format!("{path} = {}", value_text(&value)))
                .collect::<Vec<_>>()
                .join(", ");
            let curve = |(order, name): (usize, &str)| {
                let point = |(input, indices): (usize, &[[f64; 3]; 2])| {
                    [input as f64, indices[order][0], indices[order][1], indices[order][2]]
                };
                Curve { name: name.into(), points: indices.iter().enumerate().map(point).collect() }
            };
            self.figures.push(Figure {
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

/// A curve for each setting if they are few, and otherwise for some values of the first factor.
fn over_time(plan: &Plan, folder: &Folder, every: u64) -> Result<Cut> {
    let design = &plan.design;
    let is_by_setting = design.settings() <= MOST_CURVES || design.factors.is_empty();
    let count = if is_by_setting { design.settings() } else { design.factors[0].levels.count() };
    let shown: Vec<u64> = (0..count.min(MOST_CURVES))
        .map(|curve| curve * (count - 1) / (count.min(MOST_CURVES) - 1).max(1))
        .collect();
    let name = |&curve: &u64| match is_by_setting {
        true => design
            .paths()
            .iter()
            .zip(design.values(curve))
            .map(|(path, value)| format!("{path} = {}", value_text(&value)))
            .collect::<Vec<_>>()
            .join(", "),
        false => format!("{} = {}", design.factors[0].path, value_text(&design.factors[0].levels.get(curve))),
    };
    let is_pooled = is_by_setting && count > MOST_CURVES;
    let mixes_settings = is_pooled || count < design.settings();
    let mut cut = Cut::new(
        "tick",
        if is_pooled { vec![String::new()] } else { shown.iter().map(name).collect() },
        if mixes_settings {
            "Over time, of the runs still going, with all other values pooled"
        } else {
            "Over time, of the runs still going"
        },
    );
    let (mut first, column) = (None, tick_column(plan));
    for row in folder.rows_of(SERIES)? {
        let row = row?;
        let number = |column: usize| row.get(column).and_then(|cell| cell.parse::<u64>().ok()).unwrap_or(0);
        let (setting, tick) = (number(1).clamp(1, design.settings()) - 1, number(column));
        let group = if is_by_setting { setting } else { design.levels_of(setting)[0] };
        // The last row of a run that stopped between two others has no company.
        let is_regular = tick.saturating_sub(*first.get_or_insert(tick)).is_multiple_of(every);
        if let Some(curve) = if is_pooled { Some(0) } else { shown.iter().position(|&curve| curve == group) }
            .filter(|_| is_regular)
        {
            cut.add(curve, tick as i64, tick as f64, &metrics_of(plan, &row));
        }
    }
    Ok(cut)
}
