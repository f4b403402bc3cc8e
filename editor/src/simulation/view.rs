//! What the window knows of the simulation.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use faunarium::internal::Scene;
use faunarium::{Error, Reloaded};

use super::{History, Speed};

/// The simulation at one moment between ticks.
pub struct View {
    pub name: String,
    pub seed: u64,
    pub tick: u64,
    /// How many times the world was set up again. Ids from different runs are unrelated.
    pub run: u64,
    /// The same allocation from view to view for as long as the world is unchanged.
    pub scene: Arc<Scene>,
    pub history: History,

    pub playing: bool,
    pub speed: Speed,
    /// Measured, so it is lower than `speed` when the model cannot keep up.
    pub ticks_per_second: Option<f64>,
    /// Why the scenario's stop condition ended the run.
    pub stopped: Option<String>,

    pub files: Vec<PathBuf>,
    pub last_reload: Option<Reload>,
    /// Why the files as saved were refused. The old code is still in place.
    pub reload_error: Option<Error>,
    /// Why the run cannot go on.
    pub run_error: Option<Error>,
    /// Why saving a file will not be noticed.
    pub watch_error: Option<Error>,
    /// The simulation's thread panicked, and this view is its last.
    pub crashed: bool,
}

/// A reload that worked.
#[derive(Clone)]
pub struct Reload {
    pub at: Instant,
    pub outcome: Reloaded,
}
