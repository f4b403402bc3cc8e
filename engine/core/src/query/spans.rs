//! Sums and extremes over those beyond a limit that differs for each asker, such as all who are richer than it.
//!
//! Like a tally, what is kept lasts for one phase.

use super::lookup::PASSES_BEFORE_BUILDING;
use super::ranking::ordered_bits;
use super::treap::{Key, Summary, Treap};
use super::writes::{Seen, Writes};
use super::{Comparison, GroupId, Groups, Members, Reader};
use crate::base::Row;
use crate::space::{Kind, Occupants, SearchResult};
use crate::world::World;

/// The agents of one kind, by one attribute, with the values of another.
#[derive(Debug, Default)]
pub(super) struct Spans {
    passes: u32,
    treap: Treap,
    seen: Option<Seen>,
}

impl Spans {
    fn catch_up(&mut self, world: &World, kind: &Kind, attributes: [usize; 2], writes: &Writes) {
        let seen = self.seen.replace(Seen::now(world, writes));
        if seen == self.seen {
            return;
        }
        let readers = attributes.map(|attribute| Reader::new(world, attribute, Some(kind)));
        let file = |index: Row| {
            if !world.agents.is_alive(index) || !kind.contains(world.agents.species(index)) {
                return self.treap.set(index, None);
            }
            let [key, value] =
                readers.each_ref().map(|reader| reader.number(&SearchResult { index, ..Default::default() }));
            let counts = !key.is_nan() && !value.is_nan();
            self.treap.set(
                index,
                counts.then(|| ((ordered_bits(key), world.agents.canonical_order(index)), value)),
            );
        };
        match seen {
            Some(seen) => seen.changes_to(world, writes, kind).for_each(file),
            None => kind.species().iter().flat_map(|&species| world.agents.living(species)).for_each(file),
        }
    }
}

impl Groups {
    /// The attribute that all of a group's filters bound, and the least and greatest keys that pass.
    fn bounds(&self, id: GroupId) -> Option<(usize, [Key; 2])> {
        let attribute = self.conditions(id).next()?.0;
        let (mut low, mut high) = (i64::MIN, i64::MAX);
        for (tested, comparison, value) in self.conditions(id) {
            let is_bound =
                tested == attribute && ![Comparison::EQUAL, Comparison::UNEQUAL].contains(&comparison);
            let bits = ordered_bits(value.number().filter(|_| is_bound)?);
            let gap = i64::from(!comparison.holds(0.0, 0.0));
            match comparison.holds(1.0, 0.0) {
                true => low = low.max(bits + gap),
                false => high = high.min(bits - gap),
            }
        }
        Some((attribute, [(low, 0), (high, u64::MAX)]))
    }

    /// A summary of an attribute over a group, if it has only bounds for filters.
    ///
    /// Unless it is wanted `at_once`, there is none until such questions have been asked often.
    #[inline(never)]
    pub(super) fn span(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        at_once: bool,
    ) -> Option<Summary> {
        let (Members::Agents(kind), true) = (self.members(id), self.is_of_many(world, id)) else {
            return None;
        };
        let (bounded, [low, high]) = self.bounds(id)?;
        let asker = self.asker(id);
        let spans = self.spans.entry((kind, bounded, attribute)).or_default();
        spans.passes = spans.passes.saturating_add(1);
        if !at_once && spans.passes <= PASSES_BEFORE_BUILDING
            || !self.writes.watch(world, &self.kinds[kind], [bounded, attribute])
        {
            return None;
        }
        spans.catch_up(world, &self.kinds[kind], [bounded, attribute], &self.writes);
        self.work += 64;

        Some(match spans.treap.key_of(asker).filter(|own| (low..=high).contains(own)) {
            // No id is 0, so each key has one before it.
            Some((bits, place)) => {
                spans.treap.over(low..=(bits, place - 1)).and(spans.treap.over((bits, place + 1)..=high))
            }
            None => spans.treap.over(low..=high),
        })
    }
}
