//! The inner loops of a search. With AVX2 they take four agents at a time, to the same bits.
#![allow(unsafe_code, reason = "vector instructions are chosen at run time, and load through pointers")]

use std::ops::Range;

use super::geometry::shortest;
use super::search_results::{LANES, SearchResult, SearchResults};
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

/// Agents, with an array for each axis. After the last come `PADDING` more, which are read and ignored.
#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// In a flat world, the third is empty.
    pub axes: [Vec<f64>; 3],
    pub rows: Vec<Row>,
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
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe {
            match (query.is_flat, query.period.is_some()) {
                (true, false) => avx2::scan::<2, false>(query, runs, results),
                (true, true) => avx2::scan::<2, true>(query, runs, results),
                (false, false) => avx2::scan::<3, false>(query, runs, results),
                (false, true) => avx2::scan::<3, true>(query, runs, results),
            }
        };
    }
    runs.each(|positions, among| scan_singly(query, positions, among, results));
}

#[inline(never)]
fn scan_singly(query: &ScanQuery, positions: &Positions, among: Range<usize>, results: &mut SearchResults) {
    results.reserve(among.len());
    let [xs, ys, zs] = &positions.axes;
    for at in among {
        let apart =
            Vec3::new(xs[at], ys[at], if query.is_flat { query.origin.z } else { zs[at] }) - query.origin;
        let offset = query.period.map_or(apart, |period| shortest(apart, period));
        let result =
            SearchResult { offset, distance_squared: offset.length_squared(), index: positions.rows[at] };
        results.set(results.len, result);
        results.len += usize::from((result.distance_squared <= query.limit) & (result.index != query.asker));
    }
}

/// A bit for each of up to 64 numbers, set if it is no more than `limit`.
#[inline(always)]
pub fn at_most(numbers: &[[f64; LANES]], limit: f64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { avx2::at_most(numbers, limit) };
    }
    at_most_singly(numbers, limit)
}

fn at_most_singly(numbers: &[[f64; LANES]], limit: f64) -> u64 {
    numbers.as_flattened().iter().rev().fold(0, |bits, &number| bits << 1 | u64::from(number <= limit))
}

/// The sum of each of three arrays, lane by lane. `wanted` masks the last chunks, which are taken first.
#[inline(always)]
pub fn array_sums(arrays: [&[[f64; LANES]]; 3], wanted: &[u64; LANES]) -> Vec3 {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { avx2::array_sums(arrays[0], arrays[1], arrays[2], wanted) };
    }
    array_sums_singly(arrays, wanted)
}

#[inline(never)]
fn array_sums_singly(arrays: [&[[f64; LANES]]; 3], wanted: &[u64; LANES]) -> Vec3 {
    Vec3::from_array(arrays.map(|array| {
        let Some((last, rest)) = array.split_last() else { return 0.0 };
        let masked = |lane: usize| f64::from_bits(last[lane].to_bits() & wanted[lane]);
        across(std::array::from_fn(|lane| rest.iter().fold(masked(lane), |sum, chunk| sum + chunk[lane])))
    }))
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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;

    use bytemuck::cast;

    use super::{LANES, PADDING, Positions, Range, Row, Runs, ScanQuery, SearchResults, Vec3, across};

    #[inline(always)]
    pub fn is_there() -> bool {
        static IS_THERE: LazyLock<bool> =
            LazyLock::new(|| is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"));
        *IS_THERE
    }

    /// For each set of lanes, the shuffle that moves them to the front, where a lane is `width` parts of 32 bits.
    const fn packings(width: usize) -> [[u32; 8]; 16] {
        let (mut all, mut set) = ([[0; 8]; 16], 0);
        while set < 16 {
            let (mut from, mut to) = (0, 0);
            while from < LANES * width {
                all[set][to] = from as u32;
                (from, to) = (from + 1, to + (set >> (from / width) & 1));
            }
            set += 1;
        }
        all
    }

    static NUMBERS: [[u32; 8]; 16] = packings(2);
    static ROWS: [[u32; 8]; 16] = packings(1);

    #[target_feature(enable = "avx2,popcnt")]
    pub fn scan<const AXES: usize, const WRAPS: bool>(
        query: &ScanQuery,
        runs: &impl Runs,
        results: &mut SearchResults,
    ) {
        runs.each(|positions, among| scan_run::<AXES, WRAPS>(query, positions, among, results));
    }

    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    fn scan_run<const AXES: usize, const WRAPS: bool>(
        query: &ScanQuery,
        positions: &Positions,
        among: Range<usize>,
        results: &mut SearchResults,
    ) {
        let readable = among.end + PADDING;
        assert!(
            readable <= positions.rows.len()
                && positions.axes[..AXES].iter().all(|axis| readable <= axis.len())
        );
        results.reserve(among.len() + LANES);
        let (origin, period) = (query.origin.to_array(), query.period.unwrap_or_default().to_array());
        let (limit, asker, sign) =
            (_mm256_set1_pd(query.limit), _mm_set1_epi32(query.asker as i32), _mm256_set1_pd(-0.0));
        let (sources, rows) = (positions.axes.each_ref().map(Vec::as_ptr), positions.rows.as_ptr());
        let offsets = [results.x.as_mut_ptr(), results.y.as_mut_ptr(), results.z.as_mut_ptr()];
        let (squares, indexes) = (results.squares.as_mut_ptr(), results.indexes.as_mut_ptr());
        let (mut at, mut kept) = (among.start, results.len);
        // Negative in the lanes that are short of the end.
        let mut beyond =
            _mm256_sub_epi64(_mm256_setr_epi64x(0, 1, 2, 3), _mm256_set1_epi64x(among.len() as i64));
        while at < among.end {
            // SAFETY: by the assertion and the room reserved, four can be read from `at` and written from `kept`, which has
            // grown no more than `at` has. All the arrays of `results` are of one length.
            unsafe {
                let (mut apart, mut square) = ([_mm256_setzero_pd(); AXES], _mm256_setzero_pd());
                for axis in 0..AXES {
                    let mut part =
                        _mm256_sub_pd(_mm256_loadu_pd(sources[axis].add(at)), _mm256_set1_pd(origin[axis]));
                    if WRAPS {
                        let (size, half) = (_mm256_andnot_pd(sign, part), _mm256_set1_pd(period[axis] / 2.0));
                        let around = _mm256_and_pd(
                            _mm256_cmp_pd::<_CMP_GT_OQ>(size, half),
                            _mm256_set1_pd(period[axis]),
                        );
                        part = _mm256_sub_pd(part, _mm256_or_pd(around, _mm256_and_pd(sign, part)));
                    }
                    let squared = _mm256_mul_pd(part, part);
                    (apart[axis], square) =
                        (part, if axis == 0 { squared } else { _mm256_add_pd(square, squared) });
                }
                let four = _mm_loadu_si128(rows.add(at).cast());
                let own = _mm256_cvtepi32_epi64(_mm_cmpeq_epi32(four, asker));
                let others = _mm256_castsi256_pd(_mm256_andnot_si256(own, beyond));
                let set =
                    _mm256_movemask_pd(_mm256_and_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(square, limit), others))
                        as usize
                        & 15;
                beyond = _mm256_add_epi64(beyond, _mm256_set1_epi64x(LANES as i64));
                let packed = |numbers| {
                    _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(numbers), cast(NUMBERS[set])))
                };
                for axis in 0..AXES {
                    _mm256_storeu_pd(offsets[axis].add(kept), packed(apart[axis]));
                }
                _mm256_storeu_pd(squares.add(kept), packed(square));
                let order = _mm256_castsi256_si128(cast(ROWS[set]));
                _mm_storeu_ps(indexes.add(kept).cast(), _mm_permutevar_ps(_mm_castsi128_ps(four), order));
                (at, kept) = (at + LANES, kept + set.count_ones() as usize);
            }
        }
        results.len = kept;
    }

    #[target_feature(enable = "avx2")]
    pub fn array_sums(
        xs: &[[f64; LANES]],
        ys: &[[f64; LANES]],
        zs: &[[f64; LANES]],
        wanted: &[u64; LANES],
    ) -> Vec3 {
        let mut chunks = xs.iter().zip(ys).zip(zs).map(|((&x, &y), &z)| cast::<_, [__m256d; 3]>([x, y, z]));
        let Some([x, y, z]) = chunks.next_back() else { return Vec3::ZERO };
        let wanted = cast(*wanted);
        let mut sums = [_mm256_and_pd(x, wanted), _mm256_and_pd(y, wanted), _mm256_and_pd(z, wanted)];
        for [x, y, z] in chunks {
            sums = [_mm256_add_pd(sums[0], x), _mm256_add_pd(sums[1], y), _mm256_add_pd(sums[2], z)];
        }
        Vec3::new(across(cast(sums[0])), across(cast(sums[1])), across(cast(sums[2])))
    }

    /// It reads a fourth number with each vec, and gives up if the words end before that.
    #[target_feature(enable = "avx2")]
    pub fn vector_sum(words: &[f64], width: usize, rows: &[Row]) -> Option<Vec3> {
        let last = words.len().checked_sub(LANES)?;
        let load = |row: Row| {
            let start = row as usize * width;
            // SAFETY: four numbers lie from `last` on.
            (start <= last).then(|| unsafe { _mm256_loadu_pd(words.as_ptr().add(start)) })
        };
        let ((pairs, rest), mut sums) = (rows.as_chunks(), [_mm256_setzero_pd(); 2]);
        for &[even, odd] in pairs {
            sums = [_mm256_add_pd(sums[0], load(even)?), _mm256_add_pd(sums[1], load(odd)?)];
        }
        // With no branch, which would be a coin toss to the processor.
        let wanted = _mm256_castsi256_pd(_mm256_set1_epi64x(-(rest.len() as i64)));
        let extra = _mm256_and_pd(load(*rows.last()?)?, wanted);
        Some(Vec3::from_slice(&cast::<_, [f64; LANES]>(_mm256_add_pd(
            _mm256_add_pd(sums[0], extra),
            sums[1],
        ))))
    }

    #[target_feature(enable = "avx2")]
    pub fn at_most(numbers: &[[f64; LANES]], limit: f64) -> u64 {
        let passing =
            |four| _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(cast(four), _mm256_set1_pd(limit)));
        numbers.iter().rev().fold(0, |bits, &four| bits << LANES | passing(four) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Stream;

    impl Runs for (&Positions, Range<usize>) {
        fn each(&self, mut visit: impl FnMut(&Positions, Range<usize>)) {
            visit(self.0, self.1.clone());
        }
    }

    /// It can fail only on a processor that has the vector instructions.
    #[test]
    fn four_at_a_time_gives_the_bits_of_one_at_a_time() {
        let mut stream = Stream::from_seed(1);
        for round in 0..2000 {
            let (count, is_flat) = (stream.below(60), round % 2 == 0);
            // Whole numbers make ties: at the limit, at the origin, and at half the period.
            let mut part =
                || if round % 3 == 0 { stream.below(10) as f64 } else { stream.between(0.0, 10.0) };
            let origin = Vec3::new(part(), part(), if is_flat { 0.0 } else { part() });
            let axes = [(); 3].map(|()| (0..count + PADDING).map(|_| part()).collect());
            let positions = Positions { axes, rows: (0..(count + PADDING) as Row).collect() };
            let period = (round % 4 < 2).then_some(Vec3::splat(10.0));
            let query = ScanQuery { origin, period, limit: 25.0, asker: 7, is_flat };
            let (among, mut fast, mut plain) =
                (stream.below(count + 1)..count, SearchResults::default(), SearchResults::default());
            scan(&query, &(&positions, among.clone()), &mut fast);
            scan_singly(&query, &positions, among, &mut plain);
            let text = |results: &SearchResults| format!("{:?}", results.iter().collect::<Vec<_>>());
            assert_eq!(text(&fast), text(&plain));
            let rows: Vec<Row> = (0..stream.below(9)).map(|_| stream.below(count / 3 + 1) as Row).collect();
            assert_eq!(
                vector_sum(&positions.axes[0], 3, &rows),
                vector_sum_singly(&positions.axes[0], 3, &rows)
            );
            let numbers = positions.axes[0].as_chunks().0;
            assert_eq!(at_most(numbers, 5.0), at_most_singly(numbers, 5.0));
            let (all, wanted) = (positions.axes.each_ref().map(|axis| axis.as_chunks().0), [!0, !0, 0, 0]);
            assert_eq!(array_sums(all, &wanted), array_sums_singly(all, &wanted));
        }
    }
}
