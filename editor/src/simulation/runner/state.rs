//! What the thread keeps, and how that follows the session.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use faunarium::model::Model;
use faunarium::{Error, Session, Watcher};

use crate::context::{FamilyTree, LineSizes, Notification, Request, Sources, Speed, Turn, ViewQuery};
use crate::gpu::RenderFrame;
use crate::simulation::companions::Companions;
use crate::simulation::descendants::Descendants;
use crate::simulation::edit_log::EditLog;
use crate::simulation::exports::AnimationExport;
use crate::simulation::genes::AveragedGene;
use crate::simulation::history::History;
use crate::simulation::inspection::Trails;
use crate::simulation::pace::Pace;

pub enum Message {
    Request(Request),
    FilesChanged,
    /// What came before the tick at which a saved run was opened.
    SavedHistory(History),
    /// What has come of work on another thread.
    Notify(Notification),
    ViewTaken,
    Quit,
}

pub struct Runner {
    pub(super) session: Session,
    pub(super) run: u64,
    pub(super) handled: u64,
    pub(super) notifications: Vec<Notification>,
    pub(super) history: History,
    /// How many of the session's branches the history has followed.
    pub(super) branches_seen: u64,
    pub(super) edit_log: EditLog,
    pub(super) companions: Companions,

    pub(super) query: ViewQuery,
    pub(super) trails: Trails,
    pub(super) model: Arc<Model>,
    pub(super) sources: Arc<Sources>,
    pub(super) averaged_genes: Vec<AveragedGene>,
    /// The frame that was made last, and whether the world has changed since.
    pub(super) frame: Option<Arc<RenderFrame>>,
    pub(super) is_frame_stale: bool,
    pub(super) family: Option<(Instant, Arc<FamilyTree>)>,
    pub(super) line_sizes: Option<(Instant, Arc<LineSizes>)>,
    pub(super) marked: Option<Descendants>,
    /// An agent, and its next turn.
    pub(super) turn: Option<(u64, Arc<Result<Turn, String>>)>,
    /// The outcome of each of the query's tests.
    pub(super) tests: Vec<Result<bool, String>>,

    /// It outlasts an error or a stop, so play goes on when that is lifted.
    pub(super) play_requested: bool,
    pub(super) pace: Pace,
    pub(super) pause_at: Option<u64>,
    /// A tick to run to flat out.
    pub(super) goal: Option<u64>,
    /// The tick before which a breakpoint has paused the run, so that playing on gets past it.
    pub(super) paused_before: Option<u64>,
    pub(super) animation: Option<AnimationExport>,

    pub(super) reload_error: Option<Error>,
    pub(super) run_error: Option<Error>,

    /// Of the model's files, at the last reload.
    pub(super) disk_digest: u64,
    pub(super) to_self: Sender<Message>,
    pub(super) watcher: Result<Watcher, Error>,
}

impl Runner {
    pub fn new(mut session: Session, play_requested: bool, to_self: Sender<Message>) -> Self {
        let model = session.model();
        let speed = model.window.speed.map_or(Speed::watchable(model.space.kind), Speed::at);
        let sources = Arc::new(Sources::of(&mut session));
        let mut runner = Self {
            run: 0,
            handled: 0,
            notifications: session.notes().iter().cloned().map(Notification::Problem).collect(),
            history: History::default(),
            branches_seen: session.branches_made(),
            edit_log: EditLog::default(),
            companions: Companions::default(),
            query: ViewQuery::default(),
            trails: Trails::default(),
            averaged_genes: AveragedGene::all(&model),
            frame: None,
            is_frame_stale: true,
            family: None,
            line_sizes: None,
            marked: None,
            turn: None,
            tests: Vec::new(),
            play_requested: play_requested && model.window.pause_at != Some(0),
            pace: Pace::new(speed, Instant::now()),
            pause_at: model.window.pause_at,
            goal: None,
            paused_before: None,
            animation: None,
            reload_error: None,
            run_error: None,

            disk_digest: sources.disk_digest(),
            sources,
            watcher: watch(&session, to_self.clone()),
            to_self,
            model,
            session,
        };
        runner.after_change();

        runner
    }

    pub(super) fn can_step(&self) -> bool {
        self.run_error.is_none() && self.session.stopped().is_none()
    }

    pub(super) fn is_playing(&self) -> bool {
        self.play_requested && self.can_step()
    }

    pub(super) fn report_error(&mut self, error: &Error) {
        self.notifications.push(Notification::Problem(error.message().to_owned()));
    }

    /// Lets the run try again, on a fresh clock so that the break does not count as slowness.
    pub(super) fn resume(&mut self) {
        self.run_error = None;
        self.pace = Pace::new(self.pace.speed, Instant::now());
    }

    pub(super) fn pause(&mut self) {
        self.play_requested = false;
        self.goal = None;
    }

    pub(super) fn step(&mut self) {
        if self.session.stopped().is_some() {
            return;
        }
        self.run_error = self.session.step().err();
        // Of the ticks since the last view, only the first few are heard.
        if self.run_error.is_none()
            && !self.session.state().heard().is_empty()
            && self.notifications.len() < 8
        {
            self.notifications.push(Notification::Heard(self.session.state().heard().to_vec()));
        }
        self.after_change();
        if self.pause_at == Some(self.session.tick()) {
            self.pause();
        }
    }

    pub(super) fn jump(&mut self, go: impl FnOnce(&mut Session) -> Result<(), Error>) {
        self.pause();
        self.run_error = None;
        self.family = None;
        self.paused_before = None;
        go(&mut self.session).unwrap_or_else(|error| self.report_error(&error));
        self.after_change();
    }

    /// Follows whatever has just happened to the session.
    pub(super) fn after_change(&mut self) {
        self.is_frame_stale = true;
        self.turn = None;
        self.follow_model();
        if self.branches_seen != self.session.branches_made() {
            self.branches_seen = self.session.branches_made();
            self.history.branch(self.session.tick(), self.session.branches().len());
            self.companions = Companions::default();
        }
        self.trails.follow(&self.session, &self.query.selection);
        self.measure();
        self.follow_futures();
    }

    pub(super) fn measure(&mut self) {
        let share = self.marked.as_mut().and_then(|line| line.follow(&self.session));
        let marked = self.marked.as_ref().map(|line| (line.series_name.as_str(), share));
        if let Err(error) =
            self.history.measure(&mut self.session, &self.model.metrics, &self.averaged_genes, marked)
        {
            self.run_error.get_or_insert(error);
        }
        let passes = |test: &String| self.session.passes(test).map_err(|error| error.message().to_owned());
        self.tests = self.query.tests.iter().map(passes).collect();
    }

    /// The other futures go on to the goal even if this one has ended.
    pub(super) fn companions_tick(&self) -> u64 {
        self.goal.filter(|_| !self.can_step()).unwrap_or(self.session.tick())
    }

    pub(super) fn follow_futures(&mut self) {
        let branches = if self.query.is_side_by_side { self.history.compared() } else { Vec::new() };
        if let Err(error) = self.companions.keep(&branches, &self.session) {
            branches.iter().for_each(|&branch| self.history.compare(branch, false));
            self.report_error(&error);
        }
        if let Err(error) = self.companions.approach(self.companions_tick(), &mut self.history) {
            let problem = format!("Another future has failed: {}", error.message());
            self.notifications.push(Notification::Problem(problem));
        }
    }

    pub(super) fn restart(&mut self, seed: u64) {
        // With broken files, the model that is running starts again.
        self.reload_error = self.session.restart_afresh(seed).err();
        if self.reload_error.is_some()
            && let Err(error) = self.session.restart(seed)
        {
            self.run_error = Some(error);
            return;
        }
        self.run += 1;
        self.play_requested &= self.pause_at != Some(0);
        self.history = History::default();
        self.edit_log = EditLog::default();
        self.trails = Trails::default();
        self.companions = Companions::default();
        self.frame = None;
        self.family = None;
        self.marked = None;
        self.goal = None;
        self.paused_before = None;

        self.resume();
        self.after_change();
    }

    /// A rewind or a restart may have changed the model.
    pub(super) fn follow_model(&mut self) {
        if !Arc::ptr_eq(&self.model, &self.session.model()) {
            self.refresh_model();
        }
    }

    pub(super) fn refresh_model(&mut self) {
        let model = self.session.model();
        if let Some(speed) = model.window.speed.filter(|_| model.window.speed != self.model.window.speed) {
            self.pace.speed = Speed::at(speed);
        }
        if model.window.pause_at != self.model.window.pause_at {
            self.pause_at = model.window.pause_at;
        }
        self.sources = Arc::new(Sources::of(&mut self.session));
        self.averaged_genes = AveragedGene::all(&model);
        self.model = model;
    }

    /// Any reload, even a failed one, may have found files in new folders.
    pub(super) fn watch_folders(&mut self) {
        match &mut self.watcher {
            Ok(watcher) => {
                if let Err(error) = watcher.follow(&self.session) {
                    self.watcher = Err(error);
                }
            }
            Err(_) => self.watcher = watch(&self.session, self.to_self.clone()),
        }
    }
}

fn watch(session: &Session, to_runner: Sender<Message>) -> Result<Watcher, Error> {
    Watcher::new(session, move || drop(to_runner.send(Message::FilesChanged)))
}
