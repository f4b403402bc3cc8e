//! Agents that take their turns one after another.
//!
//! Turns come in random order, so each would start by waiting for memory. That is fetched some turns before.

use super::shared::Shared;
use crate::base::random::StreamKey;
use crate::base::{Row, Stream, vectors};
use crate::world::{Header, World};

/// With more agents than this, their surroundings are worth fetching ahead too.
const MOST_IN_CACHE: usize = 30_000;
const MOST_LISTS_IN_CACHE: usize = 1500;

/// Fewer are made sooner one by one.
const FEWEST_STREAMS: usize = 16;

/// How many turns ahead a row is fetched.
const LEAD: usize = 10;

pub struct RowQueue {
    /// After the last, it comes `LEAD` times more.
    rows: Vec<Row>,
    /// That of each turn, unless they are few or there is more to fetch. Made together, they hold up no turn's first draw.
    streams: Vec<Stream>,
    /// By species, who has the callback.
    acts: Vec<bool>,
    /// Whether there is more to fetch than the two ends of a row.
    pub fetches_more: bool,
    fetches_lists: bool,
    fetches_surroundings: bool,
}

impl RowQueue {
    pub fn new(world: &World, rows: &[Row], acts: Vec<bool>, key: StreamKey) -> Self {
        let has_lists = |row: &Row| {
            let species = &world.blueprint.species[usize::from(world.agents.header(*row).species)];
            species.layout.fields.iter().any(|field| field.kind.is_container())
        };
        let (padding, is_large) = (rows.last().map(|&last| [last; LEAD]), rows.len() > MOST_IN_CACHE);
        let are_many = rows.len() > MOST_LISTS_IN_CACHE;
        let fetches_more = is_large || are_many && !world.agents.is_narrow();
        Self {
            streams: if fetches_more || rows.len() < FEWEST_STREAMS {
                Vec::new()
            } else {
                streams_of(world, rows, key)
            },
            rows: [rows, padding.as_slice().as_flattened()].concat(),
            acts,
            fetches_more,
            // The first few are a fair sample.
            fetches_lists: are_many && rows[..LEAD].iter().any(has_lists),
            fetches_surroundings: is_large,
        }
    }

    /// The same for those of any species.
    pub fn of_all(world: &World, rows: &[Row], key: StreamKey) -> Self {
        Self::new(world, rows, vec![true; world.blueprint.species.len()], key)
    }

    /// Lets Lua begin those turns that have a stream.
    pub fn show(&self, shared: &mut Shared) {
        (shared.queued, shared.acts) = (self.rows.as_ptr(), self.acts.as_ptr());
        (shared.streams, shared.queue_end) = (self.streams.as_ptr(), self.streams.len() as u32);
    }

    #[inline(always)]
    pub fn stream(&self, place: u32) -> Option<Stream> {
        self.streams.get(place as usize).cloned()
    }

    /// The one at `next`, and its header if it is still to act.
    #[inline(always)]
    pub fn pop<'a>(&self, world: &'a World, next: &mut u32) -> Option<(Row, Option<&'a Header>)> {
        let (&later, row) = (self.rows.get(*next as usize + LEAD)?, *self.rows.get(*next as usize)?);
        *next += 1;
        world.agents.prefetch_ends(later);
        let header = world.agents.header(row);
        Some((row, (header.alive != 0 && self.acts[usize::from(header.species)]).then_some(header)))
    }

    /// Each step needs what the one before it has fetched.
    #[inline(always)]
    pub fn prefetch_more(&self, world: &World, next: usize) {
        let Some(&[_, sooner, _, _, later, .., last]) = self.rows.get(next..next + LEAD) else {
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

fn streams_of(world: &World, rows: &[Row], key: StreamKey) -> Vec<Stream> {
    let ids: Vec<u64> = rows.iter().map(|&row| world.agents.header(row).whole_id()).collect();
    let mut streams = vec![Stream::UNSEEDED; ids.len()];
    vectors::with_widest(
        #[inline(always)]
        || streams.iter_mut().zip(&ids).for_each(|(stream, &id)| *stream = key.stream(id)),
    );
    streams
}
