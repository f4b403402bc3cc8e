//! A layer's rule as operations on whole arrays of cells, with branches as masks.
//!
//! `script/lua/translator.lua` makes one from a Lua function. It gives the bits that the function would.

mod lanes;
mod operation;
mod program;
mod run;

use glam::IVec2;
pub use operation::{Binary, Draw, Operation, Unary};
pub use run::Kernel;

use crate::space::{Geometry, Lattice, SpaceKind, Stencil};

/// A rule that looks farther costs so much for each cell that Lua's share is small.
const FARTHEST_REACH: i32 = 8;

/// An operation's result, by its place in the list.
pub type Register = usize;

/// The step to a cell, from an even row and from an odd one.
type Neighbor = [IVec2; 2];

/// A kernel that is being put together.
#[derive(Debug, Default)]
pub struct Draft {
    operations: Vec<Operation>,
    neighbors: Vec<Neighbor>,
}

impl Draft {
    /// Neighbour 0 is the cell itself.
    pub fn new() -> Self {
        Self { operations: Vec::new(), neighbors: vec![[IVec2::ZERO; 2]] }
    }

    pub fn add(&mut self, operation: Operation) -> Register {
        self.operations.push(operation);
        self.operations.len() - 1
    }

    /// Adds the cells of `cell:cells(radius)`, in its order and with the cell itself in the middle, and gives
    /// their numbers. None unless every cell has the same ones, edges aside.
    pub fn add_neighbors(
        &mut self,
        geometry: &Geometry,
        radius: Option<f64>,
    ) -> Option<std::ops::Range<usize>> {
        let mut lattice = geometry.lattice;
        let reach = lattice.reach(radius.unwrap_or(1.0));
        let is_regular = match geometry.kind {
            SpaceKind::Grid | SpaceKind::Hex => true,
            SpaceKind::Continuous => {
                lattice.tiling = crate::space::Tiling::Square8;
                let cells = IVec2::new(lattice.columns, lattice.rows).as_dvec2();
                radius.is_none() && cells * geometry.cell_size == geometry.size.truncate()
            }
            SpaceKind::None => false,
        };
        if !is_regular || !can_reach(&lattice, reach) {
            return None;
        }
        let [even, odd] = [false, true].map(|is_odd| Stencil::new(&lattice, reach, is_odd).steps);
        let first = self.neighbors.len();
        self.neighbors.extend(even.into_iter().zip(odd).map(|(even, odd)| [even, odd]));
        Some(first..self.neighbors.len())
    }

    /// Adds the cell of a board whose coordinates are so far from each cell's own, and gives its number.
    pub fn add_neighbor(&mut self, geometry: &Geometry, step: IVec2) -> Option<usize> {
        (geometry.is_board() && can_reach(&geometry.lattice, step.abs().max_element())).then(|| {
            self.neighbors.push([step; 2]);
            self.neighbors.len() - 1
        })
    }
}

/// On a narrow torus, two steps lead to one cell.
fn can_reach(lattice: &Lattice, reach: i32) -> bool {
    reach <= FARTHEST_REACH && lattice.columns.min(lattice.rows) > 2 * reach + 6
}
