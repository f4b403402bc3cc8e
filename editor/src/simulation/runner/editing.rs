//! Changing the world, and taking a change back.

use faunarium::{Command, text};

use super::state::Runner;
use crate::context::{Notification, WorldEdit};

impl Runner {
    pub(super) fn command(&mut self, command: Command) {
        let is_key = matches!(command, Command::Key { .. });
        match self.session.command(command) {
            // A key changes nothing that is drawn, and a new frame would cut a transition short.
            Ok(_) if is_key && self.session.branches_made() == self.branches_seen => {}
            Ok(_) => self.after_change(),
            Err(error) => self.report_error(&error),
        }
    }

    pub(super) fn edit(&mut self, id: u64, edit: WorldEdit) {
        let was_known = self.edit_log.0.contains_key(&id);
        match edit {
            WorldEdit::Commands(commands) => {
                let outcomes: Vec<_> = commands
                    .into_iter()
                    .map(|command| self.edit_log.apply(&mut self.session, id, command))
                    .collect();
                if let Some(Err(error)) = outcomes.first()
                    && !self.edit_log.0.contains_key(&id)
                {
                    self.report_error(error);
                }
            }
            WorldEdit::Console(code) => {
                let before = self.session.last_change();
                let answer = self.session.console(&code);
                if self.session.last_change() != before {
                    self.edit_log.note(&self.session, id, Command::Lua { code });
                }
                self.notifications.push(Notification::Answer(answer.map_err(|error| error.to_string())));
            }
        }
        if !was_known && self.edit_log.0.contains_key(&id) {
            self.notifications.push(Notification::Edited(id));
        }
        self.after_change();
    }

    pub(super) fn undo(&mut self, id: u64) {
        let Some(change) = self.edit_log.0.get_mut(&id).and_then(|edit| edit.first_change.take()) else {
            return;
        };
        let tick = self.session.tick();
        self.jump(|session| session.undo(&change));
        if self.session.tick() != tick {
            let note =
                format!("Went back to tick {}, just before that edit", text::grouped(self.session.tick()));
            self.notifications.push(Notification::Note(note));
        }
        // Going back may have brought back older scripts.
        self.reload(false);
    }

    /// Runs on to the tick of each command, so that the run is the very one that was undone.
    pub(super) fn redo(&mut self, id: u64) {
        let Some(edit) = self.edit_log.0.remove(&id) else { return };
        for (tick, command) in edit.commands {
            while self.session.tick() < tick && self.can_step() {
                self.step();
            }
            if let Err(error) = self.edit_log.apply(&mut self.session, id, command) {
                self.report_error(&error);
                break;
            }
        }
        self.after_change();
    }
}
