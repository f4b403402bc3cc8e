//! Random streams, keyed so that no result depends on who drew first.
//!
//! The generator and the sampling routines are written out here: a run depends on every draw, and
//! `rand` may change its own between versions.

mod variates;

use std::f64::consts::TAU;

use crate::Vec3;

/// What a stream is for. The numbers are part of every run's outcome: never change one.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Placement = 1,
    LayerStart = 2,
    Event = 3,
    Order = 4,
    Init = 5,
    Step = 6,
    Interact = 7,
    Touch = 8,
    LayerRule = 9,
    Hook = 10,
    Metric = 11,
    Migration = 12,
    Command = 13,
    Viewing = 14,
    Landscape = 15,
    Experiment = 16,
}

/// SplitMix64, whose whole state is one number, so that a stream for each turn costs next to nothing.
#[derive(Clone, Debug, PartialEq)]
#[repr(transparent)]
pub struct Stream(u64);

/// A family of streams: one for each agent, cell or event.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct StreamKey(u64);

impl StreamKey {
    #[inline]
    pub fn new(seed: u64, tick: u64, purpose: Purpose) -> Self {
        Self(0).with(seed).with(tick).with(purpose as u64)
    }

    #[inline]
    pub fn with(self, part: u64) -> Self {
        let spread = part.wrapping_mul(0xD1B5_4A32_D192_ED03);
        Self(Stream(self.0 ^ spread).next())
    }

    #[inline]
    pub fn stream(self, member: u64) -> Stream {
        Stream(self.with(member).0)
    }
}

impl Stream {
    pub const UNSEEDED: Self = Self(0);

    /// For chance that is no part of a run.
    pub fn from_seed(seed: u64) -> Self {
        StreamKey::default().stream(seed)
    }

    /// Goes on as if so many had been drawn.
    #[inline]
    pub fn skip(&mut self, draws: usize) {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(draws as u64));
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.skip(1);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// From 0 to `count - 1`. The bias is under `count` in 2^64.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }

    #[inline]
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let share = self.unit();
        (low * (1.0 - share) + high * share).clamp(low, high)
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Mean 0 and standard deviation 1, by Box and Muller's method.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        (2.0 * self.exponential()).sqrt() * libm::cos(TAU * self.unit())
    }

    /// Mean 1.
    #[inline]
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.unit())
    }

    /// A unit vector, uniform on the circle or the sphere.
    #[inline]
    pub fn direction(&mut self, dimensions: usize) -> Vec3 {
        let (sin, cos) = libm::sincos(TAU * self.unit());
        if dimensions < 3 {
            return Vec3::new(cos, sin, 0.0);
        }
        let z = 2.0 * self.unit() - 1.0;
        let across = (1.0 - z * z).sqrt();
        Vec3::new(across * cos, across * sin, z)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        match items.len() {
            0 | 1 => items.first(),
            count => items.get(self.below(count)),
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // A copy, which can stay in a register.
        let mut stream = self.clone();
        for last in (1..items.len()).rev() {
            items.swap(last, stream.below(last + 1));
        }
        *self = stream;
    }
}

/// A seed for a run that names none. It is short, so that people can note it down.
pub fn fresh_seed() -> u64 {
    use rand::TryRng;
    let from_clock = || std::time::UNIX_EPOCH.elapsed().map_or(1, |time| time.subsec_nanos());
    let bits = rand::rngs::SysRng.try_next_u32().unwrap_or_else(|_| from_clock());
    u64::from(bits % 1_000_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments(mut draw: impl FnMut(u64) -> f64) -> (f64, f64) {
        let values: Vec<f64> = (0..40_000).map(&mut draw).collect();
        let mean = values.iter().sum::<f64>() / 40_000.0;
        (mean, values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / 40_000.0)
    }

    #[test]
    fn the_generator_is_splitmix64() {
        use rand::{Rng, SeedableRng};
        let (mut ours, mut theirs) = (Stream(42), rand_xoshiro::SplitMix64::seed_from_u64(42));
        for _ in 0..100 {
            assert_eq!(ours.next(), theirs.next_u64());
        }
    }

    #[test]
    fn first_draws_of_neighbouring_agents_are_uniform_and_unrelated() {
        let key = StreamKey::new(1, 0, Purpose::Step);
        let (mean, variance) = moments(|id| key.stream(id).unit());
        assert!((mean - 0.5).abs() < 0.006 && (variance - 1.0 / 12.0).abs() < 0.002);
        let centred = |id| key.stream(id).unit() - 0.5;
        assert!(moments(|id| centred(id) * centred(id + 1)).0.abs() < 0.002);
    }

    #[test]
    fn distributions_have_their_moments() {
        let mut stream = StreamKey::new(2, 0, Purpose::Step).stream(0);
        let (mean, variance) = moments(|_| stream.normal());
        assert!(mean.abs() < 0.02 && (variance - 1.0).abs() < 0.03);
        let (mean, variance) = moments(|_| stream.exponential());
        assert!((mean - 1.0).abs() < 0.02 && (variance - 1.0).abs() < 0.06);
        let (mean, variance) = moments(|_| stream.direction(3).x);
        assert!(mean.abs() < 0.012 && (variance - 1.0 / 3.0).abs() < 0.006);
    }
}
