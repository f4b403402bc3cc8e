//! Parameters and events that follow a table or the calendar.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Action, Blueprint, Calendar, DataTable, Event, Setting, World};
use crate::base::{Result, Value};
use crate::formats::dates::Moment;
use crate::schema::Digest;

/// A setting that takes each value of a column when its row's time comes.
#[derive(Clone, Debug)]
pub struct Follower {
    pub path: String,
    pub table: usize,
    pub column: usize,
}

/// What picks the ticks at which an event happens, from those that its own numbers allow.
#[derive(Clone, Debug)]
pub enum Occasions {
    /// The steps of another calendar.
    Dates(Calendar),
    /// The rows of a table. Each action may have a column that gives its number or its value.
    Rows { table: usize, columns: Vec<Option<usize>> },
}

impl Event {
    /// What it does as this tick begins.
    pub fn actions_at<'a>(&'a self, tick: u64, blueprint: &Blueprint) -> Vec<Cow<'a, Action>> {
        match &self.occasions {
            _ if !self.is_due(tick) => Vec::new(),
            Some(Occasions::Dates(dates))
                if !blueprint.calendar.is_some_and(|ticks| brings(ticks, tick, dates)) =>
            {
                Vec::new()
            }
            Some(Occasions::Rows { table, columns }) => {
                self.for_rows(&blueprint.tables[*table], columns, tick)
            }
            _ => self.actions.iter().map(Cow::Borrowed).collect(),
        }
    }

    fn for_rows(&self, table: &DataTable, columns: &[Option<usize>], tick: u64) -> Vec<Cow<'_, Action>> {
        let rows =
            table.timeline.iter().flat_map(|times| times.places_at(tick).map(|place| times.row(place)));
        let mut actions = Vec::new();
        for row in rows {
            actions.extend(self.actions.iter().zip(columns).filter_map(|(action, column)| match column {
                Some(column) => with_value(action, table.frame.columns[*column].value(row)).map(Cow::Owned),
                None => Some(Cow::Borrowed(action)),
            }));
        }
        actions
    }
}

/// Whether one of `dates` has come since the tick before.
fn brings(ticks: Calendar, tick: u64, dates: &Calendar) -> bool {
    let now = ticks.moment(tick as i64);
    let before = if tick == 0 { Moment(now.0 - 1) } else { ticks.moment(tick as i64 - 1) };
    dates.last_by(now) > dates.last_by(before)
}

/// An empty cell does nothing.
fn with_value(action: &Action, given: Value) -> Option<Action> {
    let mut action = (given != Value::Nil).then(|| action.clone())?;
    match &mut action {
        Action::Set { value, .. } => *value = given,
        Action::Kill { count, .. } => *count = given.number()? as usize,
        Action::Spawn(placement) => placement.count = given.number()? as usize,
        Action::Call(_) | Action::Press(_) => {}
    }
    Some(action)
}

impl Blueprint {
    /// Whether a table sets this, by its own `set` or by an event's.
    pub fn is_set_by_table(&self, wanted: &str) -> bool {
        let sets = |(action, column): (&Action, &Option<usize>)| {
            column.is_some() && matches!(action, Action::Set { path, .. } if path == wanted)
        };
        self.followers.iter().any(|follower| follower.path == wanted)
            || self.events.iter().any(|event| match &event.occasions {
                Some(Occasions::Rows { columns, .. }) => event.actions.iter().zip(columns).any(sets),
                _ => false,
            })
    }

    fn follows_alike(&self, follower: &Follower, other: &Self) -> bool {
        other.followers.iter().any(|known| {
            (&known.path, known.column) == (&follower.path, follower.column)
                && other.tables[known.table].digest == self.tables[follower.table].digest
        })
    }
}

impl World {
    /// Gives each follower what has come with this tick. Until more does, a user or an event may set it otherwise.
    pub fn follow_tables(&mut self) -> Result<()> {
        for index in 0..self.blueprint.followers.len() {
            self.follow(index, self.tick == 0)?;
        }
        Ok(())
    }

    /// After a reload, where the table or what follows it has changed.
    pub(super) fn follow_changed_tables(&mut self, old: &Blueprint) -> Result<()> {
        let new = self.blueprint.clone();
        for follower in old.followers.iter().filter(|follower| !old.follows_alike(follower, &new)) {
            if let Ok(setting) = Setting::named(&new, &follower.path) {
                let settings = Arc::make_mut(&mut self.settings);
                settings.set(&new, &follower.path, setting.declaration(&new).default.clone())?;
                settings.edits.remove(&follower.path);
            }
        }
        let mut changed =
            (0..new.followers.len()).filter(|&index| !new.follows_alike(&new.followers[index], old));
        changed.try_for_each(|index| self.follow(index, true))
    }

    fn follow(&mut self, index: usize, looks_back: bool) -> Result<()> {
        let follower = &self.blueprint.followers[index];
        let table = &self.blueprint.tables[follower.table];
        let Some(times) = &table.timeline else { return Ok(()) };
        let places = times.places_at(self.tick);
        let places = if looks_back { 0..places.end } else { places };
        let mut values =
            places.rev().map(|place| table.frame.columns[follower.column].value(times.row(place)));
        match values.find(|value| *value != Value::Nil) {
            Some(value) => Arc::make_mut(&mut self.settings).set(&self.blueprint, &follower.path, value),
            None => Ok(()),
        }
    }

    /// Adds nothing for a model with no tables and no calendar.
    pub(super) fn hash_data(&self, digest: &mut Digest) {
        if let Some(calendar) = self.blueprint.calendar {
            digest.whole(calendar.moment(0).0 as u64);
            digest.whole(calendar.step().usual_seconds() as u64);
        }
        for table in &self.blueprint.tables {
            digest.text(&table.name);
            digest.whole(table.digest);
        }
    }
}
