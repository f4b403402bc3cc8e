//! Running the functions that only a viewer calls. None of them can change the run.

use super::Session;
use crate::base::Result;
use crate::scenario::{CompiledModel, species_named};
use crate::schema::{Shown, Varying};
use crate::script;
use crate::state::Appearance;
use crate::world::World;

impl Session {
    /// What a species' `look` gives for each living agent, in order of id. Empty if it has no functions.
    pub fn appearances(&mut self, species: &str) -> Result<Vec<Appearance>> {
        let species = species_named(species, &self.world.blueprint)?;
        Ok(self.compiled.appearances(&self.world, species)?.into_iter().map(Appearance::of).collect())
    }

    /// What the `display` functions put on the screen.
    pub fn display(&mut self) -> Result<Vec<Shown>> {
        self.compiled.scripts.display(&self.world)
    }

    /// Whether a script wants a key before the next tick, and the recorded future has none to give.
    pub fn awaits_key(&self) -> bool {
        self.world.keyboard.is_awaited && self.now() == self.timeline.end()
    }
}

impl CompiledModel {
    fn appearances(&mut self, world: &World, species: usize) -> Result<Vec<script::Appearance>> {
        if world.blueprint.species[species].look.varying == Varying::default() {
            return Ok(Vec::new());
        }
        self.scripts.appearances(world, species)
    }

    /// Runs all that only a viewer would, to find its mistakes.
    pub(super) fn try_viewing(&mut self, world: &World) -> Result<()> {
        for species in 0..world.blueprint.species.len() {
            self.appearances(world, species)?;
        }
        self.scripts.display(world).map(drop)
    }
}
