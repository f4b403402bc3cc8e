//! What was observed, and how far a run is from it.

use serde::{Deserialize, Serialize};

/// Each of the plan's metrics, at one tick.
type Metrics = Vec<Option<f64>>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Observations {
    /// As the experiment names it.
    pub file: String,
    /// Those at which anything was observed, in order. With none, it is all of the run's end.
    pub ticks: Vec<u64>,
    pub metrics: Vec<Observed>,
}

/// The observations of one metric.
#[derive(Debug, Serialize, Deserialize)]
pub struct Observed {
    /// Its place among the plan's.
    pub metric: usize,
    pub column: String,
    /// The difference that counts as 1.
    pub scale: f64,
    /// Ticks and values, in order of time.
    pub points: Vec<(u64, f64)>,
}

impl Observations {
    /// The root mean square of the scaled differences. None if the run lacks a value that was observed.
    pub fn distance(&self, series: &[(u64, Metrics)], at_end: &Metrics) -> Option<f64> {
        let (mut squares, mut count) = (0.0, 0.0);
        for observed in &self.metrics {
            for &(tick, value) in &observed.points {
                let metrics = if self.ticks.is_empty() { at_end } else { at_tick(series, tick)? };
                let difference = (metrics.get(observed.metric).copied()?? - value) / observed.scale;
                squares += difference * difference;
                count += 1.0;
            }
        }
        Some(f64::sqrt(squares / count)).filter(|distance| distance.is_finite())
    }
}

/// A run that has stopped stays at its last values.
pub fn at_tick<T>(series: &[(u64, T)], tick: u64) -> Option<&T> {
    series[..series.partition_point(|(measured, _)| *measured <= tick)].last().map(|(_, values)| values)
}

/// The standard deviation, or the size of values that do not vary, or 1 for zeros.
pub fn usual_scale(points: &[(u64, f64)]) -> f64 {
    let count = points.len() as f64;
    let mean = points.iter().map(|(_, value)| value / count).sum::<f64>();
    let squares = points.iter().map(|(_, value)| (value - mean) * (value - mean)).sum::<f64>();
    let varies = points.iter().any(|(_, value)| *value != points[0].1);
    let scale = if varies { (squares / (count - 1.0)).sqrt() } else { points[0].1.abs() };
    if scale.is_normal() { scale } else { 1.0 }
}
