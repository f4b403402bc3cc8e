//! The parts that a panel is laid out with: pages, headers, rows and captions.

use eframe::egui::{
    Align, Button, Color32, Frame, Label, Layout, Response, RichText, ScrollArea, TextFormat, TextStyle, Ui,
    vec2,
};

use crate::theme;

/// The title of a section of a panel.
pub fn caption(ui: &mut Ui, title: &str) {
    let text = RichText::new(title.to_uppercase()).size(11.0);
    ui.add(Label::new(text.extra_letter_spacing(0.9).color(theme::of(ui).weak)).truncate());
}

/// The same, with a gap above it.
pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(theme::SECTION_GAP - ui.spacing().item_spacing.y);
    caption(ui, title);
}

/// A name in a column of its own, and beside it, what `contents` adds.
pub fn row<T>(ui: &mut Ui, name: &str, help: Option<&str>, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let room = ui.available_width();
    let font = TextStyle::Body.resolve(ui.style());
    // A long name borrows from its value before it is cut short.
    let needed = ui.painter().layout_no_wrap(name.to_owned(), font, Color32::WHITE).size().x + 1.0;
    let size = vec2(needed.min(room - 76.0).max((room * 0.4).min(170.0)), ui.spacing().interact_size.y);
    let row = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let label = ui.add(Label::new(name).truncate().show_tooltip_when_elided(help.is_none()));
            help.map(|help| label.on_hover_text(format!("{name}: {help}")));
        });
        ui.push_id(name, contents).inner
    });
    row.inner
}

/// A panel's body, with margins, which scrolls if it is too tall.
pub fn page<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ScrollArea::vertical().auto_shrink(false).content_margin(theme::MARGIN).show(ui, contents).inner
}

/// A row of controls at the top of a panel, which wraps if it is too wide.
pub fn header<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let margin = eframe::egui::Margin { left: theme::MARGIN, right: theme::MARGIN, top: 8, bottom: 0 };
    Frame::new().inner_margin(margin).show(ui, |ui| ui.horizontal_wrapped(contents).inner).inner
}

/// What a panel says when it has nothing to show.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(prose(ui, text, theme::of(ui).weak)).wrap());
}

/// Text in which what stands between backticks is code.
pub fn prose(ui: &Ui, text: &str, color: Color32) -> eframe::egui::text::LayoutJob {
    let mut job = eframe::egui::text::LayoutJob::default();
    for (piece, style) in text.split('`').zip([TextStyle::Body, TextStyle::Monospace].iter().cycle()) {
        job.append(
            piece,
            0.0,
            TextFormat { valign: Align::Center, ..TextFormat::simple(style.resolve(ui.style()), color) },
        );
    }
    job
}

/// Names a widget for screen readers.
pub fn labelled(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// The button that a dialog is for.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = theme::of(ui);
    ui.add(Button::new(RichText::new(text).color(palette.on_accent)).fill(palette.accent))
}
