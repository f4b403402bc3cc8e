//! Counting agents by the choices of a field.

use super::State;
use crate::base::Result;
use crate::scenario::species_named;
use crate::space::Occupants;

impl State<'_> {
    /// How many of a species hold each of a field's [`choices`](crate::model::Domain::choices).
    pub fn count_by(self, species: &str, field: &str) -> Result<Vec<usize>> {
        let (blueprint, agents) = (&self.world.blueprint, &self.world.agents);
        let id = species_named(species, blueprint)?;
        let unknown = || blueprint.no_attribute(field, Some(&blueprint.catalog.kinds[id]));
        let field = blueprint.species[id].layout.field(field).ok_or_else(unknown)?;

        let choices = field.categories().unwrap_or_default();
        let mut counts = vec![0; choices.values.len()];
        for index in agents.living(id).filter_map(|row| choices.position(&agents.record(row).get(field))) {
            counts[index] += 1;
        }
        Ok(counts)
    }
}
