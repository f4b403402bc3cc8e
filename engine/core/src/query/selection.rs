//! Finding a group's members as the world stands, and remembering the last search.

use super::sieve::sieve;
use super::{Group, GroupId, Groups, Members, Viewpoint, links};
use crate::space::{NOBODY, Occupants, Search, SearchResult, SearchResults};
use crate::world::World;

impl Groups {
    #[inline(always)]
    pub fn is_certainly_empty(&self, world: &World, group: GroupId) -> bool {
        self.search_of(group).is_some_and(|search| world.index().is_certainly_empty(&world.agents, &search))
    }

    /// The members as the world stands now.
    #[inline(always)]
    pub(super) fn select(&mut self, world: &World, group: GroupId) -> &SearchResults {
        if self.is_certainly_empty(world, group) {
            return &self.none;
        }
        if self.groups[group].filter != NOBODY {
            if self.unbounded(world, &self.groups[group]).is_some() {
                return self.select_from_everyone(world, group);
            }
            if self.is_all_cells(group) {
                return self.select_from_all_cells(world, group);
            }
        }
        self.select_within(world, group, self.radius(group))
    }

    /// For a group with filters. Where it can, it begins with those who pass one of them.
    #[inline(never)]
    fn select_from_everyone(&mut self, world: &World, id: GroupId) -> &SearchResults {
        if self.find_by_lookup(world, id)
            || self.find_by_distance(world, id)
            || self.do_few_pass && self.find_by_band(world, id)
        {
            return self.filter_found(world, id);
        }
        self.select_by_a_pass(world, id)
    }

    #[inline(never)]
    fn select_from_all_cells(&mut self, world: &World, id: GroupId) -> &SearchResults {
        if self.find_cells_by_lookup(world, id) || self.do_few_pass && self.find_cells_by_span(world, id) {
            return self.filter_found(world, id);
        }
        self.select_by_a_pass(world, id)
    }

    #[inline(always)]
    fn select_by_a_pass(&mut self, world: &World, id: GroupId) -> &SearchResults {
        let passed = self.select_within(world, id, self.radius(id)).len();
        self.note_filtered_pass(passed);
        &self.kept
    }

    /// Takes some members, in the order of a search, as all that a group's filters need try.
    pub(super) fn set_found(&mut self, world: &World, id: GroupId, members: impl IntoIterator<Item = u32>) {
        self.found_for = None;
        self.found.clear();
        self.found.extend(members.into_iter().map(|index| self.groups[id].way_to(world, index)));
    }

    /// Visits the members in one batch, or if they are drawn from every cell, in batches that fit the cache.
    #[inline(always)]
    pub(super) fn select_in_batches(
        &mut self,
        world: &World,
        id: GroupId,
        mut visit: impl FnMut(&SearchResults),
    ) {
        const BATCH: u32 = 512;
        if !self.is_all_cells(id) {
            return visit(self.select(world, id));
        }
        if self.find_cells_by_lookup(world, id) {
            return visit(self.filter_found(world, id));
        }
        let count = world.geometry().lattice.cell_count() as u32;
        for first in (0..count).step_by(BATCH as usize) {
            self.found.clear();
            self.found.append(
                (first..count.min(first + BATCH)).map(|index| SearchResult { index, ..Default::default() }),
            );
            visit(self.filter_found(world, id));
        }
        self.found_for = None;
    }

    /// The size of a group that has just been searched, if only a birth, a death or a move could change it.
    #[inline]
    pub fn cached_count(&self, world: &World, id: GroupId) -> Option<usize> {
        if self.groups[id].filter != NOBODY {
            return None;
        }
        let key = (self.groups[id].base, self.radius(id), world.changes());
        if self.found_for == Some(key) { Some(self.found.len()) } else { self.crowd_count(key) }
    }

    #[inline(always)]
    pub(super) fn select_within(&mut self, world: &World, id: GroupId, radius: f64) -> &SearchResults {
        let key = Some((self.groups[id].base, radius, world.changes()));
        if self.found_for != key {
            self.reuse_or_search(world, id, radius);
        }
        self.filter_found(world, id)
    }

    #[inline(always)]
    fn filter_found(&mut self, world: &World, id: GroupId) -> &SearchResults {
        self.work += self.found.len();
        let group = &self.groups[id];
        if group.filter == NOBODY {
            return &self.found;
        }
        self.work += self.filters[group.filter as usize].work(self.found.len());
        sieve!(self, world, id).apply(&self.found, &mut self.kept);
        &self.kept
    }

    #[inline(never)]
    fn reuse_or_search(&mut self, world: &World, id: GroupId, radius: f64) {
        let key = Some((self.groups[id].base, radius, world.changes()));
        if self.spare_for == key {
            std::mem::swap(&mut self.found, &mut self.spare);
            self.spare_for = self.found_for;
        } else {
            self.crowds.need_ways |= self.crowds.last_for == key;
            self.search(world, id, radius);
            if radius > 8.0 {
                self.charge_for_wide_search(world, id, radius);
            }
        }
        self.found_for = key;
    }

    /// It may pass many cells, or many of the dead, and find nobody.
    #[inline(never)]
    pub(super) fn charge_for_wide_search(&mut self, world: &World, id: GroupId, radius: f64) {
        let passed = match self.groups[id] {
            Group { listed: Some((start, end)), .. } => (end - start) as usize,
            Group { members: Members::Agents(kind), .. }
                if world.geometry().is_board() || !radius.is_finite() =>
            {
                let species = self.kinds[kind].species().iter();
                let rows: usize = species.map(|&species| world.agents.member_count(species)).sum();
                rows.min((4.0 * radius * radius) as usize)
            }
            _ => 0,
        };
        self.work += passed / 16;
    }

    #[inline(always)]
    fn search(&mut self, world: &World, id: GroupId, radius: f64) {
        let group = &self.groups[id];
        let (geometry, agents, results) = (world.geometry(), &world.agents, &mut self.found);
        results.clear();
        let unplaced = |index| SearchResult { index, ..SearchResult::default() };
        match (group.listed, group.members, &group.view) {
            (None, Members::Agents(kind), &Some(Viewpoint { origin, asker, .. })) => {
                world.index().find(
                    agents,
                    &Search { origin, radius, kind: &self.kinds[kind], asker },
                    results,
                );
            }
            (None, Members::Agents(kind), None) => {
                let species = self.kinds[kind].species().iter();
                results.extend(species.flat_map(|&species| agents.living(species)).map(unplaced));
            }
            (None, Members::Cells, Some(view)) => {
                world.index().find_cells(view.origin, radius, view.asker, results);
            }
            (None, Members::Cells, None) => {
                results.append((0..geometry.lattice.cell_count() as u32).map(unplaced))
            }
            (None, Members::Links(network), _) => results.extend(links::all(world, network).map(unplaced)),
            (Some((start, end)), members, _) => {
                let listed = self.listed[start as usize..end as usize].iter().copied();
                let is_whole = !members.may_have_left(world, self.has_species_changed);
                let present = listed.filter(|&index| is_whole || members.holds(world, &self.kinds, index));
                results.extend(present.map(|index| group.way_to(world, index)));
            }
        }
    }
}
