//! Why an agent did what it did.

use std::sync::Arc;

use super::state::Runner;
use crate::context::{Notification, Turn};

impl Runner {
    /// The selected agent's next turn, while that is on show and the world stands still.
    pub(super) fn turn(&mut self) -> Option<Arc<Result<Turn, String>>> {
        let &agent = self.query.selection.first().filter(|_| self.query.traces && !self.is_playing())?;
        if self.turn.as_ref().is_none_or(|(traced, _)| *traced != agent) {
            let trace = self.session.trace(agent, self.session.tick());
            self.turn =
                Some((agent, Arc::new(trace.map(Turn::new).map_err(|error| error.message().to_owned()))));
        }
        self.turn.as_ref().map(|(_, turn)| turn.clone())
    }

    /// Goes to the start of the last tick in which the agent took part.
    pub(super) fn explain(&mut self, agent: u64) {
        let life = self.session.state().lineage().and_then(|lineage| lineage.get(agent));
        let tick = match life.and_then(|life| life.death) {
            Some((tick, _)) => tick,
            // After an error, the tick that failed is the one in question.
            None if self.run_error.is_some() => self.session.tick(),
            None if self.session.agent(agent).is_some() => self.session.tick().saturating_sub(1),
            None => return self.find_change(agent, "alive"),
        };
        self.jump(|session| session.scrub(tick));
    }

    pub(super) fn find_change(&mut self, agent: u64, field: &str) {
        self.pause();
        match self.session.last_change_to(agent, field) {
            Ok(Some(change)) => {
                self.jump(|session| session.scrub(change.tick));
                self.notifications.push(Notification::Found(agent, change));
            }
            Ok(None) => {
                self.notifications.push(Notification::Note(format!("Nothing has changed {field} yet.")))
            }
            Err(error) => self.report_error(&error),
        }
    }
}
