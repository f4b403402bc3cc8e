//! Running the functions that only a viewer calls. None of them can change the run.

use super::Session;
use crate::base::Result;
use crate::scenario::{CompiledModel, species_named};
use crate::schema::{Shown, Species, Varying};
use crate::script;
use crate::space::Occupants;
use crate::state::Appearance;
use crate::world::World;

impl Session {
    /// What a species' `look` gives for each living agent, in order of id. Empty if all look alike.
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
        let Species { look, layout, .. } = &world.blueprint.species[species];
        let mut all = match look.varying == Varying::default() {
            true => Vec::new(),
            false => self.scripts.appearances(world, species)?,
        };
        if let Some(field) = look.color_field.map(|index| &layout.fields[index]) {
            let choices = field.categories().unwrap_or_default();
            let plain = script::Appearance { color: None, shade: None, size: None, figure: None };
            all.resize(world.agents.count(species), plain);
            for (appearance, row) in all.iter_mut().zip(world.agents.living(species)) {
                let choice = choices.position(&world.agents.record(row).get(field));
                appearance.color = choice.map(|index| look.legend[index].1);
            }
        }
        Ok(all)
    }

    /// Runs all that only a viewer would, to find its mistakes.
    pub(super) fn try_viewing(&mut self, world: &World) -> Result<()> {
        for species in 0..world.blueprint.species.len() {
            self.appearances(world, species)?;
        }
        self.scripts.display(world).map(drop)
    }
}
