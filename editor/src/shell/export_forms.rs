//! The choices that come before an export: which agents, which records, or which layer.

use std::collections::BTreeSet;

use eframe::egui::{Button, ScrollArea, Ui};
use faunarium::state::AgentTable;
use faunarium::text;

use crate::context::{Export, ExportKind, View};
use crate::widgets::{buttons, caption, hint, picker, primary_button, row, section};

pub struct ExportForm {
    kind: ExportKind,
    /// A place among the layers, or among the tables of records.
    chosen: usize,
    omitted_species: BTreeSet<String>,
    omitted_fields: BTreeSet<String>,
}

impl ExportForm {
    pub fn new(kind: ExportKind) -> Self {
        Self { kind, chosen: 0, omitted_species: BTreeSet::new(), omitted_fields: BTreeSet::new() }
    }

    pub fn title(&self) -> &'static str {
        match self.kind {
            ExportKind::Agents => "Export agents",
            ExportKind::Records => "Export records",
            ExportKind::Layer => "Export a layer",
        }
    }

    /// Gives what to export, once it is confirmed.
    pub fn show(&mut self, ui: &mut Ui, view: &View) -> Option<Export> {
        let [now, last] = [view.tick, view.last_tick].map(text::grouped);
        let (export, extent) = match self.kind {
            ExportKind::Agents => {
                (self.choose_agents(ui, view), format!("A row for each that lives at tick {now}."))
            }
            ExportKind::Records => (
                self.choose(ui, "Table", view.record_tables.clone()).map(Export::Records),
                format!("All its rows up to tick {last}. They are gathered by running the ticks again."),
            ),
            ExportKind::Layer => {
                let names = view.model.layers.iter().map(|layer| layer.name.clone()).collect();
                (self.choose(ui, "Layer", names).map(Export::Layer), format!("Its cells at tick {now}."))
            }
        };
        hint(ui, &extent);
        let is_confirmed = buttons(ui, |ui| {
            let button = ui.add_enabled_ui(export.is_some(), |ui| primary_button(ui, "Continue")).inner;
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            button.clicked()
        });
        export.filter(|_| is_confirmed)
    }

    fn choose(&mut self, ui: &mut Ui, label: &str, names: Vec<String>) -> Option<String> {
        let options = names.iter().cloned().enumerate();
        row(ui, label, None, |ui| picker(ui, &format!("{label} to export"), &mut self.chosen, options));
        names.into_iter().nth(self.chosen)
    }

    fn choose_agents(&mut self, ui: &mut Ui, view: &View) -> Option<Export> {
        caption(ui, "Species");
        let names = view.model.species.iter().map(|species| species.name.clone());
        let species = check_boxes(ui, "species", names.collect(), &mut self.omitted_species);
        if species.is_empty() {
            return None;
        }

        section(ui, "Columns besides id");
        let table = AgentTable::new(&view.model, &species, &[]).ok()?;
        let mut names: Vec<String> = table.columns().iter().map(|column| column.name.clone()).collect();
        let id = names.remove(0);
        let fields = check_boxes(ui, "columns", names, &mut self.omitted_fields);
        Some(Export::Agents { species, fields: [vec![id], fields].concat() })
    }
}

/// Gives the names that are ticked.
fn check_boxes(
    ui: &mut Ui,
    noun: &str,
    mut names: Vec<String>,
    omitted: &mut BTreeSet<String>,
) -> Vec<String> {
    ScrollArea::vertical().id_salt(noun).max_height(180.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for line in names.chunks(3) {
            ui.columns(3, |cells| {
                for (ui, name) in cells.iter_mut().zip(line) {
                    ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Truncate);
                    if ui.checkbox(&mut !omitted.contains(name), name).changed() && !omitted.remove(name) {
                        omitted.insert(name.clone());
                    }
                }
            });
        }
    });
    let are_all = names.iter().all(|name| !omitted.contains(name));
    let label = format!("{} {noun}", if are_all { "No" } else { "All" });
    if names.len() > 3 && ui.add(Button::new(label).small()).clicked() {
        *omitted = names.iter().filter(|_| are_all).cloned().collect();
    }
    names.retain(|name| !omitted.contains(name));
    names
}
