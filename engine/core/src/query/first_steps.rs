//! The first step on the way to each member of a group.

use glam::IVec2;

use super::cursor::stretch;
use super::{Comparison, GroupId, Groups, Members, Viewpoint};
use crate::base::vectors::with_widest;
use crate::base::{Error, Result, Vec3};
use crate::space::{NOBODY, SpaceKind, board_coordinates};
use crate::world::World;

/// How many columns are tested at a time.
const LANES: usize = 12;

/// A row of cells is summed up in so many bits, with one for each side of the viewpoint.
const ROW_BITS: usize = 4;
const LEFT: u64 = 1;
const MIDDLE: u64 = 2;
const RIGHT: u64 = 4;

impl Groups {
    /// The cells beside the viewpoint that lie on the way to some member, each once.
    pub fn first_steps(&mut self, world: &World, id: GroupId) -> Result<GroupId> {
        let (origin, geometry) = (self.viewpoint(id)?.origin, world.geometry());
        if !geometry.is_board() {
            return Err(Error::new("`first_steps` needs a grid or hex world").note("use group:mean_offset()"));
        }
        let mut cells = [0; 8];
        if let Some(count) = with_widest(
            #[inline(always)]
            || self.first_steps_over_a_layer(world, id, &mut cells),
        ) {
            return self.cells_beside(origin, &cells, count);
        }
        let (mut count, mut tried) = (0, 0_u16);
        for result in self.select(world, id).iter().filter(|result| result.distance_squared > 0.0) {
            let step = geometry.step_along(result.offset);
            let bit = 1 << (3.0 * step.x + step.y + 4.0) as u32;
            if geometry.kind == SpaceKind::Grid && tried & bit != 0 {
                continue;
            }
            tried |= bit;
            let cell =
                geometry.place(geometry.displaced(origin, step)).and_then(|place| geometry.cell_at(place));
            if let Some(cell) = cell.filter(|cell| count < 8 && !cells[..count].contains(cell)) {
                (cells[count], count) = (cell, count + 1);
            }
        }
        self.cells_beside(origin, &cells, count)
    }

    #[inline(always)]
    fn cells_beside(&mut self, origin: Vec3, cells: &[u32; 8], count: usize) -> Result<GroupId> {
        let start = self.room_for_list()?;
        // Singly, since a wide read of what has just been written singly would stall.
        cells.iter().for_each(|&cell| self.listed.push(cell));
        self.listed.truncate(start + count);
        let beside = self.create(Members::Cells, Some(Viewpoint { origin, radius: 1.0, asker: NOBODY }))?;
        self.groups[beside].listed = Some(stretch(start, start + count));
        Ok(beside)
    }

    /// The same for a block of square cells with one test of a layer, which needs only a bit for each cell.
    #[inline(always)]
    fn first_steps_over_a_layer(
        &mut self,
        world: &World,
        id: GroupId,
        cells: &mut [u32; 8],
    ) -> Option<usize> {
        let (lattice, group) = (&world.geometry().lattice, &self.groups[id]);
        let (view, (layer, comparison, number)) =
            (group.view.as_ref()?, self.only_test_of_a_layer(world, id)?);
        let (center, reach) = (board_coordinates(view.origin), lattice.reach(view.radius));
        let (rows, columns) = lattice
            .block(center, reach)
            .filter(|_| group.listed.is_none() && reach < LANES as i32 && lattice.contains(center))?;

        let block = Block {
            values: &world.layers[layer][lattice.cell(IVec2::new(columns.start, rows.start)) as usize..],
            stride: lattice.columns as usize,
            size: [columns.len(), rows.len()],
            center: [(center.x - columns.start) as usize, (center.y - rows.start) as usize],
        };
        // One comparison each, since the compiler makes poor vector code of two.
        let [upper, below] = match comparison {
            Comparison::GREATER => block.passing_sides(|value| value > number),
            Comparison::LESS => block.passing_sides(|value| value < number),
            Comparison::AT_LEAST => block.passing_sides(|value| value >= number),
            Comparison::AT_MOST => block.passing_sides(|value| value <= number),
            Comparison::EQUAL => block.passing_sides(|value| value == number),
            _ => None,
        }?;
        self.work += rows.len() * columns.len();
        let level = upper >> (ROW_BITS * block.center[1]);
        let above = upper ^ level << (ROW_BITS * block.center[1]);

        // Steps come in the order of their first members, row by row. No branch here depends on the cells.
        let mut count = 0;
        let mut add = |cell: u32, is_there: bool| {
            cells[count % cells.len()] = cell;
            count += usize::from(is_there);
        };
        let left = |down: i32| lattice.cell(center + IVec2::new(-1, down));
        first_sides(above, |side, is_there| add(left(-1).wrapping_add(side), is_there));
        add(left(0), level & LEFT != 0);
        add(left(0).wrapping_add(2), level & RIGHT != 0);
        first_sides(below, |side, is_there| add(left(1).wrapping_add(side), is_there));
        Some(count)
    }
}

/// Visits the three sides, from 0 on the left, in the order that they come in some rows. Those that do not are last.
#[inline(always)]
fn first_sides(rows: u64, mut visit: impl FnMut(u32, bool)) {
    const EVERY_ROW: u64 = u64::MAX / ((1 << ROW_BITS) - 1);
    let first = |side: u64| {
        let bits = rows & (side * EVERY_ROW);
        bits & bits.wrapping_neg()
    };
    let mut firsts = first(LEFT) | first(MIDDLE) | first(RIGHT);
    for _ in 0..3 {
        visit(firsts.trailing_zeros() % ROW_BITS as u32, firsts != 0);
        firsts &= firsts.wrapping_sub(1);
    }
}

/// A rectangle of a layer, which reaches less than `LANES` from its centre.
struct Block<'a> {
    /// From its corner on.
    values: &'a [f64],
    stride: usize,
    size: [usize; 2],
    /// From the corner.
    center: [usize; 2],
}

impl Block<'_> {
    /// For each row, a bit for each side on which some cell passes: down to the centre's row, and below that.
    /// None at the very end of the layer, since whole lanes are read.
    #[inline(always)]
    fn passing_sides(&self, passes: impl Fn(f64) -> bool + Copy) -> Option<[u64; 2]> {
        /// The middle is the last of the first part.
        static SIDES: [[u64; LANES]; 3] = {
            let mut sides = [[LEFT; LANES], [RIGHT; LANES], [RIGHT; LANES]];
            sides[0][LANES - 1] = MIDDLE;
            sides
        };
        static WITHIN: [[u64; LANES]; 2] = [[u64::MAX; LANES], [0; LANES]];
        let ([width, height], [middle, level]) = (self.size, self.center);
        let (mut first, mut bands) = (0, [0; 2]);
        while first < width {
            let mut sides = *SIDES.as_flattened().get(first + LANES - 1 - middle..)?.first_chunk()?;
            let within = &WITHIN.as_flattened()[LANES.saturating_sub(width - first)..][..LANES];
            sides.iter_mut().zip(within).for_each(|(side, within)| *side &= within);
            bands[0] |= self.passing_rows(first, level + 1, sides, passes)?;
            bands[1] |=
                self.passing_rows(first + (level + 1) * self.stride, height - level - 1, sides, passes)?;
            first += LANES;
        }
        Some(bands)
    }

    /// The same for so many rows, of the columns from `start` on, whose sides are given.
    #[inline(always)]
    fn passing_rows(
        &self,
        start: usize,
        rows: usize,
        sides: [u64; LANES],
        passes: impl Fn(f64) -> bool,
    ) -> Option<u64> {
        let mut by_column = [0; LANES];
        for row in (0..rows).rev() {
            // In 32 bits, so that the compiler knows that its end does not overflow.
            let at = (start + row * self.stride) as u32 as usize;
            for ((bits, &value), side) in
                by_column.iter_mut().zip(self.values.get(at..at + LANES)?).zip(sides)
            {
                *bits = *bits << ROW_BITS | side & u64::from(passes(value)).wrapping_neg();
            }
        }
        Some(by_column.into_iter().fold(0, |all, bits| all | bits))
    }
}
