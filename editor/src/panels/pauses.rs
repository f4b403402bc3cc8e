//! Where playing pauses: at lines of the scripts, and when metrics pass a test.

use std::path::Path;

use eframe::egui::{Key, Label, RichText, Sides, TextEdit, Ui};

use crate::context::{Action, Pane, Panel, PanelContext};
use crate::theme;
use crate::widgets::{Control, Icon, caption, hint, labelled, page, row, section, text_field};

const REMOVE: Control = Control::new("Remove", Icon::Close).small();

#[derive(Default)]
pub struct Pauses {
    typed: String,
}

impl Panel for Pauses {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        page(ui, |ui| {
            caption(ui, "Before a line runs");
            show_breakpoints(ui, context);
            section(ui, "When a test comes true");
            show_tests(ui, context);
            self.ask_for_test(ui, context);
        });
    }
}

fn show_breakpoints(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let mut breakpoints = std::mem::take(&mut context.state.query.breakpoints);
    if breakpoints.is_empty() {
        hint(ui, "Click a line's number in Scripts.");
    }
    breakpoints.retain_mut(|breakpoint| {
        let file = Path::new(&breakpoint.file).file_name().unwrap_or_default().display();
        let place = format!("{file}, line {}", breakpoint.line);
        let (link, is_removed) = Sides::new().show(ui, |ui| ui.link(&place), |ui| REMOVE.show(ui));
        if link.clicked() {
            context.state.go_to(&breakpoint.file, breakpoint.line);
            context.actions.push(Action::Reveal(Pane::Scripts));
        }
        let help = "Lua that must be true there, such as me.energy < 1";
        let field = |ui: &mut Ui| text_field(ui, &format!("Condition at {place}"), &breakpoint.condition);
        if let Some(condition) = row(ui, "Only if", Some(help), field) {
            breakpoint.condition = condition;
        }
        !is_removed
    });
    context.state.query.breakpoints = breakpoints;
}

fn show_tests(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let mut outcomes = context.view.tests.iter();
    context.state.query.tests.retain(|test| {
        let text = |ui: &mut Ui| ui.add(Label::new(RichText::new(test).monospace()).truncate());
        let (_, is_removed) = Sides::new().shrink_left().show(ui, text, |ui| REMOVE.show(ui));
        match outcomes.next() {
            Some(Err(problem)) => drop(ui.colored_label(theme::of(ui).error, problem)),
            Some(Ok(true)) => hint(ui, "It is true now."),
            _ => {}
        }
        !is_removed
    });
}

impl Pauses {
    fn ask_for_test(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let example =
            format!("{} < 10, and Enter", context.view.model.metrics.first().map_or("tick", String::as_str));
        let field = TextEdit::singleline(&mut self.typed).hint_text(example).desired_width(f32::INFINITY);
        let field = labelled(ui.add(field), "Test to pause at");
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.typed.trim().is_empty()
        {
            context.state.query.tests.push(std::mem::take(&mut self.typed));
        }
    }
}
