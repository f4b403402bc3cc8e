//! What the window knows of the simulation.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use faunarium::model::{File, Model, Param};
use faunarium::state::{Heard, LogEntry, Shown};
use faunarium::{Error, FieldChange, Hit, ProfiledLine, Reloaded, Session, Value};
use rand::RngExt;
use rand::rngs::SmallRng;
use serde_json::Value as Json;

use super::inspection::Inspection;
use super::plot_data::{FamilyTree, Histogram, Legend, LineSizes, MarkedLine, PlotData, Spread};
use super::speed::Speed;
use super::turn::Turn;
use crate::gpu::RenderFrame;

/// The simulation at one moment between ticks.
pub struct View {
    pub model: Arc<Model>,
    pub sources: Arc<Sources>,
    /// The present value of every parameter, by its path.
    pub params: HashMap<String, Value>,
    /// The paths of those that the user has set while running.
    pub edited_params: Vec<String>,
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
    /// For each species, what its colour function has been found to show.
    pub legends: Vec<Option<Legend>>,
    pub shown: Vec<Shown>,
    pub inspection: Inspection,
    pub plots: PlotData,
    pub genes: Vec<Histogram>,
    pub spread: Option<Spread>,
    pub family: Option<Arc<FamilyTree>>,
    pub line_sizes: Option<Arc<LineSizes>>,
    pub marked_line: Option<MarkedLine>,
    /// The selected agent's next turn, or why it has none.
    pub turn: Option<Arc<Result<Turn, String>>>,
    /// Whether each of the query's tests passes, or why it cannot be read.
    pub tests: Vec<Result<bool, String>>,
    pub log: Vec<LogEntry>,
    /// The tables that scripts have written records in.
    pub record_tables: Vec<String>,
    pub marks: Vec<(u64, MarkKind)>,
    /// The name of the course that the run is on.
    pub future_name: String,
    /// Whether the user has named any course, and so would miss the others.
    pub has_named_futures: bool,
    /// The other courses, in the order of the session's branches.
    pub futures: Vec<Future>,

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

    /// Each is a whole report.
    pub warnings: Vec<String>,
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
            && self.model.keys.iter().any(|key| key.action.is_none())
    }

    /// A seed that is not this run's, short enough to read off the screen and type after `--seed`.
    pub fn another_seed(&self) -> u64 {
        const SEEDS: u64 = 1_000_000;
        let offset = rand::make_rng::<SmallRng>().random_range(1..SEEDS);
        (self.seed % SEEDS + offset) % SEEDS
    }

    /// The present value of one of the model's parameters.
    pub fn value_of<'a>(&'a self, param: &'a Param) -> &'a Value {
        self.params.get(&param.path).unwrap_or(&param.default)
    }

    /// The error that the user should see first.
    pub fn error(&self) -> Option<&Error> {
        self.reload_error.as_ref().or(self.run_error.as_ref()).or(self.viewing_error.as_ref())
    }
}

/// A course that the run has left.
pub struct Future {
    pub name: String,
    pub last_tick: u64,
    pub is_compared: bool,
    /// Its world, if that is shown beside the present one.
    pub frame: Option<Arc<RenderFrame>>,
}

impl Future {
    /// How many can be compared with the present one.
    pub const MAX_COMPARED: usize = 3;
}

/// What a check of unsaved text found.
#[derive(Clone)]
pub struct Mistake {
    pub error: Error,
    pub is_warning: bool,
}

/// What the model is made from, and what could be added to it.
pub struct Sources {
    pub files: Vec<File>,
    pub readme: Option<String>,
    pub offered_species: Vec<String>,
}

impl Sources {
    pub fn of(session: &mut Session) -> Self {
        Self {
            files: session.model_files(),
            readme: session.readme(),
            offered_species: session.offered_species().into_iter().collect(),
        }
    }

    /// It changes with any of the files on disk, or when one appears that would stand for a built-in one.
    pub fn disk_digest(&self) -> u64 {
        let folder = self.files[0].path.as_deref().and_then(Path::parent);
        let mut hasher = DefaultHasher::new();
        for file in &self.files {
            let path = file.path.clone().or_else(|| Some(folder?.join(&file.local_path)));
            path.and_then(|path| std::fs::read(path).ok()).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// What a mark on the timeline stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    Edit,
    Reload,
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
    Profile(Measured),
    Heard(Vec<Heard>),
    Checked(Vec<Mistake>),
    /// Playing has paused before a tick that would reach a breakpoint.
    Hit(Hit),
    /// The run has gone back to just before this change to this agent.
    Found(u64, FieldChange),
}

/// What a profile found.
pub struct Measured {
    pub report: String,
    pub lines: Vec<ProfiledLine>,
}

/// Agents and layers, as a scenario would hold them.
pub struct Start {
    /// Whether they replace the scenario's start, or add to it.
    pub whole: bool,
    pub agents: Vec<(String, Vec<Json>)>,
    pub layers: Vec<(String, Json)>,
}
