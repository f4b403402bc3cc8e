//! Each species' members in a list that only grows, so that a place in it holds through a phase.
//!
//! The world's own lists are in order of id, and take a pass to read after each change of species.

use std::collections::BTreeMap;

use super::{GroupId, Groups};
use crate::base::{Row, SpeciesId};
use crate::space::{Kind, NOBODY, Occupants};
use crate::world::World;

/// The dead stay on it, and so do those who have become another species.
#[derive(Debug)]
pub(super) struct Roster {
    pub rows: Vec<Row>,
    /// Those of the first rows, as far as they are in order. Searching the rows would wait for memory at every step.
    ids: Vec<u64>,
    /// By id, the places of the rest.
    latecomers: BTreeMap<u64, usize>,
    /// Agents from this id on were born after it was last brought up to date.
    next_id: u64,
}

impl Roster {
    fn new(world: &World, species: SpeciesId) -> Self {
        let rows = world.agents.members(species).to_vec();
        let ids = rows.iter().map(|&row| world.agents.id(row)).collect();
        Self { rows, ids, latecomers: BTreeMap::new(), next_id: world.agents.next_id() }
    }

    fn place(&self, id: u64) -> Option<usize> {
        self.ids.binary_search(&id).ok().or_else(|| self.latecomers.get(&id).copied())
    }

    fn enrol(&mut self, world: &World, row: Row) {
        let id = world.agents.id(row);
        if self.latecomers.is_empty() && self.ids.last() < Some(&id) {
            self.ids.push(id);
        } else if self.place(id).is_none() {
            self.latecomers.insert(id, self.rows.len());
        } else {
            return;
        }
        self.rows.push(row);
    }
}

/// By species. Each is made when it is first needed.
#[derive(Debug, Default)]
pub(super) struct Rosters(BTreeMap<SpeciesId, Roster>);

impl Rosters {
    /// Must come before the rosters of a kind are read.
    pub fn catch_up(&mut self, world: &World, kind: &Kind) {
        for &species in kind.species() {
            let roster = self.0.entry(species).or_insert_with(|| Roster::new(world, species));
            let first_id = std::mem::replace(&mut roster.next_id, world.agents.next_id());
            world.agents.born_since(species, first_id).for_each(|row| roster.enrol(world, row));
        }
    }

    /// An agent has just become its present species.
    pub fn note_joiner(&mut self, world: &World, row: Row) {
        if let Some(roster) = self.0.get_mut(&world.agents.species(row)) {
            roster.enrol(world, row);
        }
    }

    pub fn rows(&self, species: SpeciesId) -> &[Row] {
        &self.0[&species].rows
    }

    /// A species' place among those of a kind, and an agent's place on its roster.
    pub fn place(&self, world: &World, kind: &Kind, row: Row, species: SpeciesId) -> Option<(usize, usize)> {
        let position = kind.species().binary_search(&species).ok()?;
        Some((position, self.0[&species].place(world.agents.id(row))?))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl Groups {
    /// Where a group's asker is on the rosters, which must be up to date. None if it is not of the group's kind.
    #[inline(always)]
    pub(super) fn askers_place(&self, world: &World, id: GroupId) -> Option<(usize, usize)> {
        let asker = Some(self.asker(id)).filter(|&asker| asker != NOBODY)?;
        self.rosters.place(world, self.kind_of(id)?, asker, world.agents.species(asker))
    }
}
