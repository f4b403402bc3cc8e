//! A slider, or the like, for everything that can be set while the world runs.

use eframe::egui::{CollapsingHeader, Ui};
use faunarium::internal::{Param, Setting, Value};

use crate::context::{Change, Panel, PanelContext};
use crate::widgets::{Constraints, hint, page, row, value_editor};

/// With more species than this, their sections start closed.
const MAX_OPEN: usize = 3;

#[derive(Default)]
pub struct Parameters;

impl Panel for Parameters {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let blueprint = &*context.view.model.blueprint;
        page(ui, |ui| {
            for (index, param) in blueprint.params.iter().enumerate() {
                show_setting(ui, context, &format!("params.{}", param.name), param, Setting::World(index));
            }
            let species =
                || blueprint.species.iter().enumerate().filter(|(_, species)| !species.params.is_empty());
            for (id, declared) in species() {
                CollapsingHeader::new(&declared.name)
                    .id_salt(("species", id))
                    .default_open(species().count() <= MAX_OPEN)
                    .show_unindented(ui, |ui| {
                        show_species_settings(ui, context, id);
                    });
            }
            for (index, layer) in blueprint.layers.iter().enumerate() {
                CollapsingHeader::new(format!("{} (layer)", layer.name)).show_unindented(ui, |ui| {
                    let rates = [
                        ("regrow", "added to each cell each tick", f64::INFINITY, Setting::Regrow(index)),
                        ("decay", "the share that is lost each tick", 1.0, Setting::Decay(index)),
                        ("diffuse", "the share that spreads each tick", 1.0, Setting::Diffuse(index)),
                    ];
                    for (name, doc, max, setting) in rates {
                        let min = if max.is_finite() { 0.0 } else { f64::NEG_INFINITY };
                        let param = Param { min, max, doc: Some(doc.into()), ..Param::new(name, Value::Nil) };
                        show_setting(ui, context, &format!("layers.{}.{name}", layer.name), &param, setting);
                    }
                });
            }
            if blueprint.params.is_empty() && species().count() + blueprint.layers.len() == 0 {
                hint(ui, "Whatever the scenario or a species declares under `params` gets a slider here.");
            }
        });
    }
}

pub fn show_species_settings(ui: &mut Ui, context: &mut PanelContext<'_>, id: usize) {
    let species = &context.view.model.blueprint.species[id];
    for (index, param) in species.params.iter().enumerate() {
        show_setting(
            ui,
            context,
            &format!("species.{}.params.{}", species.name, param.name),
            param,
            Setting::Species(id, index),
        );
    }
}

pub fn show_setting(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    path: &str,
    param: &Param,
    setting: Setting,
) {
    let value = context.view.settings.get(setting);
    let edited = row(ui, &param.name, param.doc.as_deref(), |ui| {
        value_editor(ui, path, &value, Constraints::of_param(param), context.is_caught_up)
    });
    if let Some(new) = edited {
        context.edit(
            format!("Set {}", param.name),
            Change::Setting { path: path.to_owned(), old: value.json(), new },
        );
    }
}
