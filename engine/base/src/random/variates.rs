//! Draws from the distributions that take more than a line.
//!
//! Each is exact, and its time does not grow with its parameters: a rejection step passes at least three
//! times in five, and a count is found by steps that each leave about the root of what was left before.

use std::f64::consts::{PI, TAU};

use super::Stream;

/// A count with a smaller mean is found by adding up its probabilities.
const SMALL_MEAN: f64 = 30.0;

/// Such a count is greater than this less often than once in 10^80 draws.
const LONGEST_SUM: u32 = 200;

impl Stream {
    /// With a scale of 1, by Marsaglia and Tsang's method.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return libm::exp(self.log_gamma(shape));
        }
        let center = shape - 1.0 / 3.0;
        let spread = 1.0 / (3.0 * center.sqrt());
        loop {
            let normal = self.normal();
            let step = spread * normal;
            if step <= -1.0 {
                continue;
            }
            let level = self.unit();
            let is_well_inside = level < 1.0 - 0.0331 * (normal * normal) * (normal * normal);
            if is_well_inside || libm::log(level) < 3.0 * center * log_beyond_cube(step) {
                return center * (1.0 + step) * (1.0 + step) * (1.0 + step);
            }
        }
    }

    /// The logarithm of such a draw, which for a small shape may itself be too small to hold.
    fn log_gamma(&mut self, shape: f64) -> f64 {
        libm::log(self.gamma(shape + 1.0)) - self.exponential() / shape
    }

    pub fn beta(&mut self, a: f64, b: f64) -> f64 {
        if a >= 1.0 && b >= 1.0 {
            let first = self.gamma(a);
            return first / (first + self.gamma(b));
        }
        match self.log_gamma(b) - self.log_gamma(a) {
            both_vanish if both_vanish.is_nan() => self.chance(a / (a + b)).into(),
            log_odds => 1.0 / (1.0 + libm::exp(log_odds)),
        }
    }

    /// The arrivals of a Poisson process, found by drawing the time of the one that is expected last.
    pub fn poisson(&mut self, mean: f64) -> f64 {
        if mean < SMALL_MEAN {
            return self.count_by_inversion(libm::exp(-mean), |count| mean / count);
        }
        let expected = mean.floor();
        match self.gamma(expected) {
            time if time < mean => expected + self.poisson(mean - time),
            time => self.binomial(expected - 1.0, mean / time),
        }
    }

    /// How many of so many uniform draws lie below `chance`, found by drawing the one that is expected there.
    pub fn binomial(&mut self, trials: f64, chance: f64) -> f64 {
        if chance > 0.5 {
            return trials - self.binomial(trials, 1.0 - chance);
        }
        if trials * chance < SMALL_MEAN {
            let odds = chance / (1.0 - chance);
            let none = libm::exp(trials * libm::log1p(-chance));
            return self.count_by_inversion(none, |count| odds * (trials - count + 1.0) / count).min(trials);
        }
        let rank = (trials * chance).floor();
        match self.beta(rank, trials - rank + 1.0) {
            draw if draw < chance => rank + self.binomial(trials - rank, (chance - draw) / (1.0 - draw)),
            draw => self.binomial(rank - 1.0, chance / draw),
        }
    }

    /// `ratio` gives a count's probability over that of the one before.
    fn count_by_inversion(&mut self, chance_of_none: f64, ratio: impl Fn(f64) -> f64) -> f64 {
        let mut left = self.unit();
        let mut probability = chance_of_none;
        for count in (0..LONGEST_SUM).map(f64::from) {
            if left < probability {
                return count;
            }
            left -= probability;
            probability *= ratio(count + 1.0);
        }
        // Rounding has left the probabilities a hair short of 1.
        0.0
    }

    /// The trials up to and including the first success.
    pub fn geometric(&mut self, chance: f64) -> f64 {
        (self.exponential() / -libm::log1p(-chance)).floor() + 1.0
    }

    pub fn triangular(&mut self, left: f64, mode: f64, right: f64) -> f64 {
        let (width, share) = (right - left, self.unit());
        let draw = if share * width < mode - left {
            left + (share * width).sqrt() * (mode - left).sqrt()
        } else {
            right - ((1.0 - share) * width).sqrt() * (right - mode).sqrt()
        };
        draw.clamp(left, right)
    }

    /// An angle from -pi to pi, by Best and Fisher's method.
    ///
    /// It works with the tangent of half the angle, which loses no digits however great `kappa` is.
    pub fn von_mises(&mut self, mean: f64, kappa: f64) -> f64 {
        let least = 0.5 + 0.25 / (libm::hypot(kappa, 0.5) + kappa);
        let scale = (least / (least + 2.0 * kappa)).sqrt();
        loop {
            let tangent = scale * self.cauchy();
            let height = least + 2.0 * kappa * tangent * tangent / (1.0 + tangent * tangent);
            if self.unit() < height * libm::exp(1.0 - height) {
                return turned(mean, tangent);
            }
        }
    }

    /// An angle from -pi to pi, whose mean cosine about `mean` is `rho`.
    pub fn wrapped_cauchy(&mut self, mean: f64, rho: f64) -> f64 {
        turned(mean, (1.0 - rho) / (1.0 + rho) * self.cauchy())
    }

    fn cauchy(&mut self) -> f64 {
        libm::tan(PI * (self.unit() - 0.5))
    }
}

/// `angle`, turned by twice the angle that has this tangent.
fn turned(angle: f64, tangent: f64) -> f64 {
    libm::remainder(libm::remainder(angle, TAU) + 2.0 * libm::atan(tangent), TAU)
}

/// log(1 + x) without the first three terms of its series.
fn log_beyond_cube(x: f64) -> f64 {
    let square = x * x;
    if x.abs() < 1e-4 {
        return square * square * (x / 5.0 - 0.25);
    }
    libm::log1p(x) - x + square / 2.0 - square * x / 3.0
}
