//! The control for a world's edges: one choice, or one for each axis.

use eframe::egui::Ui;
use faunarium::model::Space;
use serde_json::Value as Json;

use super::controls::{AXES, name};
use super::words::in_words;

/// Stands among the choices for a list of them.
const EACH_AXIS: &str = "each axis apart";

pub fn edges(ui: &mut Ui, label: &str, value: &Json, choices: &[&str], space: &Space) -> Option<Json> {
    let options = |more: Option<&str>| {
        choices.iter().copied().chain(more).map(|choice| (choice.to_owned(), in_words(choice))).collect()
    };
    let Some(axes) = value.as_array() else {
        let chosen = name(ui, label, value, options(Some(EACH_AXIS)))?;
        return Some(if chosen == EACH_AXIS {
            vec![value.clone(); space.dimensions()].into()
        } else {
            chosen
        });
    };
    let mut edited = None;
    for (index, (edges, axis)) in axes.iter().zip(AXES).enumerate() {
        ui.weak(axis);
        if let Some(chosen) = name(ui, &format!("{label} {axis}"), edges, options(None)) {
            edited.get_or_insert_with(|| value.clone())[index] = chosen;
        }
    }
    edited
}
