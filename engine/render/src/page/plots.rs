//! A run's metrics through time, in the plots that the editor would give them.

use std::collections::BTreeMap;

use faunarium_base::Result;
use faunarium_base::words::hex_color;
use faunarium_core::Session;
use faunarium_core::model::{Color, Model, PALETTE};
use serde_json::{Value as Json, json};

use super::recording::MOST_FRAMES;

const MOST_PLOTS: usize = 24;
/// For a line that is alone in its plot, so that it is not taken for a species.
const SLATE: Color = [122, 140, 164];

pub struct Series {
    first: u64,
    every: u64,
    /// The most numbers that are kept, of all the metrics together.
    most: usize,
    ticks: Vec<u64>,
    /// By name, since a reload may change the metrics.
    values: BTreeMap<String, BTreeMap<u64, f64>>,
}

impl Series {
    /// It takes a small part of `bytes`. It is thinned as the frames are, so that each has its own values.
    pub fn new(first: u64, bytes: usize, every: u64) -> Self {
        Self { first, every, most: bytes / 24, ticks: Vec::new(), values: BTreeMap::new() }
    }

    pub fn add(&mut self, session: &mut Session, is_last: bool) -> Result<()> {
        let (first, tick) = (self.first, session.tick());
        if is_last || (tick - first).is_multiple_of(self.every) {
            for (name, value) in session.metric_names().into_iter().zip(session.metrics()?) {
                self.values.entry(name).or_default().extend(value.map(|value| (tick, value)));
            }
            self.ticks.push(tick);
        }
        if !is_last && self.ticks.len() > (self.most / self.values.len().max(1)).clamp(50, MOST_FRAMES) {
            self.every *= 2;
            let is_due = |tick: &u64| (tick - first).is_multiple_of(self.every);
            self.ticks.retain(is_due);
            self.values.values_mut().for_each(|values| values.retain(|tick, _| is_due(tick)));
        }
        Ok(())
    }

    /// As `Plots` in `web/data.js`.
    pub fn plots(&self, session: &Session, species_colors: Vec<Color>) -> Json {
        let model = session.model();
        let plots = model.plots().concat().into_iter().take(MOST_PLOTS);
        let plots: Vec<Json> = plots.map(|metrics| self.plot(&model, &metrics, &species_colors)).collect();
        json!({ "ticks": self.ticks, "plots": plots })
    }

    fn plot(&self, model: &Model, metrics: &[usize], species_colors: &[Color]) -> Json {
        let is_whole_of = |parts: &std::ops::Range<usize>| parts.clone().eq(metrics.iter().copied());
        let split = model.splits.iter().find(|split| is_whole_of(&split.metrics));
        let histogram = model.histograms.iter().find(|histogram| is_whole_of(&histogram.metrics));
        let labels: Vec<&str> = match split {
            Some(split) => split.choices.iter().map(String::as_str).collect(),
            None => metrics.iter().map(|&metric| &*model.metric_labels[metric].0).collect(),
        };
        let looks =
            split.iter().flat_map(|split| &split.species).map(|&species| &model.species[species].look);
        let legend: Vec<_> = looks.flat_map(|look| &look.legend).collect();

        let (mut taken, alone) = (Vec::new(), (metrics.len() == 1).then_some(SLATE));
        let mut line = |(&metric, label): (&usize, &&str)| {
            let of_choice = legend.iter().find(|(choice, _)| choice == label).map(|(_, color)| *color);
            let wished = of_choice.or(species_colors.get(metric).copied()).filter(|&color| !is_grey(color));
            let color = wished.into_iter().chain(alone).chain(PALETTE).find(|color| !taken.contains(color));
            taken.push(color.unwrap_or(PALETTE[taken.len() % PALETTE.len()]));
            json!({ "label": label, "color": hex_color(taken[taken.len() - 1]), "values": self.of(&model.metrics[metric]) })
        };
        let lines: Vec<Json> = metrics.iter().zip(&labels).map(&mut line).collect();
        let are_counts = metrics.iter().all(|&metric| metric < model.species.len());
        let title = split.map(|split| split.label.clone()).or(histogram.map(|bins| bins.label.clone()));
        let unit = |&metric: &usize| model.metric_labels[metric].1.as_ref();
        json!({
            "title": title.unwrap_or_else(|| if are_counts { "population".into() } else { labels.join(", ") }),
            "unit": unit(&metrics[0]).filter(|first| metrics.iter().all(|metric| unit(metric) == Some(first))),
            "edges": histogram.map(|histogram| &histogram.edges),
            "lines": lines,
        })
    }

    /// To six digits, unless they are whole.
    fn of(&self, metric: &str) -> Vec<Option<f64>> {
        let short = |value: f64| {
            if value.fract() == 0.0 { value } else { format!("{value:.5e}").parse().unwrap_or(value) }
        };
        self.ticks.iter().map(|tick| self.values.get(metric)?.get(tick).copied().map(short)).collect()
    }
}

/// White sheep and grey wolves are clear on grass, but as lines they look alike.
fn is_grey([red, green, blue]: Color) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) < 32
}
