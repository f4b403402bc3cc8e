//! Changing the world, and taking a change back.

use faunarium::Command;
use faunarium::internal::words;

use super::Runner;
use crate::simulation::{Deed, News};

impl Runner {
    pub(super) fn command(&mut self, command: Command) {
        let is_key = matches!(command, Command::Key { .. });
        match self.session.command(command) {
            // A key changes nothing that is drawn, and a new frame would cut a glide short.
            Ok(_) if is_key && self.session.branches_made() == self.branches_seen => {}
            Ok(_) => self.take_stock(),
            Err(error) => self.complain(&error),
        }
    }

    pub(super) fn edit(&mut self, id: u64, deed: Deed) {
        let was_known = self.ledger.0.contains_key(&id);
        match deed {
            Deed::Commands(commands) => {
                let outcomes: Vec<_> = commands
                    .into_iter()
                    .map(|command| self.ledger.apply(&mut self.session, id, command))
                    .collect();
                if let (Some(Err(error)), false) = (outcomes.first(), self.ledger.0.contains_key(&id)) {
                    self.complain(error);
                }
            }
            Deed::Console(code) => {
                let before = self.session.last_change();
                let answer = self.session.console(&code);
                if self.session.last_change() != before {
                    self.ledger.note(&self.session, id, Command::Lua { code });
                }
                self.news.push(News::Answer(answer.map_err(|error| error.to_string())));
            }
        }
        if !was_known && self.ledger.0.contains_key(&id) {
            self.news.push(News::Edited(id));
        }
        self.take_stock();
    }

    pub(super) fn undo(&mut self, id: u64) {
        let Some(mark) = self.ledger.0.get_mut(&id).and_then(|edit| edit.mark.take()) else { return };
        let tick = self.session.tick();
        self.travel(|session| session.undo(&mark));
        if self.session.tick() != tick {
            let note =
                format!("Went back to tick {}, just before that edit", words::grouped(self.session.tick()));
            self.news.push(News::Note(note));
        }
        // Going back may have brought back older scripts.
        self.reload(false);
    }

    /// Runs on to the tick of each command, so that the run is the very one that was undone.
    pub(super) fn redo(&mut self, id: u64) {
        let Some(edit) = self.ledger.0.remove(&id) else { return };
        for (tick, command) in edit.commands {
            while self.session.tick() < tick && self.can_go_on() {
                self.step();
            }
            if let Err(error) = self.ledger.apply(&mut self.session, id, command) {
                self.complain(&error);
                break;
            }
        }
        self.take_stock();
    }
}
