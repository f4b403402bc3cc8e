//! The simulation thread: the one place where requests are applied to the session.

mod editing;
mod files;
mod viewing;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use faunarium::internal::{Watcher, profile_report};
use faunarium::{Error, Session};

use super::exports::Filming;
use super::history::History;
use super::inspection::Trails;
use super::ledger::Ledger;
use super::pace::Pace;
use super::view::ModelView;
use super::{FamilyTree, Frame, Interest, News, Request, Speed, View, genes};

/// How much time in ticks a profile covers.
const PROFILE_TIME: Duration = Duration::from_secs(2);

pub enum Message {
    Request(Request),
    FilesChanged,
    /// What came before the tick at which a saved run was opened.
    Past(History),
    ViewTaken,
    Quit,
}

pub struct Runner {
    session: Session,
    run: u64,
    handled: u64,
    news: Vec<News>,
    history: History,
    /// How many of the session's branches the history has followed.
    branches_seen: u64,
    ledger: Ledger,

    interest: Interest,
    trails: Trails,
    model: Arc<ModelView>,
    metric_names: Vec<String>,
    averaged_genes: Vec<(String, usize, usize)>,
    /// The frame that was made last, and whether the world has changed since.
    frame: Option<Arc<Frame>>,
    is_frame_stale: bool,
    family: Option<(Instant, Arc<FamilyTree>)>,

    /// The user's wish. It outlasts an error or a stop, so play goes on when that is lifted.
    wants_to_play: bool,
    pace: Pace,
    pause_at: Option<u64>,
    filming: Option<Filming>,
    /// The time that ticks have taken so far in a profile, which runs flat out.
    profiled: Option<Duration>,

    reload_error: Option<Error>,
    run_error: Option<Error>,
    look_error: Option<Error>,

    to_self: Sender<Message>,
    watched: Vec<PathBuf>,
    watcher: Option<Result<Watcher, Error>>,
}

impl Runner {
    pub fn new(mut session: Session, wants_to_play: bool, to_self: Sender<Message>) -> Self {
        let model = ModelView::of(&mut session);
        let speed = model.wishes.speed.map_or(Speed::watchable(model.blueprint.geometry.kind), Speed::at);
        let mut runner = Self {
            run: 0,
            handled: 0,
            news: session.warnings().into_iter().map(News::Problem).collect(),
            history: History::default(),
            branches_seen: session.branches_made(),
            ledger: Ledger::default(),
            interest: Interest::default(),
            trails: Trails::default(),
            metric_names: session.metric_names(),
            averaged_genes: genes::averaged(&session),
            frame: None,
            is_frame_stale: true,
            family: None,
            wants_to_play: wants_to_play && model.wishes.pause_at != Some(0),
            pace: Pace::new(speed, Instant::now()),
            pause_at: model.wishes.pause_at,
            filming: None,
            profiled: None,
            reload_error: None,
            run_error: None,
            look_error: None,
            to_self,
            watched: Vec::new(),
            watcher: None,
            model: Arc::new(model),
            session,
        };
        runner.take_stock();
        runner.watch_folders();
        runner
    }

    /// Serves messages, and works when there are none. While paused it sleeps on the inbox.
    pub fn run(mut self, inbox: &Receiver<Message>, publish: impl Fn(View)) {
        let (mut has_news, mut window_is_ready) = (false, true);
        loop {
            let message = match self.time_to_next_work() {
                Some(wait) => inbox.recv_timeout(wait),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            has_news |= !matches!(message, Ok(Message::ViewTaken));
            match message {
                Ok(Message::Request(request)) => {
                    self.apply(request);
                    self.handled += 1;
                }
                Ok(Message::FilesChanged) => {
                    self.news.push(News::FilesChanged);
                    self.reload(false);
                }
                Ok(Message::Past(past)) if self.run + self.branches_seen == 0 => {
                    self.history = past.followed_by(&self.history)
                }
                Ok(Message::Past(_)) => {}
                Ok(Message::ViewTaken) => window_is_ready = true,
                Ok(Message::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => self.work(),
            }
            if has_news && window_is_ready {
                publish(self.view());
                (has_news, window_is_ready) = (false, false);
            }
        }
    }

    fn can_go_on(&self) -> bool {
        self.run_error.is_none() && self.session.stopped().is_none()
    }

    fn is_playing(&self) -> bool {
        self.wants_to_play && self.can_go_on()
    }

    fn time_to_next_work(&self) -> Option<Duration> {
        if self.filming.is_some() || self.profiled.is_some() {
            return Some(Duration::ZERO);
        }
        (self.is_playing() && !self.session.awaits_key()).then(|| self.pace.time_to_next_tick(Instant::now()))
    }

    fn work(&mut self) {
        if self.filming.is_some() {
            return self.shoot();
        }
        self.pace.tick(Instant::now());
        self.step();
        if let Some(time) = self.profiled.take_if(|time| {
            *time >= PROFILE_TIME || self.run_error.is_some() || self.session.stopped().is_some()
        }) {
            let report =
                self.session.end_profile().map(|profile| profile_report(&profile, &self.session, time));
            self.news.push(News::Profile(report.unwrap_or_else(|error| error.to_string())));
        }
    }

    fn apply(&mut self, request: Request) {
        // Anything that moves or changes the run would spoil the film.
        if self.filming.is_some()
            && !matches!(request, Request::Look(_) | Request::SetSpeed(_) | Request::Safeguard(_))
        {
            self.end_filming(Err("The animation was cancelled.".into()));
        }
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
            Request::PauseAt(tick) => self.pause_at = tick,
            Request::Restart { seed } => self.restart(seed),
            Request::Reload { confirm } => self.reload(confirm),
            Request::Draft(text) => self.session.draft_scenario(text),
            Request::Scrub(tick) => self.travel(|session| session.scrub(tick)),
            Request::SwitchBranch(index) => {
                self.history.switch_to(index);
                self.travel(|session| session.switch_branch(index));
            }
            Request::Command(command) => self.command(command),
            Request::Edit { id, deed } => self.edit(id, deed),
            Request::Undo(id) => self.undo(id),
            Request::Redo(id) => self.redo(id),
            Request::Look(interest) => self.look(interest),
            Request::MoveTo { folder, scenario } => self.move_to(folder, &scenario),
            Request::CaptureStart { whole } => {
                self.news.push(News::Start(self.ledger.capture(&self.session, whole)))
            }
            Request::Export(what, path) => self.export(what, path),
            Request::ForgetPlaced => self.ledger.0.values_mut().for_each(|edit| edit.placed.clear()),
            Request::CancelExport => {}
            Request::Safeguard(path) => drop(self.session.save(path)),
            Request::Profile if self.profiled.is_none() => match self.session.begin_profile() {
                Ok(()) => self.profiled = Some(Duration::ZERO),
                Err(error) => self.complain(&error),
            },
            Request::Profile => {}
        }
    }

    fn complain(&mut self, error: &Error) {
        self.news.push(News::Problem(error.message().to_owned()));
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
        let began = Instant::now();
        self.run_error = self.session.step().err();
        // Of the ticks since the last view, only the first few are heard.
        if self.run_error.is_none() && !self.session.heard().is_empty() && self.news.len() < 8 {
            self.news.push(News::Heard(self.session.heard().to_vec()));
        }
        self.take_stock();
        self.profiled.iter_mut().for_each(|time| *time += began.elapsed());
        if self.pause_at == Some(self.session.tick()) {
            self.wants_to_play = false;
        }
    }

    fn travel(&mut self, journey: impl FnOnce(&mut Session) -> Result<(), Error>) {
        (self.wants_to_play, self.run_error, self.family) = (false, None, None);
        journey(&mut self.session).unwrap_or_else(|error| self.complain(&error));
        self.take_stock();
    }

    /// Follows whatever has just happened to the session.
    fn take_stock(&mut self) {
        self.is_frame_stale = true;
        if !Arc::ptr_eq(&self.model.blueprint, self.session.blueprint()) {
            self.renew_model();
        }
        if std::mem::replace(&mut self.branches_seen, self.session.branches_made()) != self.branches_seen {
            self.history.branch(self.session.tick(), self.session.branches().len());
        }
        self.trails.follow(&self.session, &self.interest.selection);
        if let Err(error) = self.history.measure(&mut self.session, &self.metric_names, &self.averaged_genes)
        {
            self.run_error.get_or_insert(error);
        }
    }

    fn restart(&mut self, seed: u64) {
        // With broken files, the model that is running starts again.
        self.reload_error = self.session.restart_afresh(seed).err();
        if let Some(Err(error)) = self.reload_error.is_some().then(|| self.session.restart(seed)) {
            self.run_error = Some(error);
            return;
        }
        self.run += 1;
        self.wants_to_play &= self.pause_at != Some(0);
        (self.history, self.ledger, self.trails, self.frame, self.family, self.profiled) = Default::default();
        self.carry_on();
        self.take_stock();
    }
}
