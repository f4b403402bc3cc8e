//! Reading one agent from outside the engine.

use crate::base::{Row, Value};
use crate::scenario::Genome;
use crate::space::Occupants;
use crate::world::World;

/// A living agent.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    world: &'a World,
    row: Row,
}

impl<'a> Agent<'a> {
    pub(super) fn new(world: &'a World, row: Row) -> Self {
        Self { world, row }
    }

    /// No other agent of the run ever has it.
    pub fn id(&self) -> u64 {
        self.world.agents.id(self.row)
    }

    pub fn species(&self) -> &'a str {
        &self.world.blueprint.species[self.world.agents.species(self.row)].name
    }

    pub fn pos(&self) -> [f64; 3] {
        self.world.agents.position(self.row).to_array()
    }

    pub fn vel(&self) -> [f64; 3] {
        self.world.agents.header(self.row).velocity.to_array()
    }

    /// Ticks completed since it appeared.
    pub fn age(&self) -> u64 {
        self.world.tick - self.world.agents.header(self.row).born as u64
    }

    pub fn generation(&self) -> u32 {
        self.world.agents.header(self.row).generation
    }

    /// A field or gene that holds a number. True and false give 1 and 0.
    pub fn number(&self, field: &str) -> Option<f64> {
        self.value(field)?.quantity()
    }

    /// Any field or gene, as `--agents` writes it.
    pub fn text(&self, field: &str) -> Option<String> {
        self.value(field).map(|value| value.to_string())
    }

    /// Its genes as the YAML of a genome's file, for [`Command::SpawnGenome`](super::Command) or a scenario.
    pub fn genome(&self) -> String {
        let genes = self.world.death_record(self.row).genes;
        Genome::text(self.species(), genes.iter().map(|(name, value)| (name.as_str(), value.clone())))
    }

    #[doc(hidden)]
    pub fn value(&self, field: &str) -> Option<Value> {
        let layout = &self.world.blueprint.species[self.world.agents.species(self.row)].layout;
        layout.field(field).map(|field| self.world.agents.record(self.row).get(field))
    }
}
