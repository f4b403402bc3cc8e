//! Mending a model that would not open.

use std::path::PathBuf;

use eframe::egui::{Id, Label, ScrollArea, Ui, vec2};
use faunarium::Error;

use super::reply::Reply;
use crate::storage::{Recovery, is_bulky, read_text, write_text};
use crate::widgets::{CodeEditor, LineMarks, Vocabulary, buttons, confirm, primary_button, report_text};

/// A model that would not open, with the file at fault so that it can be mended on the spot.
pub struct Failure {
    source: PathBuf,
    report: String,
    /// Its path, its text, and the line at fault.
    file: Option<(PathBuf, String, usize)>,
    is_new: bool,
    pub recovery: Option<Recovery>,
}

impl Failure {
    pub fn new(source: PathBuf, error: &Error, recovery: Option<Recovery>) -> Self {
        let file = error
            .location()
            .filter(|(file, _)| !is_bulky(file.as_ref()))
            .and_then(|(file, line)| Some((PathBuf::from(file), read_text(file.as_ref())?, line)));
        let file = file.filter(|(_, text, _)| !text.contains('\0'));
        Self { source, report: error.to_string(), file, is_new: true, recovery }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Reply {
        let report = ui.painter().layout_job(report_text(ui, &self.report));
        ScrollArea::both().max_height(150.0).show(ui, |ui| ui.add(Label::new(report).selectable(true)));
        let Some((path, text, line)) = &mut self.file else {
            return buttons(ui, |ui| {
                if primary_button(ui, "Close").clicked() { Reply::Close } else { Reply::Wait }
            });
        };
        let is_lua = path.extension().is_some_and(|end| end == "lua");
        let go_to_line = std::mem::take(&mut self.is_new).then_some(*line);
        ui.allocate_ui(vec2(ui.available_width(), 240.0), |ui| {
            CodeEditor {
                id: Id::unique("failure"),
                text,
                vocabulary: Vocabulary { is_lua, ..Default::default() },
                marks: LineMarks { faulty: Some(*line), ..Default::default() },
                go_to_line,
                found: (&[], None),
            }
            .show(ui)
        });
        if confirm(ui, "Save and try again") {
            match write_text(path, text) {
                Ok(()) => return Reply::Open(self.source.clone()),
                Err(problem) => self.report = problem,
            }
        }
        Reply::Wait
    }
}
