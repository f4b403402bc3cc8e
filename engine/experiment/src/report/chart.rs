//! A chart as data.

/// One line of a chart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// Empty if it is the only one.
    pub name: String,
    /// Each is a place along the axis, a mean, and the ends of its 95% interval.
    pub points: Vec<[f64; 4]>,
}

/// One metric against one thing that varies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// What runs up it.
    pub metric: String,
    /// What runs along it.
    pub axis: String,
    /// If that is not a number, the name of each place from 0 on.
    pub categories: Vec<String>,
    /// Its lines.
    pub curves: Vec<Curve>,
    /// How to read it.
    pub caption: String,
}
