//! The shape of a world, and the cells that lie over it.

use crate::space::{Edges, Geometry, HEX_ROW_HEIGHT, SpaceKind, Tiling};

/// Where agents can be. A place is `[x, y, z]`: on a board, a cell's column and row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// A board, a continuous world, or none.
    pub kind: SpaceKind,
    /// What happens at its edges.
    pub edges: Edges,
    /// The same for x, y and z apart. In a flat world, the last means nothing.
    pub axis_edges: [Edges; 3],
    /// `z` is 0 in a flat world.
    pub size: [f64; 3],
    /// Cells across. Cells are numbered row by row.
    pub columns: usize,
    /// Cells down.
    pub rows: usize,
    /// Which cells are neighbours.
    pub tiling: Tiling,
    /// The width of a cell in a continuous world.
    pub cell_size: f64,
    /// The most agents that a cell of a board holds.
    pub capacity: Option<u32>,
    geometry: Geometry,
}

impl Space {
    /// The distance between rows of hexes, whose centres are 1 apart.
    pub const HEX_ROW_HEIGHT: f64 = HEX_ROW_HEIGHT;

    /// Whether agents stand on cells.
    #[inline]
    pub fn is_board(&self) -> bool {
        self.geometry.is_board()
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.geometry.dimensions()
    }

    /// The place that a finite point stands for: round an edge that wraps, and none beyond a wall.
    #[inline]
    pub fn place(&self, point: [f64; 3]) -> Option<[f64; 3]> {
        self.geometry.place(point.into()).map(Into::into)
    }

    /// The point `offset` away from a place, edges aside. On a board, that is the nearest cell.
    #[inline]
    pub fn displaced(&self, from: [f64; 3], offset: [f64; 3]) -> [f64; 3] {
        self.geometry.displaced(from.into(), offset.into()).into()
    }

    /// The number of the cell under a finite point.
    #[inline]
    pub fn cell_at(&self, point: [f64; 3]) -> Option<usize> {
        self.geometry.cell_at(self.geometry.place(point.into())?).map(|cell| cell as usize)
    }

    /// The place that stands for a cell: its column and row on a board, otherwise its centre.
    pub fn place_of(&self, cell: usize) -> [f64; 3] {
        self.geometry.place_of(cell as u32).into()
    }

    pub(super) fn of(geometry: Geometry) -> Self {
        Self {
            kind: geometry.kind,
            edges: geometry.edges,
            axis_edges: geometry.axes,
            size: geometry.size.into(),
            columns: geometry.lattice.columns as usize,
            rows: geometry.lattice.rows as usize,
            tiling: geometry.lattice.tiling,
            cell_size: geometry.cell_size,
            capacity: geometry.capacity,
            geometry,
        }
    }
}
