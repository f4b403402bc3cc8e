//! What a run is: where it started, and every change that was made to it from outside.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Command;
use crate::scenario::Version;
use crate::world::UserRecord;

/// A point in a run. Changes happen between ticks, so the tick alone does not name one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub tick: u64,
    /// How many entries of the log have been applied.
    pub applied: usize,
}

#[derive(Clone, Debug)]
pub enum ChangeKind {
    Command(Command),
    Reload(Arc<Version>),
}

#[derive(Debug)]
pub struct Entry {
    pub tick: u64,
    pub change: ChangeKind,
}

/// A command or a reload that a run has recorded.
#[derive(Clone, Debug)]
pub struct Change {
    /// Its place in the log.
    pub(super) index: usize,
    pub(super) entry: Arc<Entry>,
}

impl Change {
    /// The ticks that had been completed when it was made.
    pub fn tick(&self) -> u64 {
        self.entry.tick
    }

    /// None for a reload.
    pub fn command(&self) -> Option<&Command> {
        match &self.entry.change {
            ChangeKind::Command(command) => Some(command),
            ChangeKind::Reload(_) => None,
        }
    }
}

/// The same command given twice makes two changes.
impl PartialEq for Change {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entry, &other.entry)
    }
}

/// One course of a run, from tick 0 to the furthest that it has been.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub(super) origin: Arc<Version>,
    pub(super) seed: u64,
    /// Branches share the entries of their common past.
    pub(super) log: Vec<Arc<Entry>>,
    /// The hash of the world at some moments, for a replay to check.
    pub(super) hashes: BTreeMap<Moment, u64>,
    pub(super) series: BTreeMap<String, BTreeMap<u64, Option<f64>>>,
    /// By the tick that was reached when they had all been made.
    pub(super) records: BTreeMap<u64, Arc<[UserRecord]>>,
    pub(super) last_tick: u64,
}

impl Timeline {
    /// The furthest tick that it has reached.
    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// The ticks at which it was changed from outside, by a command or a reload.
    pub fn change_ticks(&self) -> impl Iterator<Item = u64> {
        self.log.iter().map(|entry| entry.tick)
    }

    /// Those changes themselves, in order.
    pub fn changes(&self) -> impl Iterator<Item = Change> {
        (0..self.log.len()).map(|index| self.change(index))
    }

    /// A metric at each tick, if [`Options::series`](crate::Options::series) is on.
    pub fn series(&self, metric: &str) -> impl Iterator<Item = (u64, Option<f64>)> {
        self.series.get(metric).into_iter().flatten().map(|(&tick, &value)| (tick, value))
    }

    /// What scripts had recorded when a tick was reached, if [`Options::records`](crate::Options::records) is on.
    pub fn records(&self, tick: u64) -> impl Iterator<Item = &UserRecord> {
        self.records.range(..=tick).flat_map(|(_, records)| records.iter())
    }

    pub(super) fn new(origin: Arc<Version>, seed: u64) -> Self {
        Self {
            origin,
            seed,
            log: Vec::new(),
            hashes: BTreeMap::new(),
            series: BTreeMap::new(),
            records: BTreeMap::new(),
            last_tick: 0,
        }
    }

    pub(super) fn change(&self, index: usize) -> Change {
        Change { index, entry: self.log[index].clone() }
    }

    /// The model's files as the last reload left them.
    pub(super) fn last_version(&self) -> &Version {
        let reloaded = self.log.iter().rev().find_map(|entry| match &entry.change {
            ChangeKind::Reload(version) => Some(version),
            ChangeKind::Command(_) => None,
        });
        reloaded.unwrap_or(&self.origin)
    }

    /// Whether its changes are in order, and each hash is of a moment that it passes through.
    pub(super) fn is_consistent(&self) -> bool {
        let is_passed = |moment: &Moment| {
            let first = self.arrival(moment.tick);
            let last = self.arrival(moment.tick.saturating_add(1));
            moment.tick <= self.last_tick && (first.applied..=last.applied).contains(&moment.applied)
        };
        self.change_ticks().chain([self.last_tick]).is_sorted() && self.hashes.keys().all(is_passed)
    }

    /// The moment when a tick was reached, before any change that was made at it.
    pub(super) fn arrival(&self, tick: u64) -> Moment {
        Moment { tick, applied: self.log.partition_point(|entry| entry.tick < tick) }
    }

    pub(super) fn end(&self) -> Moment {
        Moment { tick: self.last_tick, applied: self.log.len() }
    }

    /// The change that comes next, if it comes before the next tick.
    pub(super) fn due(&self, now: Moment) -> Option<Arc<Entry>> {
        self.log.get(now.applied).filter(|entry| entry.tick == now.tick).cloned()
    }

    /// Forgets all that comes after a moment.
    pub(super) fn cut(&mut self, now: Moment) {
        self.log.truncate(now.applied);
        self.hashes.retain(|&moment, _| moment <= now);
        self.series.values_mut().for_each(|series| series.retain(|&tick, _| tick <= now.tick));
        self.records.retain(|&tick, _| tick <= now.tick);
        self.last_tick = now.tick;
    }

    /// The last moment that two timelines share.
    pub(super) fn fork(&self, other: &Self) -> Moment {
        let applied =
            self.log.iter().zip(&other.log).take_while(|(ours, theirs)| Arc::ptr_eq(ours, theirs)).count();
        let parting =
            |timeline: &Self| timeline.log.get(applied).map_or(timeline.last_tick, |entry| entry.tick);
        Moment { tick: parting(self).min(parting(other)), applied }
    }
}
