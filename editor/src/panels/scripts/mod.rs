//! The model's files as text.

mod breakpoints;
mod definition;
mod notes;
mod search;

use std::path::Path;
use std::time::Duration;

use eframe::egui::{self, Button, Frame, Id, Label, Margin, RichText, ScrollArea, Ui};
use faunarium::Error;
use search::Search;

use crate::context::{Action, Document, Panel, PanelContext, Request};
use crate::theme;
use crate::widgets::{CodeEditor, LineMarks, Vocabulary, header, picker, report_text};

/// Seconds without a keystroke after which the text is checked.
const CHECK_DELAY: f64 = 0.5;

#[derive(Default)]
pub struct Scripts {
    /// The line that was at fault in the last frame.
    marked: Option<usize>,
    search: Search,
    /// The unsaved texts as they were last seen, and when they are to be checked, on egui's clock.
    unsaved: Vec<faunarium::Source>,
    check_at: Option<f64>,
}

impl Panel for Scripts {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            show_header(ui, context, context.state.open_index());
            self.search.show_button(ui);
        });
        self.search.show(ui, context);
        let index = context.state.open_index();
        let faulty = self.show_problem(ui, context, index);
        ui.add_space(2.0);
        self.show_code(ui, context, index, faulty);
        self.check_when_due(ui, context);
    }
}

fn code_id(key: &Path) -> Id {
    Id::unique(("code", key))
}

impl Scripts {
    /// The error that the run has met in this file, or else a mistake in what is typed. Gives the error's line.
    fn show_problem(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, index: usize) -> Option<usize> {
        let document = &context.state.documents.all[index];
        // Once it is being mended, the check of the new text says more.
        let error = context.view.error().filter(|_| !document.is_untried());
        let faulty =
            error.and_then(Error::location).filter(|(file, _)| document.is_named(file)).map(|(_, line)| line);
        if let Some(error) = error.filter(|_| faulty.is_some()) {
            // The report takes room from the code, which might hide the very line.
            if self.marked != faulty {
                context.state.go_to_line = context.state.go_to_line.or(faulty);
            }
            show_error(ui, error);
            context.state.code_shows_error[0] = true;
        } else if !context.state.mistakes.is_empty() {
            show_mistake(ui, context);
        }
        self.marked = faulty;
        faulty
    }

    fn show_code(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext<'_>,
        index: usize,
        faulty: Option<usize>,
    ) {
        let view = context.view;
        let turn = context.state.turn(view);
        let state = &mut *context.state;
        let species = state.documents.species_of(state.documents.all[index].key(), &view.model);
        let document = &mut state.documents.all[index];
        let measured = state.profile.iter().flat_map(|measured| &measured.lines);
        let lines = breakpoints::lines_in(document, &state.query.breakpoints);
        let before = (!lines.is_empty()).then(|| document.text.clone());
        let current =
            turn.and_then(|(turn, row)| turn.site(row)).filter(|site| document.is_named(&site.file));
        let marks = LineMarks {
            faulty,
            current: current.map(|site| site.line),
            breakpoints: document.is_lua().then_some(lines),
            notes: notes::for_lines(theme::of(ui), document, turn, &state.mistakes),
            costs: measured.filter(|line| document.is_named(&line.file)).collect(),
        };
        let (found, current) = self.search.found_in(document);
        let editor = CodeEditor {
            id: code_id(document.key()),
            vocabulary: Vocabulary { model: Some(&view.model), species, is_lua: document.is_lua() },
            text: &mut document.text,
            marks,
            go_to_line: state.go_to_line.take(),
            found: (&found, current),
        };
        let output = editor.show(ui);

        state.is_typing_code = output.has_focus;
        self.search.selected = document.text.get(output.selection).unwrap_or_default().to_owned();
        if let Some(before) = before {
            breakpoints::follow_edit(document, &before, &mut state.query.breakpoints);
        }
        if let Some(line) = output.clicked_line {
            breakpoints::toggle(document, line, &mut state.query.breakpoints);
        }
        if let Some(name) = output.looked_up {
            definition::go_to(context, index, name);
            ui.memory_mut(|memory| memory.request_focus(code_id(&context.state.open_document)));
        }
    }

    fn check_when_due(&mut self, ui: &Ui, context: &mut PanelContext<'_>) {
        let now = ui.input(|input| input.time);
        let documents = &context.state.documents;
        let drafts =
            documents.all.iter().filter(|document| document.is_unsaved() || document.applied.is_some());
        let unsaved: Vec<_> = drafts.map(Document::source).collect();
        if unsaved != self.unsaved {
            let is_typed = context.state.is_typing_code || documents.all.iter().any(Document::is_untried);
            self.check_at = (is_typed && !unsaved.is_empty()).then_some(now + CHECK_DELAY);
            self.unsaved = unsaved;
            if self.check_at.is_none() {
                context.state.mistakes.clear();
            }
        }
        match self.check_at {
            Some(due) if now < due => ui.ctx().request_repaint_after(Duration::from_secs_f64(due - now)),
            Some(_) => {
                self.check_at = None;
                context.request(Request::Check(self.unsaved.clone()));
            }
            None => {}
        }
    }
}

/// The first that the last check found, on a line that leads to it.
fn show_mistake(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let mistake = context.state.mistakes[0].clone();
    let color = if mistake.is_warning { theme::of(ui).warning } else { theme::of(ui).error };
    let frame = Frame::new().inner_margin(Margin::symmetric(theme::MARGIN, 4));
    egui::Panel::bottom("mistake").resizable(false).frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            if let Some((file, line)) = mistake.error.location() {
                let name = Path::new(file).file_name().unwrap_or_default().display();
                if ui.link(format!("{name}, line {line}")).clicked() {
                    context.state.go_to(file, line);
                }
            }
            ui.add(Label::new(RichText::new(notes::describe(&mistake.error)).color(color)).truncate());
        });
    });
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

    let (label, is_of_use) = match context.state.documents.model_folder() {
        Some(_) => ("Save and reload", all.iter().any(Document::is_unsaved)),
        None => ("Try it", all.iter().any(Document::is_untried)),
    };
    if ui.add_enabled(is_of_use, Button::new(label)).on_hover_text("Ctrl+S").clicked() {
        context.actions.push(Action::Save);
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
        if document.applied.is_some() {
            document.apply();
        }
    }
    if is_picked {
        context.state.open_document = key;
    }
}

/// Says whether the file can be edited elsewhere too.
fn show_path(ui: &mut Ui, path: Option<&Path>, watch_error: Option<&Error>) {
    let Some(path) = path else { return };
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
