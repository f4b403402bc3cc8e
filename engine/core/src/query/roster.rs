//! Where each agent of a kind is among its species' members.

use crate::base::Row;
use crate::space::{Kind, Occupants};
use crate::world::World;

/// For each species, its members' ids. Searching their rows for one would wait for memory at every step.
#[derive(Debug, Default)]
pub(super) struct Places(Vec<Vec<u64>>);

impl Places {
    pub fn note_newcomers(&mut self, world: &World, kind: &Kind) {
        self.0.resize(kind.species().len(), Vec::new());
        for (ids, &species) in self.0.iter_mut().zip(kind.species()) {
            ids.extend(world.agents.members(species)[ids.len()..].iter().map(|&row| world.agents.id(row)));
        }
    }

    /// An agent's species among those of the kind, and its place among that species' members.
    pub fn of(&self, world: &World, kind: &Kind, row: Row) -> Option<(usize, usize)> {
        let species = kind.species().binary_search(&world.agents.species(row)).ok()?;
        Some((species, self.0[species].binary_search(&world.agents.id(row)).ok()?))
    }
}
