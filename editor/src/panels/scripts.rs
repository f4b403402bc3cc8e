//! The model's files as text.

use std::path::Path;

use eframe::egui::{self, Button, Frame, Id, Label, Margin, ScrollArea, Ui};
use faunarium::Error;
use faunarium::model::FileKind;

use crate::context::{Action, Panel, PanelContext, Question};
use crate::theme;
use crate::widgets::{CodeEditor, header, picker, report_text};

#[derive(Default)]
pub struct Scripts {
    /// The line that was at fault in the last frame.
    marked: Option<usize>,
}

impl Panel for Scripts {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let all = &context.state.documents.all;
        let index =
            all.iter().position(|document| document.key() == context.state.open_document).unwrap_or(0);
        header(ui, |ui| show_header(ui, context, index));

        let error = context.view.error();
        let document = &mut context.state.documents.all[index];
        let faulty_line = error
            .and_then(|error| error.location())
            .filter(|(file, _)| document.is_named(file))
            .map(|(_, line)| line);
        if let Some(error) = error.filter(|_| faulty_line.is_some()) {
            context.state.code_shows_error[0] = true;
            // The report takes room from the code, which might hide the very line.
            if self.marked != faulty_line {
                context.state.go_to_line = context.state.go_to_line.or(faulty_line);
            }
            show_error(ui, error);
        }
        self.marked = faulty_line;

        ui.add_space(2.0);
        let id = Id::unique(("code", document.key()));
        let is_lua = matches!(document.file.kind, FileKind::Script | FileKind::Module);
        let measured = context.state.profile.iter().flat_map(|measured| &measured.lines);
        let editor = CodeEditor {
            costs: measured.filter(|line| document.is_named(&line.file)).collect(),
            id,
            is_lua,
            text: &mut document.text,
            faulty_line,
            go_to_line: context.state.go_to_line.take(),
        };
        context.state.is_typing_code = editor.show(ui).has_focus();
    }
}

fn show_header(ui: &mut Ui, context: &mut PanelContext<'_>, index: usize) {
    let has_rules =
        context.state.documents.tree().as_ref().as_ref().map_or(true, |tree| tree["rules"].is_string());
    let all = &context.state.documents.all;
    let mut chosen = index;
    let titles = all
        .iter()
        .map(|document| format!("{}{}", document.title(), if document.is_unsaved() { " *" } else { "" }));
    let is_picked = picker(ui, "File", &mut chosen, titles.enumerate());
    let document = &all[chosen];
    let key = all[chosen].key().to_owned();

    if ui.add_enabled(document.is_unsaved(), Button::new("Save and reload")).on_hover_text("Ctrl+S").clicked()
    {
        context.actions.push(Action::Save);
    }
    if ui.button("New species…").clicked() {
        context.actions.push(Action::Ask(Question::NewSpecies));
    }
    if !has_rules
        && ui
            .button("Add rules")
            .on_hover_text("A script for set-up, the world's own fields, metrics and events")
            .clicked()
    {
        context.actions.push(Action::NewRules);
    }
    show_path(ui, document.file.path.as_deref(), context.view.watch_error.as_ref());

    let is_reverted = document.is_unsaved()
        && ui
            .button("Revert")
            .on_hover_text("Back to the saved text. Ctrl+Z in the code brings yours back.")
            .clicked();
    if is_reverted {
        let document = &mut context.state.documents.all[chosen];
        document.text.clone_from(&document.saved);
    }
    if is_picked {
        context.state.open_document = key;
    }
}

/// Says whether the file can be edited elsewhere too.
fn show_path(ui: &mut Ui, path: Option<&Path>, watch_error: Option<&Error>) {
    let Some(path) = path else {
        ui.weak("Saving makes your own copy");
        return;
    };
    if let Some(error) = watch_error {
        ui.colored_label(theme::of(ui).warning, "Press F5 after editing it elsewhere")
            .on_hover_text(error.message());
        return;
    }
    let help = format!("{}\nAny text editor will do too.", path.display());
    if ui.button("Copy its path").on_hover_text(help).clicked() {
        ui.ctx().copy_text(path.display().to_string());
    }
}

fn show_error(ui: &mut Ui, error: &Error) {
    let report = ui.painter().layout_job(report_text(ui, &error.to_string()));
    let height = (report.size().y + 26.0).min(ui.available_height() * 0.45);
    let frame = Frame::new().inner_margin(Margin::symmetric(theme::MARGIN, 8));
    egui::Panel::bottom("script error").exact_size(height).frame(frame).show(ui, |ui| {
        ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.add(Label::new(report).selectable(true)));
    });
}
