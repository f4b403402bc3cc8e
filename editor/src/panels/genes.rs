//! For each gene, a histogram of the living and its mean over time.

use eframe::egui::Ui;

use super::figures::{field_axis, of_histogram, of_marked_line, over_time, species_colors};
use crate::context::{Axis, Histogram, Panel, PanelContext};
use crate::widgets::{header, hint, page, show_figure, species_picker};

const HEIGHT: f32 = 145.0;
const NAME_HEIGHT: f32 = 15.0;
/// In a narrower panel, a gene's two plots are one above the other.
const LEAST_FOR_TWO: f32 = 340.0;

#[derive(Default)]
pub struct Genes;

impl Panel for Genes {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| species_picker(ui, context, "Species whose genes are shown"));
        let Some(id) = context.species() else { return };
        let view = context.view;
        let species = &view.model.species[id];
        context.state.query.genes = Some(species.name.clone());

        page(ui, |ui| {
            if let Some(figure) = of_marked_line(view) {
                show_figure(ui, context, &figure, HEIGHT + 20.0);
            }
            if !species.has_genes() {
                hint(ui, "This species has no genes. Add one with New gene, in Build.");
            }
            for gene in &view.genes {
                show_gene(ui, context, id, gene);
            }
        });
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        !context.view.model.species.iter().any(|species| species.has_genes())
    }
}

fn show_gene(ui: &mut Ui, context: &mut PanelContext<'_>, id: usize, gene: &Histogram) {
    let view = context.view;
    let species = &view.model.species[id];
    let histogram = of_histogram(view, id, gene);
    let name = format!("{}.{}", species.name, gene.field);
    let Some(mean) = view.plots.gene_means.iter().find(|series| series.name == name) else {
        let height = HEIGHT.max(70.0 + NAME_HEIGHT * histogram.up.categories.len() as f32);
        show_figure(ui, context, &histogram, height);
        return;
    };
    let title = format!("mean {}", field_axis(species, &gene.field).title);
    let mean = over_time(view, &title, Axis::new("mean", None), &[(mean, &title, species_colors(view)[id])]);
    let columns = if ui.available_width() < LEAST_FOR_TWO { 1 } else { 2 };
    ui.columns(columns, |cells| {
        show_figure(&mut cells[0], context, &histogram, HEIGHT);
        show_figure(&mut cells[columns - 1], context, &mean, HEIGHT);
    });
}
