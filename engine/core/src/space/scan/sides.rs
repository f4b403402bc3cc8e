//! On which sides of a cell, row by row, a layer has a value within a range.

use std::ops::RangeInclusive;

/// How many columns are tested at a time. A block reaches less far than this from its centre.
pub const COLUMNS: usize = 12;

/// A row is summed up in so many bits, with one for each side.
pub const ROW_BITS: usize = 4;
pub const LEFT: u64 = 1;
pub const MIDDLE: u64 = 2;
pub const RIGHT: u64 = 4;

/// A rectangle of a layer.
pub struct CellBlock<'a> {
    /// From its corner on.
    pub values: &'a [f64],
    pub stride: usize,
    pub size: [usize; 2],
    /// From the corner.
    pub center: [usize; 2],
}

/// So many rows of `COLUMNS` values, the first of which begins `values`, with the side of each column.
struct Rows<'a> {
    values: &'a [f64],
    stride: usize,
    count: usize,
    sides: &'a [u64; COLUMNS],
}

impl CellBlock<'_> {
    /// The bits of the rows down to the centre's, and of those below. None at the very end of the layer, since
    /// `COLUMNS` are read at a time.
    #[inline(always)]
    pub fn sides_within(&self, range: RangeInclusive<f64>) -> Option<[u64; 2]> {
        #[cfg(target_arch = "x86_64")]
        if super::avx2::is_there() {
            // SAFETY: the processor has the instructions.
            return unsafe { by_fours::sides_within(self, range) };
        }
        self.bands(|rows| sides_singly(rows, &range))
    }

    #[inline(always)]
    fn bands(&self, sides_of: impl Fn(Rows<'_>) -> Option<u64>) -> Option<[u64; 2]> {
        /// The middle is the last of the first part.
        static SIDES: [[u64; COLUMNS]; 3] = {
            let mut sides = [[LEFT; COLUMNS], [RIGHT; COLUMNS], [RIGHT; COLUMNS]];
            sides[0][COLUMNS - 1] = MIDDLE;
            sides
        };
        static WITHIN: [[u64; COLUMNS]; 2] = [[u64::MAX; COLUMNS], [0; COLUMNS]];
        let Self { values, stride, size: [width, height], center: [middle, level] } = *self;
        let (mut first, mut bands) = (0, [0; 2]);
        while first < width {
            let mut sides = *SIDES.as_flattened().get(first + COLUMNS - 1 - middle..)?.first_chunk()?;
            let within = &WITHIN.as_flattened()[COLUMNS.saturating_sub(width - first)..][..COLUMNS];
            sides.iter_mut().zip(within).for_each(|(side, within)| *side &= within);
            let rows_from = |row: usize, count| {
                Some(Rows { values: values.get(first + row * stride..)?, stride, count, sides: &sides })
            };
            bands[0] |= sides_of(rows_from(0, level + 1)?)?;
            bands[1] |= sides_of(rows_from(level + 1, height - level - 1)?)?;
            first += COLUMNS;
        }
        Some(bands)
    }
}

impl Rows<'_> {
    #[inline(always)]
    fn row(&self, row: usize) -> Option<&[f64; COLUMNS]> {
        // In 32 bits, so that the compiler knows that its end does not overflow.
        let start = (row * self.stride) as u32 as usize;
        self.values.get(start..start + COLUMNS)?.try_into().ok()
    }
}

#[inline(never)]
fn sides_singly(rows: Rows<'_>, range: &RangeInclusive<f64>) -> Option<u64> {
    (0..rows.count).rev().try_fold(0, |bits, row| {
        let passes = |value: &f64| (range.start() <= value) & (value <= range.end());
        let columns = rows.row(row)?.iter().zip(rows.sides);
        Some(columns.fold(bits << ROW_BITS, |bits, (value, side)| bits | (side * u64::from(passes(value)))))
    })
}

/// The compiler makes poor vector code of the plain loop.
#[cfg(target_arch = "x86_64")]
mod by_fours {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{CellBlock, ROW_BITS, RangeInclusive};

    #[target_feature(enable = "avx2")]
    pub fn sides_within(block: &CellBlock<'_>, range: RangeInclusive<f64>) -> Option<[u64; 2]> {
        let (low, high) = (_mm256_set1_pd(*range.start()), _mm256_set1_pd(*range.end()));
        let is_from_low = |values| _mm256_cmp_pd::<_CMP_GE_OQ>(values, low);
        let is_up_to_high = |values| _mm256_cmp_pd::<_CMP_LE_OQ>(values, high);
        match range.into_inner() {
            (_, f64::INFINITY) => sides_passing(block, is_from_low),
            (f64::NEG_INFINITY, _) => sides_passing(block, is_up_to_high),
            _ => sides_passing(block, |values| _mm256_and_pd(is_from_low(values), is_up_to_high(values))),
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn sides_passing(block: &CellBlock<'_>, passes: impl Fn(__m256d) -> __m256d) -> Option<[u64; 2]> {
        let passing = |values, sides| _mm256_and_si256(_mm256_castpd_si256(passes(values)), sides);
        block.bands(
            #[inline(always)]
            |rows| {
                let (sides, mut bits): ([__m256i; 3], _) = (cast(*rows.sides), _mm256_setzero_si256());
                for row in (0..rows.count).rev() {
                    let values: [__m256d; 3] = cast(*rows.row(row)?);
                    let left = _mm256_or_si256(passing(values[0], sides[0]), passing(values[1], sides[1]));
                    let all = _mm256_or_si256(left, passing(values[2], sides[2]));
                    bits = _mm256_or_si256(_mm256_slli_epi64::<{ ROW_BITS as i32 }>(bits), all);
                }
                let [a, b, c, d]: [u64; 4] = cast(bits);
                Some(a | b | c | d)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Stream;

    #[test]
    fn each_cell_within_the_range_marks_its_row_and_side() {
        let (mut stream, stride) = (Stream::from_seed(1), 30);
        for range in [7.0..=9.0, 97.0..=f64::INFINITY, f64::NEG_INFINITY..=2.0].iter().cycle().take(2000) {
            let values: Vec<f64> = (0..25 * stride).map(|_| stream.below(100) as f64).collect();
            let center = [(); 2].map(|()| stream.below(COLUMNS));
            let size = center.map(|center| center + 1 + stream.below(COLUMNS));
            let mut expected = [0; 2];
            for (column, row) in (0..size[0]).flat_map(|column| (0..size[1]).map(move |row| (column, row))) {
                let side = [LEFT, MIDDLE, RIGHT][(column.cmp(&center[0]) as isize + 1) as usize];
                let (band, place) = if row > center[1] { (1, row - center[1] - 1) } else { (0, row) };
                expected[band] |=
                    (side * u64::from(range.contains(&values[row * stride + column]))) << (ROW_BITS * place);
            }
            let block = CellBlock { values: &values, stride, size, center };
            assert_eq!(block.sides_within(range.clone()), Some(expected));
            assert_eq!(block.bands(|rows| sides_singly(rows, range)), Some(expected));
        }
    }
}
