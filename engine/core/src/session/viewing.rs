//! What a viewer reads. None of it changes the run.

use std::sync::Arc;

use super::Session;
use crate::base::{Error, Result, Value};
use crate::genetics::Lineage;
use crate::scenario::{CompiledModel, WindowOptions};
use crate::scene::{ColorKey, Scene};
use crate::schema::{DeclaredKey, Heard, Keys, Shown, Varying};
use crate::script::Appearance;
use crate::space::Occupants;
use crate::world::{Blueprint, EventLog, Settings, World};

#[doc(hidden)]
impl Session {
    /// The world as it is drawn, and the first error in a look, whose species is then drawn plainly.
    pub fn scene(&mut self) -> (Scene, Option<Error>) {
        let (appearances, fault) = self.model.appearances(&self.world);
        (Scene::of(&self.world, self.model.window.ground, &appearances), fault)
    }

    /// Recolours a scene of the world as it is now.
    pub fn color_by(&self, scene: &mut Scene, field: &str) -> Result<ColorKey> {
        scene.color_by(&self.world, field)
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.world.blueprint
    }

    pub fn settings(&self) -> &Arc<Settings> {
        &self.world.settings
    }

    /// One field of each living agent of a species, in order of id. Both go by number.
    pub fn values_of(&self, species: usize, field: usize) -> impl Iterator<Item = Value> {
        let field = &self.world.blueprint.species[species].layout.fields[field];
        self.world.agents.living(species).map(|row| self.world.agents.record(row).get(field))
    }

    /// Each layer's value in a cell.
    pub fn cell_values(&self, cell: u32) -> Vec<f64> {
        self.world.layers.iter().filter_map(|layer| layer.get(cell as usize).copied()).collect()
    }

    /// What the `display` functions put on the screen.
    pub fn display(&mut self) -> Result<Vec<Shown>> {
        self.model.scripts.display(&self.world)
    }

    pub fn declared_keys(&self) -> Vec<DeclaredKey> {
        self.world.blueprint.keys()
    }

    pub fn keys_down(&self) -> Keys {
        self.world.keyboard.down
    }

    /// Whether a script wants a key before the next tick, and the recorded future has none to give.
    pub fn awaits_key(&self) -> bool {
        self.world.keyboard.is_awaited && self.now() == self.timeline.end()
    }

    pub fn window_wishes(&self) -> &WindowOptions {
        &self.model.window
    }

    pub fn journal(&self) -> &EventLog {
        &self.world.event_log
    }

    /// The sounds that the last tick raised.
    pub fn heard(&self) -> &[Heard] {
        &self.world.heard
    }

    pub fn lineage(&self) -> Option<&Lineage> {
        self.world.lineage.as_ref()
    }
}

impl CompiledModel {
    fn appearances(&mut self, world: &World) -> (Vec<Vec<Appearance>>, Option<Error>) {
        let mut fault = None;
        let of_species = |id: usize| {
            if world.blueprint.species[id].look.varying == Varying::default() {
                return Vec::new();
            }
            self.scripts.appearances(world, id).unwrap_or_else(|error| {
                fault.get_or_insert(error);
                Vec::new()
            })
        };
        ((0..world.blueprint.species.len()).map(of_species).collect(), fault)
    }

    /// Runs all that only a viewer would, to find its mistakes.
    pub(super) fn try_viewing(&mut self, world: &World) -> Result<()> {
        self.appearances(world).1.map_or(Ok(()), Err)?;
        self.scripts.display(world).map(drop)
    }
}
