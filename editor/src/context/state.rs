//! What the panels share that is no part of the simulation: the selection, the tool in hand, and so on.

use std::collections::VecDeque;
use std::path::PathBuf;

use faunarium::model::CameraKind;
use faunarium::state::Heard;

use super::documents::Documents;
use super::request::ViewQuery;
use super::turn::{Turn, TurnCursor};
use super::view::{Measured, Mistake, View};
use super::viewport::Viewport;
use crate::audio::Listener;
use crate::gpu::{Quality, TextureCache};
use crate::storage::Scores;
use crate::sweep::Sweep;

const MAX_LINES: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Move,
    Spawn,
    Erase,
    Paint,
    Link,
}

/// A genome that has been taken from an organism or a file, to spawn more from.
#[derive(Clone, PartialEq)]
pub struct StoredGenome {
    pub name: String,
    pub text: String,
}

#[derive(Clone, PartialEq)]
pub enum ConsoleLine {
    Typed(String),
    Answer(String),
    Error(String),
}

pub struct EditorState {
    pub documents: Documents,
    pub textures: TextureCache,
    /// Panels fill in the parts that last one frame: see [`Self::begin_frame`].
    pub query: ViewQuery,
    pub follows_selection: bool,
    pub is_world_hidden: bool,
    /// In a 3D world, if the user has chosen one.
    pub camera: Option<CameraKind>,
    pub quality: Option<Quality>,
    pub screenshot_requested: bool,
    pub listener: Listener,
    /// The sounds that are yet to be played.
    pub heard: Vec<Heard>,
    pub scores: Scores,
    pub sweep: Sweep,
    /// Where results go for a model that has no folder.
    pub models_folder: PathBuf,

    /// Whether only the class's screen and tools are on show.
    pub is_for_class: bool,
    /// If the scenario's start has been changed since this run began, the seed to restart with.
    pub pending_restart: Option<u64>,
    pub turn_cursor: TurnCursor,

    pub tool: Tool,
    /// The species that is spawned, and whose genes are on show.
    pub species: String,
    /// The scenario's table that is on show.
    pub table: String,
    pub genomes: Vec<StoredGenome>,
    /// Which of them the spawn tool uses, if not the standard one.
    pub genome: Option<usize>,

    /// The document on show, and a line to go to in it.
    pub open_document: PathBuf,
    pub go_to_line: Option<usize>,
    pub is_typing_code: bool,
    /// Whether the code panel has shown the error in full, in this frame and in the last.
    pub code_shows_error: [bool; 2],
    pub mistakes: Vec<Mistake>,
    /// Words for the Reference panel to search for.
    pub look_up: Option<String>,
    pub console: VecDeque<ConsoleLine>,
    /// What has been typed in the console, in any model. The latest is last.
    pub console_history: Vec<String>,
    pub printed: VecDeque<String>,
    pub profile: Option<Measured>,
    pub is_profiling: bool,
    /// What the world's camera saw last, for pictures.
    pub viewport: Option<Viewport>,
}

impl EditorState {
    pub fn new(mut documents: Documents, species: String) -> Self {
        // Which script is whose is read from the scenario.
        documents.tree();
        let first = || documents.all.iter().find(|document| document.is_lua());
        let script = documents.script_of(&species).or_else(first);
        Self {
            open_document: script.unwrap_or(documents.scenario()).key().to_owned(),
            documents,
            textures: TextureCache::default(),
            query: ViewQuery::default(),
            follows_selection: false,
            is_world_hidden: false,
            camera: None,
            quality: None,
            screenshot_requested: false,
            listener: Listener::default(),
            heard: Vec::new(),
            scores: Scores::default(),
            sweep: Sweep::default(),
            models_folder: PathBuf::new(),
            is_for_class: false,
            pending_restart: None,
            turn_cursor: TurnCursor::default(),
            tool: Tool::Select,
            species,
            table: String::new(),
            genomes: Vec::new(),
            genome: None,
            go_to_line: None,
            is_typing_code: false,
            code_shows_error: [false; 2],
            mistakes: Vec::new(),
            look_up: None,
            console: VecDeque::new(),
            console_history: Vec::new(),
            printed: VecDeque::new(),
            profile: None,
            is_profiling: false,
            viewport: None,
        }
    }

    /// Whether the world is seen from within, and not from above. A landscape always is.
    pub fn shows_3d(&self, view: &View) -> bool {
        view.model.space.dimensions() == 3 && self.camera(view) != CameraKind::Above
    }

    pub fn camera(&self, view: &View) -> CameraKind {
        let wanted = self.camera.unwrap_or(view.model.window.camera);
        if wanted == CameraKind::Above && view.model.landscape.is_some() { CameraKind::Orbit } else { wanted }
    }

    pub fn select(&mut self, agents: Vec<u64>) {
        self.query.selection = agents;
        self.query.cell = None;
    }

    /// A genome that was chosen goes with the old species.
    pub fn choose_species(&mut self, species: String) {
        self.species = species;
        self.genome = None;
    }

    /// Takes up the spawn tool with a genome.
    /// The open document's place among them all.
    pub fn open_index(&self) -> usize {
        self.documents.all.iter().position(|document| document.key() == self.open_document).unwrap_or(0)
    }

    /// Opens the file that a message calls `file`, at a line.
    pub fn go_to(&mut self, file: &str, line: usize) {
        if let Some(key) = self.documents.named(file) {
            self.open_document = key;
            self.go_to_line = Some(line);
        }
    }

    /// Opens a document at the line that holds a byte.
    pub fn go_to_byte(&mut self, key: PathBuf, byte: usize) {
        self.go_to_line =
            self.documents.get(&key).map(|document| document.text[..byte].matches('\n').count() + 1);
        self.open_document = key;
    }

    pub fn store_genome(&mut self, genome: StoredGenome) {
        self.genomes.retain(|kept| kept.name != genome.name);
        self.genomes.push(genome);
        self.genome = Some(self.genomes.len() - 1);
        self.tool = Tool::Spawn;
    }

    /// The selected agent's turn if it is on show, and the row that has been stepped to.
    pub fn turn<'a>(&self, view: &'a View) -> Option<(&'a Turn, usize)> {
        let turn = view.turn.as_deref()?.as_ref().ok()?;
        (self.turn_cursor.turn == (turn.trace.agent, turn.trace.tick)).then_some((turn, self.turn_cursor.row))
    }

    /// Forgets what lasts one frame, and old lines.
    pub fn begin_frame(&mut self) {
        self.query.genes = None;
        self.query.family = None;
        self.query.lines = None;
        self.query.spread = None;
        self.query.traces = false;
        self.code_shows_error = [false, self.code_shows_error[0]];
        self.console.drain(..self.console.len().saturating_sub(MAX_LINES));
        self.printed.drain(..self.printed.len().saturating_sub(MAX_LINES));
    }
}
