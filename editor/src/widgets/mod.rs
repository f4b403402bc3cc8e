//! Small pieces that several panels use.

mod chart;
mod code;
mod control;
mod icon;
mod lua;
mod modal;
mod photograph;
mod pictures;
mod report;
mod typing;
mod value;

use eframe::egui::{
    Align, Button, Color32, Frame, Label, Layout, Mesh, Response, RichText, Role, ScrollArea, Sense, Sides,
    TextFormat, TextStyle, Ui, WidgetInfo, pos2, vec2,
};

pub use chart::{Chart, axis_hints, plain_plot, show_key};
pub use code::CodeEditor;
pub use control::{Control, take_shortcut};
pub use icon::Icon;
pub use modal::{buttons, confirm, modal};
pub use photograph::Photograph;
pub use pictures::Pictures;
pub use report::report_text;
pub use value::{Limits, text_field, value_editor};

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

/// Fills a row with a name on the left and its value on the right. The name gives way.
pub fn name_and_value(ui: &mut Ui, name: &str, value: &str) {
    Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.add(Label::new(name).truncate()),
        |ui| ui.strong(value),
    );
}

/// A name in a column of its own, and beside it, what `contents` adds.
pub fn row<T>(ui: &mut Ui, name: &str, help: Option<&str>, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let (room, font) = (ui.available_width(), TextStyle::Body.resolve(ui.style()));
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

/// The button that a dialog is for.
pub fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = theme::of(ui);
    ui.add(Button::new(RichText::new(text).color(palette.on_accent)).fill(palette.accent))
}

/// A list to pick one text from. `label` names it for screen readers.
pub fn picker<T: PartialEq + Clone>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> bool {
    let options: Vec<(T, String)> = options.into_iter().collect();
    let shown = options.iter().find(|(option, _)| option == chosen).map_or("", |(_, text)| text).to_owned();
    let (before, width) = (chosen.clone(), 60.0_f32.min(ui.available_width()));
    let combo = eframe::egui::ComboBox::from_id_salt(label)
        .selected_text(&shown)
        .width(width)
        .height(420.0)
        .truncate()
        .show_ui(ui, |ui| {
            for (option, text) in options {
                ui.selectable_value(chosen, option, text);
            }
        });
    combo.response.widget_info(|| WidgetInfo {
        current_text_value: Some(shown.clone()),
        ..WidgetInfo::labeled(Role::ComboBox, true, label)
    });
    combo.response.on_hover_text(label);
    *chosen != before
}

/// A bar that runs through these colours, with its two ends labelled.
pub fn color_scale(ui: &mut Ui, colors: &[Color32], low: f64, high: f64) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
        let mut mesh = Mesh::default();
        for (index, &color) in (0..).zip(colors) {
            let x = bar.left() + bar.width() * index as f32 / (colors.len() - 1) as f32;
            mesh.colored_vertex(pos2(x, bar.top()), color);
            mesh.colored_vertex(pos2(x, bar.bottom()), color);
            if let Some(first) = (2 * index as u32).checked_sub(2) {
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        ui.painter().add(mesh);
        let end = |value| RichText::new(faunarium::internal::words::rounded(value)).small().weak();
        Sides::new().height(14.0).show(ui, |ui| ui.label(end(low)), |ui| ui.label(end(high)));
    });
}
