//! Small pieces that several panels use.

mod control;
mod icon;

use eframe::egui::{Label, RichText, Sides, Ui};

pub use control::Control;
pub use icon::Icon;

use crate::theme;

/// The title of a section of a side panel.
pub fn caption(ui: &mut Ui, title: &str) {
    let text = RichText::new(title.to_uppercase()).size(11.5);
    ui.label(text.extra_letter_spacing(1.0).color(theme::WEAK_TEXT));
}

/// Fills a row with a name on the left and its value on the right. The name gives way.
pub fn name_and_value(ui: &mut Ui, name: &str, value: &str) {
    Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.add(Label::new(name).truncate()),
        |ui| ui.strong(value),
    );
}
