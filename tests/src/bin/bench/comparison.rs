//! Runs one model at one size on every side, taking turns.

use faunarium_tests::models::{Model, Size};

use crate::engine::WarmSession;
use crate::mesa::Mesa;
use crate::run::Run;
use crate::{Result, baseline};

/// No timed run uses this seed, so no side is warmed on the very run that it is timed on.
const WARM_UP_SEED: u64 = 0;

/// Each side's runs. A side that took no part has none.
pub struct Comparison {
    pub model: Model,
    pub size: Size,
    pub faunarium: Vec<Run>,
    pub faunarium_cold: Vec<Run>,
    pub rust: Vec<Run>,
    pub mesa: Vec<Run>,
}

impl Comparison {
    /// The sides take turns seed by seed, so that a busy spell on the machine slows them all.
    pub fn measure(model: Model, size: Size, runs: u64, mut mesa: Option<&mut Mesa>) -> Result<Comparison> {
        let mut comparison = Comparison {
            model,
            size,
            faunarium: Vec::new(),
            faunarium_cold: Vec::new(),
            rust: Vec::new(),
            mesa: Vec::new(),
        };
        if let Some(mesa) = &mut mesa {
            // The same code runs at both sizes, and the small one saves seconds.
            mesa.run(model, Size::Small, WARM_UP_SEED)?;
        }
        for seed in 1..=runs {
            comparison.time_faunarium(seed)?;
            if size == Size::Large {
                comparison.time_rust(seed)?;
            }
            if let Some(mesa) = &mut mesa {
                comparison.mesa.push(mesa.run(model, size, seed)?);
            }
        }
        Ok(comparison)
    }

    /// LuaJIT picks different traces in each VM, so each seed gets a fresh one.
    fn time_faunarium(&mut self, seed: u64) -> Result<()> {
        let (mut session, cold) = WarmSession::open(self.model, self.size, WARM_UP_SEED)?;
        self.faunarium_cold.push(cold);
        session.run(WARM_UP_SEED)?;
        self.faunarium.push(session.run(seed)?);
        Ok(())
    }

    /// Warms up each time, since the other sides have just emptied the processor's caches.
    fn time_rust(&mut self, seed: u64) -> Result<()> {
        let model = self.model;
        let run = |seed| Run::timed(|| Ok(baseline::run(model, model.ticks(), seed)));
        std::hint::black_box(run(WARM_UP_SEED)?);
        self.rust.push(run(seed)?);
        Ok(())
    }
}
