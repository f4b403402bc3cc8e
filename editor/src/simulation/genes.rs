//! How each gene is spread among the living.

use faunarium::model::{Field, FieldType, Model};
use faunarium::render::axis_step;
use faunarium::state::{Column, State};
use faunarium::{Value, text};

use crate::context::{Bar, GeneSummary};

const MAX_BARS: usize = 24;

/// A gene that has a mean.
pub struct AveragedGene {
    /// `SPECIES.GENE`
    pub series_name: String,
    pub species: String,
    gene: String,
}

impl AveragedGene {
    pub fn all(model: &Model) -> Vec<Self> {
        let mut all = Vec::new();
        for species in &model.species {
            for gene in
                species.genes().filter(|gene| matches!(gene.kind, FieldType::Number | FieldType::Boolean))
            {
                all.push(Self {
                    series_name: format!("{}.{}", species.name, gene.name),
                    species: species.name.clone(),
                    gene: gene.name.clone(),
                });
            }
        }
        all
    }

    /// None with nobody alive.
    pub fn mean(&self, state: State<'_>) -> Option<f64> {
        let (sum, count) = match state.column(&self.species, &self.gene).ok()? {
            Column::Number(numbers) => (numbers.iter().sum(), numbers.len()),
            Column::Boolean(truths) => (truths.iter().filter(|&&truth| truth).count() as f64, truths.len()),
            _ => return None,
        };
        (count > 0).then(|| sum / count as f64)
    }
}

pub fn summaries(model: &Model, state: State<'_>, species: &str) -> Vec<GeneSummary> {
    let Some(id) = model.species_named(species) else { return Vec::new() };
    let genes = model.species[id].genes();
    genes.filter_map(|gene| Some(summary(gene, state.column(species, &gene.name).ok()?))).collect()
}

fn summary(gene: &Field, column: Column) -> GeneSummary {
    let domain = &gene.domain;
    let bars = match (domain.length, column) {
        (Some(length), column) => item_means(column.into_values(), length),
        (None, Column::Number(mut numbers)) if domain.choices.is_empty() => {
            numbers.retain(|number| number.is_finite());
            histogram(&numbers)
        }
        (None, column) => value_counts(column.into_values(), &domain.choices),
    };
    GeneSummary { name: gene.name.clone(), bars, is_list: domain.length.is_some() }
}

fn item_means(lists: Vec<Value>, length: usize) -> Vec<Bar> {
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

/// Bars of a round width, each labelled by where it starts. Whole numbers never share one needlessly.
fn histogram(numbers: &[f64]) -> Vec<Bar> {
    let Some(low) = numbers.iter().copied().reduce(f64::min) else { return Vec::new() };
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
    (0..).zip(heights).map(|(index, height)| Bar { label: label(index), height }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gene_has_a_mean_whatever_it_is_called() {
        let folder = tempfile::tempdir().unwrap();
        let script =
            "return species { genes = { distance = gene(3), offset = gene(true), pace = gene(0.5) } }";
        std::fs::write(folder.path().join("ant.lua"), script).unwrap();
        std::fs::write(
            folder.path().join("scenario.yaml"),
            "world: { size: [4, 4] }\nspecies: { ant: { count: 2 } }",
        )
        .unwrap();
        let session = faunarium::Session::open(folder.path(), &Default::default()).unwrap();

        let genes = AveragedGene::all(&session.model());
        let means: Vec<_> =
            genes.iter().map(|gene| (gene.series_name.as_str(), gene.mean(session.state()))).collect();
        assert_eq!(means, [("ant.distance", Some(3.0)), ("ant.offset", Some(1.0)), ("ant.pace", Some(0.5))]);
    }

    #[test]
    fn each_whole_number_has_its_own_bar() {
        let bars: Vec<_> = histogram(&[2.0, 4.0, 4.0])
            .into_iter()
            .map(|bar| format!("{}:{}", bar.label, bar.height))
            .collect();
        assert_eq!(bars, ["1:0", "2:1", "3:0", "4:2", "5:0"]);
    }
}
