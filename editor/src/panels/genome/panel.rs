//! Editing the genes of the selection or of a species' standard genome, and keeping genomes.

use eframe::egui::Ui;
use faunarium::Command;

use super::brain::show_brain;
use super::chromosomes::show_chromosomes;
use crate::context::{
    Action, AgentDetails, Change, Panel, PanelContext, PathPurpose, Question, StoredGenome,
};
use crate::panels::form::{gene_path, show_standard_genes};
use crate::panels::inspector::{show_field, show_heading};
use crate::widgets::{caption, hint, page, row, species_picker};

#[derive(Default)]
pub struct Genome {
    shows_standard: bool,
}

impl Panel for Genome {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let agent =
            context.view.inspection.agent.as_ref().filter(|_| !context.state.query.selection.is_empty());
        page(ui, |ui| {
            let shows_standard = self.shows_standard || agent.is_none();
            ui.horizontal(|ui| {
                let selection = ui.add_enabled(
                    agent.is_some(),
                    eframe::egui::Button::selectable(!shows_standard, "Selection"),
                );
                self.shows_standard &= !selection
                    .on_disabled_hover_text("Click an organism, or Shift-drag over several")
                    .clicked();
                self.shows_standard |= ui.selectable_label(shows_standard, "Standard genome").clicked();
            });
            ui.add_space(2.0);
            match agent {
                Some(agent) if !shows_standard => {
                    drop(ui.push_id(agent.id, |ui| show_selection(ui, context, agent)))
                }
                _ => show_standard(ui, context),
            }
            if ui.button("Load a genome…").on_hover_text("From a file, to spawn it here").clicked() {
                context.actions.push(Action::Ask(Question::Path(PathPurpose::LoadGenome)));
            }
        });
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        !context.view.model.species.iter().any(|species| species.has_genes())
    }
}

const NO_GENES: &str = "This species has no genes. Add one with New gene, in Build.";

fn show_selection(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails) {
    let model = &context.view.model;
    let species = &model.species[agent.species];
    show_heading(ui, context, agent);
    if !species.has_genes() {
        return hint(ui, NO_GENES);
    }
    let architecture = &species.architecture;
    let genes =
        || species.fields.iter().enumerate().filter(|(_, field)| field.is_gene && !field.holds_alleles);
    for (index, field) in genes() {
        if !architecture.brains.iter().any(|brain| brain.weights == index) {
            show_field(ui, context, agent, field, &agent.values[index]);
        }
    }
    architecture.brains.iter().for_each(|brain| show_brain(ui, context, agent, brain));
    show_chromosomes(ui, context, agent);
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Clone").on_hover_text("Add one with the same genes").clicked() {
            let at = model.space.capacity.is_none().then_some(agent.position);
            context.edit(
                "Clone",
                Change::World(vec![Command::SpawnGenome { genome: agent.genome.clone(), species: None, at }]),
            );
        }
        if ui.button("Spawn more").on_hover_text("Take up the spawn tool with this genome").clicked() {
            context.state.species.clone_from(&species.name);
            context.state.store_genome(StoredGenome {
                name: format!("{} #{}", species.name, agent.id),
                text: agent.genome.clone(),
            });
        }
        if ui.button("Make standard").on_hover_text("Have founders start with these genes").clicked() {
            let edits =
                genes().filter(|&(index, _)| architecture.sex != Some(index)).map(|(index, field)| {
                    let held_in = architecture.diploid_gene(index).map_or(index, |gene| gene.alleles);
                    (gene_path(&species.name, field), Some(agent.values[held_in].json()))
                });
            context.edit("Set the standard genome", Change::Scenario(edits.collect()));
        }
        if ui.button("Save the genome…").clicked() {
            context.offer_file(
                "Save the genome",
                &format!("-genome-{}.yaml", agent.id),
                agent.genome.clone().into(),
            );
        }
    });
}

fn show_standard(ui: &mut Ui, context: &mut PanelContext<'_>) {
    row(ui, "Species", None, |ui| species_picker(ui, context, "Species of the standard genome"));
    let Some(id) = context.species() else { return };
    if !context.view.model.species[id].has_genes() {
        return hint(ui, NO_GENES);
    }
    caption(ui, "Founders and spawned ones start with");
    show_standard_genes(ui, context, id);
    ui.add_space(4.0);
}
