//! A read-only view of one tick. Nothing here can change a run.

mod agent;
mod appearance;
mod choices;
mod column;
mod layers;
mod links;
mod locator;
mod tables;
mod vcf;

pub use agent::Agent;
pub use appearance::Appearance;
pub use column::Column;
pub use links::Link;
pub use locator::Locator;
pub use tables::{AgentTable, LayerTable, RecordTable, TimeColumns, Values};

use crate::Value;
use crate::base::{Result, Row};
pub use crate::formats::{CellType, Column as TableColumn};
pub use crate::genetics::{Life, Lineage};
use crate::model::Landscape;
use crate::scenario::species_named;
pub use crate::schema::{Heard, Shown};
use crate::space::Occupants;
pub use crate::world::{EventLog, LogEntry, UserRecord};
use crate::world::{Setting, World};

/// The world between two ticks, from [`Session::state`](crate::Session::state).
///
/// Species, fields and layers go by the names that the [`Model`](crate::model::Model) lists.
#[derive(Clone, Copy)]
pub struct State<'a> {
    world: &'a World,
}

impl<'a> State<'a> {
    pub(crate) fn new(world: &'a World) -> Self {
        Self { world }
    }

    /// How many of a species are alive.
    pub fn count(self, species: &str) -> Result<usize> {
        Ok(self.world.agents.count(species_named(species, &self.world.blueprint)?))
    }

    /// The living agents of a species, in order of id.
    pub fn agents(self, species: &str) -> Result<impl Iterator<Item = Agent<'a>> + use<'a>> {
        let rows = self.world.agents.living(species_named(species, &self.world.blueprint)?);
        Ok(rows.map(move |row: Row| Agent::new(self.world, row)))
    }

    /// One field of each living agent of a species, in order of id.
    ///
    /// Besides its own, every species has `id`, `species`, `age`, `generation`, `pos`, `vel`, `x`, `y` and `z`.
    pub fn column(self, species: &str, field: &str) -> Result<Column> {
        Column::read(self.world, species_named(species, &self.world.blueprint)?, field)
    }

    /// How many agents stand on a cell. None unless the world is a board that has this cell.
    #[inline]
    pub fn count_on(self, cell: usize) -> Option<u32> {
        let geometry = self.world.geometry();
        let exists = geometry.is_board() && cell < geometry.lattice.cell_count();
        exists.then(|| self.world.occupant_count(cell as u32))?
    }

    /// The present value of a parameter, by its [`path`](crate::model::Param::path).
    pub fn param(self, path: &str) -> Result<Value> {
        Ok(Value::of(&self.world.settings.get(Setting::named(&self.world.blueprint, path)?)))
    }

    /// The path and present value of every parameter.
    pub fn params(self) -> impl Iterator<Item = (String, Value)> {
        let World { blueprint, settings, .. } = self.world;
        Setting::all(blueprint).map(|setting| (setting.path(blueprint), Value::of(&settings.get(setting))))
    }

    /// The paths of the parameters that have been set since the start, other than by an event.
    pub fn edited_params(self) -> impl Iterator<Item = &'a str> {
        let edits = self.world.settings.edits.iter();
        edits
            .filter(|(path, value)| !self.world.blueprint.has_event_that_sets(path, value))
            .filter(|(path, _)| !self.world.blueprint.is_set_by_table(path))
            .map(|(path, _)| &**path)
    }

    /// Each cause of death in a species, with how many have died of it.
    pub fn deaths(self, species: &str) -> Result<impl Iterator<Item = (&'a str, u64)> + use<'a>> {
        let causes = &self.world.deaths[species_named(species, &self.world.blueprint)?];
        Ok(causes.iter().map(|(cause, count)| (cause.as_str(), *count)))
    }

    /// Who descends from whom, if that is kept: see [`Options::lineage`](crate::Options::lineage).
    pub fn lineage(self) -> Option<&'a Lineage> {
        self.world.lineage.as_ref()
    }

    /// The ids and genes of those who died in the last tick, if the lineage is kept.
    pub fn recent_deaths(self) -> impl Iterator<Item = (u64, Vec<(&'a str, Value)>)> {
        self.lineage().into_iter().flat_map(Lineage::recent_deaths).map(|death| {
            (death.id, death.genes.iter().map(|(name, value)| (name.as_str(), Value::of(value))).collect())
        })
    }

    /// What scripts have written with `world.log`.
    pub fn log(self) -> &'a EventLog {
        &self.world.event_log
    }

    /// What scripts added with `world.record` in the last tick, or at tick 0 in set-up.
    pub fn records(self) -> impl Iterator<Item = &'a UserRecord> {
        self.world.user_records.of_last_tick().iter()
    }

    /// The sounds that the last tick raised.
    pub fn heard(self) -> &'a [Heard] {
        &self.world.heard
    }

    /// The terrain, if the scenario has one.
    pub fn landscape(self) -> Option<Landscape> {
        self.world.landscape().map(Landscape)
    }

    /// Roughly the memory that a copy of the world takes, in bytes.
    pub fn bytes(self) -> usize {
        self.world.bytes()
    }
}
