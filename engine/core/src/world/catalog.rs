//! The names that queries use, each with a number: kinds of agent, and attributes to read.

use std::mem::offset_of;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{HEADER_WORDS, Header, Layer, wide_species};
use crate::schema::{FieldType, Species};
use crate::space::Kind;

/// How one attribute is read from one species, or from cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accessor {
    Missing,
    /// A word of the row, counted from the start of its header.
    Number(usize),
    Boolean(usize),
    Vec(usize),
    /// A number, a boolean or a vec of a wide species, by its slot.
    Wide(FieldType, usize),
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

impl Accessor {
    #[inline]
    pub fn kind(&self) -> Option<FieldType> {
        Some(match *self {
            Self::Missing => return None,
            Self::Boolean(_) => FieldType::Boolean,
            Self::Vec(_) | Self::Offset | Self::CellPlace => FieldType::Vec,
            Self::Wide(kind, _) | Self::Other(kind, _) => kind,
            Self::SpeciesName => FieldType::Text,
            _ => FieldType::Number,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub of_species: Vec<Accessor>,
    pub of_cells: Accessor,
}

impl Attribute {
    /// How it is read from the first species of a kind that has it, or with no kind, from cells.
    #[inline]
    pub fn accessor(&self, kind: Option<&Kind>) -> &Accessor {
        let Some(kind) = kind else { return &self.of_cells };
        let mut accessors = kind.species().iter().map(|&species| &self.of_species[species]);
        accessors.find(|accessor| !matches!(accessor, Accessor::Missing)).unwrap_or(&Accessor::Missing)
    }
}

#[derive(Clone, Debug)]
pub struct Catalog {
    /// Each species at its own number, then the tags, then anyone, whose name is empty.
    pub kinds: IndexMap<String, Kind>,
    /// The same, for each metric and VM to share.
    pub numbered_kinds: Arc<[Kind]>,
    pub attributes: IndexMap<String, Attribute>,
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
        let kinds: IndexMap<String, Kind> = names.chain(tags).chain([&String::new()]).map(kind).collect();
        Self {
            numbered_kinds: kinds.values().cloned().collect(),
            kinds,
            attributes: attributes(species, layers),
        }
    }

    pub fn anyone(&self) -> usize {
        self.kinds.len() - 1
    }
}

fn attributes(species: &[Species], layers: &[Layer]) -> IndexMap<String, Attribute> {
    let word = |bytes: usize| bytes / size_of::<f64>();
    let position = word(offset_of!(Header, position));
    let everywhere = |of_agents, of_cells| Attribute { of_species: vec![of_agents; species.len()], of_cells };
    let built_in = [
        ("id", Accessor::Number(word(offset_of!(Header, id))), Accessor::Missing),
        ("species", Accessor::SpeciesName, Accessor::Missing),
        ("age", Accessor::Age, Accessor::Missing),
        ("generation", Accessor::Generation, Accessor::Missing),
        ("pos", Accessor::Vec(position), Accessor::CellPlace),
        ("vel", Accessor::Vec(word(offset_of!(Header, velocity))), Accessor::Missing),
        ("x", Accessor::Number(position), Accessor::CellAxis(0)),
        ("y", Accessor::Number(position + 1), Accessor::CellAxis(1)),
        ("z", Accessor::Number(position + 2), Accessor::Missing),
        ("distance", Accessor::Distance, Accessor::Distance),
        ("offset", Accessor::Offset, Accessor::Offset),
    ];
    let mut attributes: IndexMap<String, Attribute> =
        built_in.into_iter().map(|(name, agents, cells)| (name.into(), everywhere(agents, cells))).collect();
    let nowhere = || everywhere(Accessor::Missing, Accessor::Missing);
    for (id, (declared, is_wide)) in species.iter().zip(wide_species(species)).enumerate() {
        for field in &declared.layout.fields {
            let word = HEADER_WORDS + field.slot;
            let attribute = attributes.entry(field.name.clone()).or_insert_with(nowhere);
            attribute.of_species[id] = match field.kind {
                FieldType::Number | FieldType::Boolean | FieldType::Vec if is_wide => {
                    Accessor::Wide(field.kind, field.slot)
                }
                FieldType::Number => Accessor::Number(word),
                FieldType::Boolean => Accessor::Boolean(word),
                FieldType::Vec => Accessor::Vec(word),
                kind => Accessor::Other(kind, field.slot),
            };
        }
    }
    for (index, layer) in layers.iter().enumerate() {
        attributes.entry(layer.name.clone()).or_insert_with(nowhere).of_cells = Accessor::Layer(index);
    }
    attributes
}
