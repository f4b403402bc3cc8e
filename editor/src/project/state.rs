//! What is kept for an open model.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use eframe::egui::Context;
use faunarium::Source;
use faunarium::state::Shown;

use super::opened::Opened;
use super::start::UsedStart;
use super::undo::UndoStack;
use crate::audio::Cue;
use crate::context::{Action, Documents, EditorState, PanelContext, Request, Sources, View, ViewQuery};
use crate::simulation::Simulation;
use crate::storage::Recovery;

pub struct Project {
    /// A path, or a scenario's name.
    pub source: PathBuf,
    pub state: EditorState,
    pub undo: UndoStack,
    pub recovery: Recovery,
    pub(super) simulation: Simulation,
    pub(super) printed: Arc<Mutex<Vec<String>>>,
    /// What the simulation was last told.
    pub(super) sent_query: ViewQuery,
    pub(super) sent_draft: Option<String>,
    pub(super) sent_files: Vec<Source>,
    /// The model and the run that were last seen.
    pub(super) seen_sources: Arc<Sources>,
    pub(super) seen_run: u64,
    /// Whether the files, or the draft, have changed in a way that only a reload can bring in.
    pub(super) needs_reload: bool,
    pub(super) after_moving: Option<Action>,
    /// What to say once the reload that follows a save is known to have worked.
    pub(super) saved_note: Option<String>,
    /// A new species, to take in hand once the model has it.
    pub(super) awaited_species: Option<String>,
    pub(super) used_start: UsedStart,
    /// Whether this run came from a file with edits of its own, which undo knows nothing of.
    pub(super) has_earlier_edits: bool,
    /// The edits to the world that have been saved in some way.
    pub(super) saved_edits: Vec<u64>,
    /// When the texts were last written for recovery.
    pub(super) texts_autosaved: Option<Instant>,
    /// When the run was, and with which edits.
    pub(super) run_autosaved: Option<(Instant, Vec<u64>)>,
}

impl Project {
    pub fn new(opened: Opened, recovery: Recovery, ctx: &Context) -> Self {
        let ctx = ctx.clone();
        let model = opened.session.model();
        let has_earlier_edits = opened.session.timeline().changes().next().is_some();
        let is_empty = model.metrics.is_empty() && model.layers.is_empty();
        let playing = opened.session.tick() == 0 && !is_empty && !model.window.is_for_class;
        let simulation =
            Simulation::start(opened.session, opened.save, playing, move || ctx.request_repaint());
        let sources = simulation.view().sources.clone();
        let all = &model.species;
        let species = all.iter().find(|species| species.has_genes()).or(all.first());
        let species = species.map(|species| species.name.clone()).unwrap_or_default();
        let mut state = EditorState::new(Documents::new(&sources.files), species);
        state.is_for_class = model.window.is_for_class;
        Self {
            source: opened.source,
            state,
            undo: UndoStack::default(),
            recovery,
            simulation,
            printed: opened.printed,
            sent_query: ViewQuery::default(),
            sent_draft: None,
            sent_files: Vec::new(),
            seen_sources: sources,
            seen_run: 0,
            needs_reload: false,
            after_moving: None,
            saved_note: None,
            awaited_species: None,
            used_start: UsedStart::default(),
            has_earlier_edits,
            saved_edits: Vec::new(),
            texts_autosaved: None,
            run_autosaved: None,
        }
    }

    pub fn view(&self) -> &View {
        self.simulation.view()
    }

    pub fn is_caught_up(&self) -> bool {
        self.simulation.is_caught_up() && !self.needs_reload
    }

    pub fn panel_context<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> PanelContext<'a> {
        PanelContext {
            is_caught_up: self.is_caught_up(),
            view: self.simulation.view(),
            state: &mut self.state,
            actions,
        }
    }

    /// What is to be heard now.
    pub fn cue(&mut self, volume: f32) -> Cue {
        let view = self.simulation.view();
        let looped = |shown: &Shown| {
            if let Shown::Loop { sound, volume, pitch } = *shown {
                Some((sound, volume, pitch))
            } else {
                None
            }
        };
        let loops = view.shown.iter().filter(|_| view.playing).filter_map(looped).collect();
        let events = self.state.heard.drain(..).map(|heard| (heard.sound, heard.place)).collect();
        Cue { listener: self.state.listener, events, loops, volume }
    }

    pub fn request(&mut self, request: Request) {
        if matches!(request, Request::Restart { .. } | Request::Reload { .. }) {
            self.send_draft();
        }
        if matches!(request, Request::Restart { .. }) {
            self.accept_start();
            self.has_earlier_edits = false;
        }
        self.simulation.send(request);
    }

    pub fn reload_soon(&mut self) {
        self.needs_reload = true;
    }

    /// Takes the scenario's start, as it stands, for that of the run.
    pub(super) fn accept_start(&mut self) {
        self.used_start = UsedStart::default();
        self.follow_start();
    }

    pub(super) fn follow_start(&mut self) {
        if let Ok(tree) = &*self.state.documents.tree() {
            let seed = self.used_start.new_seed(tree).unwrap_or(self.view().seed);
            self.state.pending_restart = self.used_start.differs_from(tree).then_some(seed);
        }
    }

    pub(super) fn send_draft(&mut self) {
        let files = self.state.documents.drafts();
        if files != self.sent_files {
            self.sent_files.clone_from(&files);
            self.simulation.send(Request::DraftFiles(files));
            self.needs_reload = true;
        }
        let scenario = self.state.documents.scenario();
        let draft = (scenario.is_unsaved() || scenario.file.path.is_none()).then(|| scenario.text.clone());
        if draft != self.sent_draft {
            self.sent_draft.clone_from(&draft);
            self.simulation.send(Request::Draft(draft));
        }
    }
}
