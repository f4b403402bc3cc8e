//! An agent's change of species, and the age that it starts with.

use super::{Placement, Target, World, limits};
use crate::base::{Result, Row, SpeciesId, Stream, Value};
use crate::schema::Field;
use crate::space::Occupants;

/// Every whole number up to it is exact, however long the run.
pub const GREATEST_AGE: f64 = 1e15;

impl Placement {
    pub fn gives_ages(&self) -> bool {
        let of_singles = self.singles.iter().flat_map(|single| &single.values);
        self.values.iter().chain(of_singles).any(|(target, _)| matches!(target, Target::Age))
    }
}

impl World {
    /// For one who has just been placed. A fraction of a tick is dropped.
    pub fn set_age(&mut self, row: Row, age: f64) {
        self.agents.set_born(row, self.tick as f64 - age.clamp(0.0, GREATEST_AGE).floor());
    }

    /// A living agent joins another species. It keeps its row, and each field that the two have alike.
    pub fn change_species(&mut self, row: Row, species: SpeciesId, stream: &mut Stream) -> Result<()> {
        let (blueprint, former) = (self.blueprint.clone(), self.agents.species(row));
        if self.agents.has_wide_records() {
            limits::require_room_for_wide_records(&blueprint, &self.agents)?;
        }
        limits::require_room_for_genes(&blueprint, species, self.agents.member_count(species))?;

        let (old, new) = (&blueprint.species[former].layout, &blueprint.species[species].layout);
        let length = |field: &Field| field.gene.as_ref().and_then(|gene| gene.length);
        // The same items would mean other things in a brain or a trait of another size.
        let is_alike =
            |a: &Field, b: &Field| a.kind == b.kind && length(a).zip(length(b)).is_none_or(|(a, b)| a == b);
        let mut carried = |field: &Field| match old.field(&field.name).filter(|same| is_alike(same, field)) {
            Some(same) => field.refitted(self.agents.record(row).get(same), stream),
            None => field.draw(stream),
        };
        let values: Vec<Value> = new.fields.iter().map(&mut carried).collect();

        self.agents.transfer(row, species);
        let mut record = self.agents.record_mut(row);
        new.fields.iter().zip(values).for_each(|(field, value)| record.set(field, value));
        self.express_carried(row, old);
        self.index.transfer(&self.agents, row, former, species);
        self.changes += 1;
        if let Some(lineage) = &mut self.lineage {
            lineage.set_species(self.agents.id(row), &blueprint.species[species].name);
        }
        Ok(())
    }
}
