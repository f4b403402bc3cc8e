//! The model's files, and an invitation to edit them.

use std::path::Path;

use eframe::egui::{Key, Label, RichText, Sense, Sides, Ui};

use super::Panel;
use crate::simulation::{Request, View};
use crate::theme;
use crate::widgets::{Control, Icon, caption};

const RELOAD: Control = Control::new("Reload the files now", Icon::Reload).key(Key::F5);

pub struct Files;

impl Panel for Files {
    fn show(&mut self, ui: &mut Ui, view: &View, requests: &mut Vec<Request>) {
        if view.files.is_empty() {
            caption(ui, "Files");
            ui.weak("This run has no files on disk. To make a model that you can edit while it runs:");
            for command in ["faunarium new DIR", "faunarium-editor DIR"] {
                ui.add(Label::new(RichText::new(command).monospace()).selectable(true));
            }
            return;
        }

        let (_, reload) =
            Sides::new().height(Control::SIZE).show(ui, |ui| caption(ui, "Files"), |ui| RELOAD.show(ui));
        if reload {
            requests.push(Request::Reload);
        }
        for file in &view.files {
            show_file(ui, file, is_at_fault(file, view));
            ui.add_space(3.0);
        }
        match &view.watch_error {
            None => ui.weak(
                "Edit one of these in any text editor and save it. \
                 The same agents carry on under the new rules.",
            ),
            Some(error) => {
                ui.colored_label(theme::WARNING, format!("Press F5 after saving: {}", error.message()))
            }
        };
    }
}

/// The name stands above its folder, so that a long path never hides it.
fn show_file(ui: &mut Ui, file: &Path, at_fault: bool) {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let folder = file.parent().unwrap_or(file).to_string_lossy();
    let color = if at_fault { theme::ERROR } else { theme::TEXT };
    let row = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let line = |text| Label::new(text).truncate().show_tooltip_when_elided(false);
        ui.add(line(RichText::new(name).monospace().color(color)));
        if !folder.is_empty() {
            ui.add(line(RichText::new(format!("in {folder}")).small().weak()));
        }
    });

    let path = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let path = path.display().to_string();
    let row = row.response.interact(Sense::CLICK).on_hover_ui(|ui| {
        ui.monospace(&path);
        ui.weak("Click to copy the path");
    });
    if row.clicked() {
        ui.ctx().copy_text(path);
    }
}

fn is_at_fault(file: &Path, view: &View) -> bool {
    let errors = view.reload_error.iter().chain(&view.run_error);
    errors.filter_map(|error| error.location()).any(|(faulty, _line)| file.ends_with(faulty))
}
