//! Dijkstra's algorithm, outward from the goals, and only as far as it is asked to go.
//!
//! A cell's cost does not depend on how often the search has paused, so one search serves everyone
//! who heads for its goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::tiles::Tiles;
use super::{Lattice, Terrain};
use crate::base::Result;

/// What going on from one cell counts for as work.
const WORK_PER_CELL: usize = 8;

#[derive(Debug)]
pub struct LeastCosts {
    /// The least so far from each cell. Every cell that the search has read is in a stored tile.
    costs: Tiles<f64>,
    /// Cells to go on from, cheapest first. Numbers that are not negative sort as their bits do.
    frontier: BinaryHeap<Reverse<(u64, [i32; 2])>>,
}

impl LeastCosts {
    pub fn new(lattice: &Lattice, goals: impl IntoIterator<Item = u32>) -> Self {
        let mut search = Self { costs: Tiles::new(lattice, f64::INFINITY), frontier: BinaryHeap::new() };
        for goal in goals.into_iter().map(|goal| lattice.coordinates(goal)) {
            if std::mem::replace(search.costs.get_mut(goal), 0.0) != 0.0 {
                search.frontier.push(Reverse((0, goal.into())));
            }
        }
        search
    }

    /// The least cost from a cell to a goal, if the search has been taken that far. Endless if there is no way.
    #[inline]
    pub fn from(&self, at: IVec2) -> f64 {
        self.costs.get(at)
    }

    /// Searches until the cost from a cell is known.
    pub fn reach(&mut self, terrain: &Terrain<'_>, at: IVec2, work: &mut usize) -> Result<()> {
        self.search_below(terrain, |costs| costs.get(at), work)
    }

    /// Searches until every cost up to `most` is known.
    pub fn spread(&mut self, terrain: &Terrain<'_>, most: f64, work: &mut usize) -> Result<()> {
        self.search_below(terrain, |_| most, work)
    }

    fn search_below(
        &mut self,
        terrain: &Terrain<'_>,
        limit: impl Fn(&Tiles<f64>) -> f64,
        work: &mut usize,
    ) -> Result<()> {
        while let Some(&Reverse((bits, at))) = self.frontier.peek()
            && f64::from_bits(bits) < limit(&self.costs)
        {
            self.frontier.pop();
            let (cost, at) = (f64::from_bits(bits), IVec2::from(at));
            // A cheaper way has been found since it was queued.
            if cost > self.costs.get(at) {
                continue;
            }
            *work += WORK_PER_CELL;
            // Even a step that rounding would lose must count, or a path could not tell which way is down.
            let least = cost.next_up();
            terrain.steps(at, |to, step| {
                let (known, through) = (self.costs.get_mut(to), (cost + step).max(least));
                if through < *known {
                    *known = through;
                    self.frontier.push(Reverse((through.to_bits(), to.into())));
                }
            })?;
        }
        Ok(())
    }

    /// The corners of the tiles that hold every cell that it has read, oldest first.
    pub(super) fn tiles_read(&self) -> &[IVec2] {
        self.costs.corners()
    }

    pub(super) fn bytes(&self) -> usize {
        self.costs.bytes() + self.frontier.capacity() * size_of::<(u64, [i32; 2])>()
    }
}
