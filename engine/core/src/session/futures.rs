//! A second session on one of a run's courses, and tests of a run's metrics.

use std::sync::Arc;

use super::Session;
use super::timeline::Moment;
use crate::base::{Result, Source};
use crate::formats::yaml::{self, Document};
use crate::scenario;
use crate::script::ScriptOptions;

impl Session {
    /// A session of its own on the present course, or on one of [`Self::branches`], at the present tick if that
    /// course has reached it, and otherwise at its end. It has no branches, and prints nothing.
    pub fn fork(&self, branch: Option<usize>) -> Result<Self> {
        self.fork_with(branch, true)
    }

    /// A [fork](Self::fork) on the present course that prints as this one does.
    pub fn duplicate(&self) -> Result<Self> {
        self.fork_with(None, false)
    }

    /// Repeats the run so far on a copy, to find the series and records that the timeline lacks, as it does
    /// those from before a save. A past that cannot be repeated stays unknown.
    pub fn measure_past(&mut self) -> Result<()> {
        if self.checkpoints.floor().is_some() {
            return Ok(());
        }
        let mut copy = self.fork(None)?;
        copy.options = copy.options.series(true).records(true).history(0);
        copy.travel(Moment::default())?;
        copy.record_series()?;
        while copy.now() < self.timeline.end() {
            copy.go_on()?;
        }
        (self.timeline.series, self.timeline.records) = (copy.timeline.series, copy.timeline.records);
        Ok(())
    }

    fn fork_with(&self, branch: Option<usize>, is_silent: bool) -> Result<Self> {
        self.require_whole()?;
        let timeline = branch.map_or(Ok(&self.timeline), |index| self.branch_at(index))?;
        let scripts =
            ScriptOptions { silences: Arc::new(usize::from(is_silent).into()), ..self.scripts.clone() };
        let compiled = self.load_version_with(&self.compiled.version, &scripts)?;
        let mut fork =
            Self::assemble(self.library.clone(), &self.options, scripts, compiled, self.world.clone());
        (fork.timeline, fork.applied) = (self.timeline.clone(), self.applied);
        (fork.draft, fork.draft_files) = (self.draft.clone(), self.draft_files.clone());
        fork.offered.clone_from(&self.offered);
        if branch.is_none() {
            fork.checkpoints = self.checkpoints.needed_for(self.now());
            return Ok(fork);
        }
        let parting = self.timeline.fork(timeline);
        fork.checkpoints = self.checkpoints.needed_for(parting);
        fork.travel(parting)?;
        fork.timeline = timeline.clone();
        fork.scrub(self.tick())?;
        Ok(fork)
    }

    /// Keeps the present course among [`Self::branches`], as a change in its past would, and forgets its future.
    pub fn branch(&mut self) {
        self.abandon_future(true);
    }

    /// Whether the metrics pass a test, which is written as a scenario's `stop`: `wolf < 10 and tick > 50`.
    pub fn passes(&mut self, test: &str) -> Result<bool> {
        let source = Source { name: "test".into(), text: yaml::flow(&test.into()) };
        let document = Document::new(source.clone(), yaml::parse(&source, &self.scripts.limits)?);
        let tests = scenario::stop_conditions(
            &document.root().called("test"),
            &self.compiled.metrics,
            self.compiled.blueprint.calendar,
        )?;
        tests
            .iter()
            .try_fold(false, |passes, test| Ok(passes || self.compiled.holds(&self.world, &test.condition)?))
    }
}
