//! Forms for everything that a scenario file holds.

use eframe::egui::{Label, ScrollArea, Ui};

use super::form::ScenarioForm;
use crate::context::{Action, Pane, Panel, PanelContext, Request};
use crate::widgets::{header, hint, page, report_text};

#[derive(Default)]
pub struct Scenario {
    /// A key that has been added and has no value yet.
    blank: Option<Vec<String>>,
}

impl Panel for Scenario {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            ui.menu_button("Start from here…", |ui| {
                let choices =
                    [("Add what I placed and painted", false), ("Use the whole world as it is now", true)];
                for (_, whole) in choices.into_iter().filter(|(text, _)| ui.button(*text).clicked()) {
                    context.request(Request::CaptureStart { whole });
                }
            });
            if ui.button("As text").clicked() {
                context.state.open_document = context.state.documents.scenario().key().to_owned();
                context.actions.push(Action::Reveal(Pane::Scripts));
            }
        });
        let tree = context.state.documents.tree();
        page(ui, |ui| match &*tree {
            Ok(tree) => ScenarioForm { context, blank: &mut self.blank }.show(ui, tree),
            Err(report) => {
                hint(ui, "The forms come back once the text is mended.");
                ScrollArea::horizontal()
                    .show(ui, |ui| ui.add(Label::new(ui.painter().layout_job(report_text(ui, report)))));
            }
        });
    }
}
