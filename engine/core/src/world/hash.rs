//! One number for the whole state of a world.
//!
//! It leaves out script text, looks, metrics, the log, the lineage and which row holds whom.

use super::{Record, World};
use crate::base::{Value, Vec3};
use crate::schema::{Digest, FieldType, Layout, Param};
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
            hash_params(&species.params, values, &mut digest);
        }
        for row in self.agents.in_id_order() {
            let header = self.agents.header(row);
            digest.vector(header.position);
            digest.vector(header.velocity);
            for number in [header.id, header.born, header.generation.into(), header.species.into()] {
                digest.number(number);
            }
            hash_record(
                &blueprint.species[self.agents.species(row)].layout,
                self.agents.record(row),
                &mut digest,
            );
        }
        for ((layer, values), rates) in blueprint.layers.iter().zip(&self.layers).zip(&self.settings.rates) {
            digest.text(&layer.name);
            digest.vector(Vec3::new(rates.regrow, rates.decay, rates.diffuse));
            digest.numbers(values);
        }
        hash_params(&blueprint.params, &self.settings.world, &mut digest);
        blueprint.rules.layout.names().for_each(|name| digest.text(name));
        hash_record(&blueprint.rules.layout, self.state(), &mut digest);
        // Only when there are any, so that a model with no keys has the hash that it always had.
        if self.keyboard.held().0 != 0 {
            digest.whole(self.keyboard.down.0);
            digest.whole(self.keyboard.pressed.0);
        }
        self.hash_links(&mut digest);
        self.hash_data(&mut digest);
        self.timers.hash(&mut digest);
        digest.finish()
    }
}

fn hash_params(params: &[Param], values: &[Value], digest: &mut Digest) {
    let mut named: Vec<_> = params.iter().map(|param| &param.name).zip(values).collect();
    named.sort_by_key(|&(name, _)| name);
    for (name, value) in named {
        digest.text(name);
        FieldType::hash(value, digest);
    }
}

fn hash_record(layout: &Layout, record: Record<'_>, digest: &mut Digest) {
    layout.fields.iter().for_each(|field| FieldType::hash(&record.get(field), digest));
}
