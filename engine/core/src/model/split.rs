//! Metrics that are measured `by` a field.

use std::ops::Range;

use crate::scenario::{CompiledModel, Measure, Metric, Statistic};

/// A scenario's metric that has `by`, and so is one metric for each choice of a field.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Split {
    /// What people read for all of them.
    pub label: String,
    /// The field's name.
    pub field: String,
    /// Their places in [`Model::metrics`](super::Model::metrics).
    pub metrics: Range<usize>,
    /// For each of those, the name of its choice.
    pub choices: Vec<String>,
    /// The species that it measures, by their places in the model.
    pub species: Vec<usize>,
    /// Whether it counts agents.
    pub is_count: bool,
}

impl Split {
    pub(super) fn all(compiled: &CompiledModel) -> Vec<Self> {
        let whole = |metric: &Metric| metric.part.as_ref().map(|part| part.whole.clone());
        let mut all = Vec::new();
        let mut start = 0;
        for parts in compiled.metrics.chunk_by(|a, b| whole(a) == whole(b)) {
            all.extend(Self::of(compiled, parts, start));
            start += parts.len();
        }
        all
    }

    fn of(compiled: &CompiledModel, parts: &[Metric], start: usize) -> Option<Self> {
        let first = parts[0].part.as_ref()?;
        let Measure::Of { members: crate::query::Members::Agents(kind), statistic, .. } = parts[0].measure
        else {
            return None;
        };
        Some(Self {
            label: first.whole_label.clone(),
            field: first.field.clone(),
            metrics: start..start + parts.len(),
            choices: parts.iter().filter_map(|metric| Some(metric.part.as_ref()?.choice.clone())).collect(),
            species: compiled.blueprint.catalog.kinds[kind].species().to_vec(),
            is_count: matches!(statistic, Statistic::Count),
        })
    }
}
