//! Eight agents at a time.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use bytemuck::cast;

use super::blocks::{Block, across_blocks};
use super::{Crowd, Positions, Range, Runs, ScanQuery, SearchResults, Vec3, make_room};

const WIDTH: usize = 8;

#[inline(always)]
pub fn is_there() -> bool {
    // Processors from before VBMI2 slow their clocks for these instructions.
    static IS_THERE: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi2")
    });
    *IS_THERE
}

/// The ways to eight agents.
#[derive(Clone, Copy)]
struct Ways<const AXES: usize> {
    apart: [__m512d; AXES],
    square: __m512d,
}

impl<const AXES: usize> Ways<AXES> {
    /// `places` gives theirs along an axis.
    #[inline]
    #[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
    fn to<const WRAPS: bool>(query: &ScanQuery, places: impl Fn(usize) -> __m512d) -> Self {
        let (mut apart, mut square) = ([_mm512_setzero_pd(); AXES], _mm512_setzero_pd());
        for (axis, offset) in apart.iter_mut().enumerate() {
            let mut part = _mm512_sub_pd(places(axis), _mm512_set1_pd(query.origin[axis]));
            if WRAPS {
                let (half, around) = query.wraps()[axis];
                let is_far = _mm512_cmp_pd_mask::<_CMP_GT_OQ>(_mm512_abs_pd(part), _mm512_set1_pd(half));
                part = _mm512_mask_sub_pd(part, is_far, part, _mm512_set1_pd(around));
            }
            let squared = _mm512_mul_pd(part, part);
            (*offset, square) = (part, if axis == 0 { squared } else { _mm512_add_pd(square, squared) });
        }
        Self { apart, square }
    }
}

/// Measures the way to each of a run. `visit` is also given their rows, and which of them are wanted.
#[inline]
#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
fn measure<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    positions: &Positions,
    among: Range<usize>,
    mut visit: impl FnMut(Ways<AXES>, __m256i, __mmask8),
) {
    let (sources, rows) = positions.pointers::<AXES>(among.end);
    let (limit, asker) = (_mm512_set1_pd(query.limit), _mm256_set1_epi32(query.asker as i32));
    let mut measure_lanes = |at: usize, lanes: __mmask8| {
        // SAFETY: `pointers` has checked that those lanes lie within the array.
        let ways =
            Ways::to::<WRAPS>(query, |axis| unsafe { _mm512_maskz_loadu_pd(lanes, sources[axis].add(at)) });
        // SAFETY: as above.
        let rows = unsafe { _mm256_maskz_loadu_epi32(lanes, rows.add(at).cast()) };
        let others = _mm256_mask_cmpneq_epi32_mask(lanes, rows, asker);
        visit(ways, rows, _mm512_mask_cmp_pd_mask::<_CMP_LE_OQ>(others, ways.square, limit));
    };
    let mut at = among.start;
    while at + WIDTH < among.end {
        measure_lanes(at, !0);
        at += WIDTH;
    }
    measure_lanes(at, first_lanes(among.end - at));
}

#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
pub fn scan<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    runs: &impl Runs,
    results: &mut SearchResults,
) {
    runs.each(|positions, among| {
        let mut output = Output::with_room(results, among.len());
        measure::<AXES, WRAPS>(query, positions, among, |ways, rows, wanted| {
            // SAFETY: no more are added than there is room for.
            unsafe { output.add(wanted, ways.apart, ways.square, rows) }
        });
        results.len = output.len;
    });
}

/// What is being added to a crowd, lane by lane.
struct Sums<const AXES: usize> {
    bias: __m512d,
    inner_limit: __m512d,
    all: [__m512i; AXES],
    inner: [__m512i; AXES],
    inner_count: usize,
}

impl<const AXES: usize> Sums<AXES> {
    #[inline]
    #[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
    fn of(crowd: &Crowd) -> Self {
        let (bias, inner_limit) = (_mm512_set1_pd(crowd.scale.bias), _mm512_set1_pd(crowd.inner_limit));
        let zero = _mm512_setzero_si512();
        Self { bias, inner_limit, all: [zero; AXES], inner: [zero; AXES], inner_count: 0 }
    }

    #[inline]
    #[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
    fn add(&mut self, ways: Ways<AXES>, wanted: __mmask8) {
        let Self { all, inner, inner_count, .. } = self;
        let is_inner = _mm512_mask_cmp_pd_mask::<_CMP_LE_OQ>(wanted, ways.square, self.inner_limit);
        for axis in 0..AXES {
            let biased = _mm512_castpd_si512(_mm512_add_pd(ways.apart[axis], self.bias));
            all[axis] = _mm512_mask_add_epi64(all[axis], wanted, all[axis], biased);
            inner[axis] = _mm512_mask_add_epi64(inner[axis], is_inner, inner[axis], biased);
        }
        *inner_count += is_inner.count_ones() as usize;
    }

    /// `count` is of those who were wanted.
    #[inline]
    #[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
    fn give_to(self, crowd: &mut Crowd, count: usize) {
        let total = |lanes| _mm512_reduce_add_epi64(lanes) as u64;
        crowd.all.add(self.all.map(total), count);
        crowd.inner.add(self.inner.map(total), self.inner_count);
    }
}

#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
pub fn add_up<const AXES: usize, const WRAPS: bool>(query: &ScanQuery, runs: &impl Runs, crowd: &mut Crowd) {
    let (mut sums, mut count) = (Sums::of(crowd), crowd.all.count);
    runs.each(|positions, among| {
        make_room(&mut crowd.rows, count + among.len() + WIDTH);
        let kept = crowd.rows.as_mut_ptr();
        measure::<AXES, WRAPS>(query, positions, among, |ways, rows, wanted| {
            sums.add(ways, wanted);
            // SAFETY: there is room for eight beyond the whole run.
            unsafe { _mm256_storeu_si256(kept.add(count).cast(), _mm256_maskz_compress_epi32(wanted, rows)) };
            count += wanted.count_ones() as usize;
        });
    });
    sums.give_to(crowd, count - crowd.all.count);
}

#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
pub fn add_up_blocks<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    blocks: &[Block],
    crowd: &mut Crowd,
) -> Vec3 {
    let (mut sums, mut count, mut vectors) = (Sums::of(crowd), 0, [_mm512_setzero_pd(); AXES]);
    for block in blocks {
        let ways = Ways::<AXES>::to::<WRAPS>(query, |axis| cast(block.places[axis]));
        let wanted = _mm512_cmp_pd_mask::<_CMP_LE_OQ>(ways.square, _mm512_set1_pd(query.limit));
        sums.add(ways, wanted);
        for (sum, &parts) in vectors.iter_mut().zip(&block.vectors) {
            *sum = _mm512_mask_add_pd(*sum, wanted, *sum, cast(parts));
        }
        count += wanted.count_ones() as usize;
    }
    sums.give_to(crowd, count);
    across_blocks(vectors.map(cast))
}

#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
pub fn take_within(found: &SearchResults, limit: f64, results: &mut SearchResults) {
    let offsets = [&found.x, &found.y, &found.z].map(|array| array[..found.len].as_ptr());
    let (squares, indexes) = (found.squares[..found.len].as_ptr(), found.indexes().as_ptr());
    let (mut at, mut output) = (0, Output::with_room(results, found.len));
    while at < found.len {
        let lanes = first_lanes(found.len - at);
        // SAFETY: those lanes lie within the arrays, and no more are added than there is room for.
        unsafe {
            let square = _mm512_maskz_loadu_pd(lanes, squares.add(at));
            let set = _mm512_mask_cmp_pd_mask::<_CMP_LE_OQ>(lanes, square, _mm512_set1_pd(limit));
            let [x, y, z] = offsets;
            let apart = [
                _mm512_maskz_loadu_pd(lanes, x.add(at)),
                _mm512_maskz_loadu_pd(lanes, y.add(at)),
                _mm512_maskz_loadu_pd(lanes, z.add(at)),
            ];
            output.add(set, apart, square, _mm256_maskz_loadu_epi32(lanes, indexes.add(at).cast()));
        }
        at += WIDTH;
    }
    results.len = output.len;
}

#[inline]
#[target_feature(enable = "bmi2")]
fn first_lanes(count: usize) -> __mmask8 {
    _bzhi_u32(!0, count.min(WIDTH) as u32) as __mmask8
}

/// The arrays of some results, to be added to.
struct Output {
    offsets: [*mut f64; 3],
    squares: *mut f64,
    indexes: *mut u32,
    len: usize,
}

impl Output {
    #[inline(always)]
    fn with_room(results: &mut SearchResults, count: usize) -> Self {
        results.reserve(count + WIDTH);
        let SearchResults { x, y, z, squares, indexes, len, .. } = results;
        let offsets = [x.as_mut_ptr(), y.as_mut_ptr(), z.as_mut_ptr()];
        Self { offsets, squares: squares.as_mut_ptr(), indexes: indexes.as_mut_ptr(), len: *len }
    }

    /// Adds a set of lanes.
    ///
    /// # Safety
    /// The results must not have been touched since, and no more may be added in all than there was room for.
    #[inline]
    #[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
    unsafe fn add<const AXES: usize>(
        &mut self,
        set: __mmask8,
        apart: [__m512d; AXES],
        square: __m512d,
        rows: __m256i,
    ) {
        // SAFETY: eight more fit beyond that room. All the arrays of results are of one length.
        unsafe {
            for (array, part) in self.offsets.into_iter().zip(apart) {
                _mm512_storeu_pd(array.add(self.len), _mm512_maskz_compress_pd(set, part));
            }
            _mm512_storeu_pd(self.squares.add(self.len), _mm512_maskz_compress_pd(set, square));
            _mm256_storeu_si256(self.indexes.add(self.len).cast(), _mm256_maskz_compress_epi32(set, rows));
        }
        self.len += set.count_ones() as usize;
    }
}
