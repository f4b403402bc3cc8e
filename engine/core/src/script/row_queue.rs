//! Agents that take their turns one after another.
//!
//! Turns come in random order, so each would start by waiting for memory. That is fetched some turns before.

use crate::base::Row;
use crate::world::{Header, World};

/// With more agents than this, their surroundings are worth fetching ahead too.
const MOST_IN_CACHE: usize = 30_000;
const MOST_LISTS_IN_CACHE: usize = 1500;

/// How many turns ahead a row is fetched.
const LEAD: usize = 10;

pub struct RowQueue {
    /// After the last, it comes `LEAD` times more.
    rows: Vec<Row>,
    next: usize,
    /// By species, who has the callback.
    acts: Vec<bool>,
    /// Whether there is more to fetch than the two ends of a row.
    pub fetches_more: bool,
    fetches_lists: bool,
    fetches_surroundings: bool,
}

impl RowQueue {
    pub fn new(world: &World, rows: &[Row], acts: Vec<bool>) -> Self {
        let has_lists = |row: &Row| {
            let species = &world.blueprint.species[usize::from(world.agents.header(*row).species)];
            species.layout.fields.iter().any(|field| field.kind.is_container())
        };
        let (padding, is_large) = (rows.last().map(|&last| [last; LEAD]), rows.len() > MOST_IN_CACHE);
        let are_many = rows.len() > MOST_LISTS_IN_CACHE;
        Self {
            rows: [rows, padding.as_slice().as_flattened()].concat(),
            next: 0,
            acts,
            fetches_more: is_large || are_many && !world.agents.is_narrow(),
            // The first few are a fair sample.
            fetches_lists: are_many && rows[..LEAD].iter().any(has_lists),
            fetches_surroundings: is_large,
        }
    }

    /// The same for those of any species.
    pub fn of_all(world: &World, rows: &[Row]) -> Self {
        Self::new(world, rows, vec![true; world.blueprint.species.len()])
    }

    /// The next, and its header if it is still to act.
    #[inline(always)]
    pub fn pop<'a>(&mut self, world: &'a World) -> Option<(Row, Option<&'a Header>)> {
        let (&later, row) = (self.rows.get(self.next + LEAD)?, *self.rows.get(self.next)?);
        self.next += 1;
        world.agents.prefetch_ends(later);
        let header = world.agents.header(row);
        Some((row, (header.alive != 0 && self.acts[usize::from(header.species)]).then_some(header)))
    }

    /// Each step needs what the one before it has fetched.
    #[inline(always)]
    pub fn prefetch_more(&self, world: &World) {
        let Some(&[_, sooner, _, _, later, .., last]) = self.rows.get(self.next..self.next + LEAD) else {
            return;
        };
        world.agents.prefetch(last);
        if self.fetches_lists {
            world.agents.prefetch_items(later);
        }
        if self.fetches_surroundings {
            world.prefetch_cells(later);
            for links in world.links.iter().take(2) {
                links.graph.prefetch(later, false);
                links.graph.prefetch(sooner, true);
            }
        }
    }
}
