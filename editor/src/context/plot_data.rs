//! What the plots, the histograms and the family tree draw.

#[derive(Clone, Default)]
pub struct Series {
    pub name: String,
    /// By tick. NaN is a gap.
    pub points: Vec<[f64; 2]>,
    /// The same for the branch that was left last.
    pub previous_branch: Vec<[f64; 2]>,
    /// At the present tick.
    pub value: Option<f64>,
}

#[derive(Default)]
pub struct PlotData {
    /// The head counts, then the scenario's own.
    pub metrics: Vec<Series>,
    /// Each named `SPECIES.GENE`.
    pub gene_means: Vec<Series>,
    pub ticks: [u64; 2],
}

pub struct GeneSummary {
    pub name: String,
    pub bars: Vec<Bar>,
    /// Whether the bars are a list's numbers, each at its mean, and not counts.
    pub is_list: bool,
}

pub struct Bar {
    pub label: String,
    pub height: f64,
}

pub struct FamilyTree {
    pub species: String,
    /// From top to bottom, in an order in which no lines cross.
    pub lanes: Vec<Lane>,
    pub living: usize,
    pub tick: u64,
}

/// The line from where a living agent's ancestors part from another lane, up to the present.
pub struct Lane {
    pub id: u64,
    pub from_tick: u64,
    /// The lane that it parts from, which lies above it.
    pub parent: Option<usize>,
}
