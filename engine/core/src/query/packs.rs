//! The sum of a vec field over a crowd that is much of its kind, by a pass over that whole kind.
//!
//! Such a pass adds up the crowd's offsets too, so later searches in the phase make it in place of asking the index.

use super::forest::{Forest, Tree};
use super::reader::{VecField, built_in};
use super::tally::find_or_add;
use super::{GroupId, Groups, Members};
use crate::base::Vec3;
use crate::space::{CROWD_SIZES, Occupants, Packed, PackedAgent, ScanQuery};
use crate::world::World;

/// A pass over a kind is the quicker if it has no more than so many, and two for each of the crowd.
/// The vecs are added in another order, so this is part of a run's outcome.
const OTHERS_PASSED: usize = 384;

/// A kind's places and vecs, kept up through a phase.
#[derive(Debug)]
pub(super) struct Pack {
    kind: usize,
    attribute: usize,
    field: VecField,
    species: Forest<Packed>,
    /// A search at least so wide is expected to take in much of the kind.
    radius: f64,
    /// That of the vecs which its last pass found.
    sum: Vec3,
}

impl Tree for Packed {
    type Item = PackedAgent;
    const ABSENT: PackedAgent = PackedAgent::ABSENT;

    fn new(agents: Vec<PackedAgent>) -> Self {
        agents.into_iter().collect()
    }

    fn len(&self) -> usize {
        Packed::len(self)
    }

    fn push(&mut self, agent: PackedAgent) {
        Packed::push(self, agent);
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, agent: PackedAgent) -> PackedAgent {
        Packed::replace(self, index, agent)
    }
}

impl Groups {
    /// Whether a crowd of a size is.
    #[inline(always)]
    pub(super) fn is_much_of_kind(&self, world: &World, id: GroupId, size: usize) -> bool {
        self.population(world, id) <= OTHERS_PASSED + 2 * size
    }

    /// One that is expected to be quicker for a group than the index.
    #[inline(always)]
    pub(super) fn likely_pack(&self, world: &World, id: GroupId) -> Option<usize> {
        let (members, radius) = (self.members(id), self.radius(id));
        let suits = |pack: &Pack| Members::Agents(pack.kind) == members && pack.radius <= radius;
        // When rosters take in newborns decides their order, so a guess must not bring that about.
        self.packs.iter().position(|pack| suits(pack) && pack.species.has_everyone(world, &self.writes))
    }

    /// Learns whether a pass over a pack was worth it. A stray, who found no crowd, says little of the rest.
    #[inline(always)]
    pub(super) fn note_pass(&mut self, world: &World, id: GroupId, pack: usize) {
        if !self.is_much_of_kind(world, id, self.crowds.last.all.count.max(*CROWD_SIZES.start())) {
            self.packs[pack].radius = f64::INFINITY;
        }
    }

    /// What the last pass over a pack found, if that was for this attribute and nothing has changed since.
    #[inline(always)]
    pub(super) fn passed_sum(&self, world: &World, pack: usize, attribute: usize) -> Option<Vec3> {
        let pack = &self.packs[pack];
        (pack.attribute == attribute && pack.species.is_up_to_date(world, &self.writes)).then_some(pack.sum)
    }

    /// That for a vec field of a group, which is made if there is none. None unless the group is of agents.
    pub(super) fn pack_for(
        &mut self,
        world: &World,
        id: GroupId,
        (attribute, field): (usize, VecField),
    ) -> Option<usize> {
        let (Members::Agents(kind), radius) = (self.members(id), self.radius(id)) else { return None };
        let is_same = |pack: &Pack| (pack.kind, pack.attribute) == (kind, attribute);
        if self.is_sequential && !self.packs.iter().any(is_same) {
            self.writes.watch(world, &self.kinds[kind], [built_in(world, "pos"), attribute]);
        }
        let new = || Pack { kind, attribute, field, species: Forest::default(), radius, sum: Vec3::ZERO };
        let index = find_or_add(&mut self.packs, is_same, |_| 0, new);
        self.packs[index].radius = self.packs[index].radius.min(radius);
        Some(index)
    }

    /// Adds a group to the last crowd, and adds up its vecs.
    #[inline(always)]
    pub(super) fn pass_over(&mut self, world: &World, id: GroupId, index: usize, query: &ScanQuery) {
        let Pack { kind, field, ref mut species, .. } = self.packs[index];
        let packed = |row| match world.agents.is_alive(row) {
            true => PackedAgent { place: world.agents.position(row), vector: field.of(world, row) },
            false => PackedAgent::ABSENT,
        };
        species.catch_up(world, &self.kinds[kind], (&mut self.rosters, &self.writes), packed);

        let (own, mut sum) = (self.askers_place(world, id), Vec3::ZERO);
        let pack = &mut self.packs[index];
        for (number, species) in pack.species.trees.iter_mut().enumerate() {
            let left_out = own.filter(|&(of, _)| of == number).map(|(_, place)| place);
            sum += species.add_up(query, left_out, &mut self.crowds.last);
        }
        pack.sum = sum;
    }
}
