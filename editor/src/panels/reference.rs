//! The Lua API, to search.

use eframe::egui::{Label, RichText, TextEdit, Ui};
use faunarium::reference;

use crate::context::{Panel, PanelContext};
use crate::theme;
use crate::widgets::{caption, header, hint, labelled, page};

#[derive(Default)]
pub struct Reference {
    search: String,
}

impl Panel for Reference {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if let Some(words) = context.state.look_up.take() {
            self.search = words;
        }
        header(ui, |ui| {
            let field = ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search the Lua API")
                    .desired_width(f32::INFINITY),
            );
            labelled(field, "Search the reference");
        });
        let search = self.search.to_lowercase();
        let is_wanted = |entry: &&reference::Entry| {
            search
                .split_whitespace()
                .all(|word| entry.signature.contains(word) || entry.doc.to_lowercase().contains(word))
        };
        let found: Vec<&reference::Entry> = reference::entries().iter().filter(is_wanted).collect();
        page(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if found.is_empty() {
                hint(ui, "Nothing has those words.");
            }
            for class in found.chunk_by(|a, b| a.heading() == b.heading()) {
                caption(ui, class[0].heading());
                for entry in class {
                    ui.add_space(5.0);
                    ui.add(
                        Label::new(RichText::new(&entry.signature).monospace().color(theme::of(ui).accent))
                            .selectable(true),
                    );
                    ui.label(RichText::new(&entry.doc).size(12.5));
                }
                ui.add_space(theme::SECTION_GAP);
            }
        });
    }
}
