//! Where the time of a tick goes.

use eframe::egui::{Button, Label, Margin, RichText, ScrollArea, Ui};

use crate::context::{Measured, Panel, PanelContext, Request};
use crate::theme;
use crate::widgets::header;

#[derive(Default)]
pub struct Profile;

impl Panel for Profile {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            if ui.add_enabled(!context.state.is_profiling, Button::new("Measure")).clicked() {
                context.state.is_profiling = true;
                context.request(Request::Profile);
            }
            ui.weak(if context.state.is_profiling {
                "Measuring…"
            } else {
                "Runs a copy of the world for two seconds. Times show beside the code."
            });
        });
        if let Some(Measured { report, .. }) = &context.state.profile {
            ScrollArea::both().auto_shrink(false).content_margin(Margin::symmetric(theme::MARGIN, 4)).show(
                ui,
                |ui| {
                    ui.add(Label::new(RichText::new(report).monospace()).extend().selectable(true));
                },
            );
        }
    }
}
