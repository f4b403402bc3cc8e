//! The cells within a reach of any cell that is far enough from the edges, worked out once.

use glam::IVec2;

use super::{Lattice, SearchResult, SearchResults};

/// Wider searches go row by row.
pub const WIDEST: usize = 16;

/// In the order of [`Lattice::around`], with the centre among them.
#[derive(Debug)]
pub struct Stencil {
    pub steps: Vec<IVec2>,
    /// The way to each. An index here is what to add to the centre's, wrapping round.
    pub ways: SearchResults,
    /// The same without the centre.
    pub others: SearchResults,
}

impl Stencil {
    /// On a hex board, odd rows have one of their own.
    pub fn new(lattice: &Lattice, reach: i32, is_odd_row: bool) -> Self {
        let side = 4 * reach + 4;
        let open = Lattice { columns: side, rows: side, ..lattice.unbounded() };
        let center = IVec2::new(2 * reach, 2 * reach + i32::from(is_odd_row));
        let mut stencil = Self { steps: Vec::new(), ways: Default::default(), others: Default::default() };
        open.around(center, reach, |at| {
            let (offset, steps) = open.path(center, at);
            let distance_squared = f64::from(steps) * f64::from(steps);
            let way = SearchResult { offset, distance_squared, index: lattice.cell(at - center) };
            stencil.steps.push(at - center);
            stencil.ways.push(way);
            stencil.others.extend((at != center).then_some(way));
        });
        stencil
    }
}
