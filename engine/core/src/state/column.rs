//! One field of a whole species.

use crate::Value;
use crate::base::{self, Result, SpeciesId};
use crate::query::Reader;
use crate::schema::FieldType;
use crate::space::{Occupants, SearchResult};
use crate::world::World;

/// A copy of one field of every living agent of a species, in order of id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// A field of numbers.
    Number(Vec<f64>),
    /// A field of true and false.
    Boolean(Vec<bool>),
    /// A field of vecs.
    Vec(Vec<[f64; 3]>),
    /// A field of any other type.
    Other(Vec<Value>),
}

impl Column {
    /// The numbers, if it holds numbers.
    pub fn numbers(&self) -> Option<&[f64]> {
        match self {
            Self::Number(numbers) => Some(numbers),
            _ => None,
        }
    }

    /// Each value, whatever the type.
    pub fn into_values(self) -> Vec<Value> {
        match self {
            Self::Number(numbers) => numbers.into_iter().map(Value::Number).collect(),
            Self::Boolean(truths) => truths.into_iter().map(Value::Boolean).collect(),
            Self::Vec(vectors) => vectors.into_iter().map(Value::Vec).collect(),
            Self::Other(values) => values,
        }
    }

    pub(super) fn read(world: &World, species: SpeciesId, name: &str) -> Result<Self> {
        let catalog = &world.blueprint.catalog;
        let kind = Some(&catalog.kinds[species]);
        // These two are measured from whoever searches, unless the species has a field of that name.
        let is_own = world.blueprint.species[species].layout.field(name).is_some();
        let is_relative = !is_own && ["distance", "offset"].contains(&name);
        let found = catalog.attributes.get_full(name).filter(|_| !is_relative);
        let found = found.and_then(|(index, _, attribute)| Some((index, attribute.accessor(kind).kind()?)));
        let (attribute, field_type) = found.ok_or_else(|| world.blueprint.no_attribute(name, kind))?;

        let reader = Reader::new(world, attribute, kind);
        let agents =
            world.agents.living(species).map(|index| SearchResult { index, ..SearchResult::default() });
        let vector = |agent| match reader.other(&agent) {
            Some(base::Value::Vec(vector)) => vector.to_array(),
            _ => [f64::NAN; 3],
        };
        Ok(match field_type {
            FieldType::Number => Self::Number(agents.map(|agent| reader.number(&agent)).collect()),
            FieldType::Boolean => Self::Boolean(agents.map(|agent| reader.number(&agent) != 0.0).collect()),
            FieldType::Vec => Self::Vec(agents.map(vector).collect()),
            _ => Self::Other(
                agents.map(|agent| Value::of(&reader.other(&agent).unwrap_or_default())).collect(),
            ),
        })
    }
}
