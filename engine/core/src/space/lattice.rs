//! The cells of a square or hex board: their neighbours and the steps between them.

use std::ops::Range;

use glam::{BVec2, DVec2, IVec2};

use super::Edges;
use super::edges::{mirror_cell, wrap};
use crate::base::Vec3;

/// The distance between rows of hexes whose centres are 1 apart: half the root of 3.
pub const HEX_ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;

/// Which cells are neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tiling {
    /// The Moore neighbourhood: sides and corners.
    Square8,
    /// The von Neumann neighbourhood: sides only.
    Square4,
    /// Pointy-topped, with odd rows half a cell to the right.
    Hex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub columns: i32,
    pub rows: i32,
    pub tiling: Tiling,
    /// At the ends of its rows, and of its columns.
    pub edges: [Edges; 2],
}

/// What becomes of something that makes for a cell, which may be beyond the edges.
#[derive(Clone, Copy, Debug)]
pub enum Landing {
    /// The cell, and the axes along which it has bounced back. Hexes have no mirror image at an edge, so there
    /// it has no cell, and stays where it was.
    On(Option<IVec2>, BVec2),
    Walled,
    Absorbed,
}

const fn steps<const N: usize>(pairs: [[i32; 2]; N]) -> [IVec2; N] {
    let mut steps = [IVec2::ZERO; N];
    let mut index = 0;
    while index < N {
        steps[index] = IVec2::from_array(pairs[index]);
        index += 1;
    }
    steps
}

const SQUARE: [IVec2; 8] = steps([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]]);
const HEX_EVEN_ROW: [IVec2; 6] = steps([[1, 0], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]]);
const HEX_ODD_ROW: [IVec2; 6] = steps([[1, 0], [1, 1], [0, 1], [-1, 0], [0, -1], [1, -1]]);

impl Lattice {
    /// Whether it wraps from side to side, and from top to bottom.
    #[inline(always)]
    pub fn wraps(&self) -> BVec2 {
        BVec2::new(self.edges[0] == Edges::Wrap, self.edges[1] == Edges::Wrap)
    }

    /// The same cells, with no way round.
    #[inline]
    pub fn unbounded(&self) -> Self {
        Self { edges: [Edges::Open; 2], ..*self }
    }

    /// Whether no two directions lead from a cell to the same one, as they do on a narrow torus.
    #[inline(always)]
    pub fn has_distinct_neighbors(&self) -> bool {
        self.columns.min(self.rows) > 2 || !self.wraps().any()
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.columns as usize * self.rows as usize
    }

    #[inline]
    pub fn cell(&self, at: IVec2) -> u32 {
        (at.y * self.columns + at.x) as u32
    }

    #[inline]
    pub fn coordinates(&self, cell: u32) -> IVec2 {
        IVec2::new(cell as i32 % self.columns, cell as i32 / self.columns)
    }

    #[inline]
    pub fn contains(&self, at: IVec2) -> bool {
        (at.x as u32) < self.columns as u32 && (at.y as u32) < self.rows as u32
    }

    /// What to add to a cell's coordinates to reach each neighbour.
    #[inline]
    pub fn directions(&self, from: IVec2) -> &'static [IVec2] {
        match self.tiling {
            Tiling::Square8 => &SQUARE,
            Tiling::Square4 => &SQUARE[..4],
            Tiling::Hex if from.y & 1 == 0 => &HEX_EVEN_ROW,
            Tiling::Hex => &HEX_ODD_ROW,
        }
    }

    /// The cell at these coordinates, round the edge if the board wraps.
    #[inline(always)]
    pub fn resolve(&self, at: IVec2) -> Option<IVec2> {
        if self.contains(at) {
            return Some(at);
        }
        let (x, y) = self.round_the_edge(at.x, at.y);
        (x >= 0).then_some(IVec2::new(x, y))
    }

    /// Negative beyond an edge that does not wrap. An option would come back by way of memory, on the usual path too.
    #[inline(never)]
    fn round_the_edge(&self, x: i32, y: i32) -> (i32, i32) {
        let at = IVec2::new(x, y);
        let size = IVec2::new(self.columns, self.rows);
        // Just over the edge is common, and needs no division.
        let near = at + IVec2::select(at.cmplt(IVec2::ZERO), size, IVec2::ZERO)
            - IVec2::select(at.cmpge(size), size, IVec2::ZERO);
        let is_beyond_an_end = near.cmpne(at) & !self.wraps();
        match is_beyond_an_end.any() {
            true => (-1, -1),
            false if self.contains(near) => near.into(),
            false => at.rem_euclid(size).into(),
        }
    }

    /// For whole coordinates of any size. At a corner, a wall stops what the other edge would absorb.
    pub fn landing(&self, at: DVec2) -> Landing {
        let (mut cell, mut turned, mut has_bounced, mut is_absorbed) = (at, BVec2::FALSE, false, false);
        for (axis, count) in [self.columns, self.rows].into_iter().enumerate() {
            match self.edges[axis] {
                _ if (0.0..f64::from(count)).contains(&at[axis]) => {}
                Edges::Wrap => cell[axis] = wrap(at[axis], count.into()),
                Edges::Reflect => {
                    let (mirrored, is_turned) = mirror_cell(at[axis], count);
                    cell[axis] = mirrored;
                    turned.set(axis, is_turned || self.tiling == Tiling::Hex);
                    has_bounced = true;
                }
                Edges::Absorb => is_absorbed = true,
                _ => return Landing::Walled,
            }
        }
        let has_cell = !(has_bounced && self.tiling == Tiling::Hex);
        if is_absorbed { Landing::Absorbed } else { Landing::On(has_cell.then(|| cell.as_ivec2()), turned) }
    }

    /// The shortest way between two cells as drawn, and the steps that it takes.
    #[inline]
    pub fn path(&self, from: IVec2, to: IVec2) -> (Vec3, i32) {
        let down = self.shortest(1, to.y - from.y, self.rows);
        if self.tiling == Tiling::Hex {
            let halves = self.shortest(0, half_columns(to) - half_columns(from), 2 * self.columns);
            let offset = Vec3::new(f64::from(halves) / 2.0, f64::from(down) * HEX_ROW_HEIGHT, 0.0);
            return (offset, down.abs().max((down.abs() + halves.abs()) / 2));
        }
        let across = self.shortest(0, to.x - from.x, self.columns);
        let steps = match self.tiling {
            Tiling::Square4 => across.abs() + down.abs(),
            _ => across.abs().max(down.abs()),
        };
        (Vec3::new(across.into(), down.into(), 0.0), steps)
    }

    #[inline]
    fn shortest(&self, axis: usize, difference: i32, length: i32) -> i32 {
        if self.edges[axis] == Edges::Wrap && 2 * difference.abs() > length {
            difference - length * difference.signum()
        } else {
            difference
        }
    }

    /// The coordinates of the cell nearest to a point `offset` away as drawn, edges aside.
    #[inline(always)]
    pub fn displaced(&self, from: IVec2, offset: Vec3) -> (f64, f64) {
        if self.tiling == Tiling::Hex {
            return Self::displaced_on_hexes(from, offset);
        }
        (f64::from(from.x) + nearest_whole(offset.x), f64::from(from.y) + nearest_whole(offset.y))
    }

    fn displaced_on_hexes(from: IVec2, offset: Vec3) -> (f64, f64) {
        // An offset and its negative are worked out as one, so that they undo each other.
        let sign = if offset.y < 0.0 || (offset.y == 0.0 && offset.x < 0.0) { -1.0 } else { 1.0 };
        let is_even_row = from.y & 1 == 0;
        let (across, down) = nearest_hex(offset * sign, is_even_row == (sign > 0.0));
        let row = f64::from(from.y) + down * sign;
        (f64::from(half_columns(from)) / 2.0 + across * sign - row.rem_euclid(2.0) / 2.0, row)
    }

    /// A radius in whole steps, no more than any two cells can be apart.
    #[inline]
    pub fn reach(&self, radius: f64) -> i32 {
        (radius as i32).min(self.columns + self.rows)
    }

    /// Whether all within `reach` steps of a cell lie on the board, with no edge between.
    #[inline(always)]
    pub fn is_inland(&self, center: IVec2, reach: i32) -> bool {
        self.contains(center - reach) & self.contains(center + reach)
    }

    /// The rows and columns within `reach` steps, where those make one rectangle.
    #[inline(always)]
    pub fn block(&self, center: IVec2, reach: i32) -> Option<(Range<i32>, Range<i32>)> {
        let (first, end) = (center - reach, center + reach + 1);
        let (low, high) = (first.max(IVec2::ZERO), end.min(IVec2::new(self.columns, self.rows)));
        let is_whole = self.tiling == Tiling::Square8 && (!self.wraps().any() || (low, high) == (first, end));
        is_whole.then_some((low.y..high.y, low.x..high.x))
    }

    /// Visits each cell within `reach` steps once, as runs of columns in a row.
    #[inline]
    pub fn runs(&self, center: IVec2, reach: i32, mut visit: impl FnMut(i32, Range<i32>)) {
        let (up, down) = if self.wraps().y {
            (reach.min((self.rows - 1) / 2), reach.min(self.rows / 2))
        } else {
            (reach.min(center.y), reach.min(self.rows - 1 - center.y))
        };
        for dy in -up..down + 1 {
            let mut row = center.y + dy;
            if !(0..self.rows).contains(&row) {
                row -= self.rows * dy.signum();
            }
            let (first, last) = match self.tiling {
                Tiling::Square8 => (center.x - reach, center.x + reach),
                Tiling::Square4 => (center.x - reach + dy.abs(), center.x + reach - dy.abs()),
                Tiling::Hex => {
                    let (middle, half) = (half_columns(center) - (row & 1), 2 * reach - dy.abs());
                    ((middle - half + 1) >> 1, (middle + half) >> 1)
                }
            };
            if !self.wraps().x || (first >= 0 && last < self.columns) {
                visit(row, first.max(0)..self.columns.min(last + 1));
            } else if last - first + 1 >= self.columns {
                visit(row, 0..self.columns);
            } else {
                let start = first.rem_euclid(self.columns);
                let end = start + last - first + 1;
                visit(row, start..end.min(self.columns));
                visit(row, 0..(end - self.columns).max(0));
            }
        }
    }

    /// Visits each cell within `reach` steps once, the centre among them.
    #[inline]
    pub fn around(&self, center: IVec2, reach: i32, mut visit: impl FnMut(IVec2)) {
        self.runs(center, reach, |row, columns| {
            columns.for_each(|column| visit(IVec2::new(column, row)));
        });
    }
}

/// The way to the hex nearest to an offset that does not point north, in columns and rows.
///
/// Due south lies between two. The caller picks the one that keeps to its column, so that moves do not drift.
fn nearest_hex(offset: Vec3, ties_go_east: bool) -> (f64, f64) {
    /// Turning a vec leaves it about this far off a tie.
    const SLACK: f64 = 1e-9;
    let rows = offset.y / HEX_ROW_HEIGHT;
    let [nearer, farther] = [rows.floor(), rows.floor() + 1.0].map(|down| {
        let across = match down.rem_euclid(2.0) == 1.0 {
            true => (offset.x + if ties_go_east { SLACK } else { -SLACK }).floor() + 0.5,
            false => offset.x.round(),
        };
        let miss = glam::DVec2::new(across - offset.x, (down - rows) * HEX_ROW_HEIGHT);
        (miss.length_squared(), (across, down))
    });
    if nearer.0 <= farther.0 { nearer.1 } else { farther.1 }
}

/// `round` is a library call on the oldest x86-64, and on a board most numbers are whole already.
#[inline]
pub(super) fn nearest_whole(number: f64) -> f64 {
    let whole = f64::from(number as i32);
    match (number - whole).abs() {
        0.0 => number,
        ..0.5 => whole.copysign(number),
        ..1.0 => whole + 1.0_f64.copysign(number),
        _ => number.round(),
    }
}

/// A hex's distance from the left edge, in half cells.
#[inline]
fn half_columns(at: IVec2) -> i32 {
    2 * at.x + (at.y & 1)
}
