//! The questions that keep work from being lost.

use eframe::egui::{Context, Label, RichText, Ui};

use super::reply::{Reply, WIDTH};
use crate::context::{Action, Departure, Export, PathPurpose, Question, Request};
use crate::project::Project;
use crate::storage::Recovery;
use crate::widgets::{buttons, modal, primary_button};

pub fn would_lose_work(project: &Project, departure: &Departure) -> bool {
    let keeps_files = matches!(departure, Departure::Restart { .. });
    let loses_files = !keeps_files && project.unsaved_documents().next().is_some();
    project.has_unsaved_edits() || project.view().has_named_futures || loses_files
}

pub fn ask_before_leaving(
    ui: &mut Ui,
    departure: &Departure,
    project: &Project,
    actions: &mut Vec<Action>,
) -> Reply {
    if !would_lose_work(project, departure) {
        return Reply::Leave(departure.clone());
    }
    let is_restart = matches!(departure, Departure::Restart { .. });
    let files: Vec<String> =
        project.unsaved_documents().filter(|_| !is_restart).map(|document| document.title()).collect();
    if !files.is_empty() {
        ui.label(format!("These files have changes: {}.", files.join(", ")));
    }
    if project.has_unsaved_edits() {
        ui.label("The running world has been edited. Save the run to keep it as it is, or add what you placed and painted to the scenario's start.");
    }
    if project.view().has_named_futures {
        ui.label("The futures that you have named will go. A saved run holds one: to keep another, go to it and save its run.");
    }
    let has_run = project.has_unsaved_edits() || project.view().has_named_futures;
    buttons(ui, |ui| {
        if !files.is_empty() && primary_button(ui, "Save the files").clicked() {
            actions.push(Action::Keep);
        }
        if has_run && ui.button("Save the run…").clicked() {
            actions.push(Action::Ask(Question::Path(PathPurpose::Export(Export::Run))));
        }
        if project.has_unsaved_edits() && ui.button("Add to the start").clicked() {
            actions.push(Action::Request(Request::CaptureStart { whole: false }));
        }
        let is_discarded = ui.button("Discard").clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        if is_discarded { Reply::Leave(departure.clone()) } else { Reply::Wait }
    })
}

pub fn offer_recovery(ui: &mut Ui, recovery: &mut Recovery) -> Reply {
    let files = recovery.work.texts.iter().map(|(file, ..)| file.display().to_string());
    let parts: Vec<String> =
        files.chain(recovery.work.has_run.then(|| "the edited run".to_owned())).collect();
    ui.label(format!(
        "Faunarium did not close properly while \"{}\" was open. It has kept {}.",
        recovery.work.name,
        parts.join(", ")
    ));
    buttons(ui, |ui| {
        if primary_button(ui, "Recover").clicked() {
            return Reply::Open(recovery.work.source.clone());
        }
        let is_discarded = ui.button("Discard").clicked();
        if is_discarded {
            recovery.discard();
        }
        if ui.button("Ask next time").clicked() || is_discarded { Reply::Close } else { Reply::Wait }
    })
}

/// Asks about the first file that has been changed both here and outside.
pub fn ask_about_conflicts(ctx: &Context, project: &mut Project) {
    let Some(document) = project.state.documents.all.iter_mut().find(|document| document.conflict.is_some())
    else {
        return;
    };
    let (choice, _) = modal(ctx, "The file has changed on disk", WIDTH, |ui| {
        ui.label(format!(
            "Another program has changed {}, and it has unsaved changes here too.",
            document.title()
        ));
        let mine = &document.text;
        let theirs = document.conflict.as_deref().unwrap_or_default();
        for (side, own, other) in [("Here", mine.as_str(), theirs), ("On disk", theirs, mine)] {
            let differing: Vec<&str> =
                own.lines().filter(|line| !other.lines().any(|same| same == *line)).take(4).collect();
            ui.weak(format!("{side} only:"));
            for line in differing {
                ui.add(Label::new(RichText::new(line).monospace()).truncate());
            }
        }
        buttons(ui, |ui| [primary_button(ui, "Keep mine").clicked(), ui.button("Take the file's").clicked()])
    });
    if choice[0] || choice[1] {
        document.resolve_conflict(choice[0]);
        project.reload_soon();
    }
}
