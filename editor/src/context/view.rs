//! What the window knows of the simulation.

use std::path::PathBuf;
use std::sync::Arc;

use faunarium::internal::{
    Blueprint, ChangeKind, DeclaredKey, Heard, LogEntry, ModelFile, Settings, Shown, Snapshot, WindowWishes,
    fresh_seed,
};
use faunarium::{Error, Reloaded, Session};
use serde_json::Value as Json;

use super::inspection::Inspection;
use super::plot_data::{FamilyTree, GeneSummary, PlotData};
use super::speed::Speed;
use crate::gpu::RenderFrame;

/// The simulation at one moment between ticks.
pub struct View {
    pub model: Arc<ModelView>,
    pub settings: Arc<Settings>,
    pub seed: u64,
    pub tick: u64,
    /// The furthest tick of this branch of the run.
    pub last_tick: u64,
    /// How many times the world was set up again. Ids from different runs are unrelated.
    pub run: u64,
    /// How many requests have been dealt with.
    pub handled: u64,
    pub notifications: Vec<Notification>,

    /// The same allocation from view to view for as long as the world is unchanged.
    pub frame: Arc<RenderFrame>,
    pub shown: Vec<Shown>,
    pub inspection: Inspection,
    pub plots: PlotData,
    pub genes: Vec<GeneSummary>,
    pub family: Option<Arc<FamilyTree>>,
    pub log: Vec<LogEntry>,
    pub marks: Vec<(u64, ChangeKind)>,
    /// The last tick of each other branch.
    pub branches: Vec<u64>,

    pub playing: bool,
    pub awaits_key: bool,
    pub speed: Speed,
    pub pause_at: Option<u64>,
    /// Measured, so it is lower than `speed` when the model cannot keep up.
    pub ticks_per_second: Option<f64>,
    /// Why the scenario's stop condition ended the run.
    pub stopped: Option<String>,
    /// How far an animation's export has come, from 0 to 1.
    pub export_progress: Option<f32>,
    pub is_profiling: bool,

    /// Why the files as saved were refused. The old code is still in place.
    pub reload_error: Option<Error>,
    /// Why the run cannot go on.
    pub run_error: Option<Error>,
    /// Why a look or a display could not be drawn.
    pub viewing_error: Option<Error>,
    /// Why saving a file elsewhere will not be noticed.
    pub watch_error: Option<Error>,
    /// The simulation's thread panicked, and this view is its last.
    pub crashed: bool,
}

impl View {
    /// Whether it is a game that has yet to see its first key.
    pub fn waits_to_start(&self) -> bool {
        self.last_tick == 0
            && !self.playing
            && self.model.window.pause_at == Some(0)
            && !self.model.keys.is_empty()
    }

    /// A seed that is not this run's, short enough to read off the screen and type after `--seed`.
    pub fn another_seed(&self) -> u64 {
        const SEEDS: u64 = 1_000_000;
        (self.seed % SEEDS + 1 + fresh_seed() % (SEEDS - 1)) % SEEDS
    }

    /// The error that the user should see first.
    pub fn error(&self) -> Option<&Error> {
        self.reload_error.as_ref().or(self.run_error.as_ref()).or(self.viewing_error.as_ref())
    }
}

/// What changes only when the model's files do.
pub struct ModelView {
    pub name: String,
    pub blueprint: Arc<Blueprint>,
    pub window: WindowWishes,
    pub keys: Vec<DeclaredKey>,
    pub own_seed: Option<u64>,
    pub files: Vec<ModelFile>,
    pub snapshot: Snapshot,
    pub readme: Option<String>,
    /// The species that could be added to the scenario.
    pub offered: Vec<String>,
}

impl ModelView {
    pub fn of(session: &mut Session) -> Self {
        Self {
            name: session.name().to_owned(),
            blueprint: session.blueprint().clone(),
            window: session.window_wishes().clone(),
            keys: session.declared_keys(),
            own_seed: session.own_seed(),
            files: session.model_files(),
            snapshot: session.snapshot(),
            readme: session.readme(),
            offered: session.offered_species().into_iter().collect(),
        }
    }
}

/// Something that happened once.
pub enum Notification {
    Note(String),
    Problem(String),
    Reloaded(Reloaded),
    FilesChanged,
    /// An edit has changed the world for the first time.
    Edited(u64),
    /// The console's answer.
    Answer(Result<Vec<String>, String>),
    Moved(PathBuf),
    RunSaved(PathBuf),
    Start(Start),
    Profile(String),
    Heard(Vec<Heard>),
}

/// Agents and layers, as a scenario would hold them.
pub struct Start {
    /// Whether they replace the scenario's start, or add to it.
    pub whole: bool,
    pub agents: Vec<(String, Vec<Json>)>,
    pub layers: Vec<(String, Json)>,
}
