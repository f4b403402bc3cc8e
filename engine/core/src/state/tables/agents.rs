//! A row for each agent.

use super::values::{Reader, Source, Values};
use crate::base::{Error, Result, Row, SpeciesId, words};
use crate::cells::{add_fields, text_cell, value_cell, whole_cell};
use crate::formats::CellType::{Number, Text, Whole};
use crate::formats::{Cell, CellType, Column};
use crate::model::{MapFrame, Model};
use crate::space::Occupants;
use crate::state::{Agent, State};
use crate::world::World;

/// What every agent has.
const COMMON: [(&str, CellType, Source); 10] = [
    ("id", Whole, Source::Id),
    ("species", Text, Source::Species),
    ("x", Number, Source::Position(0)),
    ("y", Number, Source::Position(1)),
    ("z", Number, Source::Position(2)),
    ("age", Whole, Source::Age),
    ("generation", Whole, Source::Generation),
    ("vel.x", Number, Source::Velocity(0)),
    ("vel.y", Number, Source::Velocity(1)),
    ("vel.z", Number, Source::Velocity(2)),
];

/// The table that `--agents` writes.
#[derive(Clone, Debug)]
pub struct AgentTable {
    /// Empty for all.
    species: Vec<String>,
    columns: Vec<Column>,
    sources: Vec<Source>,
    map_frame: Option<MapFrame>,
}

impl AgentTable {
    /// Of these species or tags, with `id` and then these columns. An empty list stands for all.
    pub fn new(model: &Model, species: &[String], fields: &[String]) -> Result<Self> {
        let mut table = Self::whole(model, species_named(model, species)?);
        if !fields.is_empty() {
            table.keep(fields)?;
        }
        Ok(table)
    }

    fn whole(model: &Model, species: Vec<String>) -> Self {
        let mut columns: Vec<Column> =
            COMMON.iter().map(|&(name, kind, _)| Column::new(name, kind)).collect();
        let mut sources: Vec<Source> = COMMON.into_iter().map(|(.., source)| source).collect();

        let chosen = model.species.iter().filter(|known| species.is_empty() || species.contains(&known.name));
        let fields = add_fields(&mut columns, chosen.flat_map(|species| &species.fields), "state.");
        sources.extend(fields.into_iter().map(Source::Field));

        if model.map_frame.is_some() {
            for (axis, name) in ["map_x", "map_y"].into_iter().enumerate() {
                crate::cells::add_column(&mut columns, name, Number, "world.");
                sources.push(Source::Map(axis));
            }
        }
        Self { species, columns, sources, map_frame: model.map_frame.clone() }
    }

    fn keep(&mut self, names: &[String]) -> Result<()> {
        let headings = || self.columns.iter().map(|column| &column.name);
        let mut kept = vec![0];
        for name in names {
            let place = headings().position(|heading| heading == name).ok_or_else(|| {
                Error::new(format!("these agents have no field `{name}`")).suggest(name, headings())
            })?;
            if !kept.contains(&place) {
                kept.push(place);
            }
        }
        self.columns = kept.iter().map(|&place| self.columns[place].clone()).collect();
        self.sources = kept.iter().map(|&place| self.sources[place].clone()).collect();
        Ok(())
    }

    /// Its headings and types.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Those who have a row, in order of id.
    pub fn agents<'a>(&'a self, state: State<'a>) -> impl Iterator<Item = Agent<'a>> {
        self.rows_in_order(state.world).into_iter().map(move |row| Agent::new(state.world, row))
    }

    /// A cell for each column, as CSV has it.
    pub fn rows<'a>(&'a self, state: State<'a>) -> impl Iterator<Item = Vec<Cell>> {
        self.agents(state).map(|agent| self.sources.iter().map(|source| self.cell(&agent, source)).collect())
    }

    /// The same by columns, each with its type.
    pub fn values(&self, state: State<'_>) -> Vec<Values> {
        let world = state.world;
        let rows = self.rows_in_order(world);
        let chosen: Vec<SpeciesId> = self.chosen(world).collect();
        let reader = |source| Reader::new(source, world, &chosen, rows.len());
        let mut readers: Vec<Reader<'_>> = self.sources.iter().map(reader).collect();
        // A stretch of rows stays in the cache while each column takes its part.
        for stretch in rows.chunks(256) {
            readers.iter_mut().for_each(|reader| reader.add(world, stretch));
        }
        readers.into_iter().map(Reader::finish).collect()
    }

    fn rows_in_order(&self, world: &World) -> Vec<Row> {
        let mut rows = Vec::new();
        self.chosen(world).for_each(|species| rows.extend(world.agents.living(species)));
        if self.chosen(world).count() > 1 {
            // A stable sort merges the species' runs, which are sorted already.
            rows.sort_by_key(|&row| world.agents.id(row));
        }
        rows
    }

    fn chosen(&self, world: &World) -> impl Iterator<Item = SpeciesId> {
        let all = &world.blueprint.species;
        (0..all.len()).filter(|&id| self.species.is_empty() || self.species.contains(&all[id].name))
    }

    fn cell(&self, agent: &Agent<'_>, source: &Source) -> Cell {
        match source {
            Source::Id => whole_cell(agent.id()),
            Source::Species => text_cell(agent.species()),
            Source::Position(axis) => Some(words::number(agent.pos()[*axis])),
            Source::Age => whole_cell(agent.age()),
            Source::Generation => whole_cell(agent.generation().into()),
            Source::Velocity(axis) => Some(words::number(agent.vel()[*axis])),
            Source::Field(name) => value_cell(agent.value(name).as_ref()),
            Source::Map(axis) => Some(words::number(self.map_frame.as_ref()?.to_map(agent.pos())[*axis])),
        }
    }
}

fn species_named(model: &Model, kinds: &[String]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for kind in kinds {
        let before = names.len();
        let members =
            model.species.iter().filter(|species| species.name == *kind || species.tags.contains(kind));
        names.extend(members.map(|species| species.name.clone()));
        if names.len() == before {
            let known = model.species.iter().flat_map(|species| species.tags.iter().chain([&species.name]));
            return Err(Error::new(format!("there is no species or tag `{kind}`")).suggest(kind, known));
        }
    }
    Ok(names)
}
