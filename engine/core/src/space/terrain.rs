//! What each step from one cell to the next costs.

use std::f64::consts::SQRT_2;

use glam::IVec2;

use super::{Geometry, ObstacleMap, Tiling};
use crate::base::{Error, Result, words};

/// Where steps are counted, a diagonal costs this little more, so that the straightest of equal paths wins.
/// A power of two keeps the sums exact.
const DIAGONAL_STEP: f64 = 1.0 + 1.0 / (1 << 26) as f64;

#[derive(Clone, Copy)]
pub struct CostLayer<'a> {
    pub name: &'a str,
    pub values: &'a [f64],
}

/// The cells as a path sees them. A step costs its length times the mean of its two cells' costs.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub geometry: &'a Geometry,
    pub obstacles: Option<ObstacleMap<'a>>,
    /// With none, every cell costs 1.
    pub costs: Option<CostLayer<'a>>,
}

impl Terrain<'_> {
    /// Endless for an obstacle, and where there is no data.
    #[inline]
    pub fn cost(&self, cell: u32) -> f64 {
        let cost = self.costs.map_or(1.0, |costs| costs.values[cell as usize]);
        let is_closed = cost.is_nan() || self.obstacles.is_some_and(|obstacles| obstacles.blocks(cell));
        if is_closed { f64::INFINITY } else { cost }
    }

    /// With no costs, a board measures in steps, as it measures distance.
    fn counts_steps(&self) -> bool {
        self.costs.is_none() && self.geometry.is_board()
    }

    /// A sum of steps' costs, as scripts are to see it.
    pub fn reported(&self, total: f64) -> f64 {
        if self.counts_steps() { total.floor() } else { total }
    }

    /// Visits every neighbour of a cell with the cost of the step there, which is endless if it cannot be taken.
    #[inline]
    pub fn steps(&self, from: IVec2, mut visit: impl FnMut(IVec2, f64)) -> Result<()> {
        let Geometry { lattice, cell_size, .. } = self.geometry;
        let own = self.checked_cost(from)?;
        let diagonal = if self.counts_steps() { DIAGONAL_STEP } else { SQRT_2 };
        let mut is_closed = [false; 8];
        for (index, &direction) in lattice.directions(from).iter().enumerate() {
            let Some(to) = lattice.resolve(from + direction) else { continue };
            let cost = self.checked_cost(to)?;
            is_closed[index] = cost == f64::INFINITY;

            // The four sides come first, and each diagonal lies between two of them.
            let length = match lattice.tiling == Tiling::Square8 && index >= 4 {
                true if self.bars_diagonal(is_closed[index - 4], is_closed[(index - 3) % 4]) => f64::INFINITY,
                true => diagonal,
                false => 1.0,
            };
            // Distances may be measured from a closed cell, such as a lake.
            let mean = if own == f64::INFINITY { cost } else { (own + cost) / 2.0 };
            visit(to, length * cell_size * mean);
        }
        Ok(())
    }

    /// In a continuous world, an agent that is off its cell's centre would run into a single corner.
    #[inline]
    fn bars_diagonal(&self, one_side: bool, other_side: bool) -> bool {
        if self.geometry.is_board() { one_side && other_side } else { one_side || other_side }
    }

    /// The neighbour by which the rest of the way is cheapest, given that cost for each cell. None at the bottom.
    pub fn descend(&self, from: IVec2, remaining: impl Fn(IVec2) -> f64) -> Result<Option<IVec2>> {
        let here = remaining(from);
        let (mut least, mut best) = (f64::INFINITY, None);
        self.steps(from, |to, step| {
            let there = remaining(to);
            if there < here && there + step < least {
                (least, best) = (there + step, Some(to));
            }
        })?;
        Ok(best)
    }

    #[inline]
    fn checked_cost(&self, at: IVec2) -> Result<f64> {
        let cost = self.cost(self.geometry.lattice.cell(at));
        if cost > 0.0 { Ok(cost) } else { Err(self.not_a_cost(at, cost)) }
    }

    #[cold]
    fn not_a_cost(&self, at: IVec2, cost: f64) -> Error {
        let name = self.costs.map_or("", |costs| costs.name);
        let [x, y, _] = self.geometry.cell_place(at).to_array().map(words::number);
        Error::new(format!(
            "a path's costs must be above 0, and `{name}` is {} at ({x}, {y})",
            words::number(cost)
        ))
        .note("give the layer a `min` above 0; cells that cannot be crossed are `obstacles`, under `world`")
    }
}
