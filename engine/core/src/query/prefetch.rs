//! Starting to fetch the agents that a script is about to be given, so that it waits for all at once.

use super::{Cursor, Groups};
use crate::base::{Row, memory};
use crate::space::SpaceKind;
use crate::world::World;

/// With more, a loop's first members are worth fetching together.
const MOST_ROWS_IN_CACHE: usize = 4000;
const MOST_FETCHED: usize = 16;

impl Groups {
    #[inline(always)]
    fn worth_fetching(&self, world: &World, cursor: usize) -> &[Row] {
        match self.cursors.get(cursor) {
            Some(&Cursor { sort: Cursor::AGENTS, next, end, .. })
                if world.agents.row_count() > MOST_ROWS_IN_CACHE =>
            {
                let rest = &self.listed[next as usize..end as usize];
                &rest[..rest.len().min(MOST_FETCHED)]
            }
            _ => &[],
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_rows(&self, world: &World, cursor: usize) {
        for &row in self.worth_fetching(world, cursor) {
            match world.geometry().kind {
                SpaceKind::Continuous => world.agents.prefetch(row),
                _ => world.agents.prefetch_fields(row),
            }
        }
    }

    /// A loop that only reads and sets its members' fields does without these.
    #[inline(always)]
    pub fn prefetch_handles(&self, world: &World, cursor: usize) {
        self.worth_fetching(world, cursor).iter().for_each(|&row| self.prefetch_handle(row));
    }

    #[inline(always)]
    pub fn prefetch_handle(&self, row: Row) {
        self.handles.get(row as usize).iter().for_each(|&&address| memory::prefetch_address(address));
    }
}
