//! The distribution that a round's runs are drawn from.
//!
//! A point has a share, from 0 to 1, of each prior. So the priors together are uniform, with density 1.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use faunarium_base::Stream;

/// Keeps the cost of a density from growing with the number of accepted runs.
const MOST_CENTRES: usize = 256;
/// Fewer points than this say too little of where to look.
pub const FEWEST_POINTS: usize = 10;
/// A value has twelve digits, so smaller steps would not show.
const LEAST_VARIANCE: f64 = 1e-24;

/// An even mixture of normal distributions with one covariance, cut off at the priors' bounds.
///
/// Each share is drawn, and cut off, given those before it. That keeps the density exact.
#[derive(Debug, Default)]
pub struct Proposal {
    /// With none, it is the priors.
    centres: Vec<Vec<f64>>,
    /// The lower triangle of the covariance's Cholesky factor, by rows.
    factor: Vec<Vec<f64>>,
}

impl Proposal {
    /// Around some points, whose weights add up to 1, with their own covariance.
    pub fn around(points: &[(&[f64], f64)]) -> Self {
        if points.len() < FEWEST_POINTS {
            return Self::default();
        }
        Self { centres: resample(points), factor: cholesky(&covariance(points)) }
    }

    pub fn draw(&self, dimensions: usize, stream: &mut Stream) -> Vec<f64> {
        let Some(centre) = stream.pick(&self.centres) else {
            return (0..dimensions).map(|_| stream.unit()).collect();
        };
        let mut steps = Vec::new();
        let draw_share = |dimension| {
            let (mean, deviation) = self.conditional(centre, &steps, dimension);
            // The mean is within the bounds and the deviation at most 1/2, so nearly half of the tries do.
            loop {
                let step = stream.normal();
                let share = mean + deviation * step;
                if (0.0..=1.0).contains(&share) {
                    steps.push(step);
                    return share;
                }
            }
        };
        (0..dimensions).map(draw_share).collect()
    }

    pub fn log_density(&self, point: &[f64]) -> f64 {
        if self.centres.is_empty() {
            return 0.0;
        }
        let parts = self.centres.iter().map(|centre| self.log_density_around(centre, point));
        parts.fold(f64::NEG_INFINITY, log_sum) - libm::log(self.centres.len() as f64)
    }

    fn log_density_around(&self, centre: &[f64], point: &[f64]) -> f64 {
        let mut steps = Vec::with_capacity(point.len());
        let mut total = 0.0;
        for (dimension, share) in point.iter().enumerate() {
            let (mean, deviation) = self.conditional(centre, &steps, dimension);
            let step = (share - mean) / deviation;
            let within_bounds = 1.0 - upper_tail(mean / deviation) - upper_tail((1.0 - mean) / deviation);
            total -= step * step / 2.0 + libm::log(deviation * TAU.sqrt() * within_bounds);
            steps.push(step);
        }
        total
    }

    /// The mean and deviation of a share, given the standard steps that the earlier ones took.
    fn conditional(&self, centre: &[f64], steps: &[f64], dimension: usize) -> (f64, f64) {
        let row = &self.factor[dimension];
        ((centre[dimension] + dot(row, steps)).clamp(0.0, 1.0), row[dimension])
    }
}

/// The logarithm of a sum, from those of its parts.
pub fn log_sum(a: f64, b: f64) -> f64 {
    a.max(b) + libm::log1p(libm::exp(-(a - b).abs()))
}

/// How many equal weights these are worth, by Kish's formula. They add up to 1.
pub fn effective_size(weights: impl Iterator<Item = f64>) -> f64 {
    1.0 / weights.map(|weight| weight * weight).sum::<f64>()
}

fn upper_tail(deviations: f64) -> f64 {
    libm::erfc(deviations * FRAC_1_SQRT_2) / 2.0
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Systematic resampling: each point comes about as often as its weight says.
fn resample(points: &[(&[f64], f64)]) -> Vec<Vec<f64>> {
    let count = points.len().min(MOST_CENTRES) as f64;
    let mut centres = Vec::new();
    let mut reached = 0.0;
    for (point, weight) in points {
        reached += weight * count;
        while centres.len() as f64 + 0.5 < reached {
            centres.push(point.to_vec());
        }
    }
    centres
}

/// Its lower triangle. Correlations are weakened where there are few points, which would lie in a plane.
fn covariance(points: &[(&[f64], f64)]) -> Vec<Vec<f64>> {
    let dimensions = points[0].0.len();
    let average =
        |of: &dyn Fn(&[f64]) -> f64| points.iter().map(|(point, weight)| weight * of(point)).sum::<f64>();
    let means: Vec<f64> = (0..dimensions).map(|dimension| average(&|point| point[dimension])).collect();
    let scarcity = dimensions as f64 / effective_size(points.iter().map(|(_, weight)| *weight));
    let trust = (1.0 - scarcity * scarcity).max(0.0);

    let entry = |row: usize, column: usize| {
        let product = average(&|point| (point[row] - means[row]) * (point[column] - means[column]));
        if row == column { product } else { product * trust }
    };
    (0..dimensions).map(|row| (0..=row).map(|column| entry(row, column)).collect()).collect()
}

fn cholesky(covariance: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut factor: Vec<Vec<f64>> = Vec::new();
    for (index, entries) in covariance.iter().enumerate() {
        let mut row = Vec::new();
        for (column, earlier) in factor.iter().enumerate() {
            row.push((entries[column] - dot(&row, earlier)) / earlier[column]);
        }
        row.push((entries[index] - dot(&row, &row)).max(LEAST_VARIANCE).sqrt());
        factor.push(row);
    }
    factor
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The points lie along a ridge that runs into a corner, so that much is cut off.
    #[test]
    fn draws_fall_where_the_density_says() {
        let mut stream = Stream::from_seed(1);
        let along_the_ridge = |_| {
            let place = 0.6 * stream.unit();
            [place, 1.0 - place * stream.between(0.5, 1.0)]
        };
        let points: Vec<[f64; 2]> = (0..20).map(along_the_ridge).collect();
        let proposal = Proposal::around(&points.iter().map(|point| (&point[..], 0.05)).collect::<Vec<_>>());

        let square = |point: &[f64]| (point[0] * 4.0) as usize * 4 + (point[1] * 4.0) as usize;
        let (mut drawn, mut integrated) = ([0.0; 16], [0.0; 16]);
        for index in 0..40_000 {
            drawn[square(&proposal.draw(2, &mut stream))] += 1.0 / 40_000.0;
            let point = [index / 200, index % 200].map(|step| (f64::from(step) + 0.5) / 200.0);
            integrated[square(&point)] += proposal.log_density(&point).exp() / 40_000.0;
        }
        assert!((integrated.iter().sum::<f64>() - 1.0).abs() < 1e-3);
        assert!(drawn.iter().zip(integrated).all(|(drawn, integrated)| (drawn - integrated).abs() < 0.008));
    }
}
