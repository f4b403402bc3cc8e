//! A `histogram`, which is one metric for each of its `bins`.

use std::sync::Arc;

use super::by_choice::Part;
use super::metrics::{Measure, Metric};
use crate::base::{Result, words};
use crate::formats::yaml::At;

const MOST_BINS: usize = 1000;
const FORMS: &str = "the edges in rising order, as in [0, 10, 50], or { from: 0, to: 100, count: 10 }";

/// One more than there are bins.
pub fn edges(at: &At<'_>) -> Result<Arc<[f64]>> {
    let edges = if at.is_map() { even_edges(at)? } else { at.numbers(2, MOST_BINS + 1, FORMS)? };
    if !edges.is_sorted_by(|low, high| low < high) {
        return Err(at.wrong(FORMS));
    }
    Ok(edges.into())
}

fn even_edges(at: &At<'_>) -> Result<Vec<f64>> {
    let keys = ["from", "to", "count"];
    if let Some((key, entry)) = at.entries()?.into_iter().find(|(key, _)| !keys.contains(key)) {
        return Err(entry.error(format!("`bins` has no key `{key}`")).suggest(key, keys));
    }
    let is_count = |count: f64| (1.0..=MOST_BINS as f64).contains(&count) && count.fract() == 0.0;
    let count = at.key("count").number_that(is_count, "a whole number from 1 to 1,000")?.unwrap_or(10.0);
    let from = at.key("from").number()?.unwrap_or(0.0);
    let to = at.key("to").number()?.ok_or_else(|| at.wrong(FORMS))?;

    // Rounded to 14 digits, so that an edge is 0.3 and not the sum of three tenths.
    let edge = |step: usize| {
        let exact = (from * (count - step as f64) + to * step as f64) / count;
        format!("{exact:.13e}").parse().unwrap_or(exact)
    };
    Ok((0..=count as usize).map(edge).collect())
}

/// Any other metric is left whole.
pub fn split(metric: Metric) -> Vec<Metric> {
    let Measure::Bin { edges, .. } = &metric.measure else { return vec![metric] };
    let label = metric.naming.label_for(&metric.name);
    let whole = metric.part.as_ref().map_or(&metric.name, |part| &part.whole);

    let bin = |(index, ends): (usize, &[f64])| {
        let [low, high] = [ends[0], ends[1]].map(words::number);
        let mut measure = metric.measure.clone();
        if let Measure::Bin { bin, .. } = &mut measure {
            *bin = index;
        }
        let mut naming = metric.naming.clone();
        naming.label = Some(format!("{label}: {low} to {high}"));
        let choice = format!("{low}-{high}");
        Metric {
            name: format!("{}.{choice}", metric.name),
            naming,
            measure,
            site: metric.site.clone(),
            part: Some(Part {
                whole: whole.clone(),
                whole_label: label.clone(),
                field: String::new(),
                choice,
            }),
        }
    };
    edges.windows(2).enumerate().map(bin).collect()
}
