//! Finding where a run's time goes.

mod advice;
mod report;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Session;
use crate::base::Result;
use crate::script::Measurements;
use crate::world::Blueprint;

/// The time that each phase, species and line took. It is measured on one thread.
pub struct Profile {
    measurements: Measurements,
    blueprint: Arc<Blueprint>,
    time: Duration,
}

/// One line of a script in a [`Profile`]. What it asks of the engine counts as its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProfiledLine {
    /// As errors name it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// What stood on it.
    pub text: String,
    /// Its share of all the time, from 0 to 1.
    pub share: f64,
    /// How often it ran. 0 if it holds no statement, as `end` does not.
    pub runs: u64,
    /// For one run, if it took long enough in all to tell.
    pub cost: Option<Duration>,
    /// Why it is slow, and what to write instead.
    pub advice: Option<&'static str>,
}

impl Session {
    /// Starts to measure the ticks that follow. Of runs that one process measures at once, only the first has its
    /// lines timed.
    pub fn begin_profile(&mut self) -> Result<()> {
        self.compiled.scripts.begin_profile(&self.world.blueprint)?;
        self.profiled_since = Some(Instant::now());
        Ok(())
    }

    /// Stops measuring, and gives what was found.
    pub fn end_profile(&mut self) -> Result<Profile> {
        let time = self.profiled_since.take().map(|began| began.elapsed()).unwrap_or_default();
        let measurements = self.compiled.scripts.end_profile(&self.world.blueprint)?;
        Ok(Profile { measurements, blueprint: self.world.blueprint.clone(), time })
    }

    /// Measures the coming ticks for about this long, and at least one, on a copy of the world. The run stays where it is.
    pub fn profile_ahead(&mut self, time: Duration) -> Result<Profile> {
        self.require_whole()?;
        let _silence = self.scripts.silence();
        let mut copy = self.world.clone();
        self.begin_profile()?;
        let began = Instant::now();
        let outcome = loop {
            let outcome = self.compiled.advance(&mut copy);
            if outcome.is_err() || began.elapsed() >= time {
                break outcome;
            }
            if copy.stopped.is_some() {
                copy = self.world.clone();
            }
        };
        let profile = self.end_profile();
        outcome.and(profile)
    }
}

impl Profile {
    /// The share of the scripts' time, from 0 to 1, that was spent in LuaJIT's interpreter.
    pub fn interpreted_share(&self) -> f64 {
        let lines = &self.measurements.lines;
        let samples: u64 = lines.iter().map(|line| line.samples).sum();
        lines.iter().map(|line| line.interpreted).sum::<u64>() as f64 / samples.max(1) as f64
    }

    /// Every line that ran, the costliest first.
    pub fn lines(&self) -> Vec<ProfiledLine> {
        const LEAST_SAMPLES: u64 = 3;
        let ticks = self.measurements.phases.values().map(|phase| phase.runs).max().unwrap_or(1);
        let lines = self.measurements.lines.iter().map(|line| {
            let share = line.samples as f64 / self.measurements.samples.max(1) as f64;
            let cost = (line.samples >= LEAST_SAMPLES && line.runs > 0)
                .then(|| self.time.mul_f64(share / line.runs as f64));
            ProfiledLine {
                file: line.site.file.clone(),
                line: line.site.line,
                text: line.site.text.clone(),
                share,
                runs: line.runs,
                cost,
                advice: advice::for_line(line, share, cost, line.runs / ticks),
            }
        });
        lines.collect()
    }

    /// The text that `--profile` prints.
    pub fn report(&self) -> String {
        report::text(self)
    }
}
