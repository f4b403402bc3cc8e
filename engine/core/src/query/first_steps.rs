//! The first step on the way to each member of a group.

use glam::IVec2;

use super::cursor::stretch;
use super::{GroupId, Groups, Members, Viewpoint};
use crate::base::{Error, Result, Vec3};
use crate::space::sides::{COLUMNS, CellBlock, LEFT, MIDDLE, RIGHT, ROW_BITS};
use crate::space::{NOBODY, SpaceKind, board_coordinates};
use crate::world::World;

/// The most that lead from a cell.
const STEPS: usize = 8;

impl Groups {
    /// The cells beside the viewpoint that lie on the way to some member, each once.
    pub fn first_steps(&mut self, world: &World, id: GroupId) -> Result<GroupId> {
        let (origin, geometry) = (self.viewpoint(id)?.origin, world.geometry());
        if !geometry.is_board() {
            return Err(Error::new("`first_steps` needs a grid or hex world").note("use group:mean_offset()"));
        }
        let start = self.room_for_list()?;
        self.listed.extend([0; STEPS]);
        let count = match self.first_steps_over_a_layer(world, id, start) {
            Some(count) => count,
            None => self.first_steps_to_each(world, id, origin, start),
        };
        self.listed.truncate(start + count);
        let beside = self.create(Members::Cells, Some(Viewpoint { origin, radius: 1.0, asker: NOBODY }))?;
        self.groups[beside].listed = Some(stretch(start, start + count));
        Ok(beside)
    }

    /// Writes them in `listed` from `start` on, and gives how many they are.
    #[inline(never)]
    fn first_steps_to_each(&mut self, world: &World, id: GroupId, origin: Vec3, start: usize) -> usize {
        let (geometry, mut cells) = (world.geometry(), [0; STEPS]);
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
            if let Some(cell) = cell.filter(|cell| count < STEPS && !cells[..count].contains(cell)) {
                (cells[count], count) = (cell, count + 1);
            }
        }
        self.listed[start..].copy_from_slice(&cells);
        count
    }

    /// The same for a block of square cells with one test of a layer, which needs only a bit for each cell.
    #[inline(always)]
    fn first_steps_over_a_layer(&mut self, world: &World, id: GroupId, start: usize) -> Option<usize> {
        let (lattice, group) = (&world.geometry().lattice, &self.groups[id]);
        let (view, (layer, comparison, number)) =
            (group.view.as_ref()?, self.only_test_of_a_layer(world, id)?);
        let (center, reach) = (board_coordinates(view.origin), lattice.reach(view.radius));
        let (rows, columns) = lattice
            .block(center, reach)
            .filter(|_| group.listed.is_none() && reach < COLUMNS as i32 && lattice.contains(center))?;

        let block = CellBlock {
            values: &world.layers[layer][lattice.cell(IVec2::new(columns.start, rows.start)) as usize..],
            stride: lattice.columns as usize,
            size: [columns.len(), rows.len()],
            center: [(center.x - columns.start) as usize, (center.y - rows.start) as usize],
        };
        let [upper, below] = block.sides_within(comparison.range(number)?)?;
        self.work += rows.len() * columns.len();
        let level = upper >> (ROW_BITS * block.center[1]);
        let above = upper ^ level << (ROW_BITS * block.center[1]);

        // Steps come in the order of their first members, row by row. No branch here depends on the cells.
        let (cells, mut count) = (self.listed[start..].first_chunk_mut::<STEPS>()?, 0);
        let mut add = |cell: u32, is_there: bool| {
            cells[count % STEPS] = cell;
            count += usize::from(is_there);
        };
        let [over, beside, under] = [-1, 0, 1].map(|down| lattice.cell(center + IVec2::new(-1, down)));
        first_sides(above, |side, is_there| add(over.wrapping_add(side), is_there));
        add(beside, level & LEFT != 0);
        add(beside.wrapping_add(2), level & RIGHT != 0);
        first_sides(below, |side, is_there| add(under.wrapping_add(side), is_there));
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
