//! Lua, run against the live world.

use eframe::egui::{self, Frame, Id, Key, Label, Margin, RichText, ScrollArea, TextEdit, Ui};

use crate::context::{Change, ConsoleLine, Panel, PanelContext};
use crate::theme;
use crate::widgets::{hint, is_name_letter, report_text};

const MAX_HISTORY: usize = 200;

#[derive(Default)]
pub struct Console {
    typed: String,
    /// How far back the up arrow has gone.
    recalled: usize,
}

impl Panel for Console {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let lines_before = context.state.console.len();
        egui::Panel::bottom("console input")
            .frame(Frame::new().inner_margin(8))
            .show_separator_line(false)
            .show(ui, |ui| self.show_input(ui, context));
        ScrollArea::both()
            .auto_shrink(false)
            .stick_to_bottom(true)
            .content_margin(Margin::symmetric(theme::MARGIN, 6))
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if context.state.console.is_empty() {
                    hint(ui, "Type Lua and press Enter. `me` is the selected organism. Variables are kept.");
                    hint(ui, "What changes the world is recorded, and can be undone.");
                }
                for line in &context.state.console {
                    match line {
                        ConsoleLine::Typed(code) => ui.add(
                            Label::new(RichText::new(format!("> {code}")).monospace().weak())
                                .selectable(true),
                        ),
                        ConsoleLine::Answer(text) => {
                            ui.add(Label::new(RichText::new(text).monospace()).selectable(true))
                        }
                        ConsoleLine::Error(report) => ui.add(
                            Label::new(ui.painter().layout_job(report_text(ui, report))).selectable(true),
                        ),
                    };
                }
                if context.state.console.len() > lines_before {
                    ui.scroll_to_cursor_animation(
                        Some(egui::Align::BOTTOM),
                        egui::style::ScrollAnimation::none(),
                    );
                }
            });
    }
}

impl Console {
    fn show_input(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let id = Id::unique("console");
        let example = format!("world.count({:?})", context.state.species);
        let field = ui.add(
            TextEdit::singleline(&mut self.typed)
                .id(id)
                .code_editor()
                .hint_text(example)
                .desired_width(f32::INFINITY),
        );
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Lua to run"));
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if field.has_focus() && (pressed(Key::ArrowUp) || pressed(Key::ArrowDown)) {
            self.recall(pressed(Key::ArrowUp), context);
        }
        if field.lost_focus() && pressed(Key::Enter) && !self.typed.trim().is_empty() {
            run(std::mem::take(&mut self.typed), context);
            self.recalled = 0;
            field.request_focus();
        }
    }

    /// Steps through the lines that were typed before.
    fn recall(&mut self, backwards: bool, context: &PanelContext<'_>) {
        let earlier: Vec<&String> = context.state.console_history.iter().rev().collect();
        self.recalled =
            if backwards { (self.recalled + 1).min(earlier.len()) } else { self.recalled.saturating_sub(1) };
        let line = self.recalled.checked_sub(1).and_then(|back| earlier.get(back));
        self.typed = line.map(|&code| code.clone()).unwrap_or_default();
    }
}

/// Runs a line, with `me` as the selected agent.
fn run(code: String, context: &mut PanelContext<'_>) {
    context.state.console.push_back(ConsoleLine::Typed(code.clone()));
    let history = &mut context.state.console_history;
    history.retain(|line| *line != code);
    history.push(code.clone());
    history.drain(..history.len().saturating_sub(MAX_HISTORY));
    let mut names = code.split(|letter| !is_name_letter(letter));
    let uses_me = names.any(|name| name == "me");
    let declares_me = code.contains("for me") || code.contains("local me");
    let code = match context.state.query.selection.first() {
        Some(id) if uses_me => {
            format!("local me = world.agents():where(\"id\", \"==\", {id}):random();\n{code}")
        }
        None if uses_me && !declares_me => {
            let error = "error: `me` is the selected organism: click one first";
            return context.state.console.push_back(ConsoleLine::Error(error.into()));
        }
        _ => code,
    };
    context.edit("Console", Change::Console(code));
}
