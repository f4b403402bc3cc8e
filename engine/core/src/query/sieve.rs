//! Applying a group's filters.
//!
//! Members are tested in batches, with a bit for each: a branch for each would be a coin toss to the processor.

use super::filter::{Filter, Test};
use super::{Comparison, Group, GroupId, Groups, Reader};
use crate::base::Value;
use crate::space::{Kind, SearchResult, SearchResults};
use crate::world::World;

const BATCH: usize = u64::BITS as usize;

/// A group's sieve. As a macro it borrows only those fields, so that others can be filled meanwhile.
macro_rules! sieve {
    ($groups:expr, $world:expr, $id:expr) => {
        $crate::query::sieve::Sieve {
            world: $world,
            kinds: &$groups.kinds,
            filters: &$groups.filters,
            values: &$groups.values,
            group: &$groups.groups[$id],
        }
    };
}
pub(super) use sieve;

/// What a group's filters need of the arena.
pub(super) struct Sieve<'a> {
    pub world: &'a World,
    pub kinds: &'a [Kind],
    pub filters: &'a [Filter],
    pub values: &'a [Value],
    pub group: &'a Group,
}

#[inline(always)]
fn bits(indexes: &[u32], passes: impl Fn(usize, u32) -> bool) -> u64 {
    indexes.iter().enumerate().rev().fold(0, |bits, (at, &index)| bits << 1 | u64::from(passes(at, index)))
}

impl Sieve<'_> {
    #[inline(always)]
    fn tests(&self) -> impl Iterator<Item = Test> {
        let last = self.filters.get(self.group.filter as usize);
        std::iter::successors(last, |filter| self.filters.get(filter.previous as usize))
            .map(|filter| filter.test)
    }

    #[inline(always)]
    fn reader(&self, attribute: usize) -> Reader<'_> {
        Reader::of(self.world, attribute, self.group.members, self.kinds)
    }

    /// A bit for each of a batch that passes every test. `member` gives one by its place in the batch.
    #[inline(always)]
    fn passing(&self, indexes: &[u32], member: impl Fn(usize) -> SearchResult) -> u64 {
        let mut passed = u64::MAX;
        for test in self.tests() {
            passed &= match test {
                Test::Number { attribute, comparison, number } => {
                    let reader = self.reader(attribute);
                    match reader.column() {
                        Some(column) => bits(indexes, |_, index| comparison.holds(column.of(index), number)),
                        None => bits(indexes, |at, _| comparison.holds(reader.number(&member(at)), number)),
                    }
                }
                Test::Equality { attribute, equal, value } => {
                    let (reader, value) = (self.reader(attribute), &self.values[value]);
                    bits(indexes, |at, _| reader.equals(&member(at), value) == Some(equal))
                }
                Test::Empty => match self.world.index().occupant_counts(&self.world.agents) {
                    Some(counts) => bits(indexes, |_, cell| counts.on(cell as usize) == 0),
                    None => 0,
                },
            };
            if passed == 0 {
                break;
            }
        }
        passed
    }

    /// Moves those of one batch that pass to the front, and gives how many they are. None if a test needs the ways.
    #[inline(never)]
    pub fn keep_passing(&self, members: &mut [u32]) -> Option<usize> {
        let needs_ways = |test| match test {
            Test::Number { attribute, .. } | Test::Equality { attribute, .. } => {
                self.reader(attribute).may_need_ways()
            }
            Test::Empty => false,
        };
        if self.tests().any(needs_ways) {
            return None;
        }
        let passed =
            self.passing(members, |at| SearchResult { index: members[at], ..SearchResult::default() });
        let mut count = 0;
        for at in 0..members.len() {
            members[count] = members[at];
            count += (passed >> at & 1) as usize;
        }
        Some(count)
    }

    /// Fills `kept` with those of `found` that pass.
    #[inline(never)]
    pub fn apply(&self, found: &SearchResults, kept: &mut SearchResults) {
        kept.clear();
        if let Some(radius) = self.only_radius() {
            // No root need be taken.
            let limit = kept.limit(radius);
            return kept.take_within(found, limit, self.world.geometry().dimensions());
        }
        for (first, batch) in (0..).step_by(BATCH).zip(found.indexes().chunks(BATCH)) {
            kept.take(found, first, self.passing(batch, |at| found.get(first + at)));
        }
    }

    /// The greatest distance that passes, if nothing else is tested.
    #[inline(always)]
    pub fn only_radius(&self) -> Option<f64> {
        let mut tests = self.tests();
        let (Some(Test::Number { attribute, comparison, number }), None) = (tests.next(), tests.next())
        else {
            return None;
        };
        match comparison {
            _ if number <= 0.0 || !self.reader(attribute).is_distance() => None,
            Comparison::AT_MOST => Some(number),
            Comparison::LESS => Some(number.next_down()),
            _ => None,
        }
    }
}

impl Groups {
    /// Whether one member passes all of a group's filters.
    #[inline(always)]
    pub(super) fn passes(&mut self, world: &World, id: GroupId, member: SearchResult) -> bool {
        self.work += self.filters.get(self.groups[id].filter as usize).map_or(0, |filter| filter.work(1));
        sieve!(self, world, id).passing(&[member.index], |_| member) != 0
    }
}
