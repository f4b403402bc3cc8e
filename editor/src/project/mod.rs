//! One open model: its simulation, its documents, and the one place where the panels' actions are carried out.

mod action;
mod desk;
mod documents;
mod saving;
mod text_file;
mod undo;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use eframe::egui::Context;
use faunarium::internal::Shown;
use faunarium::{Error, Options, Session};

pub use action::{Action, Change, Departure};
pub use desk::{ConsoleLine, Desk, KeptGenome, Tool};
pub use documents::Documents;
pub use text_file::{read as read_text, write as write_text};
use undo::UndoStack;

use crate::audio::Cue;
use crate::panels::{Bench, Pane};
use crate::recovery::Recovery;
use crate::simulation::{Interest, News, Request, Simulation, View};

/// More than the log would keep.
const MOST_PRINTED: usize = 4000;

/// A session, with what is needed to show it.
pub struct Opened {
    session: Session,
    /// The file that it resumes, and how to open that again.
    save: Option<(PathBuf, Options)>,
    source: PathBuf,
    printed: Arc<Mutex<Vec<String>>>,
}

impl Opened {
    pub fn open(source: &Path, options: &Options) -> Result<Self, Error> {
        let printed = Arc::<Mutex<Vec<String>>>::default();
        let sink = printed.clone();
        let save = faunarium::internal::is_save(source).then(|| (source.to_owned(), options.clone()));
        let options = options.clone().lineage(true).on_print(move |line| {
            if let Some(mut lines) = sink.lock().ok().filter(|lines| lines.len() < MOST_PRINTED) {
                lines.push(line.to_owned());
            }
        });
        let session = Session::open(source, &options)?;
        let source =
            if source.exists() { std::path::absolute(source).unwrap_or_default() } else { source.to_owned() };
        Ok(Self { session, save, source, printed })
    }

    pub(crate) fn source(&self) -> &Path {
        &self.source
    }

    /// For a run that was recovered: what it was first opened from.
    pub(crate) fn known_as(self, source: PathBuf) -> Self {
        Self { source, ..self }
    }
}

pub struct Project {
    /// A path, or a scenario's name.
    pub source: PathBuf,
    pub desk: Desk,
    pub undo: UndoStack,
    pub recovery: Recovery,
    simulation: Simulation,
    printed: Arc<Mutex<Vec<String>>>,
    /// What the simulation was last told, and the model and run that were last seen.
    sent_interest: Interest,
    sent_draft: Option<String>,
    seen: (Arc<crate::simulation::ModelView>, u64),
    /// Whether the files, or the draft, have changed in a way that only a reload can bring in.
    owes_reload: bool,
    after_moving: Option<Action>,
    /// The edits to the world that have been saved in some way.
    kept_edits: Vec<u64>,
    safeguard: saving::Safeguard,
}

impl Project {
    pub fn new(opened: Opened, recovery: Recovery, context: &Context) -> Self {
        let (context, playing) = (context.clone(), opened.session.tick() == 0);
        let simulation =
            Simulation::start(opened.session, opened.save, playing, move || context.request_repaint());
        let model = simulation.view().model.clone();
        let all = &model.blueprint.species;
        let species = all.iter().find(|species| species.layout.has_genes).or(all.first());
        Self {
            source: opened.source,
            desk: Desk::new(
                Documents::new(&model.files),
                species.map(|species| species.name.clone()).unwrap_or_default(),
            ),
            undo: UndoStack::default(),
            recovery,
            simulation,
            printed: opened.printed,
            sent_interest: Interest::default(),
            sent_draft: None,
            seen: (model, 0),
            owes_reload: false,
            after_moving: None,
            kept_edits: Vec::new(),
            safeguard: saving::Safeguard::default(),
        }
    }

    pub fn view(&self) -> &View {
        self.simulation.view()
    }

    pub fn is_caught_up(&self) -> bool {
        self.simulation.is_caught_up() && !self.owes_reload
    }

    pub fn bench<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> Bench<'a> {
        Bench {
            is_caught_up: self.is_caught_up(),
            view: self.simulation.view(),
            desk: &mut self.desk,
            actions,
        }
    }

    /// Takes the simulation's latest view, and queues what its news calls for.
    pub fn begin_frame(&mut self, actions: &mut Vec<Action>) {
        let news = self.simulation.refresh();
        let (model, run) = (self.view().model.clone(), self.view().run);
        if !Arc::ptr_eq(&model, &self.seen.0) {
            let before = self.desk.documents.scenario().text.clone();
            self.desk.documents.follow(&model.files);
            self.undo.rebase(&before, &self.desk.documents.scenario().text);
        }
        if run != self.seen.1 {
            self.undo.forget_world();
            self.desk.select(Vec::new());
        }
        self.seen = (model, run);
        actions.extend(news.into_iter().filter_map(|news| self.hear(news)));
        self.desk.printed.extend(self.printed.lock().iter_mut().flat_map(|lines| lines.drain(..)));
        self.desk.forget_old_lines();
        (self.desk.interest.genes, self.desk.interest.family) = (None, None);
        self.desk.code_shows_error = [false, self.desk.code_shows_error[0]];
    }

    fn hear(&mut self, news: News) -> Option<Action> {
        match news {
            News::Note(text) => return Some(Action::Note(text)),
            News::Problem(text) => return Some(Action::Problem(text)),
            News::Reloaded(reloaded) => {
                // The user has just seen the form's edit take effect.
                let is_draft = |name: &&String| {
                    self.sent_draft.is_some() && self.desk.documents.scenario().is_named(name)
                };
                let names: Vec<_> = reloaded
                    .changed
                    .iter()
                    .filter(|name| !is_draft(name))
                    .filter_map(|name| Path::new(name).file_name()?.to_str())
                    .collect();
                let headline = match names.len() {
                    0 if reloaded.changed.is_empty() && reloaded.notes.is_empty() => {
                        Some("No file has changed".to_owned())
                    }
                    0 => None,
                    _ => Some(format!("Reloaded {}", names.join(", "))),
                };
                let lines: Vec<String> = headline.into_iter().chain(reloaded.notes).collect();
                return (!lines.is_empty()).then(|| Action::Note(lines.join("\n")));
            }
            News::FilesChanged => self.desk.documents.check_disk(),
            News::Edited(id) => self.undo.confirm(id),
            News::Answer(Ok(lines)) => self.desk.console.extend(lines.into_iter().map(ConsoleLine::Answer)),
            News::Answer(Err(report)) => self.desk.console.push_back(ConsoleLine::Error(report)),
            News::Moved(folder) => {
                (self.source, self.sent_draft) = (folder, None);
                return self.after_moving.take().or(Some(Action::Save));
            }
            News::RunSaved(path) => {
                self.kept_edits = self.undo.world_edits().collect();
                return Some(Action::Note(format!("Saved the run in {}", path.display())));
            }
            News::Start(start) => {
                return Some(self.adopt_start(start).map_or_else(Action::Problem, Action::Note));
            }
            News::Heard(heard) => self.desk.heard.extend(heard),
            News::Profile(report) => self.desk.profile = Some(report),
        }
        None
    }

    /// Carries out an action, or if it is the window's business, passes it on in `rest`.
    pub fn perform(&mut self, action: Action, rest: &mut Vec<Action>) {
        let mut outcome = Ok(());
        match action {
            Action::Request(request) => self.request(request),
            Action::Edit(label, change) => outcome = self.edit(label, change),
            Action::Undo => rest.extend(self.step_through_edits(false)),
            Action::Redo => rest.extend(self.step_through_edits(true)),
            Action::Save => outcome = self.save(rest),
            Action::NewSpecies(name) => outcome = self.new_species(name, rest),
            Action::NewRules => outcome = self.new_rules(rest),
            Action::Photograph => self.desk.wants_photograph = true,
            Action::ShowError => {
                if let Some((file, line)) = self.simulation.view().error().and_then(Error::location)
                    && let Some(key) = self.desk.documents.named(file)
                {
                    (self.desk.open_document, self.desk.go_to_line) = (key, Some(line));
                }
                rest.push(Action::Reveal(Pane::Scripts));
            }
            other => rest.push(other),
        }
        rest.extend(outcome.err().map(Action::Problem));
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
        Cue { ear: self.desk.ear, events: std::mem::take(&mut self.desk.heard), loops, volume }
    }

    pub fn request(&mut self, request: Request) {
        if matches!(request, Request::Restart { .. } | Request::Reload { .. }) {
            self.send_draft();
        }
        self.simulation.send(request);
    }

    pub fn reload_soon(&mut self) {
        self.owes_reload = true;
    }

    fn send_draft(&mut self) {
        let scenario = self.desk.documents.scenario();
        let draft = (scenario.is_unsaved() || scenario.file.path.is_none()).then(|| scenario.text.clone());
        if draft != self.sent_draft {
            self.sent_draft.clone_from(&draft);
            self.simulation.send(Request::Draft(draft));
        }
    }

    pub fn end_frame(&mut self, context: &Context) {
        if !context.input(|input| input.pointer.any_down()) {
            self.undo.end_gesture();
            // Half-typed text is no draft.
            if self.owes_reload || !self.desk.is_typing_code {
                let had_draft = self.sent_draft.is_some();
                self.send_draft();
                // With the draft gone, the file may hold what someone else has written.
                self.owes_reload |= had_draft && self.sent_draft.is_none();
            }
            if std::mem::take(&mut self.owes_reload) {
                self.simulation.send(Request::Reload { confirm: false });
            }
        }
        if self.desk.interest != self.sent_interest {
            self.sent_interest = self.desk.interest.clone();
            self.simulation.send(Request::Look(self.sent_interest.clone()));
        }
        self.safeguard(context);
    }
}
