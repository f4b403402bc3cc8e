//! How fields are spread among the living: histograms, and scatter plots.

use faunarium::model::{Domain, Model};
use faunarium::render::axis_step;
use faunarium::state::{Column, State};
use faunarium::{Value, text};

use crate::context::{Bar, Histogram, Spread};

const MAX_BARS: usize = 24;
/// More would be slow to draw, and show nothing more.
const MAX_POINTS: usize = 3000;

pub fn gene_histograms(model: &Model, state: State<'_>, species: &str) -> Vec<Histogram> {
    let genes = model.species_named(species).into_iter().flat_map(|id| model.species[id].genes());
    genes
        .filter(|gene| !gene.holds_alleles)
        .filter_map(|gene| histogram(model, state, species, &gene.name))
        .collect()
}

pub fn spread(
    model: &Model,
    state: State<'_>,
    species: &str,
    across: &str,
    up: Option<&str>,
) -> Option<Spread> {
    let Some(up) = up else { return histogram(model, state, species, across).map(Spread::Histogram) };
    let numbers = |field| {
        Some(match state.column(species, field).ok()? {
            Column::Boolean(truths) => truths.into_iter().map(f64::from).collect(),
            column => column.numbers()?.to_vec(),
        })
    };
    let (xs, ys): (Vec<f64>, Vec<f64>) = (numbers(across)?, numbers(up)?);
    let sampled = xs.iter().zip(ys).step_by(xs.len().div_ceil(MAX_POINTS).max(1));
    let points = sampled.map(|(&x, y)| [x, y]).filter(|[x, y]| (x + y).is_finite()).collect();
    Some(Spread::Scatter { points, living: xs.len() })
}

/// The field may be one that every agent has, such as `age`.
fn histogram(model: &Model, state: State<'_>, species: &str, field: &str) -> Option<Histogram> {
    let declared =
        model.species[model.species_named(species)?].fields.iter().find(|known| known.name == field);
    let domain = declared.map_or_else(Domain::default, |declared| declared.domain.clone());
    let names = declared.map_or(&[][..], |declared| &declared.item_names);
    let (bars, bins) = match (domain.length, state.column(species, field).ok()?) {
        (Some(length), column) => (item_means(column.into_values(), length, names), None),
        (None, Column::Number(mut numbers)) if domain.choices.is_empty() => {
            numbers.retain(|number| number.is_finite());
            binned(&numbers)
        }
        (None, column) => (value_counts(column.into_values(), &domain.choices), None),
    };
    Some(Histogram { field: field.to_owned(), bars, bins, is_list: domain.length.is_some() })
}

fn item_means(lists: Vec<Value>, length: usize, names: &[String]) -> Vec<Bar> {
    let mut sums = vec![0.0; length.min(200)];
    let mut count = 0.0_f64;
    for list in lists {
        if let Value::List(items) = list {
            for (sum, item) in sums.iter_mut().zip(items.iter()) {
                *sum += item.number().unwrap_or(0.0);
            }
            count += 1.0;
        }
    }
    let label = |index: usize| names.get(index).cloned().unwrap_or_else(|| (index + 1).to_string());
    sums.iter()
        .enumerate()
        .map(|(index, sum)| Bar { label: label(index), height: sum / count.max(1.0) })
        .collect()
}

fn value_counts(values: Vec<Value>, choices: &[Value]) -> Vec<Bar> {
    let mut counts: Vec<(Value, f64)> = choices.iter().map(|choice| (choice.clone(), 0.0)).collect();
    for value in values {
        match counts.iter().position(|(known, _)| *known == value) {
            Some(index) => counts[index].1 += 1.0,
            None if counts.len() < MAX_BARS => counts.push((value, 1.0)),
            None => {}
        }
    }
    counts.into_iter().map(|(value, height)| Bar { label: value.to_string(), height }).collect()
}

/// Bars of a round width, each labelled by where it starts, with the middle of the first and that width.
/// Whole numbers never share one needlessly.
fn binned(numbers: &[f64]) -> (Vec<Bar>, Option<[f64; 2]>) {
    let Some(low) = numbers.iter().copied().reduce(f64::min) else { return (Vec::new(), None) };
    let high = numbers.iter().copied().fold(low, f64::max);
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    let narrowest = if are_whole { 1.0 } else { high.abs().max(1e-9) / 1000.0 };
    let width = axis_step(((high - low) / (MAX_BARS - 4) as f64).max(narrowest));

    let bin = |number: f64| (number / width + 1e-9).floor();
    // An empty bar at each side shows a lone value for what it is.
    let first = bin(low) - 1.0;
    let mut heights = vec![0.0; ((bin(high) - first) as usize).min(MAX_BARS) + 2];
    let last = heights.len() - 1;
    for &number in numbers.iter() {
        heights[((bin(number) - first) as usize).min(last)] += 1.0;
    }
    let label = |index: i32| text::rounded((first + f64::from(index)) * width);
    let bars = (0..).zip(heights).map(|(index, height)| Bar { label: label(index), height }).collect();
    let middle = if are_whole && width == 1.0 { first } else { (first + 0.5) * width };
    (bars, Some([middle, width]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_whole_number_has_its_own_bar() {
        let (bars, bins) = binned(&[2.0, 4.0, 4.0]);
        let bars: Vec<_> = bars.into_iter().map(|bar| format!("{}:{}", bar.label, bar.height)).collect();
        assert_eq!(bars, ["1:0", "2:1", "3:0", "4:2", "5:0"]);
        assert_eq!(bins, Some([1.0, 1.0]));
    }
}
