//! The sum of the ways to a crowd of agents.
//!
//! The ways are added as whole numbers of a tiny unit. So the order cannot matter, and a search can add
//! them up as it goes, however many it takes at a time.

use std::ops::RangeInclusive;

use super::{Geometry, SearchResults, SpaceKind};
use crate::base::{Row, Vec3, vectors};

/// How many agents a search must find for them to be a crowd. More could overflow a sum.
pub const CROWD_SIZES: RangeInclusive<usize> = 64..=4095;

/// Turns lengths into whole numbers, by adding a constant so large that they fall in its low bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct FixedPoint {
    pub(super) bias: f64,
}

impl FixedPoint {
    /// For lengths up to a radius. None if the unit would be much coarser than positions are.
    #[inline(always)]
    pub fn up_to(radius: f64, geometry: &Geometry) -> Option<Self> {
        let suits = geometry.kind == SpaceKind::Continuous
            && radius >= 1e-100
            && radius <= geometry.size.x.max(geometry.size.y);
        suits.then(|| Self::new(radius))
    }

    #[inline(always)]
    pub(super) fn new(radius: f64) -> Self {
        // With any such length added, it stays between the same two powers of two.
        Self { bias: 6.0 * power_of_two_in(radius) }
    }

    #[inline(always)]
    pub(super) fn biased(self, length: f64) -> u64 {
        (length + self.bias).to_bits()
    }

    #[inline(always)]
    pub fn to_vec(self, sum: &OffsetSum, dimensions: usize) -> Vec3 {
        let biases = self.bias.to_bits().wrapping_mul(sum.count as u64);
        let unit = power_of_two_in(self.bias) * f64::EPSILON;
        let length = |axis: usize| sum.biased[axis].wrapping_sub(biases) as i64 as f64 * unit;
        Vec3::new(length(0), length(1), if dimensions == 2 { 0.0 } else { length(2) })
    }

    /// For those who have been found already.
    #[inline(never)]
    pub fn add_up(self, found: &SearchResults, dimensions: usize) -> OffsetSum {
        let mut sum = OffsetSum { count: found.len, ..OffsetSum::default() };
        vectors::with_widest(
            #[inline(always)]
            || {
                for (total, lengths) in
                    sum.biased[..dimensions].iter_mut().zip([&found.x, &found.y, &found.z])
                {
                    *total = lengths[..found.len]
                        .iter()
                        .map(|&length| self.biased(length))
                        .fold(0, u64::wrapping_add);
                }
            },
        );
        sum
    }
}

/// The greatest that is no more than a number.
#[inline(always)]
fn power_of_two_in(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & f64::INFINITY.to_bits())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OffsetSum {
    /// By axis, wrapping round.
    pub(super) biased: [u64; 3],
    pub count: usize,
}

impl OffsetSum {
    /// Takes in so many more.
    #[inline(always)]
    pub(super) fn add<const AXES: usize>(&mut self, biased: [u64; AXES], count: usize) {
        for (sum, part) in self.biased.iter_mut().zip(biased) {
            *sum = sum.wrapping_add(part);
        }
        self.count += count;
    }
}

/// What a search has added up, with no way kept to each agent.
#[derive(Debug, Default)]
pub struct Crowd {
    pub scale: FixedPoint,
    pub all: OffsetSum,
    /// Those whose squared distance is no more than `inner_limit`.
    pub inner: OffsetSum,
    pub inner_limit: f64,
    /// In the order of a search. After `all.count` of them, the rest is room.
    pub(super) rows: Vec<Row>,
}

impl Crowd {
    #[inline(always)]
    pub fn clear(&mut self, scale: FixedPoint) {
        (self.scale, self.all, self.inner) = (scale, OffsetSum::default(), OffsetSum::default());
    }

    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        &self.rows[..self.all.count]
    }
}

/// Makes `rows` at least so long.
#[inline(always)]
pub(super) fn make_room(rows: &mut Vec<Row>, length: usize) {
    #[cold]
    #[inline(never)]
    fn grow(rows: &mut Vec<Row>, length: usize) {
        rows.resize(length + length / 4, 0);
    }
    if rows.len() < length {
        grow(rows, length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::SearchResult;

    fn sum_of(radius: f64, lengths: impl Iterator<Item = f64>) -> f64 {
        let (scale, mut found) = (FixedPoint::new(radius), SearchResults::default());
        found.extend(lengths.map(|x| SearchResult { offset: Vec3::X * x, ..SearchResult::default() }));
        scale.to_vec(&scale.add_up(&found, 2), 2).x
    }

    #[test]
    fn the_largest_crowd_at_the_edge_of_its_radius_does_not_overflow() {
        for radius in [1e-100, 0.1, 15.0, 16.0, 16.0_f64.next_down(), 1e12] {
            for way in [radius, -radius] {
                let count = *CROWD_SIZES.end();
                let sum = sum_of(radius, std::iter::repeat_n(way, count));
                assert!((sum / (way * count as f64) - 1.0).abs() < 1e-15, "{way} came to {sum}");
            }
        }
    }

    #[test]
    fn opposite_ways_cancel_exactly() {
        let ways = (1..100).map(|step| f64::from(step) / 7.0);
        assert_eq!(sum_of(15.0, ways.clone().chain(ways.map(|way| -way))), 0.0);
    }
}
