//! The thread's loop.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use faunarium::Error;

use super::state::{Message, Runner};
use crate::context::{Measured, Notification, Request, View};
use crate::simulation::pace::Pace;

/// How much time in ticks a profile covers.
const PROFILE_TIME: Duration = Duration::from_secs(2);

impl Runner {
    /// Serves messages, and works when there are none. While paused it sleeps on the inbox.
    pub fn run(mut self, inbox: &Receiver<Message>, publish: impl Fn(View)) {
        let mut has_changed = false;
        let mut window_is_ready = true;
        loop {
            let message = match self.time_to_next_work() {
                Some(wait) => inbox.recv_timeout(wait),
                None => inbox.recv().map_err(RecvTimeoutError::from),
            };
            has_changed |= !matches!(message, Ok(Message::ViewTaken));
            match message {
                Ok(Message::Request(request)) => {
                    self.apply(request);
                    self.handled += 1;
                }
                Ok(Message::FilesChanged) => self.follow_disk(),
                Ok(Message::SavedHistory(saved)) if self.run + self.branches_seen == 0 => {
                    self.history = saved.followed_by(&self.history)
                }
                Ok(Message::SavedHistory(_)) => {}
                Ok(Message::Notify(notification)) => self.notifications.push(notification),
                Ok(Message::ViewTaken) => window_is_ready = true,
                Ok(Message::Quit) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => self.advance(),
            }
            if has_changed && window_is_ready {
                publish(self.view());
                has_changed = false;
                window_is_ready = false;
            }
        }
    }

    fn time_to_next_work(&self) -> Option<Duration> {
        if self.animation.is_some() {
            return Some(Duration::ZERO);
        }
        self.time_to_next_tick()
    }

    fn advance(&mut self) {
        if self.animation.is_some() {
            return self.draw_next_frame();
        }
        self.play_on();
    }

    fn apply(&mut self, request: Request) {
        // Anything that moves or changes the run would spoil the animation.
        if self.animation.is_some()
            && !matches!(
                request,
                Request::SetQuery(_) | Request::SetSpeed(_) | Request::Autosave(_) | Request::Check(_)
            )
        {
            self.end_animation(Err("The animation was cancelled.".into()));
        }
        match request {
            Request::Play => {
                self.play_requested = true;
                self.resume();
            }
            Request::Pause => self.pause(),
            Request::Step => {
                self.pause();
                self.step();
            }
            Request::SetSpeed(speed) => self.pace = Pace::new(speed, Instant::now()),
            Request::PauseAt(tick) => self.pause_at = tick,
            Request::Restart { seed } => self.restart(seed),
            Request::Reload { confirm } => self.reload(confirm),
            Request::Draft(text) => self.session.draft_scenario(text),
            Request::Scrub(tick) => self.jump(|session| session.scrub(tick)),
            Request::DraftFiles(drafts) => self.session.draft_files(drafts),
            Request::Check(drafts) => self.check(drafts),
            Request::Explain(agent) => self.explain(agent),
            Request::FindChange { agent, field } => self.find_change(agent, &field),
            Request::SwitchBranch(index) => self.switch_branch(index),
            Request::Branch => {
                self.session.branch();
                self.after_change();
            }
            Request::NameFuture(branch, name) => {
                self.history.set_name(branch, name);
                self.follow_futures();
            }
            Request::CompareFuture(branch, is_compared) => {
                self.history.compare(branch, is_compared);
                self.follow_futures();
            }
            Request::RunTo(tick) => self.run_to(tick),
            Request::Command(command) => self.command(command),
            Request::Edit { id, edit } => self.edit(id, edit),
            Request::Undo(id) => self.undo(id),
            Request::Redo(id) => self.redo(id),
            Request::SetQuery(query) => self.set_query(*query),
            Request::MoveTo { folder, scenario } => self.move_to(folder, &scenario),
            Request::CaptureStart { whole } => {
                self.notifications.push(Notification::Start(self.edit_log.capture(&self.session, whole)))
            }
            Request::Export(what, path) => self.export(what, path),
            Request::ForgetPlaced => self.edit_log.0.values_mut().for_each(|edit| edit.placed.clear()),
            Request::CancelExport => {}
            Request::Autosave(path) => drop(self.session.save(path)),
            Request::Profile => {
                let profile = self.session.profile_ahead(PROFILE_TIME);
                let measured =
                    profile.map(|profile| Measured { report: profile.report(), lines: profile.lines() });
                let failed = |error: Error| Measured { report: error.to_string(), lines: Vec::new() };
                self.notifications.push(Notification::Profile(measured.unwrap_or_else(failed)));
            }
        }
    }
}
