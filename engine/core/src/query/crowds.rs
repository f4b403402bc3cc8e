//! Counting and adding up a crowd in a continuous world, with one search for all of an agent's questions.
//!
//! Whether that search is made depends on what this thread was asked before. So it must give the answer, and
//! count the work, that a search for each member's way would.

use super::sieve::Sieve;
use super::{GroupId, Groups, Reader};
use crate::base::Vec3;
use crate::space::{CROWD_SIZES, Crowd, FixedPoint, NOBODY, OffsetSum};
use crate::world::World;

#[derive(Debug)]
pub(super) struct Crowds {
    last: Crowd,
    /// The base, radius and state of the world that `last` is for.
    pub last_for: Option<(u32, f64, u64)>,
    /// A wider search is expected to find a crowd.
    sparse_radius: f64,
    /// Whether a crowd had to be searched again in this phase, for a question that needs each member's way.
    pub need_ways: bool,
}

impl Default for Crowds {
    fn default() -> Self {
        Self { last: Crowd::default(), last_for: None, sparse_radius: f64::INFINITY, need_ways: false }
    }
}

impl Crowds {
    /// Learns from a search, and says whether it found a crowd.
    #[inline(always)]
    fn note(&mut self, radius: f64, found: usize) -> bool {
        let is_crowd = CROWD_SIZES.contains(&found);
        if is_crowd != (radius > self.sparse_radius) {
            self.sparse_radius = if is_crowd { radius.next_down() } else { radius };
        }
        is_crowd
    }
}

impl Groups {
    /// The sum of the ways to a group's members, and how many they are.
    #[inline(always)]
    pub(super) fn sum_of_ways(&mut self, world: &World, id: GroupId) -> (Vec3, usize) {
        let dimensions = world.geometry().dimensions();
        if let Some(sum) = self.crowd_sum(world, id) {
            return (self.crowds.last.scale.to_vec(&sum, dimensions), sum.count);
        }
        if self.select(world, id).is_empty() {
            return (Vec3::ZERO, 0);
        }
        let scale = self.scale_for_found(world, id);
        let results = if self.groups[id].filter == NOBODY { &self.found } else { &self.kept };
        let sum = match scale {
            Some(scale) => scale.to_vec(&scale.add_up(results, dimensions), dimensions),
            None => results.offset_sum(dimensions),
        };
        (sum, results.len())
    }

    /// For a group that has just been searched. None unless it is a crowd, or what filters have left of one.
    #[inline(always)]
    fn scale_for_found(&mut self, world: &World, id: GroupId) -> Option<FixedPoint> {
        let (group, radius) = (&self.groups[id], self.radius(id));
        let scale = FixedPoint::up_to(radius, world.geometry())?;
        let is_of_crowd = match self.search_of(id) {
            Some(_) => self.crowds.note(radius, self.found.len()),
            // A Lua filter may have moved some out of reach.
            None => group.is_filtered && group.was_crowd && self.found.are_within(radius),
        };
        is_of_crowd.then_some(scale)
    }

    /// For a group that has just been searched.
    #[inline(always)]
    pub(super) fn has_found_crowd(&self, world: &World, id: GroupId) -> bool {
        self.fixed_point(world, id).is_some() && CROWD_SIZES.contains(&self.found.len())
    }

    /// The sum of the members' vecs, and how many have one.
    #[inline(always)]
    pub(super) fn sum_of_vecs(&mut self, world: &World, id: GroupId, reader: &Reader<'_>) -> (Vec3, usize) {
        if reader.is_offset() {
            return self.sum_of_ways(world, id);
        }
        if let Some(word) = reader.vec_word()
            && self.groups[id].filter == NOBODY
            && let Some(sum) = self.crowd_sum(world, id)
        {
            return (world.agents.vector_sum(self.crowds.last.rows(), word), sum.count);
        }
        reader.vector_sum(self.select(world, id))
    }

    /// None unless the group is a crowd, or the nearest of one, and that is the quicker way to ask.
    #[inline(always)]
    pub(super) fn crowd_sum(&mut self, world: &World, id: GroupId) -> Option<OffsetSum> {
        let radius = self.radius(id);
        if radius <= self.crowds.sparse_radius || self.crowds.need_ways {
            return None;
        }
        let (group, key) = (&self.groups[id], Some((self.groups[id].base, radius, world.changes())));
        if self.found_for == key || self.spare_for == key {
            return None;
        }
        let (filter, mut is_known) = (group.filter, self.crowds.last_for == key);
        if filter != NOBODY {
            let (kinds, filters, values) = (&self.kinds[..], &self.filters[..], &self.values[..]);
            let limit = self.kept.limit(Sieve { world, kinds, filters, values, group }.only_radius()?);
            is_known &= self.crowds.last.inner_limit == limit;
            // The next agent is likely to ask the same.
            self.crowds.last.inner_limit = limit;
        }
        if !is_known {
            self.crowds.last_for = None;
            self.search_crowd(world, id)?;
            self.crowds.last_for = key;
        }
        // The other search would have driven it out.
        self.found_for = None;
        let crowd = &self.crowds.last;
        self.work += crowd.all.count;
        if filter == NOBODY {
            return Some(crowd.all);
        }
        self.work += self.filters[filter as usize].work(crowd.all.count);
        Some(crowd.inner)
    }

    /// The size of the crowd that has just been added up, if that is for `key`.
    #[inline(always)]
    pub(super) fn crowd_count(&self, key: (u32, f64, u64)) -> Option<usize> {
        (self.crowds.last_for == Some(key)).then_some(self.crowds.last.all.count)
    }

    /// None if it is not one.
    #[inline(never)]
    fn search_crowd(&mut self, world: &World, id: GroupId) -> Option<()> {
        self.crowds.last.clear(self.fixed_point(world, id)?);
        let (group, limit) = (&self.groups[id], self.found.limit(self.radius(id)));
        let search = group.view.as_ref()?.search(group.members.kind(&self.kinds)?);
        world.index().add_up(&world.agents, &search, limit, &mut self.crowds.last);
        self.crowds.note(search.radius, self.crowds.last.all.count).then_some(())
    }

    /// None for a group that is never a crowd.
    #[inline(always)]
    fn fixed_point(&self, world: &World, id: GroupId) -> Option<FixedPoint> {
        FixedPoint::up_to(self.search_of(id)?.radius, world.geometry())
    }
}
