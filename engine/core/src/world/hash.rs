//! One number for the whole state of a world.
//!
//! It leaves out script text, looks, metrics, the log, the lineage and which row holds whom.

use xxhash_rust::xxh3::Xxh3;

use super::{Record, World};
use crate::base::{Value, Vec3};
use crate::schema::{Layout, Param};
use crate::space::Occupants;

impl World {
    pub fn hash(&self) -> u64 {
        let mut digest = Digest::default();
        let blueprint = &*self.blueprint;
        for number in [self.tick, self.seed, self.agents.next_id()] {
            digest.whole(number);
        }
        for (species, values) in blueprint.species.iter().zip(&self.settings.species) {
            digest.text(&species.name);
            species.layout.names().for_each(|name| digest.text(name));
            digest.params(&species.params, values);
        }
        for row in self.agents.in_id_order() {
            let header = self.agents.header(row);
            digest.vector(header.position);
            digest.vector(header.velocity);
            for number in [header.id, header.born, header.generation.into(), header.species.into()] {
                digest.number(number);
            }
            digest.record(&blueprint.species[self.agents.species(row)].layout, self.agents.record(row));
        }
        for ((layer, values), rates) in blueprint.layers.iter().zip(&self.layers).zip(&self.settings.rates) {
            digest.text(&layer.name);
            digest.vector(Vec3::new(rates.regrow, rates.decay, rates.diffuse));
            values.iter().for_each(|&value| digest.number(value));
        }
        digest.params(&blueprint.params, &self.settings.world);
        blueprint.rules.layout.names().for_each(|name| digest.text(name));
        digest.record(&blueprint.rules.layout, self.state());
        // Only when there are any, so that a model with no keys has the hash that it always had.
        if self.keyboard.held().0 != 0 {
            digest.whole(self.keyboard.down.0);
            digest.whole(self.keyboard.pressed.0);
        }
        digest.finish()
    }
}

/// Gathers bytes into long runs, which hash several times faster than single numbers.
#[derive(Default)]
struct Digest {
    hasher: Xxh3,
    pending: Vec<u8>,
}

impl Digest {
    fn finish(mut self) -> u64 {
        self.hasher.update(&self.pending);
        self.hasher.digest()
    }

    #[inline]
    fn whole(&mut self, number: u64) {
        if self.pending.len() >= 16 * 1024 {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
        self.pending.extend_from_slice(&number.to_le_bytes());
    }

    #[inline]
    fn number(&mut self, number: f64) {
        // Adding zero turns -0 into 0.
        self.whole((number + 0.0).to_bits());
    }

    fn vector(&mut self, vector: Vec3) {
        vector.to_array().into_iter().for_each(|part| self.number(part));
    }

    fn text(&mut self, text: &str) {
        self.whole(text.len() as u64);
        self.pending.extend_from_slice(text.as_bytes());
    }

    fn params(&mut self, params: &[Param], values: &[Value]) {
        let mut named: Vec<_> = params.iter().map(|param| &param.name).zip(values).collect();
        named.sort_by_key(|&(name, _)| name);
        for (name, value) in named {
            self.text(name);
            self.value(value);
        }
    }

    fn record(&mut self, layout: &Layout, record: Record<'_>) {
        layout.fields.iter().for_each(|field| self.value(&record.get(field)));
    }

    fn value(&mut self, value: &Value) {
        self.pending.push(crate::schema::FieldType::of(value) as u8);
        match value {
            Value::Nil => self.whole(0),
            Value::Agent(agent) => self.whole(agent.id),
            Value::Number(number) => self.number(*number),
            Value::Boolean(truth) => self.whole((*truth).into()),
            Value::Text(text) => self.text(text),
            Value::Vec(vector) => self.vector(*vector),
            Value::List(items) => {
                self.whole(items.len() as u64);
                items.iter().for_each(|item| self.value(item));
            }
            Value::Map(entries) => {
                self.whole(entries.len() as u64);
                for (key, value) in entries.iter() {
                    self.value(key);
                    self.value(value);
                }
            }
        }
    }
}
