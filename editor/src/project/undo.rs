//! The edits that can be undone, and redone.

use std::path::PathBuf;

use serde_json::Value as Json;

#[derive(Default)]
pub struct UndoStack {
    pub(super) done: Vec<UndoStep>,
    pub(super) undone: Vec<UndoStep>,
    /// The label and number of the edit that the drag under way belongs to.
    gesture: Option<(String, u64)>,
    /// Edits to the world that the simulation has yet to confirm.
    pub(super) pending: Vec<(u64, String)>,
    last_id: u64,
}

pub struct UndoStep {
    pub(super) id: u64,
    pub(super) label: String,
    pub(super) kind: UndoKind,
}

pub enum UndoKind {
    World,
    /// Each pair holds what was there before, and after.
    Scenario {
        texts: [String; 2],
        param: Option<(String, Box<[Json; 2]>)>,
    },
    /// The same for several documents, by their keys.
    Texts {
        texts: Vec<(PathBuf, [String; 2])>,
        is_applied: bool,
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
        self.done.iter().filter(|step| matches!(step.kind, UndoKind::World)).map(|step| step.id)
    }

    pub fn confirm(&mut self, id: u64) {
        if let Some((_, label)) =
            self.pending.drain(..self.pending.partition_point(|pending| pending.0 <= id)).next_back()
        {
            self.done.push(UndoStep { id, label, kind: UndoKind::World });
            self.undone.clear();
        }
    }

    /// After a restart, the edits to the world belong to another run.
    pub fn forget_world(&mut self) {
        for steps in [&mut self.done, &mut self.undone] {
            steps.retain(|step| !matches!(step.kind, UndoKind::World));
        }
    }

    /// Counts a recovered run as one edit, which is still unsaved and cannot be taken back.
    pub fn recovered_world(&mut self) {
        self.last_id += 1;
        self.done.push(UndoStep { id: self.last_id, label: "Recover".into(), kind: UndoKind::World });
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
            if let UndoKind::Scenario { texts, .. } = &mut step.kind {
                for text in texts.iter_mut() {
                    *text = format!("{heading}{}", body(text));
                }
            }
        }
    }

    pub(super) fn id_for(&mut self, label: &str) -> u64 {
        if self.gesture.as_ref().is_none_or(|(under_way, _)| under_way != label) {
            self.last_id += 1;
            self.gesture = Some((label.to_owned(), self.last_id));
        }
        self.last_id
    }
}
