//! The sum of a vec field over a crowd that is much of its kind, by a pass over that whole kind.
//!
//! Such a pass adds up the crowd's offsets too, so later searches in the phase use it in place of the index.

use super::forest::{Forest, Tree};
use super::reader::built_in;
use super::tally::find_or_add;
use super::{GroupId, Groups, Members};
use crate::base::Vec3;
use crate::space::{CROWD_SIZES, Occupants, Packed, PackedAgent, ScanQuery};
use crate::world::World;

/// A pass over a kind is the quicker if it has no more than so many, and two for each of the crowd.
/// The vecs are added in another order, so this is part of a run's outcome.
const OTHERS_PASSED: usize = 384;

/// A vec field that every species of a kind has at the same word of its rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct VecField {
    pub attribute: usize,
    pub word: usize,
}

/// A kind's places and vecs, kept up through a phase.
#[derive(Debug)]
pub(super) struct Pack {
    kind: usize,
    word: usize,
    species: Forest<Packed>,
    /// A search at least so wide is expected to take in enough.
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

    #[inline(always)]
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
    /// Whether a crowd of a size is enough of its kind.
    #[inline(always)]
    pub(super) fn is_much_of_kind(&self, world: &World, id: GroupId, size: usize) -> bool {
        let species = self.kind_of(id).map_or(&[][..], |kind| kind.species());
        species.iter().map(|&species| world.agents.member_count(species)).sum::<usize>()
            <= OTHERS_PASSED + 2 * size
    }

    /// One that is expected to be quicker for a group than the index.
    #[inline(always)]
    pub(super) fn likely_pack(&self, id: GroupId) -> Option<usize> {
        let (members, radius) = (self.members(id), self.radius(id));
        self.packs.iter().position(|pack| Members::Agents(pack.kind) == members && pack.radius <= radius)
    }

    /// Learns whether a pass over a pack was worth it.
    #[inline(always)]
    pub(super) fn note_pass(&mut self, world: &World, id: GroupId, pack: usize) {
        if !self.is_much_of_kind(world, id, self.crowds.last.all.count.max(*CROWD_SIZES.start())) {
            self.packs[pack].radius = f64::INFINITY;
        }
    }

    /// What the last pass over a pack found, if that was for this field and nothing has changed since.
    #[inline(always)]
    pub(super) fn passed_sum(&self, world: &World, pack: usize, field: VecField) -> Option<Vec3> {
        let pack = &self.packs[pack];
        (pack.word == field.word && pack.species.is_up_to_date(world, &self.writes)).then_some(pack.sum)
    }

    /// That for the field of a group of agents. It is made if there is none.
    pub(super) fn pack_for(&mut self, world: &World, id: GroupId, field: VecField) -> Option<usize> {
        let (Members::Agents(kind), radius) = (self.members(id), self.radius(id)) else { return None };
        let is_same = |pack: &Pack| (pack.kind, pack.word) == (kind, field.word);
        if self.is_sequential && !self.packs.iter().any(is_same) {
            self.writes.watch(world, &self.kinds[kind], [built_in(world, "pos"), field.attribute]);
        }
        let new = || Pack { kind, word: field.word, species: Forest::default(), radius, sum: Vec3::ZERO };
        let index = find_or_add(&mut self.packs, is_same, |_| 0, new);
        self.packs[index].radius = self.packs[index].radius.min(radius);
        Some(index)
    }

    /// Adds a group to the last crowd, and adds up its vecs.
    #[inline(always)]
    pub(super) fn pass_over(&mut self, world: &World, id: GroupId, index: usize, query: &ScanQuery) {
        let (pack, agents) = (&mut self.packs[index], &world.agents);
        let word = pack.word;
        let packed = |row| match agents.is_alive(row) {
            true => PackedAgent { place: agents.position(row), vector: agents.vector(row, word) },
            false => PackedAgent::ABSENT,
        };
        pack.species.catch_up(world, &self.kinds[pack.kind], (&mut self.rosters, &self.writes), packed);

        let own = self.askers_place(world, id);
        let pack = &mut self.packs[index];
        let mut sum = Vec3::ZERO;
        for (number, species) in pack.species.trees.iter_mut().enumerate() {
            let left_out = own.filter(|&(of, _)| of == number).map(|(_, place)| place);
            sum += species.add_up(query, left_out, &mut self.crowds.last);
        }
        pack.sum = sum;
    }
}
