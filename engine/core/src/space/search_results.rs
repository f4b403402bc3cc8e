//! What a search has found, kept as an array for each part, so that it can be worked on several at a time.

use glam::DVec2;

use super::scan::array_sums;
use super::{NOBODY, squared_limit};
use crate::base::Vec3;

/// How many are worked on at a time. Sums are grouped by it on every processor, so it is part of
/// every run's outcome.
pub const LANES: usize = 4;

/// An agent or a cell that a search found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchResult {
    /// The shortest way to it from the origin of the search.
    pub offset: Vec3,
    pub distance_squared: f64,
    /// Its row or its cell.
    pub index: u32,
}

/// It serves one world. In a flat one, `z` holds nothing but zeros, so a scan need not write it.
#[derive(Debug, Default)]
pub struct SearchResults {
    pub(super) len: usize,
    // All are of one length: a multiple of `LANES`, and at least `len`.
    pub(super) x: Vec<f64>,
    pub(super) y: Vec<f64>,
    pub(super) z: Vec<f64>,
    pub(super) squares: Vec<f64>,
    pub(super) indexes: Vec<u32>,
    /// The last radius that was searched, and its limit, which takes several roots to find.
    last_limit: (f64, f64),
}

impl SearchResults {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// [`squared_limit`], remembered.
    #[inline(always)]
    pub fn limit(&mut self, radius: f64) -> f64 {
        if self.last_limit.0 != radius {
            self.remember_limit(radius);
        }
        self.last_limit.1
    }

    #[inline(never)]
    fn remember_limit(&mut self, radius: f64) {
        self.last_limit = (radius, squared_limit(radius));
    }

    pub fn are_within(&mut self, radius: f64) -> bool {
        let limit = self.limit(radius);
        self.squares[..self.len].iter().fold(true, |all, &square| all & (square <= limit))
    }

    #[inline]
    pub fn indexes(&self) -> &[u32] {
        &self.indexes[..self.len]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = SearchResult> {
        let offsets = self.x[..self.len].iter().zip(&self.y[..self.len]).zip(&self.z[..self.len]);
        offsets.zip(self.squares[..self.len].iter().zip(self.indexes())).map(
            |(((&x, &y), &z), (&distance_squared, &index))| SearchResult {
                offset: Vec3::new(x, y, z),
                distance_squared,
                index,
            },
        )
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> SearchResult {
        let offset = Vec3::new(self.x[at], self.y[at], self.z[at]);
        SearchResult { offset, distance_squared: self.squares[at], index: self.indexes[at] }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, result: SearchResult) {
        [self.x[at], self.y[at], self.z[at]] = result.offset.to_array();
        (self.squares[at], self.indexes[at]) = (result.distance_squared, result.index);
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) {
        if self.len + more > self.indexes.len() {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        let room = (self.len + more + self.len / 4 + 64).next_multiple_of(LANES);
        for array in [&mut self.x, &mut self.y, &mut self.z, &mut self.squares] {
            array.resize(room, 0.0);
        }
        self.indexes.resize(room, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, result: SearchResult) {
        self.reserve(1);
        self.set(self.len, result);
        self.len += 1;
    }

    /// Quicker than pushing each.
    #[inline(always)]
    pub fn append(&mut self, results: impl ExactSizeIterator<Item = SearchResult>) {
        self.reserve(results.len());
        let new = self.len..self.len + results.len();
        self.len = new.end;
        let offsets =
            self.x[new.clone()].iter_mut().zip(&mut self.y[new.clone()]).zip(&mut self.z[new.clone()]);
        let slots = offsets.zip(self.squares[new.clone()].iter_mut().zip(&mut self.indexes[new]));
        for ((((x, y), z), (square, index)), result) in slots.zip(results) {
            ([*x, *y, *z], *square, *index) =
                (result.offset.to_array(), result.distance_squared, result.index);
        }
    }

    /// For a world with no space, where every way is the zero that the arrays hold already.
    #[inline(always)]
    pub fn append_at_origin(&mut self, rows: impl Iterator<Item = u32>, most: usize) {
        self.reserve(most);
        let mut count = 0;
        for (index, row) in self.indexes[self.len..].iter_mut().zip(rows) {
            *index = row;
            count += 1;
        }
        self.len += count;
    }

    /// The same for all of some rows but one.
    #[inline(always)]
    pub(super) fn append_all_but(&mut self, rows: &[u32], left_out: u32) {
        self.reserve(rows.len());
        let (before, rest) = rows.split_at(position_of(rows, left_out).unwrap_or(rows.len()));
        for part in [before, rest.get(1..).unwrap_or_default()] {
            self.indexes[self.len..][..part.len()].copy_from_slice(part);
            self.len += part.len();
        }
    }

    /// Becomes a flat world's `ways`, with `shift` added to each index.
    #[inline(always)]
    pub(super) fn become_shifted(&mut self, ways: &Self, shift: u32) {
        self.clear();
        self.reserve(ways.len);
        self.len = ways.len;
        // Whole lanes at a time, which needs no call and no remainder.
        for lane in 0..ways.len.div_ceil(LANES) {
            self.x.as_chunks_mut::<LANES>().0[lane] = ways.x.as_chunks().0[lane];
            self.y.as_chunks_mut::<LANES>().0[lane] = ways.y.as_chunks().0[lane];
            self.squares.as_chunks_mut::<LANES>().0[lane] = ways.squares.as_chunks().0[lane];
            let indexes: [u32; LANES] = ways.indexes.as_chunks().0[lane];
            self.indexes.as_chunks_mut().0[lane] = indexes.map(|index| index.wrapping_add(shift));
        }
    }

    /// Adds a flat world's `ways`, each with the row that its index leads to, unless that is nobody or `left_out`.
    #[inline(always)]
    pub(super) fn append_occupants(&mut self, ways: &Self, row_at: impl Fn(u32) -> u32, left_out: u32) {
        self.reserve(ways.len);
        let (room, mut kept) = (self.len..self.len + ways.len, 0);
        let (x, y) = (&mut self.x[room.clone()], &mut self.y[room.clone()]);
        let (squares, indexes) = (&mut self.squares[room.clone()], &mut self.indexes[room]);
        for way in ways.iter() {
            // Write each and keep some: a branch here would be a coin toss to the processor.
            let row = row_at(way.index);
            (x[kept], y[kept], squares[kept], indexes[kept]) =
                (way.offset.x, way.offset.y, way.distance_squared, row);
            kept += usize::from((row != left_out) & (row != NOBODY));
        }
        self.len += kept;
    }

    pub fn remove(&mut self, at: usize) {
        for array in [&mut self.x, &mut self.y, &mut self.z, &mut self.squares] {
            array.copy_within(at + 1..self.len, at);
        }
        self.indexes.copy_within(at + 1..self.len, at);
        self.len -= 1;
    }

    /// Becomes those of some others that `indexes` names, and says whether all were there, in that order.
    #[inline]
    pub fn copy_subset(&mut self, others: &Self, indexes: &[u32]) -> bool {
        self.clear();
        self.reserve(indexes.len());
        if 8 * indexes.len() < others.len {
            return self.copy_sparse_subset(others, indexes).is_some();
        }
        let mut kept = 0;
        for result in others.iter() {
            let Some(&next) = indexes.get(kept) else { break };
            self.set(kept, result);
            kept += usize::from(result.index == next);
        }
        self.len = kept;
        kept == indexes.len()
    }

    fn copy_sparse_subset(&mut self, others: &Self, indexes: &[u32]) -> Option<()> {
        let mut next = 0;
        for &index in indexes {
            next += position_of(&others.indexes()[next..], index)? + 1;
            self.push(others.get(next - 1));
        }
        Some(())
    }

    /// Adds those of 64 others, from `first` on, whose bits are set.
    #[inline(always)]
    pub fn take(&mut self, others: &Self, first: usize, mut bits: u64) {
        if bits == 0 {
            return;
        }
        // Slices of one length, so that one check of a bound serves all five.
        let from = first..others.len;
        let (x, y, z) = (&others.x[from.clone()], &others.y[from.clone()], &others.z[from.clone()]);
        let (squares, indexes) = (&others.squares[from.clone()], &others.indexes[from]);
        self.append((0..bits.count_ones()).map(|_| {
            let at = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            SearchResult {
                offset: Vec3::new(x[at], y[at], z[at]),
                distance_squared: squares[at],
                index: indexes[at],
            }
        }));
    }

    /// Adds those of some others whose squared distance is no more than `limit`.
    #[inline]
    pub fn take_within(&mut self, others: &Self, limit: f64, dimensions: usize) {
        super::scan::take_within(others, limit, dimensions, self);
    }

    /// Sorts those from `first` on, which differ in nothing but their indexes.
    #[inline]
    pub(super) fn sort_from(&mut self, first: usize, key: impl Fn(u32) -> u64) {
        self.indexes[first..self.len].sort_unstable_by_key(|&index| key(index));
    }

    #[inline(always)]
    pub fn offset_sum(&self, dimensions: usize) -> Vec3 {
        // The last lanes are masked, since a loop over what is left would be mispredicted.
        const WANTED: [[u64; LANES]; LANES] = [[!0; LANES], [!0, 0, 0, 0], [!0, !0, 0, 0], [!0, !0, !0, 0]];
        let chunks = self.len.div_ceil(LANES);
        let [x, y, z] = [&self.x, &self.y, &self.z].map(|array| &array.as_chunks().0[..chunks]);
        let wanted = &WANTED[self.len % LANES];
        match dimensions {
            2 => DVec2::from_array(array_sums([x, y], wanted)).extend(0.0),
            _ => Vec3::from_array(array_sums([x, y, z], wanted)),
        }
    }
}

impl Extend<SearchResult> for SearchResults {
    #[inline]
    fn extend<T: IntoIterator<Item = SearchResult>>(&mut self, results: T) {
        results.into_iter().for_each(|result| self.push(result));
    }
}

/// It passes over several at a time.
#[inline(always)]
pub fn position_of(rows: &[u32], row: u32) -> Option<usize> {
    let lacks = |some: &&[u32; 8]| !some.iter().fold(false, |found, &held| found | (held == row));
    let passed = 8 * rows.as_chunks().0.iter().take_while(lacks).count();
    Some(passed + rows[passed..].iter().position(|&held| held == row)?)
}
