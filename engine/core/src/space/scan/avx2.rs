//! Four agents at a time.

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
        readable <= positions.rows.len() && positions.axes[..AXES].iter().all(|axis| readable <= axis.len())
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
    let mut beyond = _mm256_sub_epi64(_mm256_setr_epi64x(0, 1, 2, 3), _mm256_set1_epi64x(among.len() as i64));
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
                    let around =
                        _mm256_and_pd(_mm256_cmp_pd::<_CMP_GT_OQ>(size, half), _mm256_set1_pd(period[axis]));
                    part = _mm256_sub_pd(part, _mm256_or_pd(around, _mm256_and_pd(sign, part)));
                }
                let squared = _mm256_mul_pd(part, part);
                (apart[axis], square) =
                    (part, if axis == 0 { squared } else { _mm256_add_pd(square, squared) });
            }
            let four = _mm_loadu_si128(rows.add(at).cast());
            let own = _mm256_cvtepi32_epi64(_mm_cmpeq_epi32(four, asker));
            let others = _mm256_castsi256_pd(_mm256_andnot_si256(own, beyond));
            let set = _mm256_movemask_pd(_mm256_and_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(square, limit), others))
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
    Some(Vec3::from_slice(&cast::<_, [f64; LANES]>(_mm256_add_pd(_mm256_add_pd(sums[0], extra), sums[1]))))
}

#[target_feature(enable = "avx2")]
pub fn at_most(numbers: &[[f64; LANES]], limit: f64) -> u64 {
    let passing = |four| _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(cast(four), _mm256_set1_pd(limit)));
    numbers.iter().rev().fold(0, |bits, &four| bits << LANES | passing(four) as u64)
}
