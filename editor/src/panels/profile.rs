//! Where the time of a tick goes.

use eframe::egui::{Button, Label, Margin, RichText, ScrollArea, Ui};

use crate::context::{Panel, PanelContext, Request};
use crate::theme;
use crate::widgets::header;

#[derive(Default)]
pub struct Profile;

impl Panel for Profile {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            if ui.add_enabled(!context.view.is_profiling, Button::new("Measure")).clicked() {
                context.request(Request::Profile);
            }
            ui.weak(if context.view.is_profiling {
                "Measuring…"
            } else {
                "Runs flat out for two seconds, and shows where the time went."
            });
        });
        if let Some(report) = &context.state.profile {
            ScrollArea::both().auto_shrink(false).content_margin(Margin::symmetric(theme::MARGIN, 4)).show(
                ui,
                |ui| {
                    ui.add(Label::new(RichText::new(report).monospace()).extend().selectable(true));
                },
            );
        }
    }
}
