//! The members of a filtered group of everyone, kept in order through a phase.
//!
//! A loop over them that ends early then takes no pass, and one over a few costs only as much as they are.

use std::collections::BTreeSet;

use super::tally::{Conditions, MOST_TALLIES, weigher};
use super::writes::{Seen, Writes, can_watch};
use super::{GroupId, Groups, Members, tally};
use crate::space::{Kind, Occupants};
use crate::world::World;

/// A loop that took less work to list is not worth remembering.
const LEAST_WORK: usize = 128;
/// Building one costs about as much as so many passes over everyone.
const PASSES_BEFORE_BUILDING: usize = 24;
/// The order of one who is not a member.
const ABSENT: u64 = u64::MAX;

/// A member's place in the order of a pass, and its row or cell.
type Entry = (u64, u32);

#[derive(Debug)]
pub(super) struct Listing {
    members: Members,
    conditions: Conditions,
    /// What its loops have cost while it was not built.
    work: usize,
    is_built: bool,
    entries: BTreeSet<Entry>,
    /// By row or cell.
    orders: Vec<u64>,
    /// The changes to agents that it has taken in, and how many to cells. None if some have been forgotten.
    seen: Option<(Seen, usize)>,
    /// Each that has been added or removed while a loop may have been under way.
    toggled: Vec<Entry>,
}

/// How far a loop has come through the members that a listing had when it began.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bookmark {
    listing: usize,
    next: Entry,
    toggles_before: usize,
}

impl Listing {
    pub fn miss_writes(&mut self) {
        self.seen = None;
    }

    fn catch_up(&mut self, world: &World, kind: Option<&Kind>, writes: &Writes) {
        let now = (Seen::now(world, writes), writes.cells().len());
        let seen = self.seen.replace(now);
        if seen == Some(now) {
            return;
        }
        let weigh = weigher(world, kind, &self.conditions, tally::Weight::One);
        let order_of = |index: u32| match kind {
            Some(kind) if kind.contains(world.agents.species(index)) && weigh(index) != 0.0 => {
                world.agents.canonical_order(index)
            }
            None if weigh(index) != 0.0 => index.into(),
            _ => ABSENT,
        };
        let count = kind.map_or(world.geometry().lattice.cell_count(), |_| world.agents.row_count());
        self.orders.resize(count, ABSENT);

        let Some((seen, cells_seen)) = seen else {
            let everyone: Vec<u32> = match kind {
                Some(kind) => {
                    kind.species().iter().flat_map(|&species| world.agents.living(species)).collect()
                }
                None => (0..count as u32).collect(),
            };
            self.orders.fill(ABSENT);
            everyone.iter().for_each(|&index| self.orders[index as usize] = order_of(index));
            let entries = everyone.into_iter().map(|index| (self.orders[index as usize], index));
            let old =
                std::mem::replace(&mut self.entries, entries.filter(|entry| entry.0 != ABSENT).collect());
            if std::mem::replace(&mut self.is_built, true) {
                self.toggled.extend(old.symmetric_difference(&self.entries));
            }
            return;
        };
        let file = |index: u32| {
            let order = order_of(index);
            let old = std::mem::replace(&mut self.orders[index as usize], order);
            for order in [old, order].into_iter().filter(|&either| either != ABSENT && old != order) {
                toggle(&mut self.entries, (order, index));
                self.toggled.push((order, index));
            }
        };
        match kind {
            Some(kind) => seen.changes_to(world, writes, kind).for_each(file),
            None => writes.cells()[cells_seen..].iter().copied().for_each(file),
        }
    }
}

fn toggle(entries: &mut BTreeSet<Entry>, entry: Entry) {
    if !entries.remove(&entry) {
        entries.insert(entry);
    }
}

impl Groups {
    fn listing_of(&self, id: GroupId) -> Option<usize> {
        let is_same =
            |it: &Listing| it.members == self.members(id) && self.has_conditions(id, &it.conditions);
        self.listings.iter().position(is_same)
    }

    /// The start of a group's listing, if its loops have cost enough to repay one.
    pub(super) fn bookmark(&mut self, world: &World, id: GroupId) -> Option<Bookmark> {
        let index = self.listing_of(id)?;
        let (population, listing) = (self.population(world, id), &mut self.listings[index]);
        let kind = listing.members.kind(&self.kinds);
        if listing.seen.is_none() {
            let pass = kind.map_or(world.geometry().lattice.cell_count(), |_| population);
            if listing.work < PASSES_BEFORE_BUILDING * pass {
                return None;
            }
            self.work += pass;
            match kind {
                Some(kind) => _ = self.writes.watch(world, kind, listing.conditions.iter().map(|it| it.0)),
                None => self.writes.watch_cells(),
            }
        }
        listing.catch_up(world, kind, &self.writes);
        if self.unlisted.is_empty() {
            listing.toggled.clear();
        }
        Some(Bookmark { listing: index, next: (0, 0), toggles_before: listing.toggled.len() })
    }

    /// Notes what it has cost to list a group that has no listing yet.
    pub(super) fn note_listing_work(&mut self, world: &World, id: GroupId, work: usize) {
        if work < LEAST_WORK {
            return;
        }
        if let Some(index) = self.listing_of(id) {
            self.listings[index].work += work;
            return;
        }
        let conditions: Conditions = self.conditions(id).collect();
        if self.kind_of(id).is_some_and(|kind| !conditions.iter().all(|it| can_watch(world, kind, it.0))) {
            return;
        }
        let listing = Listing {
            members: self.members(id),
            conditions,
            work,
            is_built: false,
            entries: BTreeSet::new(),
            orders: Vec::new(),
            seen: None,
            toggled: Vec::new(),
        };
        if self.listings.len() < MOST_TALLIES {
            return self.listings.push(listing);
        }
        // One that is built keeps its place, since a loop may be going through it.
        if let Some(least) = self.listings.iter_mut().filter(|it| !it.is_built).min_by_key(|it| it.work) {
            *least = listing;
        }
    }

    /// Lists up to `most` more of a loop's members, but for the asker. Says whether any are left.
    pub(super) fn list_from_bookmark(&mut self, bookmark: &mut Bookmark, asker: u32, most: usize) -> bool {
        let (listing, start) = (&self.listings[bookmark.listing], self.listed.len());
        let later_toggles = &listing.toggled[bookmark.toggles_before..];
        let mut as_it_was;
        // Only a loop within this one, over the same group, brings the listing up to date meanwhile.
        let (entries, most) = if later_toggles.is_empty() {
            (&listing.entries, most)
        } else {
            as_it_was = listing.entries.clone();
            later_toggles.iter().for_each(|&entry| toggle(&mut as_it_was, entry));
            (&as_it_was, usize::MAX)
        };
        let mut rest = entries.range(bookmark.next..);
        self.listed.extend(rest.by_ref().take(most).map(|entry| entry.1).filter(|&index| index != asker));
        self.work += 16 + self.listed.len() - start;
        rest.next().map(|&next| bookmark.next = next).is_some()
    }
}
