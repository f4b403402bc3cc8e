//! Counting and adding up a crowd in a continuous world, with one search for all of an agent's questions.
//!
//! Whether that search is made depends on what this thread was asked before. So it must give the answer, and
//! count the work, that a search for each member's way would.

use super::reader::VecField;
use super::sieve::sieve;
use super::{GroupId, Groups, Reader};
use crate::base::Vec3;
use crate::space::{CROWD_SIZES, Crowd, FixedPoint, NOBODY, OffsetSum, ScanQuery};
use crate::world::World;

#[derive(Debug, Default)]
pub(super) struct Crowds {
    pub last: Crowd,
    /// The pack that `last` came from. Then it has no rows.
    pack: Option<usize>,
    /// The base, radius and state of the world that `last` is for.
    pub last_for: Option<(u32, f64, u64)>,
    /// By [`hint_of`], a radius beyond which a search is expected to find a crowd. None until one has.
    sparse_radii: Option<Box<[f32; HINTS]>>,
    /// Whether a crowd had to be searched again in this phase, for a question that needs each member's way.
    pub need_ways: bool,
}

const HINTS: usize = 1024;

/// In a small world an agent is likely to find what it found last. A large one goes by the agent before.
#[inline(always)]
fn hint_of(world: &World, asker: u32) -> usize {
    if world.agents.row_count() <= HINTS { asker as usize % HINTS } else { 0 }
}

impl Groups {
    #[inline(always)]
    pub fn expects_crowd(&self, world: &World, id: GroupId) -> bool {
        let Some(radii) = &self.crowds.sparse_radii else { return false };
        let view = self.groups[id].view.as_ref();
        view.is_some_and(|view| view.radius as f32 > radii[hint_of(world, view.asker)])
    }

    /// Learns from a group's search, and says whether it found a crowd.
    #[inline(always)]
    fn note_found(&mut self, world: &World, id: GroupId, found: usize) -> bool {
        let is_crowd = CROWD_SIZES.contains(&found);
        if is_crowd != self.expects_crowd(world, id) {
            let (radius, hint) = (self.radius(id) as f32, hint_of(world, self.asker(id)));
            let radii = self.crowds.sparse_radii.get_or_insert_with(|| Box::new([f32::INFINITY; HINTS]));
            radii[hint] = if is_crowd { radius.next_down() } else { radius };
        }
        is_crowd
    }

    /// The sum of the ways to a group's members, and how many they are.
    #[inline(always)]
    pub(super) fn sum_of_ways(&mut self, world: &World, id: GroupId) -> (Vec3, usize) {
        self.crowd_offset(world, id).unwrap_or_else(|| self.sum_of_found_ways(world, id))
    }

    /// The same by a search for each one's way.
    #[inline(always)]
    fn sum_of_found_ways(&mut self, world: &World, id: GroupId) -> (Vec3, usize) {
        let dimensions = world.geometry().dimensions();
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
            Some(_) => self.note_found(world, id, self.found.len()),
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

    /// The sum of a crowd's offsets or of a vec field, and its size. None if that is not the way to ask.
    #[inline(always)]
    pub fn crowd_total(&mut self, world: &World, id: GroupId, attribute: usize) -> Option<(Vec3, usize)> {
        let reader = self.reader(world, id, attribute);
        if reader.is_offset() {
            return self.crowd_offset(world, id);
        }
        let field = self.unfiltered_field(id, &reader)?;
        let size = self.crowd_sum(world, id)?.count;
        match self.crowds.pack.and_then(|pack| self.passed_sum(world, pack, attribute)) {
            Some(sum) if self.is_much_of_kind(world, id, size) => Some((sum, size)),
            _ => Some((self.vecs_of_crowd(world, id, attribute, field), size)),
        }
    }

    #[inline(always)]
    fn crowd_offset(&mut self, world: &World, id: GroupId) -> Option<(Vec3, usize)> {
        let sum = self.crowd_sum(world, id)?;
        Some((self.crowds.last.scale.to_vec(&sum, world.geometry().dimensions()), sum.count))
    }

    /// None for a group with a filter, whose vecs are added one by one.
    #[inline(always)]
    fn unfiltered_field(&self, id: GroupId, reader: &Reader<'_>) -> Option<VecField> {
        reader.vec_field().filter(|_| self.groups[id].filter == NOBODY)
    }

    /// The sum of the members' vecs, and how many have one.
    #[inline(always)]
    pub(super) fn sum_of_vecs(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        reader: &Reader<'_>,
    ) -> (Vec3, usize) {
        if reader.is_offset() {
            return self.sum_of_found_ways(world, id);
        }
        let field = self.unfiltered_field(id, reader);
        let found = self.select(world, id);
        match field {
            Some(field) if CROWD_SIZES.contains(&found.len()) => {
                (self.vecs_of_found(world, id, attribute, field), self.found.len())
            }
            _ => reader.vector_sum(found),
        }
    }

    /// For a group that is the last crowd.
    #[inline(never)]
    fn vecs_of_crowd(&mut self, world: &World, id: GroupId, attribute: usize, field: VecField) -> Vec3 {
        if let Some(sum) = self.packed_sum(world, id, (attribute, field), self.crowds.last.all.count) {
            return sum;
        }
        if self.crowds.pack.is_some() {
            self.add_up_crowd(world, id, None);
        }
        field.sum(world, self.crowds.last.rows())
    }

    /// For a group with no filter, which has just been searched.
    #[inline(never)]
    fn vecs_of_found(&mut self, world: &World, id: GroupId, attribute: usize, field: VecField) -> Vec3 {
        let count = self.found.len();
        if self.fixed_point(world, id).is_some() && self.note_found(world, id, count) {
            self.crowds.last_for = None;
            if let Some(sum) = self.packed_sum(world, id, (attribute, field), count) {
                return sum;
            }
        }
        field.sum(world, self.found.indexes())
    }

    /// None unless a crowd of this size is much of its kind.
    fn packed_sum(
        &mut self,
        world: &World,
        id: GroupId,
        summed: (usize, VecField),
        size: usize,
    ) -> Option<Vec3> {
        let pack = self.is_much_of_kind(world, id, size).then(|| self.pack_for(world, id, summed))??;
        self.add_up_crowd(world, id, Some(pack))?;
        self.passed_sum(world, pack, summed.0)
    }

    /// None unless the group is a crowd, or the nearest of one, and that is the quicker way to ask.
    #[inline(always)]
    pub(super) fn crowd_sum(&mut self, world: &World, id: GroupId) -> Option<OffsetSum> {
        if !self.expects_crowd(world, id) || self.crowds.need_ways {
            return None;
        }
        let (group, key) = (&self.groups[id], Some((self.groups[id].base, self.radius(id), world.changes())));
        if self.found_for == key || self.spare_for == key {
            return None;
        }
        let (filter, mut is_known) = (group.filter, self.crowds.last_for == key);
        if filter != NOBODY {
            let limit = self.kept.limit(sieve!(self, world, id).only_radius()?);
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
        let pack = self.likely_pack(world, id);
        self.add_up_crowd(world, id, pack)?;
        pack.inspect(|&pack| self.note_pass(world, id, pack));
        self.note_found(world, id, self.crowds.last.all.count).then_some(())
    }

    /// Makes a group the last crowd, from a pack or else from the index. None if it can never be one.
    #[inline(always)]
    fn add_up_crowd(&mut self, world: &World, id: GroupId, pack: Option<usize>) -> Option<()> {
        self.crowds.last.clear(self.fixed_point(world, id)?);
        self.crowds.pack = pack;
        let (group, limit) = (&self.groups[id], self.found.limit(self.radius(id)));
        let search = group.view.as_ref()?.search(group.members.kind(&self.kinds)?);
        match pack {
            Some(pack) => self.pass_over(world, id, pack, &ScanQuery::new(world.geometry(), &search, limit)),
            None => world.index().add_up(&world.agents, &search, limit, &mut self.crowds.last),
        }
        Some(())
    }

    /// None for a group that is never a crowd.
    #[inline(always)]
    fn fixed_point(&self, world: &World, id: GroupId) -> Option<FixedPoint> {
        FixedPoint::up_to(self.search_of(id)?.radius, world.geometry())
    }
}
