//! A frame's work: taking the simulation's notifications, and carrying out the panels' actions.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::Context;
use faunarium::{Error, Reloaded};

use super::state::Project;
use crate::context::{Action, ConsoleLine, Notification, Pane, Request, Sought};

impl Project {
    /// Takes the simulation's latest view, and queues what its notifications call for.
    pub fn begin_frame(&mut self, actions: &mut Vec<Action>) {
        let notifications = self.simulation.refresh();
        let sources = self.view().sources.clone();
        let run = self.view().run;
        if !Arc::ptr_eq(&sources, &self.seen_sources) {
            let before = self.state.documents.scenario().text.clone();
            self.state.documents.follow(&sources.files);
            self.undo.rebase(&before, &self.state.documents.scenario().text);
        }
        if run != self.seen_run {
            self.undo.forget_world();
            self.state.select(Vec::new());
            self.state.query.marked = None;
        }
        let is_new = !Arc::ptr_eq(&sources, &self.seen_sources) || self.used_start.is_unknown();
        if is_new {
            self.follow_start();
        }
        self.seen_sources = sources;
        self.seen_run = run;

        actions.extend(
            notifications.into_iter().filter_map(|notification| self.handle_notification(notification)),
        );
        self.state.printed.extend(self.printed.lock().iter_mut().flat_map(|lines| lines.drain(..)));
        self.state.begin_frame();
        if self.is_caught_up() {
            actions.extend(self.report_save());
            self.take_up_new_species();
        }
    }

    fn report_save(&mut self) -> Option<Action> {
        let note = self.saved_note.take()?;
        Some(match &self.view().reload_error {
            Some(error) => Action::Problem(format!("Not reloaded: {}", error.message())),
            None => Action::Note(note),
        })
    }

    fn take_up_new_species(&mut self) {
        let model = &self.simulation.view().model;
        if let Some(name) = self.awaited_species.take_if(|name| model.species_named(name).is_some()) {
            self.state.choose_species(name);
        }
    }

    fn handle_notification(&mut self, notification: Notification) -> Option<Action> {
        match notification {
            Notification::Note(text) => return Some(Action::Note(text)),
            Notification::Problem(text) => return Some(Action::Problem(text)),
            Notification::Reloaded(reloaded) => return self.describe_reload(reloaded).map(Action::Note),
            Notification::FilesChanged => self.state.documents.check_disk(),
            Notification::Edited(id) => self.undo.confirm(id),
            Notification::Answer(Ok(lines)) => {
                self.state.console.extend(lines.into_iter().map(ConsoleLine::Answer))
            }
            Notification::Answer(Err(report)) => self.state.console.push_back(ConsoleLine::Error(report)),
            Notification::Moved(folder) => {
                self.source = folder;
                self.sent_draft = None;
                self.sent_files.clear();
                return self.after_moving.take().or(Some(Action::Save));
            }
            Notification::RunSaved(path) => {
                self.saved_edits = self.undo.world_edits().collect();
                return Some(Action::Note(format!("Saved the run in {}", path.display())));
            }
            Notification::Start(start) => {
                return Some(self.write_start(start).map_or_else(Action::Problem, Action::Note));
            }
            Notification::Checked(mistakes) => self.state.mistakes = mistakes,
            Notification::Hit(hit) => {
                self.state.select(hit.agent.into_iter().collect());
                self.state.go_to(&hit.site.file, hit.site.line);
                if hit.agent.is_none() {
                    return Some(Action::Note(format!(
                        "Paused: the next tick reaches line {}",
                        hit.site.line
                    )));
                }
                self.state.turn_cursor.sought = Some(Sought::Line(hit.site));
                return Some(Action::Reveal(Pane::Trace));
            }
            Notification::Found(_, change) if change.site.is_none() && change.by.is_none() => {
                return Some(Action::Note(format!("{change}, by {} at tick {}", change.author, change.tick)));
            }
            Notification::Found(agent, change) => {
                self.state.select(vec![agent]);
                self.state.turn_cursor.sought = Some(Sought::Change(change));
                return Some(Action::Reveal(Pane::Trace));
            }
            Notification::Heard(heard) => self.state.heard.extend(heard),
            Notification::Profile(measured) => {
                (self.state.profile, self.state.is_profiling) = (Some(measured), false)
            }
        }
        None
    }

    fn describe_reload(&self, reloaded: Reloaded) -> Option<String> {
        if reloaded.changed.is_empty() && reloaded.notes.is_empty() {
            return Some("No file has changed".to_owned());
        }
        // The user has just seen the form's edit take effect.
        let is_draft = |name: &str| {
            let is_scenario = self.sent_draft.is_some() && self.state.documents.scenario().is_named(name);
            is_scenario || self.sent_files.iter().any(|draft| draft.name == name)
        };
        let files = reloaded.changed.iter().filter(|name| !is_draft(name));
        let names: Vec<_> = files.filter_map(|name| Path::new(name).file_name()?.to_str()).collect();
        let headline = (!names.is_empty()).then(|| format!("Reloaded {}", names.join(", ")));
        let lines: Vec<String> = headline.into_iter().chain(reloaded.notes).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// Carries out an action, or if it is the window's business, passes it on in `follow_ups`.
    pub fn perform(&mut self, action: Action, follow_ups: &mut Vec<Action>) {
        let mut outcome = Ok(());
        match action {
            Action::Request(request) => self.request(request),
            Action::Edit(label, change) => outcome = self.edit(label, change),
            Action::Undo => follow_ups.extend(self.step_through_edits(false)),
            Action::Redo => follow_ups.extend(self.step_through_edits(true)),
            Action::Save => outcome = self.save(follow_ups),
            Action::Keep => outcome = self.keep(follow_ups),
            Action::NewSpecies { name, script, count } => outcome = self.new_species(name, &script, count),
            Action::NewRules => outcome = self.new_rules(follow_ups),
            Action::AddData { addition, restarts } => outcome = self.add_data(addition, restarts, follow_ups),
            Action::Screenshot => self.state.screenshot_requested = true,
            Action::ShowError => {
                if let Some((file, line)) = self.simulation.view().error().and_then(Error::location) {
                    self.state.go_to(file, line);
                }
                follow_ups.push(Action::Reveal(Pane::Scripts));
            }
            other => follow_ups.push(other),
        }
        follow_ups.extend(outcome.err().map(Action::Problem));
    }

    /// A run that has not begun loses nothing by a restart, so a change to its start shows at once.
    fn reload_or_restart(&mut self) {
        self.follow_start();
        let view = self.view();
        let has_edits = self.has_earlier_edits || self.undo.world_edits().next().is_some();
        let is_untouched = view.last_tick == 0 && view.futures.is_empty() && !has_edits;
        match self.state.pending_restart.filter(|_| is_untouched) {
            Some(seed) => self.request(Request::Restart { seed }),
            None => self.simulation.send(Request::Reload { confirm: false }),
        }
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
                self.reload_or_restart();
            }
        }
        if self.state.query != self.sent_query {
            self.sent_query = self.state.query.clone();
            self.simulation.send(Request::SetQuery(self.sent_query.clone().into()));
        }
        self.autosave(ctx);
    }
}
