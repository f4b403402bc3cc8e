//! Choosing the species to spawn, and whose genes to show.

use eframe::egui::Ui;

use super::picker::picker;
use crate::context::PanelContext;

/// A genome that was chosen goes with the old species.
pub fn species_picker(ui: &mut Ui, context: &mut PanelContext<'_>, label: &str) {
    let species = &context.view.model.species;
    let mut chosen = context.species().map(|id| species[id].name.clone()).unwrap_or_default();
    let options = species.iter().map(|species| (species.name.clone(), species.label.clone()));
    if picker(ui, label, &mut chosen, options) {
        context.state.choose_species(chosen);
    }
}
