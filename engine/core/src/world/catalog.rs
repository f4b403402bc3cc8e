//! The names that queries use, each with a number: kinds of agent, and columns to read.

use std::mem::offset_of;

use indexmap::IndexMap;

use super::{HEADER_WORDS, Header, Layer};
use crate::schema::{FieldType, Species};
use crate::space::Kind;

/// How one column is read from one species, or from cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Missing,
    /// A word of the row, counted from the start of its header.
    Number(usize),
    Boolean(usize),
    Vec(usize),
    /// A field that is compared whole, by its type and slot.
    Other(FieldType, usize),
    Age,
    Generation,
    SpeciesName,
    Distance,
    Offset,
    Layer(usize),
    CellPlace,
    CellAxis(usize),
}

impl Access {
    #[inline]
    pub fn kind(&self) -> Option<FieldType> {
        Some(match *self {
            Self::Missing => return None,
            Self::Boolean(_) => FieldType::Boolean,
            Self::Vec(_) | Self::Offset | Self::CellPlace => FieldType::Vec,
            Self::Other(kind, _) => kind,
            Self::SpeciesName => FieldType::Text,
            _ => FieldType::Number,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub of_species: Vec<Access>,
    pub of_cells: Access,
}

impl Column {
    /// How it is read from the first species of a kind that has it, or with no kind, from cells.
    #[inline]
    pub fn access(&self, kind: Option<&Kind>) -> &Access {
        let Some(kind) = kind else { return &self.of_cells };
        let mut accesses = kind.species().iter().map(|&species| &self.of_species[species]);
        accesses.find(|access| !matches!(access, Access::Missing)).unwrap_or(&Access::Missing)
    }
}

#[derive(Clone, Debug)]
pub struct Catalog {
    /// Each species at its own number, then the tags, then anyone, whose name is empty.
    pub kinds: IndexMap<String, Kind>,
    pub columns: IndexMap<String, Column>,
}

impl Catalog {
    pub fn new(species: &[Species], layers: &[Layer]) -> Self {
        let names = species.iter().map(|species| &species.name);
        let tags = species.iter().flat_map(|species| &species.tags);
        let kind = |name: &String| {
            let belongs =
                |id: usize| name.is_empty() || species[id].name == *name || species[id].tags.contains(name);
            (name.clone(), Kind::new(species.len(), belongs))
        };
        let kinds = names.chain(tags).chain([&String::new()]).map(kind).collect();
        Self { kinds, columns: columns(species, layers) }
    }

    pub fn anyone(&self) -> usize {
        self.kinds.len() - 1
    }
}

fn columns(species: &[Species], layers: &[Layer]) -> IndexMap<String, Column> {
    let word = |bytes: usize| bytes / size_of::<f64>();
    let position = word(offset_of!(Header, position));
    let everywhere = |of_agents, of_cells| Column { of_species: vec![of_agents; species.len()], of_cells };
    let built_in = [
        ("id", Access::Number(word(offset_of!(Header, id))), Access::Missing),
        ("species", Access::SpeciesName, Access::Missing),
        ("age", Access::Age, Access::Missing),
        ("generation", Access::Generation, Access::Missing),
        ("pos", Access::Vec(position), Access::CellPlace),
        ("vel", Access::Vec(word(offset_of!(Header, velocity))), Access::Missing),
        ("x", Access::Number(position), Access::CellAxis(0)),
        ("y", Access::Number(position + 1), Access::CellAxis(1)),
        ("z", Access::Number(position + 2), Access::Missing),
        ("distance", Access::Distance, Access::Distance),
        ("offset", Access::Offset, Access::Offset),
    ];
    let mut columns: IndexMap<String, Column> =
        built_in.into_iter().map(|(name, agents, cells)| (name.into(), everywhere(agents, cells))).collect();
    let nowhere = || everywhere(Access::Missing, Access::Missing);
    for (id, declared) in species.iter().enumerate() {
        for field in &declared.layout.fields {
            let word = HEADER_WORDS + field.slot;
            let column = columns.entry(field.name.clone()).or_insert_with(nowhere);
            column.of_species[id] = match field.kind {
                FieldType::Number => Access::Number(word),
                FieldType::Boolean => Access::Boolean(word),
                FieldType::Vec => Access::Vec(word),
                kind => Access::Other(kind, field.slot),
            };
        }
    }
    for (index, layer) in layers.iter().enumerate() {
        columns.entry(layer.name.clone()).or_insert_with(nowhere).of_cells = Access::Layer(index);
    }
    columns
}
