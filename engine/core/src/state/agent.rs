//! Reading one agent from outside the engine.

use serde_json::{Map, Value as Json};

use crate::Value;
use crate::base::{self, Row, Vec3};
use crate::scenario::Genome;
use crate::schema::{Draw, FieldType, Role};
use crate::space::{Occupants, SpaceKind};
use crate::world::World;

/// A living agent.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub(super) world: &'a World,
    pub(super) row: Row,
}

impl<'a> Agent<'a> {
    #[inline]
    pub(crate) fn new(world: &'a World, row: Row) -> Self {
        Self { world, row }
    }

    /// No other agent of the run ever has it.
    #[inline]
    pub fn id(&self) -> u64 {
        self.world.agents.id(self.row)
    }

    /// The scenario's name for its species.
    pub fn species(&self) -> &'a str {
        &self.world.blueprint.species[self.world.agents.species(self.row)].name
    }

    /// Where it is. On a board, that is its column and row.
    #[inline]
    pub fn pos(&self) -> [f64; 3] {
        self.world.agents.position(self.row).to_array()
    }

    /// How far it moves in a unit of time.
    #[inline]
    pub fn vel(&self) -> [f64; 3] {
        self.world.agents.header(self.row).velocity.to_array()
    }

    /// Ticks completed since it appeared, on top of any age that it started with.
    pub fn age(&self) -> u64 {
        (self.world.tick as f64 - self.world.agents.header(self.row).born) as u64
    }

    /// 0 for a founder, and for any other, one more than its parent.
    pub fn generation(&self) -> u32 {
        self.world.agents.header(self.row).generation
    }

    /// A field or gene that holds a number. True and false give 1 and 0.
    pub fn number(&self, field: &str) -> Option<f64> {
        self.stored(field)?.quantity()
    }

    /// Any field or gene, as `--agents` writes it.
    pub fn text(&self, field: &str) -> Option<String> {
        self.stored(field).map(|value| value.to_string())
    }

    /// Its genes as the YAML of a genome's file, for [`Command::SpawnGenome`](crate::Command) or a scenario.
    pub fn genome(&self) -> String {
        Genome::text(self.species(), self.world.genome(self.row))
    }

    /// Any field or gene.
    pub fn value(&self, field: &str) -> Option<Value> {
        self.stored(field).as_ref().map(Value::of)
    }

    /// As an item of a scenario's `agents`: its place, and each field that is not as it would start.
    pub fn as_start(&self) -> Json {
        let header = self.world.agents.header(self.row);
        let mut entries = Map::new();
        if self.world.geometry().kind != SpaceKind::None {
            entries.insert("at".into(), self.coordinates(header.position));
        }
        if header.velocity != Vec3::ZERO {
            entries.insert("vel".into(), self.coordinates(header.velocity));
        }
        if self.world.blueprint.placements[usize::from(header.species)].gives_ages() {
            entries.insert("age".into(), self.age().into());
        }
        for field in &self.world.blueprint.species[usize::from(header.species)].layout.fields {
            let value = self.world.agents.record(self.row).get(field);
            let can_be_written = field.kind == FieldType::Vec || fits_a_scenario(&value);
            let is_derived = field.gene.as_ref().is_some_and(|gene| gene.role == Role::Expressed);
            if can_be_written && !is_derived && field.start != Draw::Fixed(value.clone()) {
                entries.insert(field.name.clone(), value.json());
            }
        }
        entries.into()
    }

    fn coordinates(&self, vector: Vec3) -> Json {
        let parts = vector.to_array().into_iter().take(self.world.geometry().dimensions());
        parts.map(|part| base::Value::Number(part).json()).collect()
    }

    fn stored(&self, field: &str) -> Option<base::Value> {
        let layout = &self.world.blueprint.species[self.world.agents.species(self.row)].layout;
        layout.field(field).map(|field| self.world.agents.record(self.row).get(field))
    }
}

/// A scenario has no way to write an agent, an endless number, or a vec within a list.
fn fits_a_scenario(value: &base::Value) -> bool {
    use base::Value::{Boolean, List, Map, Number, Text};
    match value {
        Text(_) | Boolean(_) => true,
        Number(number) => number.is_finite(),
        List(items) => items.iter().all(fits_a_scenario),
        Map(entries) => entries.iter().all(|(key, item)| matches!(key, Text(_)) && fits_a_scenario(item)),
        _ => false,
    }
}
