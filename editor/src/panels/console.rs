//! Lua, run against the live world.

use eframe::egui::{self, Frame, Id, Key, Label, Margin, RichText, ScrollArea, TextEdit, Ui};

use crate::context::{Change, ConsoleLine, Panel, PanelContext};
use crate::theme;
use crate::widgets::{hint, report_text};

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
                    hint(ui, "Type Lua and press Enter. `me` is the selected organism.");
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
            let earlier: Vec<&String> = context
                .state
                .console
                .iter()
                .rev()
                .filter_map(|line| if let ConsoleLine::Typed(code) = line { Some(code) } else { None })
                .collect();
            self.recalled = if pressed(Key::ArrowUp) {
                (self.recalled + 1).min(earlier.len())
            } else {
                self.recalled.saturating_sub(1)
            };
            self.typed = self
                .recalled
                .checked_sub(1)
                .and_then(|back| earlier.get(back))
                .map(|&code| code.clone())
                .unwrap_or_default();
        }
        if field.lost_focus() && pressed(Key::Enter) && !self.typed.trim().is_empty() {
            let code = std::mem::take(&mut self.typed);
            let uses_me = code
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == "me");
            let selected = context.state.query.selection.first().filter(|_| uses_me);
            let preface = selected
                .map(|id| format!("local me = world.agents():where(\"id\", \"==\", {id}):random();\n"))
                .unwrap_or_default();
            let lacks_me =
                uses_me && selected.is_none() && !code.contains("for me") && !code.contains("local me");
            (!lacks_me).then(|| context.edit("Console", Change::Console(preface + &code)));
            context.state.console.push_back(ConsoleLine::Typed(code));
            context.state.console.extend(
                lacks_me.then(|| {
                    ConsoleLine::Error("error: `me` is the selected organism: click one first".into())
                }),
            );
            self.recalled = 0;
            field.request_focus();
        }
    }
}
