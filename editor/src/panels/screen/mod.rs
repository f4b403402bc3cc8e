//! What a class sees beside the world, and the author's means to arrange it.

mod arranging;
mod items;

use eframe::egui::Ui;

use crate::context::{Action, Export, Panel, PanelContext, PathPurpose, Question};
use crate::panels::restart::offer_restart;
use crate::widgets::{header, hint, page};

#[derive(Default)]
pub struct Screen {
    is_arranging: bool,
}

impl Panel for Screen {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let is_for_class = context.state.is_for_class;
        let screen = &context.view.model.window.screen;
        if !is_for_class {
            // There is nothing else to do with an empty one.
            self.is_arranging |= screen.is_empty();
            header(ui, |ui| self.show_header(ui, context));
        }
        offer_restart(ui, context);
        page(ui, |ui| {
            if self.is_arranging && !is_for_class {
                return arranging::show(ui, context);
            }
            for item in screen {
                ui.push_id(item.index, |ui| items::show(ui, context, item));
                ui.add_space(5.0);
            }
            if screen.is_empty() {
                hint(ui, "Press Play to run the world.");
            }
            ui.separator();
            super::species::show_species(ui, context);
        });
    }
}

impl Screen {
    fn show_header(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.selectable_value(&mut self.is_arranging, false, "Use");
        ui.selectable_value(&mut self.is_arranging, true, "Arrange");
        if ui.button("Export for a class…").on_hover_text("One file, which opens on this screen").clicked()
        {
            let scenario = context.state.documents.scenario().text.clone();
            context
                .actions
                .push(Action::Ask(Question::Path(PathPurpose::Export(Export::Class { scenario }))));
        }
    }
}
