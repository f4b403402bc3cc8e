//! A slider, or the like, for everything that can be set while the world runs.

use eframe::egui::{CollapsingHeader, Ui};
use faunarium::model::Param;

use crate::context::{Change, Panel, PanelContext};
use crate::widgets::{Constraints, hint, page, row, value_editor};

/// With more species than this, their sections start closed.
const MAX_OPEN: usize = 3;

#[derive(Default)]
pub struct Parameters;

impl Panel for Parameters {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let model = &context.view.model;
        page(ui, |ui| {
            for param in &model.params {
                show_param(ui, context, param);
            }
            let species =
                || model.species.iter().enumerate().filter(|(_, species)| !species.params.is_empty());
            for (id, declared) in species() {
                CollapsingHeader::new(&declared.name)
                    .id_salt(("species", id))
                    .default_open(species().count() <= MAX_OPEN)
                    .show_unindented(ui, |ui| {
                        show_species_params(ui, context, id);
                    });
            }
            for layer in &model.layers {
                CollapsingHeader::new(format!("{} (layer)", layer.name)).show_unindented(ui, |ui| {
                    for rate in &layer.params {
                        show_param(ui, context, rate);
                    }
                });
            }
            if model.params.is_empty() && species().count() + model.layers.len() == 0 {
                hint(ui, "Whatever the scenario or a species declares under `params` gets a slider here.");
            }
        });
    }
}

pub fn show_species_params(ui: &mut Ui, context: &mut PanelContext<'_>, id: usize) {
    for param in &context.view.model.species[id].params {
        show_param(ui, context, param);
    }
}

pub fn show_param(ui: &mut Ui, context: &mut PanelContext<'_>, param: &Param) {
    let value = context.view.value_of(param);
    let edited = row(ui, &param.name, param.doc.as_deref(), |ui| {
        value_editor(ui, &param.path, value, Constraints::of(&param.domain), context.is_caught_up)
    });
    if let Some(new) = edited {
        let change = Change::Param { path: param.path.clone(), old: value.json(), new };
        context.edit(format!("Set {}", param.name), change);
    }
}
