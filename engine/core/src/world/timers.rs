//! Timers that are waiting, in the order of their exact times.

use std::collections::BTreeMap;
use std::sync::Arc;

use smol_str::SmolStr;

use super::World;
use crate::base::{AgentRef, Error, Result, Row, Value};
use crate::schema::{Digest, FieldType};
use crate::space::{NOBODY, Occupants};

/// What a timer counts for against the `memory` limit.
const TIMER_BYTES: usize = 192;
/// Stands for the rules as a timer's owner. No agent has its id.
pub const RULES: AgentRef = AgentRef { row: NOBODY, id: 0 };

#[derive(Clone, Debug)]
pub struct Timer {
    /// It is finite, and not negative.
    pub time: f64,
    pub owner: AgentRef,
    /// One of the owner's methods, or of the rules' functions.
    pub method: SmolStr,
    /// What that is given.
    pub value: Value,
}

/// What a script does to its timers. A simultaneous step's wait until it ends.
#[derive(Debug)]
pub enum TimerChange {
    Set(Timer),
    Cancel(TimerChoice),
}

/// An owner's timers: all, or those for one method, or those with one value as well.
#[derive(Debug)]
pub struct TimerChoice {
    pub owner: u64,
    pub method: Option<SmolStr>,
    pub value: Option<Value>,
}

impl TimerChoice {
    pub fn includes(&self, timer: &Timer) -> bool {
        self.owner == timer.owner.id
            && self.method.as_ref().is_none_or(|method| *method == timer.method)
            && self.value.as_ref().is_none_or(|value| *value == timer.value)
    }
}

/// A timer's time as bits, which are in the times' order, and then how many were set before it.
type Key = (u64, u64);

#[derive(Clone, Debug, Default)]
struct Waiting {
    queue: BTreeMap<Key, Timer>,
    /// By the owner's id and the timer's serial number, its time.
    by_owner: BTreeMap<(u64, u64), u64>,
    /// What the values hold outside themselves.
    value_bytes: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Timers {
    /// Checkpoints share it while it does not change.
    waiting: Arc<Waiting>,
    /// How many have ever been set.
    pub set_count: u64,
}

impl Timers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.queue.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.waiting.queue.len() * TIMER_BYTES + self.waiting.value_bytes
    }

    /// Each with its serial number, soonest first.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &Timer)> {
        self.waiting.queue.iter().map(|(&(_, serial), timer)| (serial, timer))
    }

    pub fn next_time(&self) -> Option<f64> {
        self.waiting.queue.first_key_value().map(|(_, timer)| timer.time)
    }

    fn keys_of(&self, owner: u64) -> impl Iterator<Item = Key> {
        self.waiting
            .by_owner
            .range((owner, 0)..=(owner, u64::MAX))
            .map(|(&(_, serial), &time)| (time, serial))
    }

    /// In the order in which they were set.
    pub fn of(&self, owner: u64) -> impl Iterator<Item = &Timer> {
        self.keys_of(owner).map(|key| &self.waiting.queue[&key])
    }

    /// Says whether the owner had none with this serial number.
    pub fn insert(&mut self, serial: u64, timer: Timer) -> bool {
        let (waiting, time) = (Arc::make_mut(&mut self.waiting), timer.time.to_bits());
        waiting.value_bytes += timer.value.heap_bytes();
        let is_new = waiting.by_owner.insert((timer.owner.id, serial), time).is_none();
        waiting.queue.insert((time, serial), timer).is_none() && is_new
    }

    /// The soonest, with its serial number.
    pub fn pop(&mut self) -> Option<(u64, Timer)> {
        let key = *self.waiting.queue.first_key_value()?.0;
        Some((key.1, self.remove(key)?))
    }

    fn remove(&mut self, key: Key) -> Option<Timer> {
        let waiting = Arc::make_mut(&mut self.waiting);
        let timer = waiting.queue.remove(&key)?;
        waiting.by_owner.remove(&(timer.owner.id, key.1));
        waiting.value_bytes -= timer.value.heap_bytes();
        Some(timer)
    }

    /// Gives how many timers it looked at.
    pub fn apply(&mut self, change: TimerChange) -> usize {
        match change {
            TimerChange::Set(timer) => {
                self.set_count += 1;
                self.insert(self.set_count, timer).into()
            }
            TimerChange::Cancel(choice) => {
                let keys: Vec<Key> = self.keys_of(choice.owner).collect();
                for &key in &keys {
                    if choice.includes(&self.waiting.queue[&key]) {
                        self.remove(key);
                    }
                }
                keys.len()
            }
        }
    }

    /// Nothing, in a model that has never set one.
    pub(super) fn hash(&self, digest: &mut Digest) {
        if self.set_count > 0 {
            digest.whole(self.set_count);
        }
        for (serial, timer) in self.iter() {
            digest.number(timer.time);
            digest.whole(serial);
            digest.whole(timer.owner.id);
            digest.text(&timer.method);
            FieldType::hash(&timer.value, digest);
        }
    }
}

impl World {
    /// At the start of the tick.
    pub fn time(&self) -> f64 {
        self.tick as f64 * self.blueprint.time_step
    }

    /// `pending` is the bytes of those that have been set, and are not among the world's yet.
    pub fn require_room_for_timers(&self, pending: usize) -> Result<()> {
        let limits = self.blueprint.limits;
        if self.timers.bytes() + pending <= limits.memory_bytes() {
            return Ok(());
        }
        Err(Error::new(format!("the waiting timers have grown past {} MiB", limits.memory))
            .with_hint("is one set in every step?")
            .over_limit("memory", limits.memory))
    }

    #[inline(never)]
    pub(super) fn cancel_timers(&mut self, row: Row) {
        let choice = TimerChoice { owner: self.agents.id(row), method: None, value: None };
        self.timers.apply(TimerChange::Cancel(choice));
    }

    /// Takes over the timers of a world with the same rows. Each still has as long to wait.
    pub(super) fn carry_timers(&mut self, from: &World) {
        self.timers.set_count = from.timers.set_count;
        let shift = self.time() - from.time();
        for (serial, timer) in from.timers.iter() {
            if timer.owner == RULES || self.agents.is_alive(timer.owner.row) {
                self.timers.insert(serial, Timer { time: (timer.time + shift).max(0.0), ..timer.clone() });
            }
        }
    }
}
