//! What an editor needs beyond commands: undoing them, a console, and the world as a scenario's start.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::timeline::{Change, Entry, Moment};
use super::{Command, Session, Timeline};
use crate::base::{Error, Result, Row, Value, Vec3};
use crate::schema::{Draw, FieldType};
use crate::space::{Occupants, SpaceKind};
use crate::world::World;

/// One recorded change, to go back to.
#[derive(Clone)]
pub struct Mark {
    before: Moment,
    entry: Arc<Entry>,
}

impl PartialEq for Mark {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entry, &other.entry)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Reload,
    Edit,
}

#[doc(hidden)]
impl Session {
    /// The change that was made last.
    pub fn last_change(&self) -> Option<Mark> {
        let applied = self.applied.checked_sub(1)?;
        let entry = self.timeline.log[applied].clone();
        Some(Mark { before: Moment { tick: entry.tick, applied }, entry })
    }

    /// Goes back to just before a change, and takes it off the timeline. Ticks since then become a branch.
    pub fn undo(&mut self, mark: &Mark) -> Result<()> {
        if !self.timeline.log.get(mark.before.applied).is_some_and(|entry| Arc::ptr_eq(entry, &mark.entry)) {
            return Err(Error::new("that edit is no longer part of this run"));
        }
        self.travel(mark.before)?;
        self.abandon_future(self.timeline.last_tick > self.world.tick);
        Ok(())
    }

    /// Goes to a tick, after the changes that were made at it.
    pub fn scrub(&mut self, tick: u64) -> Result<()> {
        let tick =
            tick.clamp(self.checkpoints.floor().map_or(0, |floor| floor.tick), self.timeline.last_tick);
        self.travel(Moment { tick, applied: self.timeline.arrival(tick + 1).applied })
    }

    /// Goes up whenever a future is left for a branch.
    pub fn branches_made(&self) -> u64 {
        self.branches_made
    }

    /// Runs a line or more of Lua against the world, and gives what it prints, or its value. Only
    /// code that changes the world is recorded.
    pub fn console(&mut self, code: &str) -> Result<Vec<String>> {
        self.require_whole()?;
        if let Some(lines) = self.model.scripts.ask(&self.world, code)? {
            return Ok(lines);
        }
        self.command(Command::Lua { code: code.to_owned() })?;
        Ok(self.model.scripts.take_console_lines())
    }

    /// An agent as an item of a scenario's `agents`: its place, and each field that is not as it would start.
    pub fn as_start(&self, id: u64) -> Option<Json> {
        self.world.agents.find(id).map(|row| as_start(&self.world, row))
    }

    /// A layer's cells, row by row.
    pub fn layer_rows(&self, layer: usize) -> Json {
        // Digits beyond the sixth would only swell the file.
        let short = |value: f64| {
            let value = if value.is_nan() { 0.0 } else { value };
            if value.fract() == 0.0 { value } else { format!("{value:.5e}").parse().unwrap_or(value) }
        };
        let rows = self.world.layers[layer].chunks(self.world.geometry().lattice.columns as usize);
        rows.map(|row| row.iter().map(|&value| Value::Number(short(value)).json()).collect::<Json>())
            .collect()
    }
}

fn as_start(world: &World, row: Row) -> Json {
    let (header, species) = (world.agents.header(row), &world.blueprint.species[world.agents.species(row)]);
    let parts = |vector: Vec3| {
        vector.to_array().map(|part| Value::Number(part).json())[..world.geometry().dimensions()].to_vec()
    };
    let mut entries = Map::new();
    if world.geometry().kind != SpaceKind::None {
        entries.insert("at".into(), parts(header.position).into());
    }
    if header.velocity != Vec3::ZERO {
        entries.insert("vel".into(), parts(header.velocity).into());
    }
    for field in &species.layout.fields {
        let value = world.agents.record(row).get(field);
        // A scenario has no way to write an agent, an endless number, or a vec within a list.
        let is_plain = |item: &Value| {
            matches!(item, Value::Text(_) | Value::Boolean(_)) || item.number().is_some_and(f64::is_finite)
        };
        let can_be_written = match &value {
            Value::List(items) => items.iter().all(is_plain),
            Value::Map(pairs) => {
                pairs.iter().all(|(key, item)| matches!(key, Value::Text(_)) && is_plain(item))
            }
            other => field.kind == FieldType::Vec || is_plain(other),
        };
        if can_be_written && field.start != Draw::Fixed(value.clone()) {
            entries.insert(field.name.clone(), value.json());
        }
    }
    entries.into()
}

impl Timeline {
    /// The ticks at which it was reloaded or edited. Keys are left out.
    #[doc(hidden)]
    pub fn marks(&self) -> impl Iterator<Item = (u64, ChangeKind)> {
        self.log.iter().filter_map(|entry| match entry.change {
            Change::Reload(_) => Some((entry.tick, ChangeKind::Reload)),
            Change::Command(Command::Key { .. }) => None,
            Change::Command(_) => Some((entry.tick, ChangeKind::Edit)),
        })
    }
}
