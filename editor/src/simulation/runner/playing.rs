//! Playing on: at a pace or flat out, with the futures that are compared, until something calls for a pause.

use std::time::{Duration, Instant};

use super::state::Runner;
use crate::context::Notification;

impl Runner {
    pub(super) fn time_to_next_tick(&self) -> Option<Duration> {
        if self.companions.lag(self.companions_tick()) {
            return Some(Duration::ZERO);
        }
        let wait =
            || if self.goal.is_some() { Duration::ZERO } else { self.pace.time_to_next_tick(Instant::now()) };
        (self.is_playing() && (self.goal.is_some() || !self.session.awaits_key())).then(wait)
    }

    pub(super) fn play_on(&mut self) {
        if self.companions.lag(self.companions_tick()) {
            return self.follow_futures();
        }
        let tick = self.session.tick();
        let is_watched = !self.query.breakpoints.is_empty() && self.paused_before != Some(tick);
        let hit = if is_watched { self.session.breakpoint_ahead(&self.query.breakpoints) } else { Ok(None) };
        match hit {
            Ok(Some(hit)) => {
                self.paused_before = Some(tick);
                self.pause();
                return self.notifications.push(Notification::Hit(hit));
            }
            // If the tick goes well without them, the fault is a breakpoint's.
            Err(error) if self.session.breakpoint_ahead(&[]).is_ok() => {
                self.pause();
                let line = error.location().map(|(_, line)| format!(" at line {line}")).unwrap_or_default();
                let problem = format!("Mend or remove the breakpoint{line}, in Pauses: {}", error.message());
                return self.notifications.push(Notification::Problem(problem));
            }
            _ => {}
        }

        self.pace.tick(Instant::now());
        let passed = self.tests.clone();
        self.step();
        let outcomes = passed.iter().zip(&self.tests);
        if let Some(index) = { outcomes }.position(|pair| pair == (&Ok(false), &Ok(true))) {
            self.pause();
            self.notifications.push(Notification::Note(format!("Paused: {}", self.query.tests[index])));
        }
        if self.goal.is_some_and(|goal| self.session.tick() >= goal) {
            self.pause();
        }
    }

    pub(super) fn run_to(&mut self, tick: u64) {
        self.jump(|session| session.scrub(tick));
        if self.session.tick() < tick {
            self.goal = Some(tick);
            self.play_requested = true;
        }
    }

    pub(super) fn switch_branch(&mut self, index: usize) {
        self.history.switch_to(index);
        self.companions = Default::default();
        self.jump(|session| session.switch_branch(index));
        // It may have been run on beside another, which its own timeline does not know.
        self.run_to(self.history.last_tick(None).max(self.session.tick()));
    }
}
