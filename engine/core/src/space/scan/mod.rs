//! The inner loops of a search. With vector instructions they take several agents at a time, to the same bits.
#![allow(unsafe_code, reason = "vector instructions are chosen at run time, and load through pointers")]

/// Calls the form of a scan that suits a query.
macro_rules! scan_with {
    ($module:ident::$scan:ident, $query:expr, $runs:expr, $results:expr) => {
        match ($query.is_flat, $query.period.is_some()) {
            (true, false) => $module::$scan::<2, false>($query, $runs, $results),
            (true, true) => $module::$scan::<2, true>($query, $runs, $results),
            (false, false) => $module::$scan::<3, false>($query, $runs, $results),
            (false, true) => $module::$scan::<3, true>($query, $runs, $results),
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub mod blocks;
pub mod sides;

use std::ops::Range;

use super::crowd::{Crowd, make_room};
use super::geometry::shortest;
use super::search_results::{LANES, SearchResult, SearchResults};
use super::{Edges, Geometry, Search};
use crate::base::{Row, Vec3};

/// What a search wants.
pub struct ScanQuery {
    pub origin: Vec3,
    /// None if nobody can be nearer the other way round.
    pub period: Option<Vec3>,
    /// Of the squared distance.
    pub limit: f64,
    pub asker: Row,
    pub is_flat: bool,
}

impl ScanQuery {
    /// `limit` is that of the search's squared distances.
    #[inline(always)]
    pub fn new(geometry: &Geometry, &Search { origin, radius, asker, .. }: &Search<'_>, limit: f64) -> Self {
        let is_flat = geometry.dimensions() == 2;
        // Far from the edges, nobody is nearer the other way round.
        let is_near_edge = |axis: usize| {
            let (at, size) = (origin[axis], geometry.size[axis]);
            (at <= 1.001 * radius + 1e-9 * size) | (size - at <= 1.001 * radius + 1e-9 * size)
        };
        let wraps = matches!(geometry.edges, Edges::Wrap | Edges::Mixed)
            && is_near_edge(0) | is_near_edge(1) | (!is_flat && is_near_edge(2));
        Self { origin, period: wraps.then_some(geometry.period()), limit, asker, is_flat }
    }

    #[inline(always)]
    fn way_to(&self, positions: &Positions, at: usize) -> SearchResult {
        let [xs, ys, zs] = &positions.axes;
        let apart =
            Vec3::new(xs[at], ys[at], if self.is_flat { self.origin.z } else { zs[at] }) - self.origin;
        let offset = self.period.map_or(apart, |period| shortest(apart, period));
        SearchResult { offset, distance_squared: offset.length_squared(), index: positions.rows[at] }
    }

    #[inline(always)]
    fn wants(&self, result: &SearchResult) -> bool {
        (result.distance_squared <= self.limit) & (result.index != self.asker)
    }

    /// By axis, half the period, and what to take from a way that is longer than that.
    /// From one origin, all such ways point the same way.
    #[inline(always)]
    fn wraps(&self) -> [(f64, f64); 3] {
        let period = self.period.unwrap_or_default();
        [0, 1, 2]
            .map(|axis| (period[axis] / 2.0, period[axis].copysign(period[axis] / 2.0 - self.origin[axis])))
    }
}

/// Agents, with an array for each axis. After the last come `PADDING` more, which are read and ignored.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// In a flat world, the third is empty.
    pub axes: [Vec<f64>; 3],
    pub rows: Vec<Row>,
}

impl Positions {
    /// Where each array begins. It checks that all reach as far as `end`.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn pointers<const AXES: usize>(&self, end: usize) -> ([*const f64; AXES], *const Row) {
        (std::array::from_fn(|axis| self.axes[axis][..end].as_ptr()), self.rows[..end].as_ptr())
    }
}

pub const PADDING: usize = LANES - 1;

/// Stretches of agents to look through.
pub trait Runs {
    fn each(&self, visit: impl FnMut(&Positions, Range<usize>));
}

/// Adds those of some agents that a query wants, in order.
#[inline(always)]
pub fn scan(query: &ScanQuery, runs: &impl Runs, results: &mut SearchResults) {
    #[cfg(target_arch = "x86_64")]
    if avx512::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { scan_with!(avx512::scan, query, runs, results) };
    }
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { scan_with!(avx2::scan, query, runs, results) };
    }
    runs.each(|positions, among| scan_singly(query, positions, among, results));
}

#[inline(never)]
fn scan_singly(query: &ScanQuery, positions: &Positions, among: Range<usize>, results: &mut SearchResults) {
    results.reserve(among.len());
    for at in among {
        let result = query.way_to(positions, at);
        results.set(results.len, result);
        results.len += usize::from(query.wants(&result));
    }
}

/// Adds the same agents to a crowd.
#[inline(always)]
pub fn add_up(query: &ScanQuery, runs: &impl Runs, crowd: &mut Crowd) {
    #[cfg(target_arch = "x86_64")]
    if avx512::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { scan_with!(avx512::add_up, query, runs, crowd) };
    }
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { scan_with!(avx2::add_up, query, runs, crowd) };
    }
    runs.each(|positions, among| add_up_singly(query, positions, among, crowd));
}

#[inline(never)]
fn add_up_singly(query: &ScanQuery, positions: &Positions, among: Range<usize>, crowd: &mut Crowd) {
    make_room(&mut crowd.rows, crowd.all.count + among.len());
    let (mut all, mut inner) = (crowd.all, crowd.inner);
    for at in among {
        let result = query.way_to(positions, at);
        let (is_wanted, biased) =
            (query.wants(&result), result.offset.to_array().map(|part| crowd.scale.biased(part)));
        crowd.rows[all.count] = result.index;
        all.add(biased.map(|part| part * u64::from(is_wanted)), is_wanted.into());
        let is_inner = is_wanted & (result.distance_squared <= crowd.inner_limit);
        inner.add(biased.map(|part| part * u64::from(is_inner)), is_inner.into());
    }
    (crowd.all, crowd.inner) = (all, inner);
}

/// Adds those of `found` whose squared distance is no more than `limit`.
#[inline(always)]
pub fn take_within(found: &SearchResults, limit: f64, dimensions: usize, kept: &mut SearchResults) {
    #[cfg(target_arch = "x86_64")]
    if avx512::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { avx512::take_within(found, limit, kept) };
    }
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe {
            match dimensions {
                2 => avx2::take_within::<2>(found, limit, kept),
                _ => avx2::take_within::<3>(found, limit, kept),
            }
        };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = dimensions;
    take_within_singly(found, limit, kept);
}

#[inline(never)]
fn take_within_singly(found: &SearchResults, limit: f64, kept: &mut SearchResults) {
    for first in (0..found.len).step_by(64) {
        let squares = &found.squares[first..found.len.min(first + 64)];
        kept.take(
            found,
            first,
            squares.iter().rev().fold(0, |bits, &square| bits << 1 | u64::from(square <= limit)),
        );
    }
}

/// The sum of each of some arrays, lane by lane. `wanted` masks the last chunks, which are taken first.
#[inline(always)]
pub fn array_sums<const N: usize>(arrays: [&[[f64; LANES]]; N], wanted: &[u64; LANES]) -> [f64; N] {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { avx2::array_sums(arrays, wanted) };
    }
    array_sums_singly(arrays, wanted)
}

#[inline(never)]
fn array_sums_singly<const N: usize>(arrays: [&[[f64; LANES]]; N], wanted: &[u64; LANES]) -> [f64; N] {
    arrays.map(|array| {
        let Some((last, rest)) = array.split_last() else { return 0.0 };
        let masked = |lane: usize| f64::from_bits(last[lane].to_bits() & wanted[lane]);
        across(std::array::from_fn(|lane| rest.iter().fold(masked(lane), |sum, chunk| sum + chunk[lane])))
    })
}

#[inline(always)]
fn across([a, b, c, d]: [f64; LANES]) -> f64 {
    // Adding zero turns -0 into 0.
    (a + c) + (b + d) + 0.0
}

/// The sum of the vecs that start each of some rows. Even and odd ones are added apart, so
/// that an addition need not wait for the last.
#[inline(always)]
pub fn vector_sum(words: &[f64], width: usize, rows: &[Row]) -> Vec3 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the processor has the instructions.
    if let Some(sum) = avx2::is_there().then(|| unsafe { avx2::vector_sum(words, width, rows) }).flatten() {
        return sum;
    }
    vector_sum_singly(words, width, rows)
}

#[inline(never)]
fn vector_sum_singly(words: &[f64], width: usize, rows: &[Row]) -> Vec3 {
    let mut sums = [Vec3::ZERO; 2];
    for (number, &row) in rows.iter().enumerate() {
        sums[number % 2] += Vec3::from_slice(&words[row as usize * width..]);
    }
    sums[0] + sums[1]
}

#[cfg(test)]
mod tests;
