//! A slider, or the like, for everything that can be set while the world runs.

use eframe::egui::{CollapsingHeader, Ui};
use faunarium::model::Param;

use crate::context::{Change, Panel, PanelContext, with_unit};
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
                CollapsingHeader::new(&declared.label)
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
            if self.is_empty(context) {
                hint(ui, "Whatever the scenario or a species declares under `params` gets a slider here.");
            }
        });
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        context.view.model.all_params().next().is_none()
    }
}

pub fn show_species_params(ui: &mut Ui, context: &mut PanelContext<'_>, id: usize) {
    for param in &context.view.model.species[id].params {
        show_param(ui, context, param);
    }
}

pub fn show_param(ui: &mut Ui, context: &mut PanelContext<'_>, param: &Param) {
    let label = with_unit(&param.label, param.unit.as_deref());
    row(ui, &label, param.doc.as_deref(), |ui| {
        edit_param(ui, context, param, Constraints::of(&param.domain))
    });
}

pub fn edit_param(ui: &mut Ui, context: &mut PanelContext<'_>, param: &Param, constraints: Constraints<'_>) {
    let value = context.view.value_of(param);
    let constraints = Constraints { dimensions: context.view.model.space.dimensions(), ..constraints };
    if let Some(new) = value_editor(ui, &param.path, value, constraints, context.is_caught_up) {
        let change = Change::Param { path: param.path.clone(), old: value.json(), new };
        context.edit(format!("Set {}", param.label), change);
    }
}
