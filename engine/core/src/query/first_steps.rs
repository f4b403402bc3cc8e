//! The first step on the way to each member of a group.

use glam::IVec2;

use super::{Comparison, GroupId, Groups, Members, Viewpoint};
use crate::base::vectors::with_widest;
use crate::base::{Error, Result, Vec3};
use crate::space::{NOBODY, SpaceKind, board_coordinates};
use crate::world::World;

impl Groups {
    /// The cells beside the viewpoint that lie on the way to some member, each once.
    pub fn first_steps(&mut self, world: &World, id: GroupId) -> Result<GroupId> {
        let (origin, geometry) = (self.viewpoint(id)?.origin, world.geometry());
        if !geometry.is_board() {
            return Err(Error::new("`first_steps` needs a grid or hex world").note("use group:mean_offset()"));
        }
        if let Some((cells, count)) = with_widest(
            #[inline(always)]
            || self.first_steps_over_a_layer(world, id),
        ) {
            return self.cells_beside(origin, &cells[..count]);
        }
        let (mut cells, mut count, mut tried) = ([0; 8], 0, 0_u16);
        for result in self.select(world, id).iter().filter(|result| result.distance_squared > 0.0) {
            let step = geometry.step_along(result.offset);
            let bit = 1 << (3.0 * step.x + step.y + 4.0) as u32;
            if geometry.kind == SpaceKind::Grid && tried & bit != 0 {
                continue;
            }
            tried |= bit;
            let cell =
                geometry.place(geometry.displaced(origin, step)).and_then(|place| geometry.cell_at(place));
            if let Some(cell) = cell.filter(|cell| count < cells.len() && !cells[..count].contains(cell)) {
                (cells[count], count) = (cell, count + 1);
            }
        }
        self.cells_beside(origin, &cells[..count])
    }

    fn cells_beside(&mut self, origin: Vec3, cells: &[u32]) -> Result<GroupId> {
        let beside = self.create(Members::Cells, Some(Viewpoint { origin, radius: 1.0, asker: NOBODY }))?;
        self.picked(beside, cells)
    }

    /// The same for a block of square cells with one test of a layer, which needs only a bit for each cell.
    #[inline(always)]
    fn first_steps_over_a_layer(&mut self, world: &World, id: GroupId) -> Option<([u32; 9], usize)> {
        let (lattice, group) = (&world.geometry().lattice, &self.groups[id]);
        let (view, (layer, comparison, number)) = (group.view?, self.only_test_of_a_layer(world, id)?);
        let (center, reach) = (board_coordinates(view.origin), lattice.reach(view.radius));
        let (rows, columns) =
            lattice.block(center, reach).filter(|_| group.listed.is_none() && reach < 32)?;
        self.work += rows.len() * columns.len();

        // For each side, a bit for each row in which some cell on that side passes.
        let (middle, mut rows_by_side) = (center.x - columns.start, [0_u64; 3]);
        let sides = [(1 << middle) - 1, 1 << middle, u64::MAX << (middle + 1)];
        for row in rows.clone().rev() {
            let first = lattice.cell(IVec2::new(columns.start, row)) as usize;
            let passing = passing(&world.layers[layer][first..], columns.len(), comparison, number);
            for (rows, side) in rows_by_side.iter_mut().zip(sides) {
                *rows = *rows << 1 | u64::from(passing & side != 0);
            }
        }
        let level = center.y - rows.start;
        rows_by_side[1] &= !(1 << level);

        // Steps come in the order of their first members, row by row. No branch here depends on the cells.
        let (mut cells, mut count) = ([0; 9], 0);
        for (down, band) in (-1..).zip([(1 << level) - 1, 1 << level, u64::MAX << (level + 1)]) {
            let [a, b, c] =
                [0, 1, 2].map(|side| (rows_by_side[side] & band).trailing_zeros() * 4 + side as u32);
            for key in [a.min(b).min(c), a.max(b).min(a.min(b).max(c)), a.max(b).max(c)] {
                cells[count] = lattice.cell(center + IVec2::new(key as i32 % 4 - 1, down));
                count += usize::from(key < 4 * u64::BITS);
            }
        }
        Some((cells, count))
    }
}

/// A bit for each of the first `count` values that compares so with a number.
#[inline(always)]
fn passing(values: &[f64], count: usize, comparison: Comparison, number: f64) -> u64 {
    const LANES: usize = 12;
    #[inline(always)]
    fn bits(values: &[f64], holds: impl Fn(f64) -> bool) -> u64 {
        values.iter().zip(0..).fold(0, |bits, (&value, place)| bits | u64::from(holds(value)) << place)
    }
    // A fixed length becomes vector instructions.
    let all = match (values.first_chunk::<LANES>().filter(|_| count <= LANES), comparison) {
        (Some(lanes), Comparison::GREATER) => bits(lanes, |value| value > number),
        (Some(lanes), Comparison::LESS) => bits(lanes, |value| value < number),
        _ => bits(&values[..count], |value| comparison.holds(value, number)),
    };
    all & ((1 << count) - 1)
}
