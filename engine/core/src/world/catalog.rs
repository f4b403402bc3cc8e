//! The names that queries use, each with a number: kinds of agent, and attributes to read.

use std::mem::offset_of;
use std::sync::Arc;

use indexmap::IndexMap;

use super::{HEADER_WORDS, Header, Layer, Network, wide_species};
use crate::schema::{FieldType, Species};
use crate::space::Kind;

/// How one attribute is read from one species, from cells, or from a network's links.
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
    CellId,
    CellPlace,
    CellAxis(usize),
    /// A field of a link, by its type and slot.
    LinkField(FieldType, usize),
    /// 0 is the agent that a link is from, and 1 the other.
    LinkEnd(usize),
    LinkLength,
}

impl Accessor {
    #[inline]
    pub fn kind(&self) -> Option<FieldType> {
        Some(match *self {
            Self::Missing => return None,
            Self::Boolean(_) => FieldType::Boolean,
            Self::Vec(_) | Self::Offset | Self::CellPlace => FieldType::Vec,
            Self::Wide(kind, _) | Self::Other(kind, _) | Self::LinkField(kind, _) => kind,
            Self::LinkEnd(_) => FieldType::Ref,
            Self::SpeciesName => FieldType::Text,
            _ => FieldType::Number,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub of_species: Vec<Accessor>,
    pub of_cells: Accessor,
    /// By network.
    pub of_links: Vec<Accessor>,
}

impl Attribute {
    /// How it is read from a network's links.
    #[inline]
    pub fn link_accessor(&self, network: usize) -> &Accessor {
        self.of_links.get(network).unwrap_or(&Accessor::Missing)
    }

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

    /// Adds what can be read from links.
    pub fn add_networks(&mut self, networks: &[Network]) {
        let blank = self.attributes[0].of_species.iter().map(|_| Accessor::Missing).collect();
        let nowhere = Attribute { of_species: blank, of_cells: Accessor::Missing, of_links: Vec::new() };
        for (index, network) in networks.iter().enumerate() {
            let built_in = [
                ("from", Accessor::LinkEnd(0)),
                ("to", Accessor::LinkEnd(1)),
                ("length", Accessor::LinkLength),
            ];
            let fields = network.layout.fields.iter();
            let declared =
                fields.map(|field| (field.name.as_str(), Accessor::LinkField(field.kind, field.slot)));
            for (name, accessor) in built_in.into_iter().chain(declared) {
                let attribute = self.attributes.entry(name.to_owned()).or_insert_with(|| nowhere.clone());
                attribute.of_links.resize(networks.len(), Accessor::Missing);
                attribute.of_links[index] = accessor;
            }
        }
    }

    pub fn anyone(&self) -> usize {
        self.kinds.len() - 1
    }
}

fn attributes(species: &[Species], layers: &[Layer]) -> IndexMap<String, Attribute> {
    let word = |bytes: usize| bytes / size_of::<f64>();
    let position = word(offset_of!(Header, position));
    let everywhere = |of_agents, of_cells| Attribute {
        of_species: vec![of_agents; species.len()],
        of_cells,
        of_links: Vec::new(),
    };
    let built_in = [
        ("id", Accessor::Number(word(offset_of!(Header, id))), Accessor::CellId),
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
