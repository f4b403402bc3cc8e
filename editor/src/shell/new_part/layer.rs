//! A new layer, which starts full and grows back.

use eframe::egui::{DragValue, Ui};
use faunarium::Value;
use faunarium::model::{Color, SpaceKind};
use serde_json::json;

use super::form::{PartForm, Subject, free_name, keys};
use crate::context::{Action, Change};
use crate::theme;
use crate::widgets::{labelled, row};

const COLORS: [Color; 3] = [[74, 140, 84], [70, 140, 220], [225, 120, 60]];

pub struct LayerForm {
    color: Color,
    ticks_to_regrow: u32,
}

impl LayerForm {
    pub fn new(subject: &Subject<'_>) -> Self {
        Self { color: COLORS[subject.model.layers.len() % COLORS.len()], ticks_to_regrow: 50 }
    }
}

impl PartForm for LayerForm {
    fn usual_name(&self, subject: &Subject<'_>) -> Option<String> {
        Some(free_name("grass", |name| subject.uses(name)))
    }

    fn show(&mut self, ui: &mut Ui, _: &Subject<'_>) {
        row(ui, "Colour", None, |ui| labelled(ui.color_edit_button_srgb(&mut self.color), "Its colour"));
        let field = DragValue::new(&mut self.ticks_to_regrow).range(1..=10_000).suffix(" ticks");
        row(ui, "Grows back in", None, |ui| labelled(ui.add(field), "Ticks to grow back"));
    }

    fn make(&self, name: &str, subject: &Subject<'_>) -> Result<(Action, Vec<String>), String> {
        subject.require_unused(name)?;
        if subject.model.space.kind == SpaceKind::None {
            return Err("A layer needs a world that has a size. Give it one under World.".into());
        }
        let regrow = Value::Number((1e6 / f64::from(self.ticks_to_regrow)).round() / 1e6).json();
        // Where there is none of it, what lies under it shows.
        let colors = [format!("{}00", theme::hex(&self.color)), theme::hex(&self.color)];
        let layer = json!({ "initial": 1, "max": 1, "regrow": regrow, "colors": colors });
        Ok((
            Action::Edit(format!("Add {name}"), Change::at(&["layers", name], Some(layer))),
            keys(&["layers", name]),
        ))
    }
}
