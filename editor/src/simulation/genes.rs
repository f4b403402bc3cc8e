//! How each gene is spread among the living.

use faunarium::Session;
use faunarium::internal::{Field, FieldType, Value};

use crate::context::{Bar, GeneSummary};

const MAX_BARS: usize = 24;

/// `SPECIES.GENE`, with the numbers of both, for each gene that has a mean.
pub fn averaged(session: &Session) -> Vec<(String, usize, usize)> {
    let mut all = Vec::new();
    for (id, species) in session.blueprint().species.iter().enumerate() {
        let has_mean = |field: &Field| {
            field.gene.is_some() && matches!(field.kind, FieldType::Number | FieldType::Boolean)
        };
        let genes = species.layout.fields.iter().enumerate().filter(|(_, field)| has_mean(field));
        all.extend(genes.map(|(index, field)| (format!("{}.{}", species.name, field.name), id, index)));
    }
    all
}

pub fn mean(session: &Session, species: usize, field: usize) -> Option<f64> {
    let numbers = session.values_of(species, field).filter_map(|value| value.quantity());
    let (sum, count) = numbers.fold((0.0, 0_u32), |(sum, count), number| (sum + number, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub fn summaries(session: &Session, species: &str) -> Vec<GeneSummary> {
    let Some(id) = session.blueprint().species_named(species) else { return Vec::new() };
    let summary = |(index, field): (usize, &Field)| {
        let gene = field.gene.as_ref()?;
        let values = session.values_of(id, index);
        let bars = match gene.length {
            Some(length) => item_means(values, length),
            None if field.kind == FieldType::Number && gene.choices.is_empty() => histogram(
                &values
                    .filter_map(|value| value.number())
                    .filter(|number| number.is_finite())
                    .collect::<Vec<_>>(),
            ),
            None => tally(values, &gene.choices),
        };
        Some(GeneSummary { name: field.name.clone(), bars, is_list: gene.length.is_some() })
    };
    session.blueprint().species[id].layout.fields.iter().enumerate().filter_map(summary).collect()
}

fn item_means(lists: impl Iterator<Item = Value>, length: usize) -> Vec<Bar> {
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
    (1..)
        .zip(sums)
        .map(|(number, sum)| Bar { label: format!("{number}"), height: sum / count.max(1.0) })
        .collect()
}

fn tally(values: impl Iterator<Item = Value>, choices: &[Value]) -> Vec<Bar> {
    let mut counts: Vec<(Value, f64)> = choices.iter().map(|choice| (choice.clone(), 0.0)).collect();
    for value in values {
        match counts.iter().position(|(known, _)| *known == value) {
            Some(index) => counts[index].1 += 1.0,
            None => counts.extend((counts.len() < MAX_BARS).then_some((value, 1.0))),
        }
    }
    counts.into_iter().map(|(value, height)| Bar { label: value.to_string(), height }).collect()
}

/// Bars of a round width, each labelled by where it starts. Whole numbers never share one needlessly.
fn histogram(numbers: &[f64]) -> Vec<Bar> {
    let (Some(low), Some(high)) =
        (numbers.iter().copied().reduce(f64::min), numbers.iter().copied().reduce(f64::max))
    else {
        return Vec::new();
    };
    let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
    let least = ((high - low) / (MAX_BARS - 4) as f64).max(if are_whole {
        1.0
    } else {
        high.abs().max(1e-9) / 1000.0
    });
    let power = 10_f64.powf(least.log10().floor());
    let width = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&width| width >= least)
        .unwrap_or(10.0 * power);
    let bin = |number: f64| (number / width + 1e-9).floor();
    // An empty bar at each side shows a lone value for what it is.
    let first = bin(low) - 1.0;
    let mut heights = vec![0.0; ((bin(high) - first) as usize).min(MAX_BARS) + 2];
    let last = heights.len() - 1;
    for &number in numbers.iter() {
        heights[((bin(number) - first) as usize).min(last)] += 1.0;
    }
    let label = |index: i32| faunarium::internal::words::rounded((first + f64::from(index)) * width);
    (0..).zip(heights).map(|(index, height)| Bar { label: label(index), height }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_whole_number_has_its_own_bar() {
        let bars: Vec<_> = histogram(&[2.0, 4.0, 4.0])
            .into_iter()
            .map(|bar| format!("{}:{}", bar.label, bar.height))
            .collect();
        assert_eq!(bars, ["1:0", "2:1", "3:0", "4:2", "5:0"]);
    }
}
