//! Building a model: buttons that add its parts, over forms for everything that a scenario file holds.

use eframe::egui::{Button, Frame, Label, Margin, RichText, ScrollArea, Ui};

use super::form::ScenarioForm;
use super::restart::offer_restart;
use crate::context::{Action, Pane, Panel, PanelContext, Part, Question, Request};
use crate::theme;
use crate::widgets::{hint, page, report_text};

#[derive(Default)]
pub struct Scenario {
    /// A key that has been added and has no value yet.
    blank: Option<Vec<String>>,
}

impl Panel for Scenario {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let margin = Margin { bottom: 0, ..Margin::same(theme::MARGIN) };
        Frame::new().inner_margin(margin).show(ui, |ui| show_new_buttons(ui, context));
        offer_restart(ui, context);
        let tree = context.state.documents.tree();
        page(ui, |ui| {
            match &*tree {
                Ok(tree) => ScenarioForm { context, blank: &mut self.blank }.show(ui, tree),
                Err(report) => {
                    hint(ui, "The forms come back once the text is mended.");
                    ScrollArea::horizontal()
                        .show(ui, |ui| ui.add(Label::new(ui.painter().layout_job(report_text(ui, report)))));
                }
            }
            ui.separator();
            ui.horizontal_wrapped(|ui| show_further_buttons(ui, context));
        });
    }
}

fn show_new_buttons(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let palette = theme::of(ui);
    let has_species = !context.view.model.species.is_empty();
    ui.spacing_mut().item_spacing = [5.0, 5.0].into();
    ui.spacing_mut().button_padding.x = 2.0;
    for parts in Part::ALL.chunks(3) {
        ui.columns(3, |cells| {
            for (ui, &part) in cells.iter_mut().zip(parts) {
                let is_first_step = part == Part::Species && !has_species;
                let (fill, ink) = match is_first_step {
                    true => (palette.accent, palette.on_accent),
                    false => (palette.panel.lerp_to_gamma(palette.accent, 0.16), palette.strong),
                };
                let button =
                    Button::new(RichText::new(part.title()).size(13.0).color(ink)).fill(fill).truncate();
                if ui.add_sized([ui.available_width(), 28.0], button).on_hover_text(part.help()).clicked() {
                    context.actions.push(Action::Ask(Question::New(part)));
                }
            }
        });
    }
}

fn show_further_buttons(ui: &mut Ui, context: &mut PanelContext<'_>) {
    ui.menu_button("Start from here…", |ui| {
        let choices = [("Add what I placed and painted", false), ("Use the whole world as it is now", true)];
        for (_, whole) in choices.into_iter().filter(|(text, _)| ui.button(*text).clicked()) {
            context.request(Request::CaptureStart { whole });
        }
    });
    if ui.button("As text").clicked() {
        context.state.open_document = context.state.documents.scenario().key().to_owned();
        context.actions.push(Action::Reveal(Pane::Scripts));
    }
}
