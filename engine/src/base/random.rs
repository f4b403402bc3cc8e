//! Random streams, keyed so that no result depends on who drew first.
//!
//! The sampling routines are our own because `rand` may change its between versions.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::Vec3;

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
}

#[derive(Clone, Debug)]
pub struct Stream(SplitMix64);

/// A family of streams: one for each agent, cell or event.
#[derive(Clone, Copy, Debug, Default)]
pub struct StreamKey(u64);

impl StreamKey {
    pub fn new(seed: u64, tick: u64, purpose: Purpose) -> Self {
        Self(0).with(seed).with(tick).with(purpose as u64)
    }

    #[inline]
    pub fn with(self, part: u64) -> Self {
        let spread = part.wrapping_mul(0xD1B5_4A32_D192_ED03);
        // MurmurHash3's finaliser.
        let mixed = [0xFF51_AFD7_ED55_8CCD, 0xC4CE_B9FE_1A85_EC53_u64]
            .iter()
            .fold(self.0 ^ spread, |bits, &odd| (bits ^ bits >> 33).wrapping_mul(odd));
        Self((mixed ^ mixed >> 33).wrapping_add(0x9E37_79B9_7F4A_7C15))
    }

    #[inline]
    pub fn stream(self, member: u64) -> Stream {
        Stream(SplitMix64::seed_from_u64(self.with(member).0))
    }
}

impl Stream {
    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// From 0 to `count - 1`. The bias is under `count` in 2^64.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let share = self.unit();
        (low * (1.0 - share) + high * share).clamp(low, high)
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Mean 0 and standard deviation 1, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        (2.0 * self.exponential()).sqrt() * libm::cos(TAU * self.unit())
    }

    /// Mean 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.unit())
    }

    /// A unit vector, uniform on the circle or the sphere.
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
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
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
        // The first output for state 0, from Vigna's reference code.
        let first = 0xE220_A839_7B1D_CDAF_u64;
        let mut stream = Stream(SplitMix64::seed_from_u64(0));
        assert_eq!(stream.unit(), (first >> 11) as f64 / 2f64.powi(53));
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
