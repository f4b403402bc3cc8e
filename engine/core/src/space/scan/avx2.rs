//! Four agents at a time.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use bytemuck::cast;

use super::blocks::{BLOCK, Block, across_blocks};
use super::{
    Crowd, LANES, PADDING, Positions, Range, Row, Runs, ScanQuery, SearchResults, Vec3, across, make_room,
};

#[inline(always)]
pub fn is_there() -> bool {
    static IS_THERE: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
    });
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

/// A run of so many may well be wholly within reach.
const LONG_RUN: usize = 16;
const ALL_LANES: usize = (1 << LANES) - 1;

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
    results.reserve(among.len() + LANES);
    let offsets = [results.x.as_mut_ptr(), results.y.as_mut_ptr(), results.z.as_mut_ptr()];
    let (squares, indexes) = (results.squares.as_mut_ptr(), results.indexes.as_mut_ptr());
    let (arrays, limit) = (positions.pointers(among.end + PADDING), _mm256_set1_pd(query.limit));
    let measure = |at: usize| {
        // SAFETY: `pointers` has checked that four can be read from any place in the run.
        let four = unsafe { Four::<AXES>::measure::<WRAPS>(query, arrays, at) };
        let own =
            _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(four.rows, _mm_set1_epi32(query.asker as i32))));
        let near = _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(four.square, limit));
        (four, (near & !own) as usize & ALL_LANES)
    };
    // SAFETY: by the room reserved, four can be written from `kept`, which has grown no more than `at` has.
    // All the arrays of `results` are of one length.
    let store = |four: Four<AXES>, kept: usize| unsafe {
        (0..AXES).for_each(|axis| _mm256_storeu_pd(offsets[axis].add(kept), four.apart[axis]));
        _mm256_storeu_pd(squares.add(kept), four.square);
        _mm_storeu_si128(indexes.add(kept).cast(), four.rows);
    };

    let (mut at, mut kept) = (among.start, results.len);
    // While all are wanted, none need be moved to the front. The asker makes one exception.
    let mut exceptions = if among.len() >= LONG_RUN { 0 } else { 2 };
    while exceptions < 2 && at + LANES <= among.end {
        let (four, set) = measure(at);
        if set == ALL_LANES {
            store(four, kept);
            kept += LANES;
        } else {
            store(four.packed(set), kept);
            (kept, exceptions) = (kept + set.count_ones() as usize, exceptions + 1);
        }
        at += LANES;
    }
    while at < among.end {
        let (four, set) = measure(at);
        let set = set & ALL_LANES >> (at + LANES).saturating_sub(among.end);
        store(four.packed(set), kept);
        (at, kept) = (at + LANES, kept + set.count_ones() as usize);
    }
    results.len = kept;
}

/// What is being added to a crowd, lane by lane.
struct Sums<const AXES: usize> {
    bias: __m256d,
    limits: [__m256d; 2],
    all: [__m256i; AXES],
    inner: [__m256i; AXES],
    inner_count: usize,
}

impl<const AXES: usize> Sums<AXES> {
    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    fn of(query: &ScanQuery, crowd: &Crowd) -> Self {
        let limits = [query.limit, query.limit.min(crowd.inner_limit)].map(|limit| _mm256_set1_pd(limit));
        let zeros = [_mm256_setzero_si256(); AXES];
        Self { bias: _mm256_set1_pd(crowd.scale.bias), limits, all: zeros, inner: zeros, inner_count: 0 }
    }

    /// Gives the lanes that are within the query's limit.
    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    fn add(&mut self, apart: [__m256d; AXES], square: __m256d) -> __m256d {
        let [is_near, is_inner] = self.limits.map(|limit| _mm256_cmp_pd::<_CMP_LE_OQ>(square, limit));
        for (axis, part) in apart.into_iter().enumerate() {
            let biased = |lanes| _mm256_castpd_si256(_mm256_and_pd(_mm256_add_pd(part, self.bias), lanes));
            self.all[axis] = _mm256_add_epi64(self.all[axis], biased(is_near));
            self.inner[axis] = _mm256_add_epi64(self.inner[axis], biased(is_inner));
        }
        self.inner_count += _mm256_movemask_pd(is_inner).count_ones() as usize;
        is_near
    }

    /// `count` is of those who were within that limit.
    #[inline]
    #[target_feature(enable = "avx2,popcnt")]
    fn give_to(self, crowd: &mut Crowd, count: usize) {
        let total = |sums| cast::<_, [u64; LANES]>(sums).into_iter().fold(0, u64::wrapping_add);
        crowd.all.add(self.all.map(total), count);
        crowd.inner.add(self.inner.map(total), self.inner_count);
    }
}

#[target_feature(enable = "avx2,popcnt")]
pub fn add_up<const AXES: usize, const WRAPS: bool>(query: &ScanQuery, runs: &impl Runs, crowd: &mut Crowd) {
    /// By how many are left of a run, the lanes that lie beyond it.
    static BEYOND: [[i32; LANES]; LANES + 1] =
        [[-1; LANES], [0, -1, -1, -1], [0, 0, -1, -1], [0, 0, 0, -1], [0; LANES]];
    let (mut sums, mut count) = (Sums::of(query, crowd), crowd.all.count);
    runs.each(|positions, among| {
        make_room(&mut crowd.rows, count + among.len() + LANES);
        let (arrays, rows) = (positions.pointers(among.end + PADDING), crowd.rows.as_mut_ptr());
        let mut at = among.start;
        while at < among.end {
            // SAFETY: `pointers` has checked that four can be read from any place in the run.
            let four = unsafe { Four::<AXES>::measure::<WRAPS>(query, arrays, at) };
            let own = _mm_cmpeq_epi32(four.rows, _mm_set1_epi32(query.asker as i32));
            let unwanted =
                _mm256_cvtepi32_epi64(_mm_or_si128(own, cast(BEYOND[(among.end - at).min(LANES)])));
            // All ones are NaN, which is within no limit.
            let is_near = sums.add(four.apart, _mm256_or_pd(four.square, _mm256_castsi256_pd(unwanted)));
            let set = _mm256_movemask_pd(is_near) as usize & ALL_LANES;
            // SAFETY: there is room for four beyond the whole run.
            unsafe { _mm_storeu_si128(rows.add(count).cast(), packed_rows(four.rows, set)) };
            count += set.count_ones() as usize;
            at += LANES;
        }
    });
    sums.give_to(crowd, count - crowd.all.count);
}

#[target_feature(enable = "avx2,popcnt")]
pub fn add_up_blocks<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    blocks: &[Block],
    crowd: &mut Crowd,
) -> Vec3 {
    let (mut sums, mut count, mut vectors) = (Sums::of(query, crowd), 0, [[_mm256_setzero_pd(); 2]; AXES]);
    // Half the lanes at a time, or the sums would not fit the registers.
    for half in 0..2 {
        let mut halves = [_mm256_setzero_pd(); AXES];
        for block in blocks {
            let four = |lanes: &[f64; BLOCK]| cast(lanes.as_chunks::<LANES>().0[half]);
            let (apart, square) = ways_to::<AXES, WRAPS>(query, |axis| four(&block.places[axis]));
            let is_near = sums.add(apart, square);
            for (sum, parts) in halves.iter_mut().zip(&block.vectors) {
                *sum = _mm256_add_pd(*sum, _mm256_and_pd(four(parts), is_near));
            }
            count += _mm256_movemask_pd(is_near).count_ones() as usize;
        }
        vectors.iter_mut().zip(halves).for_each(|(both, sum)| both[half] = sum);
    }
    sums.give_to(crowd, count);
    across_blocks(vectors.map(cast))
}

/// The offsets of four agents, and their squared distances. `places` gives theirs along an axis.
#[inline]
#[target_feature(enable = "avx2")]
fn ways_to<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    places: impl Fn(usize) -> __m256d,
) -> ([__m256d; AXES], __m256d) {
    let (mut apart, mut square) = ([_mm256_setzero_pd(); AXES], _mm256_setzero_pd());
    for (axis, offset) in apart.iter_mut().enumerate() {
        let mut part = _mm256_sub_pd(places(axis), _mm256_set1_pd(query.origin[axis]));
        if WRAPS {
            let ((half, around), size) = (query.wraps()[axis], _mm256_andnot_pd(_mm256_set1_pd(-0.0), part));
            let is_far = _mm256_cmp_pd::<_CMP_GT_OQ>(size, _mm256_set1_pd(half));
            part = _mm256_sub_pd(part, _mm256_and_pd(is_far, _mm256_set1_pd(around)));
        }
        let squared = _mm256_mul_pd(part, part);
        (*offset, square) = (part, if axis == 0 { squared } else { _mm256_add_pd(square, squared) });
    }
    (apart, square)
}

/// Four agents, with the ways to them.
#[derive(Clone, Copy)]
struct Four<const AXES: usize> {
    apart: [__m256d; AXES],
    square: __m256d,
    rows: __m128i,
}

impl<const AXES: usize> Four<AXES> {
    /// # Safety
    /// Each array must hold four from `at` on.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn measure<const WRAPS: bool>(
        query: &ScanQuery,
        (sources, rows): ([*const f64; AXES], *const Row),
        at: usize,
    ) -> Self {
        // SAFETY: the caller has seen to it.
        let (apart, square) =
            ways_to::<AXES, WRAPS>(query, |axis| unsafe { _mm256_loadu_pd(sources[axis].add(at)) });
        // SAFETY: as above.
        Self { apart, square, rows: unsafe { _mm_loadu_si128(rows.add(at).cast()) } }
    }

    /// With a set of lanes moved to the front.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn packed(mut self, set: usize) -> Self {
        let order = cast(NUMBERS[set]);
        let pack = |numbers| _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(numbers), order));
        for axis in 0..AXES {
            self.apart[axis] = pack(self.apart[axis]);
        }
        Self { apart: self.apart, square: pack(self.square), rows: packed_rows(self.rows, set) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn packed_rows(rows: __m128i, set: usize) -> __m128i {
    _mm_castps_si128(_mm_permutevar_ps(_mm_castsi128_ps(rows), _mm256_castsi256_si128(cast(ROWS[set]))))
}

/// With two axes, `z` is left as it is.
#[target_feature(enable = "avx2,bmi1")]
pub fn take_within<const AXES: usize>(found: &SearchResults, limit: f64, kept: &mut SearchResults) {
    kept.reserve(found.len);
    let sources = [&found.x, &found.y, &found.z].map(|array| array[..found.len].as_ptr());
    let targets = [kept.x.as_mut_ptr(), kept.y.as_mut_ptr(), kept.z.as_mut_ptr()];
    let (kept_squares, indexes, mut len) = (kept.squares.as_mut_ptr(), kept.indexes.as_mut_ptr(), kept.len);
    let passing = |four| _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(cast(four), _mm256_set1_pd(limit)));
    let mark = |bits: u64, (place, &four): (usize, &[f64; LANES])| bits | (passing(four) as u64) << place;
    for first in (0..found.len).step_by(64) {
        let count = (found.len - first).min(64);
        let squares = &found.squares[first..first + count.next_multiple_of(LANES)];
        let mut bits = match squares.first_chunk::<64>() {
            // The same, unrolled.
            Some(all) => (0..).step_by(LANES).zip(all.as_chunks().0).fold(0, mark),
            None => (0..).step_by(LANES).zip(squares.as_chunks().0).fold(0, mark),
        };
        bits &= u64::MAX >> (64 - count);
        while bits != 0 {
            let at = first + bits.trailing_zeros() as usize;
            // SAFETY: `at` is short of the length of `found`, and there is room for all of that.
            unsafe {
                (0..AXES).for_each(|axis| *targets[axis].add(len) = *sources[axis].add(at));
                *kept_squares.add(len) = *found.squares.get_unchecked(at);
                *indexes.add(len) = *found.indexes.get_unchecked(at);
            }
            (bits, len) = (bits & (bits - 1), len + 1);
        }
    }
    kept.len = len;
}

#[target_feature(enable = "avx2")]
pub fn array_sums<const N: usize>(arrays: [&[[f64; LANES]]; N], wanted: &[u64; LANES]) -> [f64; N] {
    let Some(last) = arrays[0].len().checked_sub(1) else { return [0.0; N] };
    let mut sums = [_mm256_setzero_pd(); N];
    for (sum, array) in sums.iter_mut().zip(arrays) {
        *sum = _mm256_and_pd(cast(array[last]), cast(*wanted));
    }
    for chunk in 0..last {
        for (sum, array) in sums.iter_mut().zip(arrays) {
            *sum = _mm256_add_pd(*sum, cast(array[chunk]));
        }
    }
    std::array::from_fn(|axis| across(cast(sums[axis])))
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
    Some(Vec3::from_slice(&cast::<_, [f64; LANES]>(_mm256_add_pd(_mm256_add_pd(sums[0], extra), sums[1]))))
}
