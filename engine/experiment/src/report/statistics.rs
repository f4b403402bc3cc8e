//! Means with their intervals, weighted quantiles, and Sobol indices.

use faunarium_base::Stream;

const RESAMPLES: usize = 200;

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub count: u64,
    pub mean: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        let gap = value - self.mean;
        self.count += 1;
        self.mean += gap / self.count as f64;
        self.squares += gap * (value - self.mean);
    }

    /// Adds all the values of another, by Chan's formula.
    pub fn merge(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        let gap = other.mean - self.mean;
        let share = other.count as f64 / (self.count + other.count) as f64;
        self.squares += other.squares + gap * (gap * self.count as f64 * share);
        self.mean += gap * share;
        self.count += other.count;
    }

    /// Half the width of the mean's 95% interval, by Student's t. None with fewer than two values.
    pub fn margin(&self) -> Option<f64> {
        const FIRST: [f64; 6] = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469];
        let freedom = self.count.checked_sub(1).filter(|&freedom| freedom > 0)?;
        let n = freedom as f64;
        // Fisher's expansion is good to three decimals from there on.
        let t = FIRST
            .get(freedom as usize - 1)
            .copied()
            .unwrap_or(1.959964 + (2.372272 + (2.822499 + 2.55585 / n) / n) / n);
        Some(t * (self.squares / n / self.count as f64).sqrt())
    }
}

/// The median and the ends of the central 95%, of values with their weights. None with no values.
pub fn median_and_interval(values: impl Iterator<Item = (f64, f64)>) -> Option<[f64; 3]> {
    let mut values: Vec<(f64, f64)> = values.collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let greatest = values.last()?.0;
    let total: f64 = values.iter().map(|(_, weight)| weight).sum();
    let quantile = |share: f64| {
        let mut below = 0.0;
        let reaching = values.iter().find(|(_, weight)| {
            below += weight;
            below >= share * total
        });
        reaching.map_or(greatest, |(value, _)| *value)
    };
    Some([0.5, 0.025, 0.975].map(quantile))
}

/// For each input, its first-order and its total index, each with the ends of its 95% interval.
///
/// Each point holds the outcomes for A, B, and A with each input from B. The estimators are Saltelli's
/// and Jansen's, and the intervals are by resampling the points.
pub fn sobol_indices(points: &[&[f64]]) -> Option<Vec<[[f64; 3]; 2]>> {
    let estimate = |points: &[&[f64]]| {
        let mut all = Moments::default();
        points.iter().flat_map(|point| &point[..2]).for_each(|&outcome| all.add(outcome));
        let scale = all.squares / 2.0;
        let of_input = |column: usize| {
            let terms = points.iter().map(|point| {
                [(point[1] - all.mean) * (point[column] - point[0]), (point[column] - point[0]).powi(2) / 2.0]
            });
            terms.fold([0.0; 2], |sums, terms| [sums[0] + terms[0] / scale, sums[1] + terms[1] / scale])
        };
        (scale > 0.0).then(|| (2..points[0].len()).map(of_input).collect::<Vec<_>>())
    };
    let (whole, mut lots) = (estimate(points).filter(|_| points.len() >= 2)?, Stream::from_seed(0));
    let resample = |_| estimate(&points.iter().map(|_| points[lots.below(points.len())]).collect::<Vec<_>>());
    let resampled: Vec<_> = (0..RESAMPLES).filter_map(resample).collect();
    let with_interval = |input: usize, order: usize| {
        let mut values: Vec<f64> =
            resampled.iter().map(|indices| indices[input][order]).chain([whole[input][order]]).collect();
        values.sort_by(f64::total_cmp);
        [whole[input][order], values[values.len() / 40], values[values.len() - 1 - values.len() / 40]]
    };
    Some((0..whole.len()).map(|input| [with_interval(input, 0), with_interval(input, 1)]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 1, 2, 3, 10 and 14 have a mean of 6, and their squared deviations add up to 130.
    #[test]
    fn merging_is_adding() {
        let (mut first, mut second) = (Moments::default(), Moments::default());
        [1.0, 2.0, 3.0].into_iter().for_each(|value| first.add(value));
        [10.0, 14.0].into_iter().for_each(|value| second.add(value));
        first.merge(&second);
        assert_eq!((first.count, first.mean, first.squares), (5, 6.0, 130.0));
    }

    /// The quantiles are from a printed table of Student's t.
    #[test]
    fn an_interval_is_t_standard_errors_wide() {
        for (count, t) in [(2, 12.706), (8, 2.365), (10, 2.262), (30, 2.045), (122, 1.980)] {
            let mut moments = Moments::default();
            (0..count).for_each(|n| moments.add(1e9 + f64::from(n % 2 * 2)));
            let error = (1.0 / f64::from(count - 1)).sqrt();
            assert!((moments.margin().unwrap() / error - t).abs() < 0.002, "{count}");
        }
    }
}
