//! A table of agents by columns, each in a plain array.

use crate::Value;
use crate::base::{Row, SpeciesId, memory};
use crate::schema::{Field, FieldType};
use crate::space::Occupants;
use crate::world::{Header, World};

/// Where a column comes from.
#[derive(Clone, Debug)]
pub enum Source {
    Id,
    Species,
    Position(usize),
    Age,
    Generation,
    Velocity(usize),
    Field(String),
    Map(usize),
}

/// One column of [`AgentTable::values`](super::AgentTable::values).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// Ids, ages and generations.
    Whole(Vec<i64>),
    /// NaN for an agent that has no such field.
    Number(Vec<f64>),
    /// A field of true and false that all have.
    Boolean(Vec<bool>),
    /// Each one's place in [`Model::species`](crate::model::Model::species).
    Species(Vec<u16>),
    /// Any other field. It is nil for an agent that has none.
    Other(Vec<Value>),
}

/// Fills one column.
pub struct Reader<'a> {
    source: &'a Source,
    /// By species.
    fields: Vec<Option<&'a Field>>,
    values: Values,
}

impl<'a> Reader<'a> {
    /// With room for `count` agents of the `chosen` species.
    pub fn new(source: &'a Source, world: &'a World, chosen: &[SpeciesId], count: usize) -> Self {
        let all = world.blueprint.species.iter();
        let fields: Vec<_> = match source {
            Source::Field(name) => all.map(|species| species.layout.field(name)).collect(),
            _ => Vec::new(),
        };
        let kinds = || chosen.iter().map(|&species| fields[species].map(|field| field.kind));
        let values = match source {
            Source::Id | Source::Age | Source::Generation => {
                Values::Whole(memory::with_huge_pages([], count))
            }
            Source::Species => Values::Species(Vec::with_capacity(count)),
            Source::Field(_) if kinds().all(|kind| kind == Some(FieldType::Boolean)) => {
                Values::Boolean(Vec::with_capacity(count))
            }
            Source::Field(_) if kinds().flatten().any(|kind| kind != FieldType::Number) => {
                Values::Other(Vec::with_capacity(count))
            }
            _ => Values::Number(memory::with_huge_pages([], count)),
        };
        Self { source, fields, values }
    }

    pub fn add(&mut self, world: &World, rows: &[Row]) {
        let agents = &world.agents;
        let headers = rows.iter().map(|&row| agents.header(row));
        let fields = rows.iter().map(|&row| Some((agents.record(row), self.fields[agents.species(row)]?)));
        let age = |header: &Header| (world.tick as f64 - header.born) as i64;

        match (&mut self.values, self.source) {
            (Values::Whole(all), Source::Id) => all.extend(headers.map(|header| header.id as i64)),
            (Values::Whole(all), Source::Age) => all.extend(headers.map(age)),
            (Values::Whole(all), _) => all.extend(headers.map(|header| i64::from(header.generation))),
            (Values::Species(all), _) => all.extend(headers.map(|header| header.species)),
            (Values::Number(all), &Source::Position(axis)) => {
                all.extend(headers.map(|header| header.position[axis]))
            }
            (Values::Number(all), &Source::Velocity(axis)) => {
                all.extend(headers.map(|header| header.velocity[axis]))
            }
            (Values::Number(all), &Source::Map(axis)) => {
                let frame = world.blueprint.map_frame.as_ref();
                all.extend(
                    headers.map(|header| frame.map_or(f64::NAN, |frame| frame.to_map(header.position)[axis])),
                )
            }
            (Values::Number(all), _) => all
                .extend(fields.map(|held| held.map_or(f64::NAN, |(record, field)| record.words[field.slot]))),
            (Values::Boolean(all), _) => all.extend(
                fields.map(|held| held.is_some_and(|(record, field)| record.words[field.slot] != 0.0)),
            ),
            (Values::Other(all), _) => all.extend(
                fields.map(|held| held.map_or(Value::Nil, |(record, field)| Value::of(&record.get(field)))),
            ),
        }
    }

    pub fn finish(self) -> Values {
        self.values
    }
}
