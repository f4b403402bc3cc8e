//! How the living descend from each other: as a tree, or in a crowd, as lines drawn by their size.

mod lines;
mod tree;

use eframe::egui::Ui;
use faunarium::text;

use crate::context::{Panel, PanelContext};
use crate::widgets::{header, hint, page, picker, species_picker};

/// Branches that are closer than this run together.
const LEAST_PITCH: f32 = 4.0;

#[derive(Default)]
pub struct Family {
    /// With none, it goes by whether all the living have ever been too many for a clear tree.
    shows_tree: Option<bool>,
    /// The run and the species for which they have.
    crowded: Option<(u64, usize)>,
}

impl Panel for Family {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let Some(id) = context.species() else { return };
        let view = context.view;
        let name = &view.model.species[id].name;
        let room = ((ui.available_height() - 60.0) / LEAST_PITCH).clamp(8.0, 300.0) as usize;
        if view.frame.scene.species[id].count > room / 2 {
            self.crowded = Some((view.run, id));
        }
        let mut shows_tree = self.shows_tree.unwrap_or(self.crowded != Some((view.run, id)));
        let tree = view.family.as_deref().filter(|tree| tree.species == *name);
        header(ui, |ui| {
            species_picker(ui, context, "Species whose family is shown");
            let kinds = [(false, "Lines by size".into()), (true, "Tree".into())];
            if picker(ui, "How the family is drawn", &mut shows_tree, kinds) {
                self.shows_tree = Some(shows_tree);
            }
            if let Some(tree) = tree.filter(|tree| tree.lanes.len() < tree.living) {
                ui.weak(format!("{} of {} living", tree.lanes.len(), text::grouped(tree.living as u64)));
            }
        });

        if !shows_tree {
            context.state.query.lines = Some(name.clone());
            return lines::show(ui, context, id);
        }
        context.state.query.family = Some((name.clone(), room));
        match tree {
            Some(tree) if !tree.lanes.is_empty() => tree::show(ui, context, tree),
            _ => page(ui, |ui| hint(ui, "None of them is alive.")),
        }
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        context.view.model.species.is_empty()
    }
}
