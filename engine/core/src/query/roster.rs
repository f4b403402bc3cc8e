//! Each species' members in a list that only grows, so that a place in it holds through a phase.
//!
//! The world's own lists are in order of id, and take a pass to read after each change of species.

use super::{GroupId, Groups};
use crate::base::{Row, SpeciesId};
use crate::space::{Kind, NOBODY, Occupants};
use crate::world::World;

/// The dead stay on it, and so do those who have become another species. No row is reused within a phase.
#[derive(Debug, Default)]
pub(super) struct Roster {
    rows: Vec<Row>,
    /// By row. What an earlier phase left here does no harm, since `rows` does not bear it out.
    places: Vec<u32>,
    /// Agents from this id on were born after it was last brought up to date. None until it is first needed.
    next_id: Option<u64>,
}

impl Roster {
    fn place(&self, row: Row) -> Option<usize> {
        let place = *self.places.get(row as usize)? as usize;
        (self.rows.get(place) == Some(&row)).then_some(place)
    }

    fn enrol(&mut self, row: Row) {
        if self.place(row).is_none() {
            self.places.resize(self.places.len().max(row as usize + 1), 0);
            self.places[row as usize] = self.rows.len() as u32;
            self.rows.push(row);
        }
    }
}

/// By species.
#[derive(Debug, Default)]
pub(super) struct Rosters(Vec<Roster>);

impl Rosters {
    /// Must come before the rosters of a kind are read.
    pub fn catch_up(&mut self, world: &World, kind: &Kind) {
        self.0.resize_with(world.blueprint.species.len(), Roster::default);
        for &species in kind.species() {
            let roster = &mut self.0[species];
            match roster.next_id.replace(world.agents.next_id()) {
                Some(first_id) => {
                    world.agents.born_since(species, first_id).for_each(|row| roster.enrol(row))
                }
                None => world.agents.members(species).iter().for_each(|&row| roster.enrol(row)),
            }
        }
    }

    /// An agent has just become its present species.
    pub fn note_joiner(&mut self, world: &World, row: Row) {
        if let Some(roster) = self.0.get_mut(world.agents.species(row)).filter(|it| it.next_id.is_some()) {
            roster.enrol(row);
        }
    }

    pub fn rows(&self, species: SpeciesId) -> &[Row] {
        &self.0[species].rows
    }

    /// A species' place among those of a kind, and an agent's place on its roster.
    #[inline(always)]
    pub fn place(&self, kind: &Kind, row: Row, species: SpeciesId) -> Option<(usize, usize)> {
        let position = match *kind.species() {
            [only] => (only == species).then_some(0)?,
            ref several => several.binary_search(&species).ok()?,
        };
        Some((position, self.0[species].place(row)?))
    }

    pub fn clear(&mut self) {
        for roster in &mut self.0 {
            roster.rows.clear();
            roster.next_id = None;
        }
    }
}

impl Groups {
    /// Where a group's asker is on the rosters, which must be up to date. None if it is not of the group's kind.
    #[inline(always)]
    pub(super) fn askers_place(&self, world: &World, id: GroupId) -> Option<(usize, usize)> {
        let asker = Some(self.asker(id)).filter(|&asker| asker != NOBODY)?;
        self.rosters.place(self.kind_of(id)?, asker, world.agents.species(asker))
    }
}
