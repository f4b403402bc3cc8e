//! Reloading and watching the model's files, and writing results.

use std::path::{Path, PathBuf};

use faunarium::render::Rasteriser;
use faunarium::{Error, Reloaded, Session, Source};

use super::state::{Message, Runner};
use crate::context::{Export, Mistake, Notification};
use crate::simulation::exports::{self, AnimationExport, Outcome};
use crate::simulation::table_exports;
use crate::threads;

impl Runner {
    /// Text editors touch files that are no part of the model, so silence is usual when nothing has changed.
    pub(super) fn reload(&mut self, confirm: bool) {
        let ending = self.session.stopped().map(str::to_owned);
        let outcome = self.session.reload();
        self.after_reloading(outcome, confirm);
        // It would only take one more tick to end in the same way.
        if ending.is_some_and(|ending| self.sources.files[0].source.text.contains(&ending)) {
            self.pause();
        }
    }

    /// A picture or a table that is saved beside the model must not reload it: in the past, that starts a future.
    pub(super) fn follow_disk(&mut self) {
        self.notifications.push(Notification::FilesChanged);
        let is_in_the_past = self.session.tick() < self.session.timeline().last_tick();
        if !is_in_the_past || self.reload_error.is_some() || self.disk_digest != self.sources.disk_digest() {
            self.reload(false);
        }
    }

    fn after_reloading(&mut self, outcome: Result<Reloaded, Error>, confirm: bool) {
        self.watch_folders();
        self.refresh_model();
        self.disk_digest = self.sources.disk_digest();
        self.reload_error = outcome.as_ref().err().cloned();
        let Ok(reloaded) = outcome else { return };
        if !reloaded.changed.is_empty() {
            self.resume();
            self.after_change();
        }
        if confirm || !reloaded.changed.is_empty() || !reloaded.notes.is_empty() {
            self.notifications.push(Notification::Reloaded(reloaded));
        }
    }

    pub(super) fn check(&mut self, drafts: Vec<Source>) {
        let mistakes = match self.session.check_drafts(drafts) {
            Ok(warnings) => warnings.into_iter().map(|error| Mistake { error, is_warning: true }).collect(),
            Err(error) => vec![Mistake { error, is_warning: false }],
        };
        self.notifications.push(Notification::Checked(mistakes));
    }

    pub(super) fn move_to(&mut self, folder: PathBuf, scenario: &str) {
        let outcome = faunarium::project::copy(&mut self.session, &folder, scenario);
        match outcome {
            Err(error) => self.report_error(&error),
            Ok(()) => {
                let outcome = self.session.reload().map(|_| Reloaded::default());
                self.after_reloading(outcome, false);
                self.after_change();
                self.notifications.push(Notification::Moved(folder));
            }
        }
    }

    pub(super) fn export(&mut self, what: Export, path: PathBuf) {
        let session = &mut self.session;
        let color_by = self.query.color_by.as_deref();
        let write = |contents: Vec<u8>| exports::write(&path, &contents);
        let outcome = match what {
            Export::Run => {
                let saved = session.save(&path).map(|()| Notification::RunSaved(path));
                return self
                    .notifications
                    .push(saved.unwrap_or_else(|error| Notification::Problem(error.message().to_owned())));
            }
            Export::Animation { framing, ticks, every } => {
                match AnimationExport::begin(path, framing, ticks, every, session.tick()) {
                    Ok(animation) => (self.animation, self.play_requested) = (Some(animation), false),
                    Err(problem) => self.notifications.push(Notification::Problem(problem)),
                }
                return;
            }
            Export::Records(table) => {
                let note = format!("Gathering the records of {table}");
                return self.export_apart(note, path, move |fork, path| {
                    table_exports::records(fork, &table, path).map(|()| Vec::new())
                });
            }
            Export::Page => {
                let color_by = color_by.map(str::to_owned);
                let note = "Recording the run for the page".to_owned();
                return self.export_apart(note, path, move |fork, path| exports::page(fork, color_by, path));
            }
            Export::Class { scenario } => exports::for_class(session, scenario, &path).map_err(in_words),
            Export::Series { names, .. } => {
                table_exports::series(&self.history, &self.model, &names, &path).map_err(in_words)
            }
            Export::Metrics => table_exports::metrics(&self.history, &self.model, &path).map_err(in_words),
            Export::Agents { species, fields } => {
                table_exports::agents(session, &species, &fields, &path).map_err(in_words)
            }
            Export::Layer(name) => exports::layer(session, &name, &path).map_err(in_words),
            Export::Log => exports::log(session).and_then(write),
            Export::Tree => write(session.family_tree().unwrap_or_default().into()),
            Export::Genotypes => {
                session.state().vcf().map(String::into_bytes).map_err(in_words).and_then(write)
            }
            Export::Picture(framing) => {
                let mut shown = self.frame.as_ref().map(|frame| frame.scene.clone());
                exports::picture(session, &mut Rasteriser::default(), &mut shown, framing, color_by)
                    .and_then(|picture| picture.png().map_err(in_words))
                    .and_then(write)
            }
        };
        self.report(outcome, &path);
    }

    /// For what takes as long as the run did, and so has a thread of its own. `work` gives what the user should know.
    fn export_apart(
        &mut self,
        note: String,
        path: PathBuf,
        work: impl FnOnce(Session, &Path) -> Result<Vec<String>, Error> + Send + 'static,
    ) {
        let fork = self.session.fork(None);
        let to_runner = self.to_self.clone();
        self.notifications.push(Notification::Note(note));
        let export = move || {
            let outcome = fork.and_then(|fork| work(fork, &path)).map_err(in_words);
            let notes = outcome.clone().unwrap_or_default().into_iter().map(Notification::Note);
            for notification in notes.chain([notification(outcome.map(drop), &path)]) {
                let _ = to_runner.send(Message::Notify(notification));
            }
        };
        if let Err(error) = threads::spawn("export", export) {
            self.notifications.push(Notification::Problem(format!("It cannot be exported: {error}")));
        }
    }

    fn report(&mut self, outcome: Outcome, path: &Path) {
        self.notifications.push(notification(outcome, path));
    }

    pub(super) fn draw_next_frame(&mut self) {
        let Some(animation) = &mut self.animation else { return };
        self.is_frame_stale = true;
        match animation.draw_next_frame(&mut self.session, self.query.color_by.as_deref()) {
            Ok(true) => {}
            outcome => self.end_animation(outcome.map(drop)),
        }
    }

    pub(super) fn end_animation(&mut self, outcome: Outcome) {
        let Some(animation) = self.animation.take() else { return };
        let return_tick = animation.return_tick;
        let path = animation.path.clone();
        self.report(outcome.and_then(|()| animation.finish()), &path);
        self.jump(|session| session.scrub(return_tick));
    }
}

fn notification(outcome: Outcome, path: &Path) -> Notification {
    outcome.map_or_else(Notification::Problem, |()| Notification::Note(format!("Wrote {}", path.display())))
}

/// Its message, and its advice.
fn in_words(error: Error) -> String {
    error.notes().iter().fold(error.message().to_owned(), |words, note| format!("{words}\n{note}"))
}
