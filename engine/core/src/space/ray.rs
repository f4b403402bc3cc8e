//! Where a straight line meets an obstacle, for moves and for sight.
//!
//! A line is *unfolded*: it runs on past edges that wrap or reflect, as if the world were repeated there.
//! It may graze an obstacle, but cannot pass between two that touch.

use glam::{BVec2, DVec2, IVec2};

use super::edges::{mirror_cell, wrap};
use super::{Edges, Geometry, ObstacleMap, Tiling, board_coordinates};
use crate::base::Vec3;

/// How far short of an obstacle a line ends, in cells, so that rounding cannot put its end inside.
const CLEARANCE: f64 = 1e-6;
/// A line that passes this near a corner, in cells, goes through it.
const CORNER: f64 = 1e-9;
/// Keeps a board's arithmetic within 32 bits.
const FARTHEST_CELL: f64 = 2e8;

/// Where a line was stopped.
pub(super) struct Hit {
    /// Just before the obstacle.
    pub point: DVec2,
    /// Of the line's length.
    pub share: f64,
    /// The axes along which it can go no further.
    pub stops: BVec2,
}

impl Geometry {
    /// Whether no obstacle lies between two places, the short way round. Their own cells do not count.
    pub fn is_in_sight(&self, obstacles: ObstacleMap<'_>, from: Vec3, to: Vec3) -> bool {
        let ends = [self.cell_at(from), self.cell_at(to)];
        let blocks = |cell| obstacles.blocks(cell) && !ends.contains(&Some(cell));
        match self.is_board() {
            true => self.is_clear_on_board(from, self.unfolded(from, to), blocks),
            false => self.first_hit(from, self.unfolded(from, to), blocks).is_none(),
        }
    }

    /// At least as many cells as a line crosses.
    pub fn cells_along(&self, offset: Vec3) -> usize {
        let lattice = &self.lattice;
        let along = |axis: usize, count: i32| {
            let cells = offset[axis].abs() / self.cell_size;
            let repeats = self.is_board() || matches!(self.axes[axis], Edges::Wrap | Edges::Reflect);
            if repeats { cells } else { cells.min(f64::from(count) + 2.0) }
        };
        (along(0, lattice.columns) + along(1, lattice.rows) + 4.0).min(1e15) as usize
    }

    /// Whether the line from the centre of one cell of a board to that of another meets nothing that `blocks`.
    pub(super) fn is_clear_on_board(&self, from: Vec3, to: Vec3, blocks: impl Fn(u32) -> bool) -> bool {
        let to = to.clamp(Vec3::splat(-FARTHEST_CELL), Vec3::splat(FARTHEST_CELL));
        // A line between two hexes on the edge must not slip round the end of a wall.
        let ends_on_board = self.cell_behind(to.truncate()).is_some();
        let is_blocked = |at| self.cell_behind(at).map_or(ends_on_board, &blocks);
        if self.lattice.tiling == Tiling::Hex {
            return self.is_clear_on_hexes(board_coordinates(from), board_coordinates(to), is_blocked);
        }
        let offset = to - from;
        march(from.truncate() + 0.5, offset.truncate(), self.cells_along(offset), is_blocked).is_none()
    }

    fn is_clear_on_hexes(&self, from: IVec2, to: IVec2, is_blocked: impl Fn(DVec2) -> bool) -> bool {
        let lattice = self.lattice.unbounded();
        let (offset, steps) = lattice.path(from, to);
        // A line may run along the side that two hexes share. Either then lets it by.
        let aside = Vec3::new(-offset.y, offset.x, 0.0).normalize_or_zero() * CLEARANCE;
        (1..=steps).all(|step| {
            let point = offset * (f64::from(step) / f64::from(steps));
            [point + aside, point - aside]
                .into_iter()
                .any(|point| !is_blocked(lattice.displaced(from, point).into()))
        })
    }

    /// Where a line in a continuous world first enters a cell that `blocks`.
    pub(super) fn first_hit(&self, from: Vec3, to: Vec3, blocks: impl Fn(u32) -> bool) -> Option<Hit> {
        let start = from.truncate() / self.cell_size;
        let offset = to.truncate() / self.cell_size - start;
        let (enters, leaves) = self.shares_among_cells(start, offset)?;
        let is_blocked = |at| self.cell_behind(at).is_some_and(&blocks);

        let within = leaves - enters;
        let hit = march(start + offset * enters, offset * within, self.cells_along(to - from), is_blocked)?;
        Some(Hit { point: hit.point * self.cell_size, share: enters + hit.share * within, ..hit })
    }

    /// The part of a line that is near the cells, of which an open world has none far out.
    fn shares_among_cells(&self, start: DVec2, offset: DVec2) -> Option<(f64, f64)> {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (axis, count) in [self.lattice.columns, self.lattice.rows].into_iter().enumerate() {
            if self.axes[axis] == Edges::Open && offset[axis] != 0.0 {
                let [low, high] = [-1, count + 1].map(|side| (f64::from(side) - start[axis]) / offset[axis]);
                (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
            }
        }
        (enters < leaves).then_some((enters, leaves))
    }

    /// The cell that unfolded coordinates stand for.
    fn cell_behind(&self, at: DVec2) -> Option<u32> {
        let along = |axis: usize, count: i32| {
            let last = f64::from(count - 1);
            match self.axes[axis] {
                _ if (0.0..=last).contains(&at[axis]) => Some(at[axis]),
                Edges::Wrap => Some(wrap(at[axis], count.into())),
                Edges::Reflect => Some(mirror_cell(at[axis], count).0),
                // The far wall of a continuous world belongs to the last cell.
                Edges::Wall | Edges::Absorb if !self.is_board() => Some(at[axis].clamp(0.0, last)),
                _ => None,
            }
        };
        let at = DVec2::new(along(0, self.lattice.columns)?, along(1, self.lattice.rows)?);
        Some(self.lattice.cell(at.as_ivec2()))
    }
}

/// Follows a line over squares of side 1, from one to the next, for at most `most` of them.
fn march(start: DVec2, offset: DVec2, most: usize, is_blocked: impl Fn(DVec2) -> bool) -> Option<Hit> {
    let step = offset.signum();
    let corner = CORNER / offset.abs().max_element();
    let mut cell = start.floor();
    for _ in 0..most {
        let sides = cell + step.max(DVec2::ZERO);
        // A square holds its lower sides, so a line that ends on one has entered it only from below.
        let shares = DVec2::from([0, 1].map(|axis| match (sides[axis] - start[axis]) / offset[axis] {
            _ if offset[axis] == 0.0 => f64::INFINITY,
            share if share < 1.0 || (share == 1.0 && step[axis] > 0.0) => share,
            _ => f64::INFINITY,
        }));
        let share = Some(shares.min_element()).filter(|share| share.is_finite())?;
        let crosses = shares.cmple(DVec2::splat((share + corner).min(1.0)));

        let beside = BVec2::new(
            crosses.x && is_blocked(cell + step.with_y(0.0)),
            crosses.y && is_blocked(cell + step.with_x(0.0)),
        );
        let stops = match crosses.all() && !beside.all() {
            false => beside,
            true if !is_blocked(cell + step) => BVec2::FALSE,
            true if beside.any() => beside,
            true => BVec2::TRUE,
        };
        if stops.any() {
            let point = DVec2::select(crosses, sides - step * CLEARANCE, start + offset * share);
            return Some(Hit { point, share, stops });
        }
        cell += DVec2::select(crosses, step, DVec2::ZERO);
    }
    None
}
