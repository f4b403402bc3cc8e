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
        let (view, (layer, comparison, number)) = (group.view?, self.only_test_of_a_layer(world, id)?);
        let (center, reach) = (board_coordinates(view.origin), lattice.reach(view.radius));
        let (rows, columns) = lattice
            .block(center, reach)
            .filter(|_| group.listed.is_none() && reach < LANES as i32 && lattice.contains(center))?;
        self.work += rows.len() * columns.len();

        // For each side, a bit for each row in which some cell on that side passes.
        let mut by_column = [0; 2 * LANES];
        for first in (0..columns.len()).step_by(LANES) {
            let start_of = |row| lattice.cell(IVec2::new(columns.start, row)) as usize + first;
            let (values, starts) = (&world.layers[layer][..], rows.clone().map(start_of));
            // One comparison each, since the compiler makes poor vector code of two.
            let bits = match comparison {
                Comparison::GREATER => passing_rows(values, starts, |value| value > number),
                Comparison::LESS => passing_rows(values, starts, |value| value < number),
                Comparison::AT_LEAST => passing_rows(values, starts, |value| value >= number),
                Comparison::AT_MOST => passing_rows(values, starts, |value| value <= number),
                Comparison::EQUAL => passing_rows(values, starts, |value| value == number),
                _ => return None,
            };
            by_column[first..first + LANES].copy_from_slice(&bits);
        }
        let middle = (center.x - columns.start) as usize;
        let mut rows_by_side = [0, by_column[middle], 0];
        for apart in 1..=reach as usize {
            rows_by_side[0] |= by_column[..middle].get(middle.wrapping_sub(apart)).unwrap_or(&0);
            rows_by_side[2] |= by_column[..columns.len()].get(middle + apart).unwrap_or(&0);
        }
        let level = center.y - rows.start;

        // Steps come in the order of their first members, row by row. No branch here depends on the cells.
        let mut count = 0;
        let mut add = |across: i32, down: i32, is_there: bool| {
            cells[count % cells.len()] = lattice.cell(center + IVec2::new(across, down));
            count += usize::from(is_there);
        };
        let in_order = |band: u64| {
            let [a, b, c] =
                [0, 1, 2].map(|side| (rows_by_side[side] & band).trailing_zeros() * 4 + side as u32);
            [a.min(b).min(c), a.max(b).min(a.min(b).max(c)), a.max(b).max(c)]
        };
        for key in in_order((1 << level) - 1) {
            add(key as i32 % 4 - 1, -1, key < 4 * u64::BITS);
        }
        add(-1, 0, rows_by_side[0] >> level & 1 == 1);
        add(1, 0, rows_by_side[2] >> level & 1 == 1);
        for key in in_order(u64::MAX << (level + 1)) {
            add(key as i32 % 4 - 1, 1, key < 4 * u64::BITS);
        }
        Some(count)
    }
}

/// For each of some columns, a bit for each row whose value there passes a test.
#[inline(always)]
fn passing_rows(
    values: &[f64],
    starts: impl DoubleEndedIterator<Item = usize>,
    passes: impl Fn(f64) -> bool,
) -> [u64; LANES] {
    let (mut by_column, mut padded) = ([0; LANES], [f64::NAN; LANES]);
    for start in starts.rev() {
        let rest = &values[start..];
        let lanes = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        for (bits, &value) in by_column.iter_mut().zip::<&[f64; LANES]>(lanes) {
            *bits = *bits << 1 | u64::from(passes(value));
        }
    }
    by_column
}
