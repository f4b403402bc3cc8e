//! What one timed run gives, whichever side ran it.

use std::time::Instant;

use crate::Result;

/// How a run ended.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub agent_steps: u64,
    /// In the order of `Model::metric_names`.
    pub metrics: Vec<f64>,
}

pub struct Run {
    /// Set-up, every tick and the final metrics.
    pub seconds: f64,
    pub outcome: Outcome,
}

impl Run {
    pub fn timed(work: impl FnOnce() -> Result<Outcome>) -> Result<Run> {
        let start = Instant::now();
        let outcome = work()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(Run { seconds, outcome })
    }
}
