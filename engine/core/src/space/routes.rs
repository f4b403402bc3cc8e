//! Searches that are kept, so that all who head for one cell share one, tick after tick.
//!
//! They are no part of the world: a search is kept only while all that it has read is unchanged, so it
//! answers as a new one would.

use std::collections::BTreeMap;

use glam::IVec2;

use super::tiles::Tiles;
use super::{LeastCosts, Terrain};
use crate::base::Result;

/// While there is room, a search is kept so long after it was last asked, for agents that rest between steps.
const IDLE_TICKS: u64 = 100;

/// What is asked of [`Routes`].
pub struct RouteQuery<'a> {
    pub terrain: Terrain<'a>,
    /// The number of the terrain's layer of costs.
    pub cost_layer: Option<usize>,
    pub from: IVec2,
    pub goal: u32,
    pub tick: u64,
    /// What the searches that are kept may take together.
    pub most_bytes: usize,
}

#[derive(Debug, Default)]
pub struct Routes {
    by_cost_layer: BTreeMap<Option<usize>, Searches>,
    /// A search that there was no room to keep, with its layer of costs and its goal.
    surplus: Option<(Option<usize>, u32)>,
    bytes: usize,
    tick: u64,
}

/// The searches of one terrain.
#[derive(Debug)]
struct Searches {
    by_goal: BTreeMap<u32, Search>,
    /// What each cell cost when they read it.
    costs_read: Tiles<f64>,
    /// Whether that may have changed.
    is_in_doubt: bool,
}

#[derive(Debug)]
struct Search {
    costs: LeastCosts,
    last_asked: u64,
}

impl Routes {
    /// Says which layers of costs may have changed. None stands for the terrain that has only obstacles.
    pub fn doubt(&mut self, may_have_changed: impl Fn(Option<usize>) -> bool) {
        for (&layer, searches) in &mut self.by_cost_layer {
            searches.is_in_doubt |= may_have_changed(layer);
        }
    }

    /// A search from the goal that has gone far enough to know the whole way.
    pub fn search(&mut self, query: &RouteQuery<'_>, work: &mut usize) -> Result<&LeastCosts> {
        let RouteQuery { terrain, cost_layer, goal, .. } = *query;
        let lattice = &terrain.geometry.lattice;
        self.forget_the_unused(query);
        let searches = self.by_cost_layer.entry(cost_layer).or_insert_with(|| Searches::new(&terrain));
        if std::mem::take(&mut searches.is_in_doubt) && !searches.are_current(&terrain, work) {
            self.bytes -= searches.bytes();
            *searches = Searches::new(&terrain);
        }

        let kept = searches.by_goal.remove(&goal).map(|search| search.costs);
        let tiles_before = kept.as_ref().map_or(0, |costs| costs.tiles_read().len());
        self.bytes -= kept.as_ref().map_or(0, LeastCosts::bytes);
        let mut costs = kept.unwrap_or_else(|| LeastCosts::new(lattice, [goal]));
        costs.reach(&terrain, query.from, work)?;
        searches.note_costs(&terrain, &costs.tiles_read()[tiles_before..]);

        self.bytes += costs.bytes();
        // The newest gives way. If the oldest did, agents that take turns would each drop the next one's.
        self.surplus = (self.bytes > query.most_bytes).then_some((cost_layer, goal));
        Ok(&searches.by_goal.entry(goal).or_insert(Search { costs, last_asked: query.tick }).costs)
    }

    fn forget_the_unused(&mut self, query: &RouteQuery<'_>) {
        if let Some((layer, goal)) = self.surplus.take().filter(|&key| key != (query.cost_layer, query.goal))
            && let Some(searches) = self.by_cost_layer.get_mut(&layer)
        {
            self.bytes -= searches.by_goal.remove(&goal).map_or(0, |search| search.costs.bytes());
        }
        if self.tick == query.tick {
            return;
        }
        let last = std::mem::replace(&mut self.tick, query.tick);
        let patience = if self.bytes > query.most_bytes / 2 { 0 } else { IDLE_TICKS };
        self.by_cost_layer.retain(|_, searches| {
            searches.by_goal.retain(|_, search| search.last_asked.abs_diff(last) <= patience);
            !searches.by_goal.is_empty()
        });
        self.bytes = self.by_cost_layer.values().map(Searches::bytes).sum();
    }
}

impl Searches {
    fn new(terrain: &Terrain<'_>) -> Self {
        let costs_read = Tiles::new(&terrain.geometry.lattice, 0.0);
        Self { by_goal: BTreeMap::new(), costs_read, is_in_doubt: false }
    }

    fn note_costs(&mut self, terrain: &Terrain<'_>, corners: &[IVec2]) {
        for &corner in corners {
            if !self.costs_read.is_stored(corner) {
                for at in self.costs_read.cells(&terrain.geometry.lattice, corner) {
                    *self.costs_read.get_mut(at) = terrain.cost(terrain.geometry.lattice.cell(at));
                }
            }
        }
    }

    fn are_current(&self, terrain: &Terrain<'_>, work: &mut usize) -> bool {
        *work += self.costs_read.capacity() / 4;
        self.costs_read.all(&terrain.geometry.lattice, |cell, read| read == terrain.cost(cell))
    }

    fn bytes(&self) -> usize {
        self.by_goal.values().map(|search| search.costs.bytes()).sum()
    }
}
