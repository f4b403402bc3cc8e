//! `faunarium run --watch`

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::progress::Progress;
use crate::Session;
use crate::Watcher;
use faunarium_base::{Error, Result};

/// How often a wait for a fix looks up to see whether Ctrl-C was pressed.
const GLANCE: Duration = Duration::from_millis(100);

pub struct Watching {
    progress: Progress,
    changes: Receiver<()>,
    sender: Sender<()>,
    watcher: Watcher,
    /// Why the files on disk are not the ones running. Other files change too, so it is said once.
    refusal: Option<String>,
}

impl Watching {
    pub fn begin(session: &Session, progress: &Progress) -> Result<Self> {
        if super::files_of(session).is_empty() {
            return Err(Error::new("this run has no files on disk to watch")
                .note("for a saved run, name them with --scripts SCENARIO; `faunarium new DIR` makes a model to edit"));
        }
        let (sender, changes) = mpsc::channel();
        let on_change = sender.clone();
        let watcher = Watcher::new(session, move || on_change.send(()).unwrap_or(()))?;
        // Something may have been saved before the watch began.
        sender.send(()).ok();
        Ok(Self { progress: progress.clone(), changes, sender, watcher, refusal: None })
    }

    /// A reload may have looked in new folders.
    fn follow(&mut self, session: &Session) -> Result<()> {
        if self.watcher.follow(session)? {
            self.sender.send(()).ok();
        }
        Ok(())
    }

    /// Reloads if a file is saved within this time, and says whether the code has changed.
    pub fn poll(&mut self, session: &mut Session, patience: Duration) -> bool {
        if self.changes.recv_timeout(patience).is_err() {
            return false;
        }
        let outcome = session.reload();
        if let Err(error) = self.follow(session) {
            self.progress.tell(&error.as_warning());
        }
        match outcome {
            Ok(reloaded) => {
                if self.refusal.take().is_some() && reloaded.changed.is_empty() {
                    self.progress.tell("the files are as they were, and match the running code again");
                }
                if !reloaded.changed.is_empty() {
                    self.progress.tell(&format!(
                        "reloaded {} at tick {}",
                        reloaded.changed.join(", "),
                        session.tick()
                    ));
                }
                reloaded.notes.iter().for_each(|note| self.progress.tell(&format!("note: {note}")));
                !reloaded.changed.is_empty()
            }
            Err(error) => {
                // The tick that it was tried at is no news.
                let cause = format!("{} {:?}", error.message(), error.location());
                if self.refusal.replace(cause.clone()) != Some(cause) {
                    self.progress.tell(&error.note("this was not loaded, so the old code stays").styled());
                }
                false
            }
        }
    }

    /// Does some work, and if a script fails in it, again after each fix.
    pub fn until_it_works(
        &mut self,
        session: &mut Session,
        interrupted: &AtomicBool,
        mut work: impl FnMut(&mut Session) -> Result<()>,
    ) -> Result<()> {
        while let Err(error) = work(session) {
            if error.location().is_none() {
                return Err(error);
            }
            self.progress.tell(&format!(
                "{}\npaused at tick {}: save a fix to go on, or press Ctrl-C",
                error.styled(),
                session.tick()
            ));
            while !self.poll(session, GLANCE) {
                if interrupted.load(Ordering::Relaxed) {
                    return Err(Error::new(format!("the run was left paused at tick {}", session.tick()))
                        .while_running());
                }
            }
        }
        Ok(())
    }
}

/// The value of `--poll`.
pub fn interval(seconds: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = seconds.parse().ok().filter(|seconds| (0.01..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds, from 0.01 to 3600")
}
