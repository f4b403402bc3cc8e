//! Reloading and watching the model's files, and writing results.

use std::path::{Path, PathBuf};

use faunarium::internal::{Rasteriser, Watcher};
use faunarium::{Error, Reloaded};

use super::{Message, Runner};
use crate::simulation::exports::{self, Filming, Outcome};
use crate::simulation::{Export, News};

impl Runner {
    /// Text editors touch files that are no part of the model, so silence is usual when nothing has changed.
    pub(super) fn reload(&mut self, confirm: bool) {
        let outcome = self.session.reload();
        self.after_reloading(outcome, confirm);
    }

    fn after_reloading(&mut self, outcome: Result<Reloaded, Error>, confirm: bool) {
        self.watch_folders();
        self.renew_model();
        self.reload_error = outcome.as_ref().err().cloned();
        let Ok(reloaded) = outcome else { return };
        if !reloaded.changed.is_empty() {
            self.profiled = None;
            self.carry_on();
            self.take_stock();
        }
        if confirm || !reloaded.changed.is_empty() || !reloaded.notes.is_empty() {
            self.news.push(News::Reloaded(reloaded));
        }
    }

    pub(super) fn move_to(&mut self, folder: PathBuf, scenario: &str) {
        let outcome = self.session.move_to(&folder, scenario);
        match outcome {
            Err(error) => self.complain(&error),
            Ok(()) => {
                let outcome = self.session.reload().map(|_| Reloaded::default());
                self.after_reloading(outcome, false);
                self.take_stock();
                self.news.push(News::Moved(folder));
            }
        }
    }

    /// Any reload, even a failed one, may have found files in new folders.
    pub(super) fn watch_folders(&mut self) {
        let (folders, files) = (self.session.folders(), self.session.files());
        let paths = [&folders[..], &files].concat();
        if paths == self.watched && !matches!(self.watcher, Some(Err(_))) {
            return;
        }
        let to_self = self.to_self.clone();
        self.watcher =
            Some(Watcher::new(&folders, &files, move || drop(to_self.send(Message::FilesChanged))));
        self.watched = paths;
    }

    pub(super) fn export(&mut self, what: Export, path: PathBuf) {
        let (session, color_by) = (&mut self.session, self.interest.color_by.as_deref());
        let contents = match what {
            Export::Run => {
                let saved = session.save(&path).map(|()| News::RunSaved(path));
                return self
                    .news
                    .push(saved.unwrap_or_else(|error| News::Problem(error.message().to_owned())));
            }
            Export::Animation { framing, ticks, every } => {
                match Filming::begin(path, framing, ticks, every, session.tick()) {
                    Ok(filming) => (self.filming, self.wants_to_play) = (Some(filming), false),
                    Err(problem) => self.news.push(News::Problem(problem)),
                }
                return;
            }
            Export::Metrics => exports::metrics(&self.history),
            Export::Log => exports::log(session),
            Export::Tree => Ok(session.family_tree().unwrap_or_default().into()),
            Export::Picture(framing) => {
                exports::picture(session, &mut Rasteriser::default(), framing, color_by)
                    .and_then(|picture| picture.png().map_err(|error| error.message().to_owned()))
            }
        };
        self.report(contents.and_then(|contents| exports::write(&path, &contents)), &path);
    }

    fn report(&mut self, outcome: Outcome, path: &Path) {
        self.news
            .push(outcome.map_or_else(News::Problem, |()| News::Note(format!("Wrote {}", path.display()))));
    }

    pub(super) fn shoot(&mut self) {
        let Some(filming) = &mut self.filming else { return };
        self.is_frame_stale = true;
        match filming.shoot(&mut self.session, self.interest.color_by.as_deref()) {
            Ok(true) => {}
            outcome => self.end_filming(outcome.map(drop)),
        }
    }

    pub(super) fn end_filming(&mut self, outcome: Outcome) {
        let Some(filming) = self.filming.take() else { return };
        let (home, path) = (filming.home, filming.path.clone());
        self.report(outcome.and_then(|()| filming.finish()), &path);
        self.travel(|session| session.scrub(home));
    }
}
