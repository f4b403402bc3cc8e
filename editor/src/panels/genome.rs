//! Editing the genes of the selection or of a species' standard genome, and keeping genomes.

use eframe::egui::Ui;
use faunarium::Command;
use faunarium::internal::{Draw, Field, Value, flow};

use super::inspector::{show_field, show_heading};
use super::{Bench, Panel};
use crate::project::{Action, Change, KeptGenome};
use crate::shell::{Question, Want};
use crate::simulation::Card;
use crate::widgets::{Limits, caption, hint, page, row, value_editor};

#[derive(Default)]
pub struct Genome {
    shows_standard: bool,
}

impl Panel for Genome {
    fn show(&mut self, ui: &mut Ui, bench: &mut Bench<'_>) {
        let card = bench.view.inspection.card.as_ref().filter(|_| !bench.desk.interest.selection.is_empty());
        page(ui, |ui| {
            let shows_standard = self.shows_standard || card.is_none();
            ui.horizontal(|ui| {
                let selection = ui.add_enabled(
                    card.is_some(),
                    eframe::egui::Button::selectable(!shows_standard, "Selection"),
                );
                self.shows_standard &= !selection
                    .on_disabled_hover_text("Click an organism, or Shift-drag over several")
                    .clicked();
                self.shows_standard |= ui.selectable_label(shows_standard, "Standard genome").clicked();
            });
            ui.add_space(2.0);
            match card {
                Some(card) if !shows_standard => {
                    drop(ui.push_id(card.id, |ui| show_selection(ui, bench, card)))
                }
                _ => show_standard(ui, bench),
            }
            if ui.button("Load a genome…").on_hover_text("From a file, to spawn it here").clicked() {
                bench.actions.push(Action::Ask(Question::Path(Want::LoadGenome)));
            }
        });
    }
}

const NO_GENES: &str = "This species has no genes. They are declared under `genes` in its script.";

fn show_selection(ui: &mut Ui, bench: &mut Bench<'_>, card: &Card) {
    let blueprint = &bench.view.model.blueprint;
    let species = &blueprint.species[card.species];
    show_heading(ui, bench, card);
    let genes = || species.layout.fields.iter().zip(&card.values).filter(|(field, _)| field.gene.is_some());
    if genes().count() == 0 {
        return hint(ui, NO_GENES);
    }
    genes().for_each(|(field, value)| show_field(ui, bench, card, field, value));
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Clone").on_hover_text("Add one with the same genes").clicked() {
            let at = blueprint.geometry.capacity.is_none().then_some(card.position);
            bench.edit(
                "Clone",
                Change::World(vec![Command::SpawnGenome { genome: card.genome.clone(), species: None, at }]),
            );
        }
        if ui.button("Spawn more").on_hover_text("Take up the spawn tool with this genome").clicked() {
            bench.desk.species.clone_from(&species.name);
            bench.desk.keep_genome(KeptGenome {
                name: format!("{} #{}", species.name, card.id),
                text: card.genome.clone(),
            });
        }
        if ui.button("Make standard").on_hover_text("Have founders start with these genes").clicked() {
            let edits = genes().map(|(field, value)| (gene_path(&species.name, field), Some(value.json())));
            bench.edit("Set the standard genome", Change::Scenario(edits.collect()));
        }
        if ui.button("Save the genome…").clicked() {
            bench.offer_file(
                "Save the genome",
                &format!("-genome-{}.yaml", card.id),
                card.genome.clone().into(),
            );
        }
    });
}

fn gene_path(species: &str, field: &Field) -> Vec<String> {
    ["species", species, "genes", &field.name].map(str::to_owned).into()
}

fn show_standard(ui: &mut Ui, bench: &mut Bench<'_>) {
    row(ui, "Species", None, |ui| bench.pick_species(ui, "Species of the standard genome"));
    let Some(id) = bench.species() else { return };
    if !bench.view.model.blueprint.species[id].layout.has_genes {
        return hint(ui, NO_GENES);
    }
    caption(ui, "Founders and spawned ones start with");
    show_standard_genes(ui, bench, id);
    ui.add_space(4.0);
}

pub fn show_standard_genes(ui: &mut Ui, bench: &mut Bench<'_>, id: usize) {
    let species = &bench.view.model.blueprint.species[id];
    for (field, _) in species.layout.genes() {
        let (label, path) = (format!("standard {}", field.name), gene_path(&species.name, field));
        let written = bench
            .desk
            .documents
            .tree()
            .as_ref()
            .as_ref()
            .ok()
            .map(|tree| tree["species"][&species.name]["genes"][&field.name].clone());
        let edited = row(ui, &field.name, field.doc.as_deref(), |ui| match (&field.start, written) {
            (Draw::Fixed(value), _) => {
                value_editor(ui, &label, value, Limits::of_field(field), bench.is_caught_up)
            }
            // A distribution is edited as it is written.
            (_, written) => {
                let text = Value::Text(flow(&written.unwrap_or_default()).into());
                let typed = value_editor(ui, &label, &text, Limits::NONE, bench.is_caught_up)?;
                Some(super::form::parsed(typed.as_str()?))
            }
        });
        if let Some(value) = edited {
            bench.edit(format!("Set the {label}"), Change::Scenario(vec![(path, Some(value))]));
        }
    }
}
