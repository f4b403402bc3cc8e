//! Where the time of a tick goes.

use eframe::egui::{Button, Label, Margin, RichText, ScrollArea, Ui};

use super::{Bench, Panel};
use crate::simulation::Request;
use crate::theme;
use crate::widgets::header;

#[derive(Default)]
pub struct Profile;

impl Panel for Profile {
    fn show(&mut self, ui: &mut Ui, bench: &mut Bench<'_>) {
        header(ui, |ui| {
            if ui.add_enabled(!bench.view.is_profiling, Button::new("Measure")).clicked() {
                bench.request(Request::Profile);
            }
            ui.weak(if bench.view.is_profiling {
                "Measuring…"
            } else {
                "Runs flat out for two seconds, and shows where the time went."
            });
        });
        if let Some(report) = &bench.desk.profile {
            ScrollArea::both().auto_shrink(false).content_margin(Margin::symmetric(theme::MARGIN, 4)).show(
                ui,
                |ui| {
                    ui.add(Label::new(RichText::new(report).monospace()).extend().selectable(true));
                },
            );
        }
    }
}
