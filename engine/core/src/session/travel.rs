//! Moving through a run: on by a tick, back to any tick, and over to another branch.

use std::sync::Arc;

use super::checkpoints::Checkpoint;
use super::timeline::{ChangeKind, Entry, Moment};
use super::{Session, Timeline};
use crate::base::{Error, Result};
use crate::scenario::{self, CompiledModel, Files, Loader, Version};
use crate::script::ScriptOptions;

/// Ticks between checkpoints. A copy and a hash cost about as much as one tick.
const CHECKPOINT_INTERVAL: u64 = 64;
const MOST_BRANCHES: usize = 64;

impl Session {
    /// Runs one tick. After a rewind, it first repeats the changes that were made at this tick.
    ///
    /// If a script fails, the world is left as it was before the tick. It goes on past a stop
    /// condition if asked to: see [`Self::stopped`].
    pub fn step(&mut self) -> Result<()> {
        let tick = self.world.tick;
        while self.world.tick == tick {
            self.guarded(Self::go_on)?;
        }
        Ok(())
    }

    /// Goes to the world and the scripts as they were when a tick was reached. That may be any tick
    /// up to the furthest so far. Nothing is forgotten.
    pub fn rewind(&mut self, tick: u64) -> Result<()> {
        self.require_reached(tick)?;
        let floor = self.checkpoints.floor().filter(|floor| floor.tick == tick);
        self.travel(floor.unwrap_or(self.timeline.arrival(tick)))
    }

    /// The course that the run is on.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The courses that were left, by making a change in their past. The oldest is first.
    pub fn branches(&self) -> &[Timeline] {
        &self.branches
    }

    /// Goes to the end of one of [`Self::branches`]. The present course takes its place there.
    pub fn switch_branch(&mut self, index: usize) -> Result<()> {
        let fork = self.timeline.fork(self.branch_at(index)?);
        self.travel(fork)?;
        self.checkpoints.forget_after(fork);
        std::mem::swap(&mut self.timeline, &mut self.branches[index]);
        self.travel(self.timeline.end())
    }

    /// Roughly the memory that checkpoints take.
    pub fn history_bytes(&self) -> usize {
        self.checkpoints.bytes()
    }

    pub(super) fn branch_at(&self, index: usize) -> Result<&Timeline> {
        self.branches.get(index).ok_or_else(|| Error::new(format!("there is no branch {index}")))
    }

    pub(super) fn require_reached(&self, tick: u64) -> Result<()> {
        if tick > self.timeline.last_tick {
            return Err(Error::new(format!(
                "this run has not reached tick {tick}, only {}",
                self.timeline.last_tick
            )));
        }
        Ok(())
    }

    pub(super) fn now(&self) -> Moment {
        Moment { tick: self.world.tick, applied: self.applied }
    }

    /// Does work that may fail halfway, and then goes back to how things stood.
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.require_whole()?;
        let before = self.now();
        work(self).inspect_err(|error| {
            self.failure = Some(error.clone());
            if self.options.history > 0 {
                // If this fails too, the failure stays.
                self.travel(before).ok();
            }
        })
    }

    pub(super) fn require_whole(&self) -> Result<()> {
        let stuck = |error: Error| {
            error.note("with history off, the world stopped in the middle of that tick; rewind or restart")
        };
        self.failure.clone().map_or(Ok(()), |error| Err(stuck(error)))
    }

    /// Writes a change that has just been made into the log. In the past, that starts a branch.
    pub(super) fn record(&mut self, change: ChangeKind) {
        let now = self.now();
        if now != self.timeline.end() {
            self.abandon_future(true);
        }
        self.timeline.log.push(Arc::new(Entry { tick: now.tick, change }));
        self.applied += 1;
    }

    pub(super) fn abandon_future(&mut self, as_branch: bool) {
        if as_branch {
            self.branches.drain(..(self.branches.len() + 1).saturating_sub(MOST_BRANCHES));
            self.branches.push(self.timeline.clone());
            self.branches_made += 1;
        }
        self.timeline.cut(self.now());
        self.checkpoints.forget_after(self.now());
    }

    /// Goes to the next moment: a recorded change if one is due, and otherwise a tick.
    pub(super) fn go_on(&mut self) -> Result<()> {
        if let Some(entry) = self.timeline.due(self.now()) {
            match &entry.change {
                ChangeKind::Command(command) => self.apply(command).map(drop)?,
                ChangeKind::Reload(version) => {
                    let mut model = self.load_version(version)?;
                    let migration = model.fit(&self.world)?;
                    (self.world, self.compiled) = (model.adopt(migration, &self.world)?.0, model);
                }
            }
            self.applied += 1;
            return Ok(());
        }
        let is_due = |kept: &Checkpoint| self.world.tick >= kept.moment.tick + CHECKPOINT_INTERVAL;
        if self.checkpoints.latest_up_to(self.now()).is_none_or(is_due) {
            self.keep_checkpoint();
        }
        self.compiled.advance(&mut self.world)?;
        self.record_series()?;
        self.timeline.last_tick = self.timeline.last_tick.max(self.world.tick);
        Ok(())
    }

    pub(super) fn keep_checkpoint(&mut self) {
        if self.options.history > 0 {
            let moment = self.now();
            self.timeline.hashes.entry(moment).or_insert_with(|| self.world.hash());
            self.checkpoints.add(self.checkpoint(false), self.options.history);
        }
    }

    pub(super) fn checkpoint(&self, pinned: bool) -> Checkpoint {
        let (world, version) = (self.world.clone(), self.compiled.version.clone());
        Checkpoint { moment: self.now(), bytes: world.bytes(), world, version, pinned }
    }

    pub(super) fn record_series(&mut self) -> Result<()> {
        let records = self.world.user_records.of_last_tick();
        if self.options.records && !records.is_empty() {
            self.timeline.records.insert(self.world.tick, records.into());
        }
        if self.options.series {
            for (value, metric) in
                self.compiled.measure_all(&self.world)?.into_iter().zip(&self.compiled.metrics)
            {
                self.timeline.series.entry(metric.name.clone()).or_default().insert(self.world.tick, value);
            }
        }
        Ok(())
    }

    /// Rebuilds a moment of this timeline, in silence.
    pub(super) fn travel(&mut self, to: Moment) -> Result<()> {
        if let Some(floor) = self.checkpoints.floor().filter(|&floor| to < floor) {
            return Err(Error::new(format!("this run cannot go back before tick {}", floor.tick)).note(
                "it was saved there by a Faunarium that behaves differently, so its past cannot be repeated",
            ));
        }
        let _silence = self.scripts.silence();
        let outcome = self.step_back_before(to).and_then(|()| {
            while self.now() < to {
                self.go_on()?;
            }
            Ok(())
        });
        self.failure = outcome.clone().err();
        outcome
    }

    /// Goes to the nearest point at hand from which a moment can be reached.
    fn step_back_before(&mut self, to: Moment) -> Result<()> {
        let (now, kept) = (self.now(), self.checkpoints.latest_up_to(to));
        if self.failure.is_none() && now <= to && kept.is_none_or(|kept| kept.moment <= now) {
            return Ok(());
        }
        let version = kept.map_or(&self.timeline.origin, |kept| &kept.version);
        if *version != self.compiled.version {
            self.compiled = self.load_version(version)?;
        }
        (self.world, self.applied) = match kept {
            Some(kept) => (kept.world.clone(), kept.moment.applied),
            None => (self.compiled.set_up(self.timeline.seed)?, 0),
        };
        Ok(())
    }

    pub(super) fn load_version(&self, version: &Version) -> Result<CompiledModel> {
        self.load_version_with(version, &self.scripts)
    }

    pub(super) fn load_version_with(
        &self,
        version: &Version,
        scripts: &ScriptOptions,
    ) -> Result<CompiledModel> {
        let loader = Loader::of(Files::clone(&version.files), None);
        let mut model = scenario::load(loader, &version.overrides, scripts)?;
        model.share_with(&self.compiled);
        Ok(model)
    }
}
