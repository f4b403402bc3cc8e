//! What an editor needs beyond commands: undoing them, and scrubbing.

use std::sync::Arc;

use super::timeline::Moment;
use super::{Change, Session};
use crate::base::{Error, Result};

impl Session {
    /// The change that was made last, up to the present moment.
    pub fn last_change(&self) -> Option<Change> {
        self.applied.checked_sub(1).map(|index| self.timeline.change(index))
    }

    /// Goes back to just before a change, and takes it off the timeline. Ticks since then become a branch.
    pub fn undo(&mut self, change: &Change) -> Result<()> {
        if !self.timeline.log.get(change.index).is_some_and(|entry| Arc::ptr_eq(entry, &change.entry)) {
            return Err(Error::new("that edit is no longer part of this run"));
        }
        self.travel(Moment { tick: change.tick(), applied: change.index })?;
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
}
