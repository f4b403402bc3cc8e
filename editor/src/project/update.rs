//! A frame's work: taking the simulation's news, and carrying out the panels' actions.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::Context;
use faunarium::Error;

use super::state::Project;
use crate::context::{Action, ConsoleLine, News, Pane, Request};

impl Project {
    /// Takes the simulation's latest view, and queues what its news calls for.
    pub fn begin_frame(&mut self, actions: &mut Vec<Action>) {
        let news = self.simulation.refresh();
        let model = self.view().model.clone();
        let run = self.view().run;
        if !Arc::ptr_eq(&model, &self.seen_model) {
            let before = self.state.documents.scenario().text.clone();
            self.state.documents.follow(&model.files);
            self.undo.rebase(&before, &self.state.documents.scenario().text);
        }
        if run != self.seen_run {
            self.undo.forget_world();
            self.state.select(Vec::new());
        }
        self.seen_model = model;
        self.seen_run = run;

        actions.extend(news.into_iter().filter_map(|news| self.handle_news(news)));
        self.state.printed.extend(self.printed.lock().iter_mut().flat_map(|lines| lines.drain(..)));
        self.state.forget_old_lines();
        (self.state.query.genes, self.state.query.family) = (None, None);
        self.state.code_shows_error = [false, self.state.code_shows_error[0]];
    }

    fn handle_news(&mut self, news: News) -> Option<Action> {
        match news {
            News::Note(text) => return Some(Action::Note(text)),
            News::Problem(text) => return Some(Action::Problem(text)),
            News::Reloaded(reloaded) => {
                // The user has just seen the form's edit take effect.
                let is_draft = |name: &&String| {
                    self.sent_draft.is_some() && self.state.documents.scenario().is_named(name)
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
            News::FilesChanged => self.state.documents.check_disk(),
            News::Edited(id) => self.undo.confirm(id),
            News::Answer(Ok(lines)) => self.state.console.extend(lines.into_iter().map(ConsoleLine::Answer)),
            News::Answer(Err(report)) => self.state.console.push_back(ConsoleLine::Error(report)),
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
            News::Heard(heard) => self.state.heard.extend(heard),
            News::Profile(report) => self.state.profile = Some(report),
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
            Action::Screenshot => self.state.screenshot_requested = true,
            Action::ShowError => {
                if let Some((file, line)) = self.simulation.view().error().and_then(Error::location)
                    && let Some(key) = self.state.documents.named(file)
                {
                    (self.state.open_document, self.state.go_to_line) = (key, Some(line));
                }
                rest.push(Action::Reveal(Pane::Scripts));
            }
            other => rest.push(other),
        }
        rest.extend(outcome.err().map(Action::Problem));
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        if !ctx.input(|input| input.pointer.any_down()) {
            self.undo.end_gesture();
            // Half-typed text is no draft.
            if self.needs_reload || !self.state.is_typing_code {
                let had_draft = self.sent_draft.is_some();
                self.send_draft();
                // With the draft gone, the file may hold what someone else has written.
                self.needs_reload |= had_draft && self.sent_draft.is_none();
            }
            if std::mem::take(&mut self.needs_reload) {
                self.simulation.send(Request::Reload { confirm: false });
            }
        }
        if self.state.query != self.sent_query {
            self.sent_query = self.state.query.clone();
            self.simulation.send(Request::SetQuery(self.sent_query.clone()));
        }
        self.autosave(ctx);
    }
}
