//! How continuous space is cut into buckets.
//!
//! Space is mapped onto one block of buckets that repeats along each axis. So an open world needs
//! no bounds, and a crowd in a corner of a wide world still gets small buckets.

use super::{Edges, Geometry, Occupants};
use crate::base::{SpeciesId, Vec3};

const AGENTS_PER_BUCKET: usize = 4;
/// Each is cut again along x, where a search reads straight on and so gains by a closer fit.
const SLICES: usize = 2;
/// How many agents are looked at to judge how far a species has spread.
const SAMPLE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpatialHash {
    counts: [usize; 3],
    /// Buckets in a unit of length.
    density: Vec3,
    /// The population that this was cut for.
    pub population: usize,
}

/// Buckets along one axis: `count` from `first`, going round.
#[derive(Clone, Copy)]
struct Stretch {
    first: usize,
    count: usize,
}

impl SpatialHash {
    pub const WHOLE: Self = Self { counts: [1; 3], density: Vec3::ZERO, population: 8 };

    /// Suits the buckets to a species as it stands. Sizes go in powers of two, so seldom change.
    pub fn fit(geometry: &Geometry, agents: &impl Occupants, species: SpeciesId) -> Self {
        let population = agents.members(species).len().next_power_of_two();
        if population <= Self::WHOLE.population {
            return Self::WHOLE;
        }
        let mut period = Vec3::ZERO;
        for axis in 0..geometry.dimensions() {
            let (size, spread) = (geometry.size[axis], spread(agents, species, axis));
            let halvings = if spread > 0.0 { libm::log2(size / spread) } else { 0.0 };
            let least = if geometry.axes[axis] == Edges::Open { -200.0 } else { 0.0 };
            period[axis] = size / libm::exp2(halvings.floor().clamp(least, 30.0));
        }
        let mut counts = divide(period, population / AGENTS_PER_BUCKET);
        counts[0] *= SLICES;
        let density = |axis: usize| match counts[axis] {
            1 => 0.0,
            count => count as f64 / period[axis],
        };
        Self { counts, density: Vec3::from_array([0, 1, 2].map(density)), population }
    }

    pub fn bucket_count(&self) -> usize {
        self.counts.iter().product()
    }

    /// A radius that takes in a few agents, and one that takes in every bucket.
    pub fn scales(&self) -> (f64, f64) {
        let side = 1.0 / self.density.with_x(self.density.x / SLICES as f64).max_element();
        (side, side * (self.counts[0] / SLICES).max(self.counts[1]).max(self.counts[2]) as f64 / 2.0)
    }

    #[inline(always)]
    pub fn bucket(&self, place: Vec3) -> usize {
        let along =
            |axis| if self.counts[axis] == 1 { 0 } else { self.wrap(self.line(place[axis], axis), axis) };
        let (x, y, z) = (along(0), along(1), along(2));
        (z * self.counts[1] + y) * self.counts[0] + x
    }

    #[inline]
    fn line(&self, coordinate: f64, axis: usize) -> i64 {
        // Adding 1.5 * 2^52 leaves the nearest whole number in the low bits, and `floor` is a library call on
        // the oldest x86-64. Which way a tie goes does not matter, so long as lines never fall as places rise.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        let scaled = (coordinate * self.density[axis] - 0.5).clamp(-1e15, 1e15);
        (scaled + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64
    }

    #[inline(always)]
    fn wrap(&self, line: i64, axis: usize) -> usize {
        let count = self.counts[axis] as i64;
        // Just over the edge is common, and needs no division.
        let near = if line < 0 { line + count } else { line };
        (if (0..count).contains(&near) { near } else { line.rem_euclid(count) }) as usize
    }

    /// Visits, once each and in runs from a first to an end, every bucket that can hold a place within
    /// `radius` of `origin`.
    #[inline(always)]
    pub fn around(
        &self,
        geometry: &Geometry,
        origin: Vec3,
        radius: f64,
        mut visit: impl FnMut(usize, usize),
    ) {
        let xs = self.stretch(geometry, origin.x, radius, 0);
        let ys = self.stretch(geometry, origin.y, radius, 1);
        let zs = self.stretch(geometry, origin.z, radius, 2);
        let line = |stretch: Stretch, step: usize, axis: usize| {
            let line = stretch.first + step;
            if line >= self.counts[axis] { line - self.counts[axis] } else { line }
        };
        // Whole rows lie one after another, and few long runs are quicker than many short ones.
        let has_whole_rows = xs.count == self.counts[0];
        let (along, row_count) = match has_whole_rows {
            true => (Stretch { first: ys.first * xs.count, count: ys.count * xs.count }, 1),
            false => (xs, ys.count),
        };
        let length = if has_whole_rows { self.counts[0] * self.counts[1] } else { self.counts[0] };
        for z in 0..zs.count {
            for y in 0..row_count {
                let row = if has_whole_rows { 0 } else { line(ys, y, 1) };
                let start = (line(zs, z, 2) * self.counts[1] + row) * self.counts[0];
                let (mut first, mut end) = (along.first, along.first + along.count);
                loop {
                    visit(start + first, start + end.min(length));
                    if end <= length {
                        break;
                    }
                    (first, end) = (0, end - length);
                }
            }
        }
    }

    #[inline(always)]
    fn stretch(&self, geometry: &Geometry, center: f64, radius: f64, axis: usize) -> Stretch {
        let whole = Stretch { first: 0, count: self.counts[axis] };
        if whole.count == 1 {
            return whole;
        }
        // The margin covers rounding, here and in the distances that are tested afterwards.
        let reach = radius + 1e-12 * (radius + center.abs() + geometry.size[axis]);
        let (mut low, mut high) = (center - reach, center + reach);
        if geometry.axes[axis].is_closed() {
            (low, high) = (low.max(0.0), high.min(geometry.size[axis]));
        }
        let (first, last) = (self.line(low, axis), self.line(high, axis));
        match last - first + 1 {
            count if count < whole.count as i64 => {
                Stretch { first: self.wrap(first, axis), count: count.max(0) as usize }
            }
            _ => whole,
        }
    }
}

/// Twice the width of the middle half of a species: its whole width if even, and deaf to strays.
fn spread(agents: &impl Occupants, species: SpeciesId, axis: usize) -> f64 {
    let members = agents.members(species);
    let mut sample: [f64; SAMPLE] =
        std::array::from_fn(|index| agents.position(members[index * members.len() / SAMPLE])[axis]);
    sample.sort_unstable_by(f64::total_cmp);
    2.0 * (sample[SAMPLE * 3 / 4] - sample[SAMPLE / 4])
}

/// Cuts a block into about `buckets` near-cubes. A thin axis is left whole.
fn divide(block: Vec3, buckets: usize) -> [usize; 3] {
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| block[a].total_cmp(&block[b]));
    let mut counts = [1; 3];
    let mut left = buckets as f64;
    for (done, &axis) in axes.iter().enumerate().filter(|&(_, &axis)| block[axis] > 0.0) {
        let shape: f64 = axes[done..].iter().map(|&other| block[axis] / block[other]).product();
        let count = libm::pow(left * shape, 1.0 / (3 - done) as f64).round().clamp(1.0, left.max(1.0));
        counts[axis] = count as usize;
        left /= count;
    }
    counts
}
