//! Reading one attribute from the members of a group.

use super::{GroupId, Groups, Members};
use crate::base::{AgentRef, Error, Result, Row, Value, Vec3, words::is_same_text};
use crate::schema::FieldType;
use crate::space::{Kind, Occupants, SearchResult, SearchResults};
use crate::world::{Accessor, Attribute, LinkRef, World};

pub struct Reader<'a> {
    world: &'a World,
    attribute: &'a Attribute,
    /// The accessor that all members share, if they do: then a loop need not ask each.
    shared: Option<&'a Accessor>,
}

/// Numbers that lie evenly spaced in memory: a field through the rows, or a layer.
#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    numbers: &'a [f64],
    stride: usize,
}

impl Column<'_> {
    #[inline(always)]
    pub fn of(self, index: u32) -> f64 {
        self.numbers[index as usize * self.stride]
    }
}

/// Where some species all hold a vec.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum VecField {
    /// At a word of each row.
    InRow(usize),
    /// In a slot of each wide record.
    Wide(usize),
}

impl VecField {
    #[inline(always)]
    pub fn of(self, world: &World, row: Row) -> Vec3 {
        match self {
            Self::InRow(word) => world.agents.vector(row, word),
            Self::Wide(slot) => Vec3::from_slice(&world.agents.record(row).words[slot..]),
        }
    }

    #[inline(always)]
    pub fn sum(self, world: &World, rows: &[Row]) -> Vec3 {
        match self {
            Self::InRow(word) => world.agents.vector_sum(rows, word),
            Self::Wide(slot) => world.agents.wide_vector_sum(rows, slot),
        }
    }
}

impl<'a> Reader<'a> {
    /// `kind` is none for cells.
    #[inline(always)]
    pub fn new(world: &'a World, attribute: usize, kind: Option<&Kind>) -> Self {
        let attribute = &world.blueprint.catalog.attributes[attribute];
        let shared = match kind.map(Kind::species) {
            None => Some(&attribute.of_cells),
            Some(&[only]) => Some(&attribute.of_species[only]),
            Some(several) => {
                let mut accessors = several.iter().map(|&species| &attribute.of_species[species]);
                accessors.next().filter(|&first| accessors.all(|accessor| accessor == first))
            }
        };
        Self { world, attribute, shared }
    }

    /// For members of any sort.
    #[inline(always)]
    pub(super) fn of(world: &'a World, attribute: usize, members: Members, kinds: &[Kind]) -> Self {
        let Members::Links(network) = members else {
            return Self::new(world, attribute, members.kind(kinds));
        };
        let attribute = &world.blueprint.catalog.attributes[attribute];
        Self { world, attribute, shared: Some(attribute.link_accessor(network)) }
    }

    #[inline]
    pub(super) fn is_distance(&self) -> bool {
        matches!(self.shared, Some(Accessor::Distance))
    }

    #[inline]
    pub(super) fn is_offset(&self) -> bool {
        matches!(self.shared, Some(Accessor::Offset))
    }

    /// Where every member has it as a vec.
    #[inline(always)]
    pub(super) fn vec_field(&self) -> Option<VecField> {
        match *self.shared? {
            Accessor::Vec(word) => Some(VecField::InRow(word)),
            Accessor::Wide(FieldType::Vec, slot) => Some(VecField::Wide(slot)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn may_need_ways(&self) -> bool {
        matches!(self.shared, None | Some(Accessor::Distance | Accessor::Offset))
    }

    /// Every member's number, if they lie so. Only a layer has NaN, where there is no data.
    #[inline(always)]
    pub(super) fn column(&self) -> Option<Column<'a>> {
        let world = self.world;
        match *self.shared? {
            Accessor::Number(word) | Accessor::Boolean(word) => {
                Some(Column { numbers: world.agents.words_from(word), stride: world.agents.width() })
            }
            Accessor::Layer(layer) => Some(Column { numbers: &world.layers[layer], stride: 1 }),
            _ => None,
        }
    }

    /// Whether every member has it, as a vec.
    #[inline(always)]
    pub(super) fn is_vec(&self, has_view: bool) -> bool {
        self.vec_field().is_some() | (self.is_offset() & has_view)
    }

    #[inline]
    fn accessor(&self, result: &SearchResult) -> Accessor {
        *self.shared.unwrap_or_else(|| &self.attribute.of_species[self.world.agents.species(result.index)])
    }

    /// NaN, which no field can hold, for a member that has no such number.
    #[inline]
    pub fn number(&self, result: &SearchResult) -> f64 {
        let (world, agents) = (self.world, &self.world.agents);
        match self.accessor(result) {
            Accessor::Number(word) | Accessor::Boolean(word) => agents.word(result.index, word),
            Accessor::Wide(kind, slot) if kind.is_numeric() => agents.record(result.index).words[slot],
            Accessor::Age => world.tick as f64 - agents.header(result.index).born,
            Accessor::Generation => agents.header(result.index).generation.into(),
            Accessor::Distance => result.distance_squared.sqrt(),
            Accessor::Layer(layer) => world.layers[layer][result.index as usize],
            Accessor::CellId => result.index.into(),
            Accessor::CellAxis(axis) => self.cell_place(result)[axis],
            accessor @ (Accessor::LinkField(..) | Accessor::LinkLength) => {
                link_number(world, accessor, result.index)
            }
            _ => f64::NAN,
        }
    }

    /// What `convert` makes of each of some agents and its number.
    pub fn map_rows<T>(&self, rows: &[Row], convert: impl Fn(Row, f64) -> T) -> Vec<T> {
        let (rows, agents, now) = (rows.iter().copied(), &self.world.agents, self.world.tick as f64);
        let number = |index| self.number(&SearchResult { index, ..SearchResult::default() });
        match (self.column(), self.shared) {
            (Some(column), _) => rows.map(|row| convert(row, column.of(row))).collect(),
            (_, Some(Accessor::Age)) => rows.map(|row| convert(row, now - agents.header(row).born)).collect(),
            _ => rows.map(|row| convert(row, number(row))).collect(),
        }
    }

    /// Of any type. Nil for a member that has none.
    pub fn value(&self, result: &SearchResult) -> Value {
        match (self.number(result), self.accessor(result).kind()) {
            (missing, _) if missing.is_nan() => self.other(result).unwrap_or_default(),
            (number, Some(FieldType::Boolean)) => Value::Boolean(number != 0.0),
            (number, _) => Value::Number(number),
        }
    }

    #[inline]
    pub(super) fn vector(&self, result: &SearchResult) -> Option<Vec3> {
        match self.accessor(result) {
            Accessor::Vec(word) => Some(VecField::InRow(word).of(self.world, result.index)),
            Accessor::Wide(FieldType::Vec, slot) => Some(VecField::Wide(slot).of(self.world, result.index)),
            Accessor::Offset => Some(result.offset),
            Accessor::CellPlace => Some(self.cell_place(result)),
            _ => None,
        }
    }

    /// Whether a member's value, which is neither a number nor a boolean, is this one. None if it has none.
    #[inline(always)]
    pub fn equals(&self, result: &SearchResult, value: &Value) -> Option<bool> {
        match (self.accessor(result), value) {
            (Accessor::Other(FieldType::Text, slot), Value::Text(text)) => Some(
                matches!(self.world.agents.heap_value(result.index, slot), Value::Text(held) if is_same_text(held.as_bytes(), text.as_bytes())),
            ),
            _ => self.other(result).map(|held| held == *value),
        }
    }

    /// A value that is neither a number nor a boolean.
    pub fn other(&self, result: &SearchResult) -> Option<Value> {
        let agents = &self.world.agents;
        match self.accessor(result) {
            Accessor::Other(kind, slot) => Some(agents.record(result.index).read(kind, slot)),
            Accessor::SpeciesName => Some(Value::Text(
                self.world.blueprint.species[agents.species(result.index)].name.as_str().into(),
            )),
            Accessor::LinkField(FieldType::Text, slot) => {
                Some(self.world.link_record(LinkRef::of_code(result.index)).read(FieldType::Text, slot))
            }
            Accessor::LinkEnd(end) => {
                let row = self.world.link_ends(LinkRef::of_code(result.index))[end];
                Some(Value::Agent(AgentRef { row, id: agents.id(row) }))
            }
            _ => self.vector(result).map(Value::Vec),
        }
    }

    fn cell_place(&self, result: &SearchResult) -> Vec3 {
        let geometry = self.world.geometry();
        geometry.place_of(result.index)
    }

    /// Visits every member with its number. The commonest attributes get loops of their own.
    #[inline]
    pub fn numbers(&self, results: &SearchResults, mut visit: impl FnMut(&SearchResult, f64)) {
        match self.column() {
            Some(column) => results.iter().for_each(|result| visit(&result, column.of(result.index))),
            None if self.is_distance() => {
                results.iter().for_each(|result| visit(&result, result.distance_squared.sqrt()))
            }
            None => results.iter().for_each(|result| visit(&result, self.number(&result))),
        }
    }

    /// The sum of the members' vecs, and how many have one.
    #[inline(always)]
    pub fn vector_sum(&self, results: &SearchResults) -> (Vec3, usize) {
        match self.vec_field() {
            Some(field) => (field.sum(self.world, results.indexes()), results.len()),
            None if self.is_offset() => {
                (results.offset_sum(self.world.geometry().dimensions()), results.len())
            }
            None => {
                let vectors = results.iter().filter_map(|result| self.vector(&result));
                vectors.fold((Vec3::ZERO, 0), |(sum, count), vector| (sum + vector, count + 1))
            }
        }
    }
}

impl Groups {
    /// The type of an attribute in the first species of the group that has it.
    #[inline(always)]
    pub fn attribute_type(&self, world: &World, group: GroupId, attribute: usize) -> Result<FieldType> {
        let accessor =
            self.members(group).accessor(&world.blueprint.catalog.attributes[attribute], &self.kinds);
        if matches!(accessor, Accessor::Distance | Accessor::Offset) {
            self.viewpoint(group)?;
        }
        accessor.kind().ok_or_else(|| self.no_attribute(world, group, attribute_name(world, attribute)))
    }

    /// Checks that an attribute holds numbers, or booleans, which count as 0 and 1.
    #[inline]
    pub(super) fn require_numbers(&self, world: &World, group: GroupId, attribute: usize) -> Result<()> {
        match self.attribute_type(world, group, attribute)? {
            kind if kind.is_numeric() => Ok(()),
            other => {
                let (name, held) = (attribute_name(world, attribute), other.described());
                Err(Error::new(format!("`{name}` holds {held}, and a number is needed here")))
            }
        }
    }

    #[inline(always)]
    pub fn reader<'a>(&self, world: &'a World, group: GroupId, attribute: usize) -> Reader<'a> {
        Reader::of(world, attribute, self.members(group), &self.kinds)
    }

    /// None for a group of cells or links.
    #[inline]
    pub fn kind_of(&self, group: GroupId) -> Option<&Kind> {
        self.members(group).kind(&self.kinds)
    }

    #[cold]
    pub fn no_attribute(&self, world: &World, group: GroupId, name: &str) -> Error {
        self.members(group).no_attribute(name, &world.blueprint, &self.kinds)
    }
}

#[inline(never)]
fn link_number(world: &World, accessor: Accessor, code: u32) -> f64 {
    match accessor {
        Accessor::LinkField(FieldType::Text, _) => f64::NAN,
        Accessor::LinkField(_, slot) => world.link_record(LinkRef::of_code(code)).words[slot],
        _ => world.link_length(LinkRef::of_code(code)),
    }
}

/// The number of an attribute that every model has.
pub(super) fn built_in(world: &World, name: &str) -> usize {
    world.blueprint.catalog.attributes.get_index_of(name).unwrap_or_default()
}

pub(super) fn attribute_name(world: &World, attribute: usize) -> &str {
    world.blueprint.catalog.attributes.get_index(attribute).map_or("", |(name, _)| name)
}
