//! A few buckets side by side, whose agents lie one after another in memory.

use std::ops::Range;

use super::scan::{PADDING, Positions};
use super::search_results::position_of;
use crate::base::{Row, Vec3};

/// Few enough that a move shifts little, and enough that a search seldom crosses into another strip.
pub const BUCKETS: usize = 32;

#[derive(Clone, Debug)]
pub struct Strip {
    /// By bucket, and then by id.
    pub positions: Positions,
    starts: [u32; BUCKETS + 1],
    axes: usize,
}

impl Strip {
    /// With a place for each agent that its buckets will hold, to be filled by [`Self::put`].
    pub fn with_counts(counts: &[u32], axes: usize) -> Self {
        let mut starts = [0; BUCKETS + 1];
        for bucket in 0..BUCKETS {
            starts[bucket + 1] = starts[bucket] + counts[bucket];
        }
        let length = starts[BUCKETS] as usize + PADDING;
        let array = |axis| if axis < axes { padded(length) } else { Vec::new() };
        Self { positions: Positions { axes: [0, 1, 2].map(array), rows: padded(length) }, starts, axes }
    }

    #[inline(always)]
    pub fn slots(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }

    #[inline(always)]
    pub fn slot_of(&self, bucket: usize, row: Row) -> Option<usize> {
        let slots = self.slots(bucket..bucket + 1);
        Some(slots.start + position_of(&self.positions.rows[slots], row)?)
    }

    #[inline(always)]
    pub fn put(&mut self, slot: usize, row: Row, position: Vec3) {
        let Positions { axes: [xs, ys, zs], rows } = &mut self.positions;
        (xs[slot], ys[slot], rows[slot]) = (position.x, position.y, row);
        if let Some(z) = zs.get_mut(slot) {
            *z = position.z;
        }
    }

    /// `is_older` says whether another row's agent goes before this one.
    pub fn insert(&mut self, bucket: usize, row: Row, position: Vec3, is_older: impl Fn(Row) -> bool) {
        let slot = self.slot_for(bucket, is_older);
        insert(&mut self.positions.rows, slot, row);
        (0..self.axes).for_each(|axis| insert(&mut self.positions.axes[axis], slot, position[axis]));
        self.shift_starts(bucket, 1);
    }

    /// Moves an agent between two of its buckets, which shifts only those who lie between.
    pub fn shift(&mut self, slot: usize, [old, new]: [usize; 2], to: Vec3, is_older: impl Fn(Row) -> bool) {
        let (row, before) = (self.positions.rows[slot], self.slot_for(new, is_older));
        let (between, start, target) =
            if old < new { (slot + 1..before, slot, before - 1) } else { (before..slot, before + 1, before) };
        self.positions.rows.copy_within(between.clone(), start);
        for axis in &mut self.positions.axes[..self.axes] {
            axis.copy_within(between.clone(), start);
        }
        self.put(target, row, to);
        self.shift_starts(old, -1);
        self.shift_starts(new, 1);
    }

    /// That of the first in a bucket who is not older.
    #[inline(always)]
    fn slot_for(&self, bucket: usize, is_older: impl Fn(Row) -> bool) -> usize {
        let slots = self.slots(bucket..bucket + 1);
        slots.start + self.positions.rows[slots].partition_point(|&other| is_older(other))
    }

    pub fn remove(&mut self, bucket: usize, slot: usize) {
        self.positions.rows.remove(slot);
        for axis in &mut self.positions.axes[..self.axes] {
            axis.remove(slot);
        }
        self.shift_starts(bucket, -1);
    }

    #[inline(always)]
    fn shift_starts(&mut self, after: usize, by: i32) {
        // Over them all, so that it is a few vector instructions and no branch.
        for (bucket, start) in (0..).zip(&mut self.starts[1..]) {
            *start = start.wrapping_add_signed(if bucket >= after as i32 { by } else { 0 });
        }
    }
}

fn padded<T: Copy + Default>(length: usize) -> Vec<T> {
    let mut array = Vec::with_capacity(length + length / 8);
    array.resize(length, T::default());
    array
}

/// Grows by less than a `Vec` would: there may be a million agents.
#[inline(always)]
fn insert<T>(array: &mut Vec<T>, slot: usize, value: T) {
    if array.len() == array.capacity() {
        array.reserve_exact(array.len() / 4 + 4);
    }
    array.insert(slot, value);
}
