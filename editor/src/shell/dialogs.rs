//! The questions that stop the window until they are answered.

use std::path::PathBuf;

use eframe::egui::{Context, DragValue, Label, Ui};
use faunarium::project::DataFile;
use faunarium::{Error, Options};

use super::add_data::AddData;
use super::export_forms::ExportForm;
use super::failure::Failure;
use super::new_part::NewPart;
use super::path_actions::{suggest_path, use_path};
use super::path_dialog::PathDialog;
use super::reply::{Reply, WIDTH};
use super::shortcuts;
use super::unsaved::{ask_before_leaving, offer_recovery};
use crate::context::{Action, Departure, Export, PathPurpose, Question};
use crate::project::Project;
use crate::storage::{Folders, Recovery};
use crate::widgets::{buttons, confirm, hint, modal, primary_button, row};

pub enum Dialog {
    Path(PathDialog),
    New(NewPart),
    AddData(Box<AddData>),
    Export(ExportForm),
    Animation(AnimationForm),
    Shortcuts,
    Leave(Departure),
    Recover(Recovery),
    Failure(Failure),
}

impl Dialog {
    pub fn ask(question: Question, project: Option<&Project>, folders: &Folders, options: &Options) -> Self {
        match question {
            Question::Path(purpose) => Self::for_path(purpose, project, folders),
            Question::AddData(data) => Self::AddData(Box::new(AddData::new(data, options))),
            Question::Export(kind) => Self::Export(ExportForm::new(kind)),
            Question::New(part) => Self::New(NewPart::new(part)),
            Question::Shortcuts => Self::Shortcuts,
            Question::Animation => {
                let to = project.map_or(0, |project| project.view().last_tick);
                Self::Animation(AnimationForm { from: to.saturating_sub(100), to, every: 1, width: 640 })
            }
        }
    }

    fn for_path(purpose: PathPurpose, project: Option<&Project>, folders: &Folders) -> Self {
        let suggestion = suggest_path(&purpose, project, folders);
        Self::Path(PathDialog::new(purpose, &suggestion))
    }

    /// Whether it waits for work on another thread.
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::AddData(dialog) if dialog.is_busy())
    }

    pub fn is_adding(&self, data: &DataFile) -> bool {
        matches!(self, Self::AddData(dialog) if dialog.data == *data)
    }

    pub fn failure(source: PathBuf, error: &Error, recovery: Option<Recovery>) -> Self {
        Self::Failure(Failure::new(source, error, recovery))
    }

    pub fn into_recovery(self) -> Option<Recovery> {
        match self {
            Self::Recover(recovery) => Some(recovery),
            Self::Failure(failure) => failure.recovery,
            _ => None,
        }
    }

    pub fn show(
        &mut self,
        ctx: &Context,
        project: Option<&mut Project>,
        folders: &Folders,
        actions: &mut Vec<Action>,
    ) -> Reply {
        let (title, width) = match self {
            Self::Path(dialog) => (dialog.purpose.title(), WIDTH),
            Self::New(dialog) => (dialog.part.title(), 420.0),
            Self::AddData(dialog) => (dialog.title(), 640.0),
            Self::Export(form) => (form.title(), 420.0),
            Self::Animation(_) => ("Export an animation", 380.0),
            Self::Shortcuts => ("Keys and mouse", 780.0),
            Self::Leave(_) => ("There is unsaved work", WIDTH),
            Self::Recover(_) => ("Recover unsaved work?", WIDTH),
            Self::Failure(_) => ("This cannot be opened", 780.0),
        };
        let (reply, is_dismissed) =
            modal(ctx, title, width, |ui| self.show_contents(ui, project, folders, actions));
        if is_dismissed && matches!(reply, Reply::Wait) { Reply::Close } else { reply }
    }

    fn show_contents(
        &mut self,
        ui: &mut Ui,
        project: Option<&mut Project>,
        folders: &Folders,
        actions: &mut Vec<Action>,
    ) -> Reply {
        match (&mut *self, project) {
            (Self::Path(dialog), project) => {
                match dialog.show(ui).map(|path| use_path(dialog.purpose.clone(), path, project)) {
                    Some(Ok(action)) => {
                        actions.extend(action);
                        return Reply::Close;
                    }
                    Some(Err(problem)) => dialog.problem = Some(problem),
                    None => {}
                }
            }
            (Self::New(dialog), Some(project)) => return dialog.show(ui, project, actions),
            (Self::AddData(dialog), Some(project)) => return dialog.show(ui, project, actions),
            (Self::Export(form), Some(project)) => {
                if let Some(export) = form.show(ui, project.view()) {
                    *self = Self::for_path(PathPurpose::Export(export), Some(project), folders);
                }
            }
            (Self::Animation(form), Some(project)) => {
                if let Some(animation) = form.show(ui, project) {
                    *self = Self::for_path(PathPurpose::Export(animation), Some(project), folders);
                }
            }
            (Self::Shortcuts, _) => {
                shortcuts::show_all(ui);
                hint(ui, "A scenario's own keys are listed under its world, and come before these.");
                if buttons(ui, |ui| primary_button(ui, "Close").clicked()) {
                    ui.close();
                }
            }
            (Self::Leave(departure), Some(project)) => {
                return ask_before_leaving(ui, departure, project, actions);
            }
            (Self::Recover(recovery), _) => return offer_recovery(ui, recovery),
            (Self::Failure(failure), _) => return failure.show(ui),
            (_, None) => return Reply::Close,
        }
        Reply::Wait
    }
}

pub struct AnimationForm {
    from: u64,
    to: u64,
    every: u64,
    width: u32,
}

impl AnimationForm {
    /// Gives what to export, once it is confirmed.
    fn show(&mut self, ui: &mut Ui, project: &Project) -> Option<Export> {
        let last = project.view().last_tick;
        row(ui, "From tick", None, |ui| ui.add(DragValue::new(&mut self.from).range(0..=self.to)));
        row(ui, "To tick", None, |ui| ui.add(DragValue::new(&mut self.to).range(self.from..=last)));
        row(ui, "Ticks to a frame", None, |ui| ui.add(DragValue::new(&mut self.every).range(1..=10_000)));
        row(ui, "Width in pixels", None, |ui| ui.add(DragValue::new(&mut self.width).range(64..=2048)));

        let frames = (self.to - self.from) / self.every + 1;
        hint(ui, &format!("{frames} frames of what the camera sees now, at 20 a second."));
        if !confirm(ui, "Continue") {
            return None;
        }
        let framing = project.state.viewport?.framing(self.width);
        Some(Export::Animation { framing, ticks: self.from..=self.to, every: self.every })
    }
}

pub fn show_waiting(ctx: &Context, text: &str) {
    modal(ctx, "One moment", 360.0, |ui| {
        ui.horizontal(|ui| (ui.spinner(), ui.add(Label::new(text).truncate())))
    });
}
