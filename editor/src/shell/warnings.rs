//! The model's warnings: a count in the top bar, which opens their reports.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Label, PopupCloseBehavior, RichText, ScrollArea, Ui};

use crate::theme;
use crate::widgets::report_text;

const WIDTH: f32 = 620.0;
const MAX_HEIGHT: f32 = 380.0;

pub fn show(ui: &mut Ui, warnings: &[String]) {
    if warnings.is_empty() {
        return;
    }
    let title = faunarium::text::counted(warnings.len() as u64, "warning");
    // A click inside may be selecting text.
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new(RichText::new(title).color(theme::of(ui).warning)).config(config).ui(ui, |ui| {
        ui.set_width(WIDTH);
        ScrollArea::both().max_height(MAX_HEIGHT).show(ui, |ui| {
            for (index, warning) in warnings.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                ui.add(Label::new(report_text(ui, warning)).extend().selectable(true));
            }
        });
    });
}
