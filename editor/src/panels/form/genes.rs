//! A species' standard genome, as the scenario sets it.

use eframe::egui::Ui;
use faunarium::model::{Field, FieldType};

use super::distribution::distribution;
use super::founders::show_founders_alleles;
use crate::context::{Change, PanelContext};
use crate::panels::inspector::field_row;
use crate::widgets::{Constraints, hint, value_editor};

pub fn gene_path(species: &str, field: &Field) -> Vec<String> {
    ["species", species, "genes", &field.name].map(str::to_owned).into()
}

pub fn show_standard_genes(ui: &mut Ui, context: &mut PanelContext<'_>, id: usize) {
    let species = &context.view.model.species[id];
    let tree = context.state.documents.tree();
    let written = tree
        .as_ref()
        .as_ref()
        .map(|tree| tree["species"][&species.name]["genes"].clone())
        .unwrap_or_default();
    let architecture = &species.architecture;
    let declared =
        species.fields.iter().enumerate().filter(|&(index, field)| {
            field.is_gene && !field.holds_alleles && architecture.sex != Some(index)
        });
    for (index, field) in declared {
        let label = format!("standard {}", field.name);
        let written = &written[&field.name];
        let edited = match (architecture.diploid_gene(index), &field.default) {
            (Some(gene), _) => {
                let choices = &species.fields[gene.alleles].domain.choices;
                ui.push_id(&label, |ui| {
                    show_founders_alleles(ui, field, choices, written, context.is_caught_up)
                })
                .inner
            }
            (None, Some(value)) => field_row(ui, field, |ui| {
                value_editor(ui, &label, value, Constraints::of_field(field), context.is_caught_up)
            }),
            (None, None) => {
                ui.push_id(&label, |ui| {
                    ui.label(&field.label);
                    if written.is_null() {
                        hint(ui, "Its script draws it at random.");
                        return None;
                    }
                    ui.horizontal_wrapped(|ui| distribution(ui, &label, written)).inner
                })
                .inner
            }
        };
        if let Some(value) = edited {
            context.edit(
                format!("Set the {label}"),
                Change::Scenario(vec![(gene_path(&species.name, field), Some(value))]),
            );
        }
    }

    let can_vary = |field: &&Field| {
        field.default.is_some()
            && field.kind == FieldType::Number
            && field.domain.choices.is_empty()
            && !species.is_blended(field)
    };
    if species.genes().any(|field| can_vary(&field)) {
        ui.menu_button("Have founders differ in…", |ui| {
            for field in species.genes().filter(can_vary).filter(|field| ui.button(&field.label).clicked()) {
                let middle = field.default.as_ref().and_then(|value| value.number()).unwrap_or(0.0);
                let reach = if middle == 0.0 { 1.0 } else { middle.abs() / 2.0 };
                let ends = [(middle - reach).max(field.domain.min), (middle + reach).min(field.domain.max)];
                let (kind, ends) =
                    if field.domain.whole { ("integer", ends.map(f64::round)) } else { ("uniform", ends) };
                let value = serde_json::json!({ kind: ends.map(|end| faunarium::Value::Number(end).json()) });
                context.edit(
                    format!("Vary {}", field.label),
                    Change::Scenario(vec![(gene_path(&species.name, field), Some(value))]),
                );
            }
        });
    }
}
