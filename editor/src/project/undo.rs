//! Making edits, and taking them back.
//!
//! An edit to the world is undone by going back in time to just before it, which is exact. An edit to
//! the scenario is undone where the run stands, by putting the old text and value back.

use faunarium::Command;
use faunarium::internal::flow;
use serde_json::Value as Json;

use super::{Action, Change, Project};
use crate::simulation::{Deed, Request};

#[derive(Default)]
pub struct UndoStack {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The label and number of the edit that the drag under way belongs to.
    gesture: Option<(String, u64)>,
    /// Edits to the world that the simulation has yet to confirm.
    pending: Vec<(u64, String)>,
    last_id: u64,
}

struct Step {
    id: u64,
    label: String,
    kind: StepKind,
}

enum StepKind {
    World,
    /// Each pair holds what was there before, and after.
    Scenario {
        texts: [String; 2],
        setting: Option<(String, Box<[Json; 2]>)>,
    },
}

impl UndoStack {
    pub fn next_undo(&self) -> Option<&str> {
        self.done.last().map(|step| step.label.as_str())
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| step.label.as_str())
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The edits to the world that stand, by number.
    pub fn world_edits(&self) -> impl Iterator<Item = u64> {
        self.done.iter().filter(|step| matches!(step.kind, StepKind::World)).map(|step| step.id)
    }

    pub fn confirm(&mut self, id: u64) {
        if let Some((_, label)) =
            self.pending.drain(..self.pending.partition_point(|pending| pending.0 <= id)).next_back()
        {
            self.done.push(Step { id, label, kind: StepKind::World });
            self.undone.clear();
        }
    }

    /// After a restart, the edits to the world belong to another run.
    pub fn forget_world(&mut self) {
        [&mut self.done, &mut self.undone]
            .into_iter()
            .for_each(|steps| steps.retain(|step| !matches!(step.kind, StepKind::World)));
    }

    /// Counts a recovered run as one edit, which is still unsaved and cannot be taken back.
    pub fn recovered_world(&mut self) {
        self.last_id += 1;
        self.done.push(Step { id: self.last_id, label: "Recover".into(), kind: StepKind::World });
    }

    /// A copy of the model gives the scenario a new first line, which the texts on the stack need too.
    pub fn rebase(&mut self, from: &str, to: &str) {
        let body = |text: &str| {
            text.lines()
                .filter(|line| !line.starts_with("# yaml-language-server"))
                .flat_map(|line| [line, "\n"])
                .collect::<String>()
        };
        let Some(heading) = to.strip_suffix(&body(from)).filter(|_| from != to) else { return };
        for step in self.done.iter_mut().chain(&mut self.undone) {
            if let StepKind::Scenario { texts, .. } = &mut step.kind {
                texts.iter_mut().for_each(|text| *text = format!("{heading}{}", body(text)));
            }
        }
    }

    fn id_for(&mut self, label: &str) -> u64 {
        if self.gesture.as_ref().is_none_or(|(under_way, _)| under_way != label) {
            self.last_id += 1;
            self.gesture = Some((label.to_owned(), self.last_id));
        }
        self.last_id
    }
}

impl Project {
    pub(super) fn edit(&mut self, label: String, change: Change) -> Result<(), String> {
        let id = self.undo.id_for(&label);
        let (edits, setting) = match change {
            Change::World(commands) => return self.edit_world(id, label, Deed::Commands(commands)),
            Change::Console(code) => return self.edit_world(id, label, Deed::Console(code)),
            Change::Scenario(edits) => (edits, None),
            Change::Setting { path, old, new } => {
                self.set(&path, &new);
                (vec![(self.place_of_setting(&path), Some(new.clone()))], Some((path, Box::new([old, new]))))
            }
        };
        let after = self.desk.documents.edited(&edits)?;
        let before = self.write_scenario(after.clone(), setting.is_none());
        self.undo.undone.clear();
        match self.undo.done.last_mut() {
            Some(Step { id: same, kind: StepKind::Scenario { texts, setting: earlier }, .. })
                if *same == id =>
            {
                texts[1] = after;
                earlier
                    .iter_mut()
                    .zip(setting)
                    .for_each(|((_, values), (_, latest))| values[1] = latest[1].clone());
            }
            _ if before == after && setting.is_none() => {}
            _ => self.undo.done.push(Step {
                id,
                label,
                kind: StepKind::Scenario { texts: [before, after], setting },
            }),
        }
        Ok(())
    }

    fn edit_world(&mut self, id: u64, label: String, deed: Deed) -> Result<(), String> {
        if self.undo.pending.last().is_none_or(|(known, _)| *known != id) {
            self.undo.pending.push((id, label));
        }
        self.simulation.send(Request::Edit { id, deed });
        Ok(())
    }

    fn set(&mut self, path: &str, value: &Json) {
        self.simulation.send(Request::Command(Command::Set { path: path.to_owned(), value: flow(value) }));
    }

    /// The keys that lead to a setting's value in the scenario. A species' name may have dots in it.
    fn place_of_setting(&mut self, path: &str) -> Vec<String> {
        let (section, rest) = path.split_once('.').unwrap_or_default();
        let keys = match section {
            "species" => {
                rest.rsplit_once(".params.").map(|(species, name)| vec![section, species, "params", name])
            }
            "layers" => rest.rsplit_once('.').map(|(layer, rate)| vec![section, layer, rate]),
            _ => self
                .desk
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
        self.owes_reload |= needs_reload;
        std::mem::replace(&mut self.desk.documents.scenario_mut().text, text)
    }

    /// Undoes one step, or redoes one.
    pub(super) fn step_through_edits(&mut self, forwards: bool) -> Option<Action> {
        let step = if forwards { self.undo.undone.pop() } else { self.undo.done.pop() }?;
        let (from, to) = (usize::from(!forwards), usize::from(forwards));
        match &step.kind {
            StepKind::World => {
                self.simulation.send(if forwards { Request::Redo(step.id) } else { Request::Undo(step.id) })
            }
            StepKind::Scenario { texts, .. } if texts[from] != self.desk.documents.scenario().text => {
                return Some(Action::Problem(format!(
                    "\"{}\" is left as it is: the scenario's text has been changed since.",
                    step.label
                )));
            }
            StepKind::Scenario { texts, setting } => {
                setting.iter().for_each(|(path, values)| self.set(path, &values[to]));
                self.write_scenario(texts[to].clone(), setting.is_none());
            }
        }
        if forwards { &mut self.undo.done } else { &mut self.undo.undone }.push(step);
        None
    }
}
