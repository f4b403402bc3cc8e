//! What the plots, the histograms and the family tree draw.

use faunarium::model::Color;

#[derive(Clone, Default)]
pub struct Series {
    pub name: String,
    /// By tick. NaN is a gap.
    pub points: Vec<[f64; 2]>,
    /// The same for each future that is compared, from where it parts from this one.
    pub futures: Vec<Vec<[f64; 2]>>,
    /// At the present tick.
    pub value: Option<f64>,
}

#[derive(Default)]
pub struct PlotData {
    /// The head counts, then the scenario's own.
    pub metrics: Vec<Series>,
    /// Each named `SPECIES.GENE`.
    pub gene_means: Vec<Series>,
    pub choice_counts: Vec<ChoiceCounts>,
    pub ticks: [u64; 2],
}

/// How many of a species hold each choice of a field.
pub struct ChoiceCounts {
    pub species: usize,
    pub field: String,
    pub label: String,
    pub choices: Vec<String>,
    pub series: Vec<Series>,
}

/// How a field is spread among the living.
pub struct Histogram {
    pub field: String,
    pub bars: Vec<Bar>,
    /// If the bars lie along numbers, the middle of the first, and the width of each.
    pub bins: Option<[f64; 2]>,
    /// Whether the bars are a list's numbers, each at its mean, and not counts.
    pub is_list: bool,
}

pub struct Bar {
    pub label: String,
    pub height: f64,
}

pub enum Spread {
    Histogram(Histogram),
    /// Two fields of each of the living, or of an even sample of them.
    Scatter {
        points: Vec<[f64; 2]>,
        living: usize,
    },
}

/// What the colours of a species mean.
pub enum Legend {
    Entries(Vec<(String, Color)>),
    Scale { field: String, colors: Vec<Color>, low: f64, high: f64 },
}

/// The descendants of one agent, by first parents.
pub struct MarkedLine {
    /// Such as `sheep #7`.
    pub founder: String,
    /// Those that are alive.
    pub members: Vec<u64>,
    /// Their per cent of the species.
    pub share: Series,
}

/// A Muller plot: each line of descent lies within the line that it came from.
pub struct LineSizes {
    pub species: String,
    pub ticks: Vec<f64>,
    /// A line comes after the one that it lies in.
    pub stripes: Vec<Stripe>,
}

pub struct Stripe {
    /// With none, it is all the living.
    pub founder: Option<u64>,
    /// Its lower and upper edge at each of the ticks.
    pub edges: Vec<[f64; 2]>,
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
