//! Metrics that are the bins of a histogram.

use std::ops::Range;

use crate::scenario::{CompiledModel, Measure, Metric};

/// A scenario's `histogram`. One that has `by` is a histogram for each choice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Histogram {
    /// What people read for all its bins.
    pub label: String,
    /// The places of its bins in [`Model::metrics`](super::Model::metrics).
    pub metrics: Range<usize>,
    /// One more than it has bins.
    pub edges: Vec<f64>,
}

impl Histogram {
    pub(super) fn all(compiled: &CompiledModel) -> Vec<Self> {
        let beginning_at = |(start, metric): (usize, &Metric)| {
            let Measure::Bin { edges, bin: 0, .. } = &metric.measure else { return None };
            let label = metric.part.as_ref()?.whole_label.clone();
            Some(Self { label, metrics: start..start + edges.len() - 1, edges: edges.to_vec() })
        };
        compiled.metrics.iter().enumerate().filter_map(beginning_at).collect()
    }
}
