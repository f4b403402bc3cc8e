//! Eight agents at a time.

use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::{Positions, Range, Runs, ScanQuery, SearchResults};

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

#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
pub fn scan<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    runs: &impl Runs,
    results: &mut SearchResults,
) {
    runs.each(|positions, among| scan_run::<AXES, WRAPS>(query, positions, among, results));
}

#[inline]
#[target_feature(enable = "avx512dq,avx512vl,bmi2,popcnt")]
fn scan_run<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    positions: &Positions,
    among: Range<usize>,
    results: &mut SearchResults,
) {
    assert!(
        among.end <= positions.rows.len()
            && positions.axes[..AXES].iter().all(|axis| among.end <= axis.len())
    );
    let (origin, period) = (query.origin.to_array(), query.period.unwrap_or_default().to_array());
    let (limit, asker) = (_mm512_set1_pd(query.limit), _mm256_set1_epi32(query.asker as i32));
    let (sources, rows) = (positions.axes.each_ref().map(Vec::as_ptr), positions.rows.as_ptr());
    let (mut at, mut output) = (among.start, Output::with_room(results, among.len()));
    while at < among.end {
        let lanes = first_lanes(among.end - at);
        let (mut apart, mut square) = ([_mm512_setzero_pd(); AXES], _mm512_setzero_pd());
        for axis in 0..AXES {
            // SAFETY: by the assertion, those lanes lie within the array.
            let place = unsafe { _mm512_maskz_loadu_pd(lanes, sources[axis].add(at)) };
            let mut part = _mm512_sub_pd(place, _mm512_set1_pd(origin[axis]));
            if WRAPS {
                let is_far =
                    _mm512_cmp_pd_mask::<_CMP_GT_OQ>(_mm512_abs_pd(part), _mm512_set1_pd(period[axis] / 2.0));
                let size = _mm512_maskz_mov_pd(is_far, _mm512_set1_pd(period[axis]));
                part = _mm512_sub_pd(part, _mm512_or_pd(size, _mm512_and_pd(_mm512_set1_pd(-0.0), part)));
            }
            let squared = _mm512_mul_pd(part, part);
            (apart[axis], square) = (part, if axis == 0 { squared } else { _mm512_add_pd(square, squared) });
        }
        // SAFETY: as above, and no more are added than there is room for.
        unsafe {
            let eight = _mm256_maskz_loadu_epi32(lanes, rows.add(at).cast());
            let others = _mm256_mask_cmpneq_epi32_mask(lanes, eight, asker);
            output.add(_mm512_mask_cmp_pd_mask::<_CMP_LE_OQ>(others, square, limit), apart, square, eight);
        }
        at += WIDTH;
    }
    results.len = output.len;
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
