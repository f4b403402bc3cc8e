//! All the state of a run, and the few ways in which it changes.

mod agents;
mod allele_survey;
mod alleles;
mod becoming;
mod blueprint;
mod calendar;
mod catalog;
mod compared_choices;
mod data_table;
mod event_log;
mod following;
mod hash;
mod keyboard;
mod layer;
mod layer_map;
mod limits;
mod links;
mod map_series;
mod migration;
mod network;
mod record;
mod region;
mod reproduction;
mod room;
mod row_store;
mod settings;
mod spatial_sort;
mod timers;
mod transfers;
mod user_records;
mod wide_records;
mod write_buffer;

use std::sync::Arc;

use glam::IVec2;
use smol_str::SmolStr;

pub use agents::Agents;
pub use allele_survey::{AlleleSurvey, check_allele, diploid_genes};
pub use becoming::GREATEST_AGE;
pub use blueprint::{
    Action, Blueprint, Event, Order, Paint, Phase, Placement, Region, Single, SortKey, Target,
};
pub use calendar::{Calendar, Span};
pub use catalog::{Accessor, Attribute, Catalog};
pub use data_table::{DataTable, RowTimes};
pub use event_log::{EventLog, LogEntry};
pub use following::{Follower, Occasions};
pub use keyboard::Keyboard;
pub use layer::{Coloring, Layer, Rates, SpareLayers, Timing};
pub use layer_map::{LayerMap, MOST_KEPT_CELLS, MapRecipe, MapSeries};
pub use links::{LinkRef, Links, MOST_NETWORKS};
pub use network::{Network, NetworkFile, Wiring};
pub use room::MoveRules;
pub use row_store::{HEADER_WORDS, Header, RowStore};
pub use timers::{RULES, Timer, TimerChange, TimerChoice, Timers};
pub use user_records::{RecordCell, UserRecord, UserRecords};
pub use wide_records::wide_species;

pub use migration::{Conversion, Dormant, Migration};
pub use record::{Record, RecordMut};
pub use region::NamedRegion;
pub use settings::{Setting, Settings};
pub use write_buffer::WriteBuffer;

use crate::base::random::StreamKey;
use crate::base::words::is_same_text;
use crate::base::{Purpose, Result, Row, SpeciesId, Stream, Value, Vec3, memory, vectors};
use crate::genetics::Lineage;
use crate::landscape::Landscape;
use crate::schema::Heard;
use crate::space::{Geometry, Index, Occupants, board_coordinates};

#[derive(Clone, Debug)]
pub struct World {
    pub blueprint: Arc<Blueprint>,
    pub seed: u64,
    /// The seed that the run began with. A new seed changes the chances to come, and not the ground.
    pub terrain_seed: u64,
    /// Ticks completed.
    pub tick: u64,
    pub agents: Agents,
    pub layers: Vec<Vec<f64>>,
    pub spare_layers: SpareLayers,
    /// By network.
    pub links: Vec<Links>,
    pub timers: Timers,
    pub settings: Arc<Settings>,
    /// The fields that the rules script declares.
    pub state_words: Vec<f64>,
    pub state_heap_values: Vec<Value>,
    /// Why the run has ended, if it has.
    pub stopped: Option<String>,
    pub dormant: Dormant,
    pub agent_steps: u64,
    /// For each species, how many have died of each cause.
    pub deaths: Vec<Vec<(SmolStr, u64)>>,
    pub keyboard: Keyboard,
    pub event_log: EventLog,
    pub user_records: UserRecords,
    /// The sounds of the last tick. No script can read them.
    pub heard: Vec<Heard>,
    pub lineage: Option<Lineage>,
    index: Index,
    changes: u64,
    /// What the limits on agents and on memory allow.
    most_agents: usize,
}

/// Causes of death that are counted apart in one species. The rest count as "other".
const MOST_CAUSES: usize = 32;

pub const MOST_LAYERS: usize = 64;

/// Sounds that are kept in one tick. No ear could tell more apart.
pub const MOST_HEARD: usize = 256;

impl World {
    /// A world at tick 0, with its layers drawn and no agents.
    pub fn new(blueprint: Arc<Blueprint>, seed: u64) -> Self {
        let key = StreamKey::new(seed, 0, Purpose::LayerStart);
        let cell_count = blueprint.geometry.lattice.cell_count();
        let layers = blueprint.layers.iter().zip(0..);
        let mut world = Self {
            seed,
            terrain_seed: seed,
            tick: 0,
            agents: Agents::new(&blueprint.species),
            layers: layers.map(|(layer, n)| layer.start(cell_count, &mut key.stream(n))).collect(),
            spare_layers: SpareLayers::default(),
            links: blueprint.networks.iter().map(Links::new).collect(),
            timers: Timers::default(),
            settings: Arc::new(Settings::new(&blueprint)),
            state_words: vec![0.0; blueprint.rules.layout.words],
            state_heap_values: vec![Value::Nil; blueprint.rules.layout.heap_values],
            stopped: None,
            dormant: Dormant::default(),
            agent_steps: 0,
            deaths: vec![Vec::new(); blueprint.species.len()],
            index: Index::new(blueprint.geometry, blueprint.species.len()),
            changes: 0,
            most_agents: limits::most_agents(&blueprint),
            keyboard: Keyboard::default(),
            event_log: EventLog::default(),
            user_records: UserRecords::default(),
            heard: Vec::new(),
            lineage: blueprint.lineage.map(|_| Lineage::default()),
            blueprint: blueprint.clone(),
        };
        for field in &blueprint.rules.layout.fields {
            world.state_mut().set(field, field.draw(&mut key.stream(u64::MAX)));
        }
        world
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        self.index.geometry()
    }

    #[inline]
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Differs whenever an agent has come, gone or moved, so that a search can be remembered.
    #[inline]
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Where Lua reads that count. A pointer made from a reference to it would not outlast a change.
    pub fn changes_ptr(world: *const Self) -> *const u64 {
        world.wrapping_byte_add(std::mem::offset_of!(Self, changes)).cast()
    }

    pub fn landscape(&self) -> Option<Landscape> {
        self.blueprint.landscape.map(|params| Landscape::new(params, self.terrain_seed))
    }

    pub fn hear(&mut self, heard: Heard) {
        self.heard.extend((self.heard.len() < MOST_HEARD).then_some(heard));
    }

    pub fn key(&self, purpose: Purpose) -> StreamKey {
        StreamKey::new(self.seed, self.tick, purpose)
    }

    pub fn state(&self) -> Record<'_> {
        Record { words: &self.state_words, heap_values: &self.state_heap_values }
    }

    pub fn state_mut(&mut self) -> RecordMut<'_> {
        RecordMut { words: &mut self.state_words, heap_values: &mut self.state_heap_values }
    }

    /// Adds an agent with its starting values at a place that has room.
    #[inline(always)]
    pub fn spawn(&mut self, species: SpeciesId, place: Vec3, stream: &mut Stream) -> Result<Row> {
        let declared = &self.blueprint.species[species];
        if self.agents.rows_in_use() >= self.most_agents {
            return Err(limits::too_crowded(&self.blueprint));
        }
        if self.agents.has_wide_records() {
            limits::require_room_for_wide_records(&self.blueprint, &self.agents)?;
        }
        if declared.layout.has_genes {
            limits::require_room_for_genes(&self.blueprint, species, self.agents.member_count(species))?;
        }
        let row = self.agents.add(species, place, self.tick);
        if let Some(Value::Vec(velocity)) = declared.velocity.as_ref().map(|draw| draw.sample(stream)) {
            self.agents.header_mut(row).velocity = velocity;
        }
        let mut record = self.agents.record_mut(row);
        for field in &declared.layout.fields {
            record.start(field, stream);
        }
        if declared.layout.has_genes {
            record.express(declared);
        }
        self.index.insert(&self.agents, row, species);
        self.changes += 1;
        if self.lineage.is_some() {
            self.record_arrival(row);
        }
        Ok(row)
    }

    /// Starts to fetch the cells that an agent's turn on a board is likely to read.
    #[inline(always)]
    pub fn prefetch_cells(&self, row: Row) {
        let (header, geometry) = (self.agents.header(row), self.geometry());
        if geometry.is_board() {
            let (cell, columns) = (
                geometry.lattice.cell(board_coordinates(header.position)) as usize,
                geometry.lattice.columns as usize,
            );
            let cells = [cell.wrapping_sub(columns), cell, cell + columns];
            self.layers
                .iter()
                .take(3)
                .for_each(|layer| cells.iter().for_each(|&cell| memory::prefetch(layer, cell)));
            self.index.prefetch(row, header.species.into(), cells);
        }
    }

    /// How many stand on a cell of a board.
    #[inline]
    pub fn occupant_count(&self, cell: u32) -> Option<u32> {
        self.index.occupant_count(&self.agents, cell)
    }

    #[inline]
    pub fn has_room(&self, place: Vec3) -> bool {
        self.index.has_room(&self.agents, place)
    }

    pub fn random_vacant_cell(&self, stream: &mut Stream) -> Option<u32> {
        self.index.random_vacant_cell(&self.agents, stream)
    }

    pub fn random_place_with_room(&self, stream: &mut Stream) -> Option<Vec3> {
        self.index.random_place_with_room(&self.agents, stream).map(|place| self.above_ground(place))
    }

    /// For a place that was drawn at random, and may lie within a hill.
    pub fn above_ground(&self, place: Vec3) -> Vec3 {
        self.landscape()
            .map_or(place, |landscape| place.with_z(place.z.max(landscape.ground(place.truncate()))))
    }

    pub fn random_neighbor_with_room(&self, from: Vec3, stream: &mut Stream) -> Option<Vec3> {
        let to = self.index.random_neighbor_with_room(&self.agents, board_coordinates(from), stream)?;
        Some(self.geometry().cell_place(to))
    }

    /// The place that a point stands for, if it is within the walls and has room.
    pub fn room_at(&self, point: Vec3) -> Option<Vec3> {
        self.geometry().place(point).filter(|&place| self.has_room(place))
    }

    /// Moves a living agent to a place that has room.
    #[inline(always)]
    pub fn relocate(&mut self, row: Row, to: Vec3) {
        let header = self.agents.header_mut(row);
        let (from, species) = (header.position, header.species.into());
        vectors::store(&mut header.position, to);
        self.index.shift(&self.agents, row, species, from, to);
        self.changes += 1;
    }

    /// Moves an agent on a board to a random neighbouring cell with room, and says whether it did.
    #[inline(always)]
    pub fn wander(&mut self, row: Row, stream: &mut Stream) -> bool {
        let &Header { position, species, alive: 1, .. } = self.agents.header(row) else { return false };
        let from = board_coordinates(position);
        let Some(to) = self.index.random_neighbor_with_room(&self.agents, from, stream) else { return false };
        self.relocate_on_board(row, species.into(), from, to);
        true
    }

    /// Moves an agent on a grid by whole cells, and says whether it could.
    #[inline(always)]
    pub fn step_by(&mut self, row: Row, step: IVec2) -> bool {
        let &Header { position, species, alive: 1, .. } = self.agents.header(row) else { return false };
        let from = board_coordinates(position);
        match self.geometry().lattice.resolve(from + step) {
            // With one branch, since the processor could not guess either part.
            Some(to) if (to.x ^ from.x) | (to.y ^ from.y) == 0 => true,
            Some(to) if self.index.has_room_on_board(&self.agents, to) => {
                self.relocate_on_board(row, species.into(), from, to);
                true
            }
            _ => false,
        }
    }

    #[inline(always)]
    fn relocate_on_board(&mut self, row: Row, species: SpeciesId, from: IVec2, to: IVec2) {
        vectors::store(&mut self.agents.header_mut(row).position, to.as_dvec2().extend(0.0));
        self.index.shift_on_board(row, species, from, to);
        self.changes += 1;
    }

    /// Says whether the agent was alive. It stays readable until the dead are cleared.
    #[inline(always)]
    pub fn kill(&mut self, row: Row, cause: &[u8]) -> bool {
        let &Header { position, species, alive: 1, .. } = self.agents.header(row) else { return false };
        let species = usize::from(species);
        self.index.remove(row, species, position);
        self.agents.mark_dead(row);
        self.changes += 1;
        if self.lineage.is_some() {
            self.record_death(row, cause);
        }
        if !self.links.is_empty() {
            self.unlink_all(row);
        }
        if !self.timers.is_empty() {
            self.cancel_timers(row);
        }
        let causes = &mut self.deaths[species];
        let cause = if causes.len() < MOST_CAUSES { cause } else { known_or_other(causes, cause) };
        match causes.iter_mut().find(|(known, _)| is_same_text(known.as_bytes(), cause)) {
            Some((_, count)) => *count += 1,
            None => causes.push((String::from_utf8_lossy(cause).into(), 1)),
        }
        true
    }

    /// Frees the rows of the dead and refits the index. Nothing may be running.
    pub fn clear_dead(&mut self) {
        self.agents.free_dead_rows();
        self.links.iter_mut().for_each(Links::compact);
        self.index.refit(&self.agents);
        self.changes += 1;
    }

    /// Sets a cell of a layer, unless it has no data.
    pub fn paint(&mut self, Paint { layer, cell, value }: Paint) {
        let held = &mut self.layers[layer][cell as usize];
        *held = if held.is_nan() { *held } else { value };
    }

    /// Lets go of what was kept only until the last tick had been looked at.
    pub fn begin_tick(&mut self) {
        self.spatial_sort_if_due();
        self.keyboard.is_awaited = false;
        self.event_log.begin_tick();
        self.user_records.begin_tick();
        self.heard.clear();
        if let (Some(lineage), Some(budget)) = (&mut self.lineage, self.blueprint.lineage) {
            lineage.begin_tick(budget);
        }
    }

    pub fn end_tick(&mut self) {
        self.keyboard.pressed = Default::default();
        self.user_records.end_tick();
        self.lineage.iter_mut().for_each(Lineage::end_tick);
    }

    /// Roughly the memory that a copy takes. Lists and maps are shared until they change, but count.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.agents.bytes()
            + self.heap_values().map(Value::heap_bytes).sum::<usize>()
            + self.event_log.bytes()
            + self.user_records.bytes()
            + self.links.iter().map(Links::bytes).sum::<usize>()
            + self.timers.bytes()
            + self.lineage.as_ref().map_or(0, Lineage::bytes)
            + self.layers.iter().map(|layer| size_of_val(&layer[..])).sum::<usize>()
    }

    /// Every text, list and map in a field.
    pub fn heap_values(&self) -> impl Iterator<Item = &Value> {
        let of_links = self.links.iter().flat_map(Links::heap_values);
        self.agents.heap_values().chain(&self.state_heap_values).chain(of_links)
    }
}

fn known_or_other<'a>(causes: &[(SmolStr, u64)], cause: &'a [u8]) -> &'a [u8] {
    if causes.iter().any(|(known, _)| known.as_bytes() == cause) { cause } else { b"other" }
}
