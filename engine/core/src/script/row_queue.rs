//! Agents that take their turns one after another.
//!
//! Turns come in random order, so each would start by waiting for memory, and then for its stream.
//! Both are got ready some turns before.

use crate::base::random::StreamKey;
use crate::base::{Row, Stream};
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
    key: StreamKey,
    next_stream: Stream,
    fetches_lists: bool,
    fetches_surroundings: bool,
}

impl RowQueue {
    pub fn new(world: &World, rows: &[Row], acts: Vec<bool>, key: StreamKey) -> Self {
        let has_lists = |row: &Row| {
            let species = &world.blueprint.species[usize::from(world.agents.header(*row).species)];
            species.layout.fields.iter().any(|field| field.kind.is_container())
        };
        let padding = rows.last().map(|&last| [last; LEAD]);
        Self {
            rows: [rows, padding.as_slice().as_flattened()].concat(),
            next: 0,
            acts,
            key,
            next_stream: rows.first().map_or(key.stream(0), |&row| stream_of(key, world.agents.header(row))),
            // The first few are a fair sample.
            fetches_lists: rows.len() > MOST_LISTS_IN_CACHE && rows[..LEAD].iter().any(has_lists),
            fetches_surroundings: rows.len() > MOST_IN_CACHE,
        }
    }

    /// The same for those of any species.
    pub fn of_all(world: &World, rows: &[Row], key: StreamKey) -> Self {
        Self::new(world, rows, vec![true; world.blueprint.species.len()], key)
    }

    /// The next that is still to act, with its stream.
    #[inline(always)]
    pub fn pop<'a>(&mut self, world: &'a World) -> Option<(Row, &'a Header, Stream)> {
        loop {
            let ahead: &[Row; LEAD + 1] = self.rows.get(self.next..)?.first_chunk()?;
            self.next += 1;
            world.agents.prefetch(ahead[LEAD]);
            if self.fetches_lists | self.fetches_surroundings {
                self.prefetch_further(world, ahead);
            }
            let following = stream_of(self.key, world.agents.header(ahead[1]));
            let (header, stream) =
                (world.agents.header(ahead[0]), std::mem::replace(&mut self.next_stream, following));
            if header.alive != 0 && self.acts[usize::from(header.species)] {
                return Some((ahead[0], header, stream));
            }
        }
    }

    /// Each step needs what the one before it has fetched.
    #[inline(never)]
    fn prefetch_further(&self, world: &World, ahead: &[Row; LEAD + 1]) {
        let (sooner, later) = (ahead[2], ahead[5]);
        if self.fetches_lists {
            world.agents.prefetch_lists(later);
            world.agents.prefetch_items(sooner);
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

#[inline(always)]
pub fn stream_of(key: StreamKey, agent: &Header) -> Stream {
    key.stream(agent.id as i64 as u64)
}
