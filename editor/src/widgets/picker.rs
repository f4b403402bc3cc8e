//! A drop-down list.

use eframe::egui::{Role, Ui, WidgetInfo};

/// A list to pick one text from. `label` names it for screen readers.
pub fn picker<T: PartialEq + Clone>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> bool {
    let options: Vec<(T, String)> = options.into_iter().collect();
    let shown = options.iter().find(|(option, _)| option == chosen).map_or("", |(_, text)| text).to_owned();
    let before = chosen.clone();
    let width = 60.0_f32.min(ui.available_width());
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
