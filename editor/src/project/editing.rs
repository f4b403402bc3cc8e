//! Making edits, and taking them back.
//!
//! An edit to the world is undone by going back in time to just before it, which is exact. An edit to
//! the scenario is undone where the run stands, by putting the old text and value back.

use std::path::PathBuf;

use faunarium::Command;
use faunarium::yaml::flow;
use serde_json::Value as Json;

use super::state::Project;
use super::undo::{UndoKind, UndoStep};
use crate::context::{Action, Change, Request, WorldEdit};

impl Project {
    pub(super) fn edit(&mut self, label: String, change: Change) -> Result<(), String> {
        let id = self.undo.id_for(&label);
        let (edits, param) = match change {
            Change::World(commands) => return self.edit_world(id, label, WorldEdit::Commands(commands)),
            Change::Console(code) => return self.edit_world(id, label, WorldEdit::Console(code)),
            Change::Texts { texts, is_applied } => {
                let with_old = |(key, new): (PathBuf, String)| {
                    let old = self.state.documents.get(&key)?.text.clone();
                    Some((key, [old, new]))
                };
                let texts: Vec<_> = texts.into_iter().filter_map(with_old).collect();
                self.write_texts(&texts, 1, is_applied);
                self.undo.undone.clear();
                self.undo.done.push(UndoStep { id, label, kind: UndoKind::Texts { texts, is_applied } });
                return Ok(());
            }
            Change::Scenario(edits) => {
                // In the past, a reload starts a new future, which is too much for a change to the display.
                let view = self.view();
                if view.tick < view.last_tick && edits.iter().all(|(path, _)| path[0] == "window") {
                    self.simulation.send(Request::Scrub(view.last_tick));
                }
                (edits, None)
            }
            Change::Param { path, old, new } => {
                self.set(&path, &new);
                (vec![(self.keys_of_param(&path), Some(new.clone()))], Some((path, Box::new([old, new]))))
            }
        };
        let after = self.state.documents.edited(&edits)?;
        let before = self.write_scenario(after.clone(), param.is_none());

        self.undo.undone.clear();
        match self.undo.done.last_mut() {
            Some(UndoStep { id: same, kind: UndoKind::Scenario { texts, param: earlier }, .. })
                if *same == id =>
            {
                texts[1] = after;
                if let (Some((_, values)), Some((_, latest))) = (earlier, param) {
                    values[1] = latest[1].clone();
                }
            }
            _ if before == after && param.is_none() => {}
            _ => self.undo.done.push(UndoStep {
                id,
                label,
                kind: UndoKind::Scenario { texts: [before, after], param },
            }),
        }
        Ok(())
    }

    fn edit_world(&mut self, id: u64, label: String, edit: WorldEdit) -> Result<(), String> {
        if self.undo.pending.last().is_none_or(|(known, _)| *known != id) {
            self.undo.pending.push((id, label));
        }
        self.simulation.send(Request::Edit { id, edit });
        Ok(())
    }

    fn set(&mut self, path: &str, value: &Json) {
        self.simulation.send(Request::Command(Command::Set { path: path.to_owned(), value: flow(value) }));
    }

    /// The keys that lead to a parameter's value in the scenario. A species' name may have dots in it.
    fn keys_of_param(&mut self, path: &str) -> Vec<String> {
        let (section, rest) = path.split_once('.').unwrap_or_default();
        let keys = match section {
            "species" => {
                rest.rsplit_once(".params.").map(|(species, name)| vec![section, species, "params", name])
            }
            "layers" => rest.rsplit_once('.').map(|(layer, rate)| vec![section, layer, rate]),
            _ => self
                .state
                .documents
                .tree()
                .as_ref()
                .as_ref()
                .is_ok_and(|tree| tree[section][rest].is_object())
                .then(|| vec![section, rest, "value"]),
        };
        keys.unwrap_or(vec![section, rest]).into_iter().map(str::to_owned).collect()
    }

    /// Gives the text that was there.
    fn write_scenario(&mut self, text: String, needs_reload: bool) -> String {
        self.needs_reload |= needs_reload;
        std::mem::replace(&mut self.state.documents.scenario_mut().text, text)
    }

    /// `side` picks the old text of each, or the new.
    fn write_texts(&mut self, texts: &[(PathBuf, [String; 2])], side: usize, is_applied: bool) {
        for (key, sides) in texts {
            if let Some(document) = self.state.documents.get_mut(key) {
                document.text.clone_from(&sides[side]);
                if is_applied {
                    document.apply();
                }
            }
        }
        self.needs_reload |= is_applied;
    }

    /// Undoes one step, or redoes one.
    pub(super) fn step_through_edits(&mut self, forwards: bool) -> Option<Action> {
        let step = if forwards { self.undo.undone.pop() } else { self.undo.done.pop() }?;
        // Each pair holds what was before the edit, then what is after it.
        let from = usize::from(!forwards);
        let to = usize::from(forwards);
        let has_changed = |(key, sides): &(PathBuf, [String; 2])| {
            self.state.documents.get(key).is_none_or(|document| document.text != sides[from])
        };
        match &step.kind {
            UndoKind::Texts { texts, .. } if texts.iter().any(has_changed) => {
                let problem =
                    format!("\"{}\" is left as it is: the text has been changed since.", step.label);
                return Some(Action::Problem(problem));
            }
            UndoKind::Texts { texts, is_applied } => self.write_texts(texts, to, *is_applied),
            UndoKind::World => {
                self.simulation.send(if forwards { Request::Redo(step.id) } else { Request::Undo(step.id) })
            }
            UndoKind::Scenario { texts, .. } if texts[from] != self.state.documents.scenario().text => {
                return Some(Action::Problem(format!(
                    "\"{}\" is left as it is: the scenario's text has been changed since.",
                    step.label
                )));
            }
            UndoKind::Scenario { texts, param } => {
                if let Some((path, values)) = &param {
                    self.set(path, &values[to]);
                }
                self.write_scenario(texts[to].clone(), param.is_none());
            }
        }
        let stack = if forwards { &mut self.undo.done } else { &mut self.undo.undone };
        stack.push(step);
        None
    }
}
