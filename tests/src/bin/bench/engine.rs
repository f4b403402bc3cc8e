//! Faunarium's side of the benchmark.

use std::time::Instant;

use faunarium::Session;
use faunarium_tests::models::{Model, Size};

use crate::Result;
use crate::run::{Outcome, Run};

/// A session whose Lua VM has already run the model.
pub struct WarmSession {
    model: Model,
    session: Session,
}

impl WarmSession {
    /// Also gives the cold run: reading the files, starting a VM, and running while it compiles.
    pub fn open(model: Model, size: Size, seed: u64) -> Result<(WarmSession, Run)> {
        let start = Instant::now();
        let session = Session::open(model.name(), &model.options(size).seed(seed))?;
        let mut warm = WarmSession { model, session };
        let outcome = warm.finish()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((warm, Run { seconds, outcome }))
    }

    pub fn run(&mut self, seed: u64) -> Result<Run> {
        Run::timed(|| {
            self.session.restart(seed)?;
            self.finish()
        })
    }

    fn finish(&mut self) -> Result<Outcome> {
        let model = self.model;
        model.run(&mut self.session)?;
        let names = self.session.metric_names();
        let values = self.session.metrics()?;
        let value_of = |wanted: &&str| {
            let column = names.iter().position(|name| name == wanted);
            column
                .and_then(|column| values[column])
                .ok_or_else(|| format!("the scenario {model} gave no metric `{wanted}`").into())
        };
        let metrics = model.metric_names().iter().map(value_of);
        Ok(Outcome { agent_steps: self.session.agent_steps(), metrics: metrics.collect::<Result<_>>()? })
    }
}
