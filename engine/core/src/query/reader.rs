//! Reading one column from the members of a group.

use super::{GroupId, Groups};
use crate::base::{Error, Result, Value, Vec3};
use crate::schema::FieldType;
use crate::space::{Hit, Hits, Kind, Occupants};
use crate::world::{Access, Column, World};

pub struct Reader<'a> {
    world: &'a World,
    column: &'a Column,
    /// The access that all members share, if they do: then a loop need not ask each.
    shared: Option<&'a Access>,
}

impl<'a> Reader<'a> {
    /// `kind` is none for cells.
    #[inline(always)]
    pub fn new(world: &'a World, column: usize, kind: Option<&Kind>) -> Self {
        let column = &world.blueprint.catalog.columns[column];
        let shared = match kind.map(Kind::species) {
            None => Some(&column.of_cells),
            Some(&[only]) => Some(&column.of_species[only]),
            Some(several) => {
                let mut accesses = several.iter().map(|&species| &column.of_species[species]);
                accesses.next().filter(|&first| accesses.all(|access| access == first))
            }
        };
        Self { world, column, shared }
    }

    #[inline]
    pub(super) fn is_distance(&self) -> bool {
        matches!(self.shared, Some(Access::Distance))
    }

    /// Whether every member has it, as a vec.
    #[inline(always)]
    pub(super) fn is_vec(&self, has_view: bool) -> bool {
        matches!(self.shared, Some(Access::Vec(_))) | (matches!(self.shared, Some(Access::Offset)) & has_view)
    }

    #[inline]
    fn access(&self, hit: &Hit) -> Access {
        *self.shared.unwrap_or_else(|| &self.column.of_species[self.world.agents.species(hit.index)])
    }

    /// NaN, which no field can hold, for a member that has no such number.
    #[inline]
    pub fn number(&self, hit: &Hit) -> f64 {
        let (world, agents) = (self.world, &self.world.agents);
        match self.access(hit) {
            Access::Number(word) | Access::Boolean(word) => agents.word(hit.index, word),
            Access::Age => world.tick as f64 - agents.header(hit.index).born,
            Access::Generation => agents.header(hit.index).generation.into(),
            Access::Distance => hit.distance_squared.sqrt(),
            Access::Layer(layer) => world.layers[layer][hit.index as usize],
            Access::CellAxis(axis) => self.cell_place(hit)[axis],
            _ => f64::NAN,
        }
    }

    #[inline]
    fn vector(&self, hit: &Hit) -> Option<Vec3> {
        match self.access(hit) {
            Access::Vec(word) => Some(self.world.agents.vector(hit.index, word)),
            Access::Offset => Some(hit.offset),
            Access::CellPlace => Some(self.cell_place(hit)),
            _ => None,
        }
    }

    /// A value that is neither a number nor a boolean.
    pub fn other(&self, hit: &Hit) -> Option<Value> {
        let agents = &self.world.agents;
        match self.access(hit) {
            Access::Other(kind, slot) => Some(agents.record(hit.index).read(kind, slot)),
            Access::SpeciesName => Some(Value::Text(
                self.world.blueprint.species[agents.species(hit.index)].name.as_str().into(),
            )),
            _ => self.vector(hit).map(Value::Vec),
        }
    }

    fn cell_place(&self, hit: &Hit) -> Vec3 {
        let geometry = self.world.geometry();
        geometry.place_of(hit.index)
    }

    /// Visits every member with its number. The commonest columns get loops of their own.
    #[inline]
    pub fn numbers(&self, hits: &Hits, mut visit: impl FnMut(&Hit, f64)) {
        let world = self.world;
        match self.shared {
            Some(&Access::Number(word) | &Access::Boolean(word)) => {
                hits.iter().for_each(|hit| visit(&hit, world.agents.word(hit.index, word)));
            }
            Some(&Access::Layer(layer)) => {
                let values = &world.layers[layer];
                hits.iter().for_each(|hit| visit(&hit, values[hit.index as usize]));
            }
            Some(Access::Distance) => hits.iter().for_each(|hit| visit(&hit, hit.distance_squared.sqrt())),
            _ => hits.iter().for_each(|hit| visit(&hit, self.number(&hit))),
        }
    }

    /// The sum of the members' vecs, and how many have one.
    #[inline(always)]
    pub fn vector_sum(&self, hits: &Hits) -> (Vec3, usize) {
        let agents = &self.world.agents;
        match self.shared {
            Some(Access::Offset) => (hits.offset_sum(), hits.len()),
            Some(&Access::Vec(word)) => (agents.vector_sum(hits.indexes(), word), hits.len()),
            _ => {
                let vectors = hits.iter().filter_map(|hit| self.vector(&hit));
                vectors.fold((Vec3::ZERO, 0), |(sum, count), vector| (sum + vector, count + 1))
            }
        }
    }
}

impl Groups {
    /// The type of a column in the first species of the group that has it.
    #[inline(always)]
    pub fn column_type(&self, world: &World, group: GroupId, column: usize) -> Result<FieldType> {
        let access = world.blueprint.catalog.columns[column].access(self.kind_of(group));
        if matches!(access, Access::Distance | Access::Offset) {
            self.viewpoint(group)?;
        }
        access.kind().ok_or_else(|| self.no_column(world, group, column_name(world, column)))
    }

    /// Checks that a column holds numbers, or booleans, which count as 0 and 1.
    #[inline]
    pub(super) fn require_numbers(&self, world: &World, group: GroupId, column: usize) -> Result<()> {
        match self.column_type(world, group, column)? {
            FieldType::Number | FieldType::Boolean => Ok(()),
            other => {
                let (name, held) = (column_name(world, column), other.described());
                Err(Error::new(format!("`{name}` holds {held}, and a number is needed here")))
            }
        }
    }

    /// None for a group of cells.
    #[inline]
    pub(super) fn kind_of(&self, group: GroupId) -> Option<&Kind> {
        self.members(group).kind(&self.kinds)
    }

    #[cold]
    pub fn no_column(&self, world: &World, group: GroupId, name: &str) -> Error {
        world.blueprint.no_column(name, self.kind_of(group))
    }
}

pub(super) fn column_name(world: &World, column: usize) -> &str {
    world.blueprint.catalog.columns.get_index(column).map_or("", |(name, _)| name)
}
