//! The simulation thread: the one place where requests are applied to the session.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use faunarium::internal::{Scene, Watcher};
use faunarium::{Error, Session};

use super::pace::Pace;
use super::{History, Reload, Request, Speed, View};

pub enum Message {
    Request(Request),
    FilesChanged,
    ViewTaken,
    Quit,
}

pub struct Runner {
    session: Session,
    run: u64,
    history: History,
    /// `None` once the world has changed, until a view needs it.
    scene: Option<Arc<Scene>>,

    /// The user's wish. It outlasts an error or a stop, so play goes on when that is lifted.
    wants_to_play: bool,
    pace: Pace,

    last_reload: Option<Reload>,
    reload_error: Option<Error>,
    run_error: Option<Error>,

    to_self: Sender<Message>,
    watched: Vec<PathBuf>,
    watcher: Option<Result<Watcher, Error>>,
}

impl Runner {
    pub fn new(session: Session, to_self: Sender<Message>) -> Self {
        let scene = Arc::new(session.scene());
        let mut runner = Self {
            session,
            run: 0,
            history: History::default(),
            wants_to_play: true,
            pace: Pace::new(Speed::watchable(scene.space), Instant::now()),
            scene: Some(scene),
            last_reload: None,
            reload_error: None,
            run_error: None,
            to_self,
            watched: Vec::new(),
            watcher: None,
        };
        runner.history.follow(runner.session.metric_names());
        runner.measure();
        runner.watch_folders();
        runner
    }

    /// Serves messages, and ticks when there are none. While paused it sleeps on the inbox.
    pub fn run(mut self, inbox: &Receiver<Message>, publish: impl Fn(View)) {
        let mut has_news = false;
        let mut window_is_ready = true;
        loop {
            let message = if self.is_playing() {
                inbox.recv_timeout(self.pace.time_to_next_tick(Instant::now()))
            } else {
                inbox.recv().map_err(RecvTimeoutError::from)
            };
            has_news |= !matches!(message, Ok(Message::ViewTaken));
            match message {
                Ok(Message::Request(request)) => self.apply(request),
                Ok(Message::FilesChanged) => self.reload(Confirm::IfChanged),
                Ok(Message::ViewTaken) => window_is_ready = true,
                Ok(Message::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    self.pace.tick(Instant::now());
                    self.step();
                }
            }
            if has_news && window_is_ready {
                publish(self.view());
                (has_news, window_is_ready) = (false, false);
            }
        }
    }

    pub fn view(&mut self) -> View {
        let playing = self.is_playing();
        let session = &self.session;
        View {
            name: session.name().to_owned(),
            seed: session.seed(),
            tick: session.tick(),
            run: self.run,
            scene: Arc::clone(self.scene.get_or_insert_with(|| Arc::new(session.scene()))),
            history: self.history.clone(),
            playing,
            speed: self.pace.speed,
            ticks_per_second: self.pace.ticks_per_second().filter(|_| playing),
            stopped: session.stopped().map(str::to_owned),
            files: session.files(),
            last_reload: self.last_reload.clone(),
            reload_error: self.reload_error.clone(),
            run_error: self.run_error.clone(),
            watch_error: self.watcher.as_ref().and_then(|w| w.as_ref().err().cloned()),
            crashed: false,
        }
    }

    fn is_playing(&self) -> bool {
        self.wants_to_play && self.run_error.is_none() && self.session.stopped().is_none()
    }

    fn apply(&mut self, request: Request) {
        match request {
            Request::Play => {
                self.wants_to_play = true;
                self.carry_on();
            }
            Request::Pause => self.wants_to_play = false,
            Request::Step => {
                self.wants_to_play = false;
                self.step();
            }
            Request::SetSpeed(speed) => self.pace = Pace::new(speed, Instant::now()),
            Request::Restart { seed } => self.restart(seed),
            Request::Reload => self.reload(Confirm::Always),
        }
    }

    /// Lets the run try again, on a fresh clock so that the break does not count as slowness.
    fn carry_on(&mut self) {
        self.run_error = None;
        self.pace = Pace::new(self.pace.speed, Instant::now());
    }

    fn step(&mut self) {
        if self.session.stopped().is_some() {
            return;
        }
        self.scene = None;
        self.run_error = self.session.step().err();
        if self.run_error.is_none() {
            self.measure();
        }
    }

    fn measure(&mut self) {
        match self.session.metrics() {
            Ok(values) => self.history.record(self.session.tick(), &values),
            Err(error) => self.run_error = Some(error),
        }
    }

    fn restart(&mut self, seed: u64) {
        self.scene = None;
        if let Err(error) = self.session.restart(seed) {
            self.run_error = Some(error);
            return;
        }
        self.run += 1;
        self.history = History::default();
        self.history.follow(self.session.metric_names());
        self.carry_on();
        self.measure();
    }

    fn reload(&mut self, confirm: Confirm) {
        let reloaded = self.session.reload();
        self.watch_folders();
        let outcome = match reloaded {
            Ok(outcome) => outcome,
            Err(error) => {
                self.reload_error = Some(error);
                self.last_reload = None;
                return;
            }
        };
        self.reload_error = None;

        let changed = !outcome.changed.is_empty();
        if changed {
            self.scene = None;
            self.history.follow(self.session.metric_names());
            self.history.mark_reload(self.session.tick());
            self.carry_on();
            self.measure();
        }
        if changed || !outcome.notes.is_empty() || confirm == Confirm::Always {
            let at = Instant::now();
            self.last_reload = Some(Reload { at, outcome });
        }
    }

    /// Any reload, even a failed one, may have found files in new folders.
    fn watch_folders(&mut self) {
        let folders = self.session.folders();
        if folders == self.watched && !matches!(self.watcher, Some(Err(_))) {
            return;
        }
        let to_self = self.to_self.clone();
        self.watcher = Some(Watcher::new(&folders, move || {
            let _ = to_self.send(Message::FilesChanged);
        }));
        self.watched = folders;
    }
}

/// Whether to tell the user of a reload. Text editors touch files that are no part of the model.
#[derive(Clone, Copy, PartialEq)]
enum Confirm {
    Always,
    IfChanged,
}
