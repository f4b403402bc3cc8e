//! How many stand on each cell of a board.

use std::ops::{Add, BitAnd};

use glam::IVec2;

use super::Lattice;
use crate::base::memory;

/// A count for each cell, and then `PADDING` zeros.
#[derive(Clone, Debug)]
pub enum CellCounts {
    /// Where a cell holds only one, bytes keep four times as much of the board in the cache.
    Single(Vec<u8>),
    Many(Vec<u32>),
}

const PADDING: usize = 16;

impl CellCounts {
    pub fn new(lattice: &Lattice, capacity: u32, cells: impl Iterator<Item = u32>) -> Self {
        let length = lattice.cell_count() + PADDING;
        if capacity == 1 {
            let mut counts = Vec::new();
            memory::resize(&mut counts, length, 0_u8);
            // A damaged save may crowd a cell, and has to be found out.
            cells.for_each(|cell| counts[cell as usize] = counts[cell as usize].saturating_add(1));
            return Self::Single(counts);
        }
        let mut counts = Vec::new();
        memory::resize(&mut counts, length, 0);
        cells.for_each(|cell| counts[cell as usize] += 1);
        Self::Many(counts)
    }

    #[inline(always)]
    pub fn on(&self, cell: usize) -> u32 {
        match self {
            Self::Single(counts) => counts[cell].into(),
            Self::Many(counts) => counts[cell],
        }
    }

    #[inline(always)]
    pub fn change(&mut self, cell: u32, by: i8) {
        let cell = cell as usize;
        match self {
            Self::Single(counts) => counts[cell] = counts[cell].wrapping_add_signed(by),
            Self::Many(counts) => counts[cell] = counts[cell].wrapping_add_signed(by.into()),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, cell: usize) {
        match self {
            Self::Single(counts) => memory::prefetch(counts, cell),
            Self::Many(counts) => memory::prefetch(counts, cell),
        }
    }

    /// The sum within `reach` steps of a cell.
    #[inline(always)]
    pub fn around(&self, lattice: &Lattice, center: IVec2, reach: i32) -> usize {
        match self {
            Self::Single(counts) => {
                sum_around(counts, lattice, center, reach, &const { halves::<_, 16>(!0, 0) })
            }
            Self::Many(counts) => {
                sum_around(counts, lattice, center, reach, &const { halves::<_, 8>(!0, 0) })
            }
        }
    }

    /// The cells within `reach` steps that are taken, row by row. None unless each holds only one, in a narrow block.
    #[inline(always)]
    pub fn taken_around(
        &self,
        lattice: &Lattice,
        center: IVec2,
        reach: i32,
    ) -> Option<impl Iterator<Item = IVec2>> {
        let (Self::Single(counts), ..8) = (self, reach) else { return None };
        let (rows, columns) = lattice.block(center, reach).filter(|_| lattice.contains(center))?;
        let (left, wanted) = (columns.start, u128::MAX >> (8 * (PADDING - columns.len())));
        Some(rows.flat_map(move |row| {
            let run = counts[lattice.cell(IVec2::new(left, row)) as usize..].first_chunk();
            let mut bytes = run.map_or(0, |&run| u128::from_le_bytes(run)) & wanted;
            std::iter::from_fn(move || {
                let across = (bytes != 0).then(|| bytes.trailing_zeros() / 8)?;
                bytes &= bytes - 1;
                Some(IVec2::new(left + across as i32, row))
            })
        }))
    }
}

const fn halves<T: Copy, const LANES: usize>(first: T, second: T) -> [[T; LANES]; 2] {
    [[first; LANES], [second; LANES]]
}

/// `masks` is a vector of ones and then one of zeros.
#[inline(always)]
fn sum_around<T, const LANES: usize>(
    counts: &[T],
    lattice: &Lattice,
    center: IVec2,
    reach: i32,
    masks: &[[T; LANES]; 2],
) -> usize
where
    T: Copy + Into<u32> + Add<Output = T> + BitAnd<Output = T>,
{
    let Some((rows, columns)) = lattice.block(center, reach).filter(|_| reach < LANES as i32 / 2) else {
        return sum_of_runs(counts, lattice, center, reach);
    };
    // A narrow block is added up a whole vector to a row, and cut to its width at the end.
    let mut totals = masks[1];
    // In 32 bits, so that the compiler knows that its end does not overflow.
    let mut first = lattice.cell(IVec2::new(columns.start, rows.start));
    for _ in rows {
        let run = &counts[first as usize..first as usize + LANES];
        first += lattice.columns as u32;
        totals.iter_mut().zip(run).for_each(|(total, &count)| *total = *total + count);
    }
    let wanted = &masks.as_flattened()[LANES - columns.len()..][..LANES];
    // Even bytes cannot overflow: the block has at most 15 x 15 cells.
    totals.iter().zip(wanted).fold(masks[1][0], |sum, (&total, &wanted)| sum + (total & wanted)).into()
        as usize
}

#[inline(never)]
fn sum_of_runs<T: Copy + Into<u32>>(counts: &[T], lattice: &Lattice, center: IVec2, reach: i32) -> usize {
    let mut total = 0;
    lattice.runs(center, reach, |row, columns| {
        let line = &counts[row as usize * lattice.columns as usize..];
        total +=
            line[columns.start as usize..columns.end as usize].iter().map(|&count| count.into()).sum::<u32>();
    });
    total as usize
}
