//! The questions that stop the window until they are answered.

use std::path::PathBuf;

use eframe::egui::{
    Align, Context, DragValue, Frame, Id, Key, Label, Layout, Modal, RichText, ScrollArea, TextEdit, Ui, vec2,
};
use faunarium::Error;

use super::paths::PathDialog;
use super::{Want, shortcuts};
use crate::project::{Action, Departure, Project, read_text, write_text};
use crate::recovery::Recovery;
use crate::simulation::Export;
use crate::store::Folders;
use crate::theme;
use crate::widgets::{CodeEditor, hint, primary_button, report_text, row};

const WIDTH: f32 = 520.0;

pub enum Question {
    Path(Want),
    NewSpecies,
    Animation,
    Shortcuts,
}

pub enum Dialog {
    Path(PathDialog),
    NewSpecies(String),
    Animation { from: u64, to: u64, every: u64, side: u32 },
    Shortcuts,
    Leave(Departure),
    Recover(Recovery),
    Failure(Failure),
}

/// A model that would not open, with the file at fault so that it can be mended on the spot.
pub struct Failure {
    source: PathBuf,
    report: String,
    /// Its path, its text, and the line at fault.
    file: Option<(PathBuf, String, usize)>,
    is_new: bool,
    recovery: Option<Recovery>,
}

pub enum Reply {
    Wait,
    Close,
    /// With no more questions.
    Leave(Departure),
    Open(PathBuf),
}

pub fn would_lose_work(project: &Project, departure: &Departure) -> bool {
    let keeps_files = matches!(departure, Departure::Restart { .. });
    project.has_unkept_edits() || (!keeps_files && project.desk.documents.unsaved().next().is_some())
}

impl Dialog {
    pub fn ask(question: Question, project: Option<&Project>, folders: &Folders) -> Self {
        match question {
            Question::Path(want) => {
                let suggestion = want.suggestion(project, folders);
                Self::Path(PathDialog::new(want, &suggestion))
            }
            Question::NewSpecies => Self::NewSpecies(String::new()),
            Question::Shortcuts => Self::Shortcuts,
            Question::Animation => {
                let to = project.map_or(0, |project| project.view().last_tick);
                Self::Animation { from: to.saturating_sub(100), to, every: 1, side: 640 }
            }
        }
    }

    pub fn failure(source: PathBuf, error: &Error, recovery: Option<Recovery>) -> Self {
        let file = error
            .location()
            .and_then(|(file, line)| Some((PathBuf::from(file), read_text(file.as_ref())?, line)));
        let file = file.filter(|(_, text, _)| !text.contains('\0'));
        Self::Failure(Failure { source, report: error.to_string(), file, is_new: true, recovery })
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
        context: &Context,
        project: Option<&mut Project>,
        folders: &Folders,
        actions: &mut Vec<Action>,
    ) -> Reply {
        let (title, width) = match self {
            Self::Path(dialog) => (dialog.want.words().0, WIDTH),
            Self::NewSpecies(_) => ("New species", 380.0),
            Self::Animation { .. } => ("Export an animation", 380.0),
            Self::Shortcuts => ("Keys and mouse", 680.0),
            Self::Leave(_) => ("There is unsaved work", WIDTH),
            Self::Recover(_) => ("Recover unsaved work?", WIDTH),
            Self::Failure(_) => ("This cannot be opened", 780.0),
        };
        let (reply, is_dismissed) =
            modal(context, title, width, |ui| self.show_contents(ui, project, folders, actions));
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
                match dialog.show(ui).map(|path| dialog.want.clone().fulfil(path, project)) {
                    Some(Ok(action)) => {
                        actions.extend(action);
                        return Reply::Close;
                    }
                    Some(Err(problem)) => dialog.problem = Some(problem),
                    None => {}
                }
            }
            (Self::NewSpecies(name), Some(project)) => return ask_for_name(ui, name, project, actions),
            (Self::Animation { from, to, every, side }, Some(project)) => {
                let last = project.view().last_tick;
                row(ui, "From tick", None, |ui| ui.add(DragValue::new(from).range(0..=*to)));
                row(ui, "To tick", None, |ui| ui.add(DragValue::new(to).range(*from..=last)));
                row(ui, "Ticks to a frame", None, |ui| ui.add(DragValue::new(every).range(1..=10_000)));
                row(ui, "Width in pixels", None, |ui| ui.add(DragValue::new(side).range(64..=2048)));
                hint(
                    ui,
                    &format!(
                        "{} frames of what the camera sees now, at 20 a second.",
                        (*to - *from) / *every + 1
                    ),
                );
                if let (true, Some(viewport)) = (confirm(ui, "Continue"), project.desk.viewport) {
                    let film = Export::Animation {
                        framing: viewport.framing(*side),
                        ticks: *from..=*to,
                        every: *every,
                    };
                    *self = Self::ask(Question::Path(Want::Export(film)), Some(project), folders);
                }
            }
            (Self::Shortcuts, _) => {
                shortcuts::show_all(ui);
                hint(ui, "A scenario's own keys are listed under its world, and come before these.");
                buttons(ui, |ui| primary_button(ui, "Close").clicked().then(|| ui.close()));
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

/// Also says whether the user has dismissed it.
fn modal<T>(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let frame = Frame::popup(&context.global_style()).inner_margin(18).corner_radius(10);
    let modal = Modal::new(Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 60.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.label(RichText::new(title).size(17.0).strong());
        contents(ui)
    });
    // A stray click beside it should not throw away what was typed.
    let is_dismissed = modal.response.should_close()
        || context.input_mut(|input| input.consume_key(Default::default(), Key::Escape));
    (modal.inner, is_dismissed)
}

/// A row of buttons, laid out from the right.
pub fn buttons<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(4.0);
    let row = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 28.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().button_padding = vec2(14.0, 5.0);
            contents(ui)
        },
    );
    row.inner
}

fn confirm(ui: &mut Ui, verb: &str) -> bool {
    buttons(ui, |ui| {
        let is_confirmed = primary_button(ui, verb).clicked();
        ui.button("Cancel").clicked().then(|| ui.close());
        is_confirmed
    })
}

fn ask_for_name(ui: &mut Ui, name: &mut String, project: &Project, actions: &mut Vec<Action>) -> Reply {
    hint(ui, "It starts from a short script, which opens beside the world.");
    let field = ui.add(TextEdit::singleline(name).hint_text("beetle").desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Name"));
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
        field.request_focus();
    }
    let name = name.trim().replace(' ', "_");
    let objection = if project.view().model.blueprint.catalog.kinds.contains_key(&name) && !name.is_empty()
        || name == "tick"
    {
        Some("The scenario uses that name already.")
    } else {
        (!name.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
            .then_some("Use only letters, digits and underscores.")
    };
    objection.map(|objection| ui.colored_label(theme::of(ui).error, objection));
    if (confirm(ui, "Create") || is_entered) && objection.is_none() && !name.is_empty() {
        actions.push(Action::NewSpecies(name));
        return Reply::Close;
    }
    Reply::Wait
}

fn ask_before_leaving(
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
        project.desk.documents.unsaved().filter(|_| !is_restart).map(|document| document.title()).collect();
    if !files.is_empty() {
        ui.label(format!("These files have changes: {}.", files.join(", ")));
    }
    if project.has_unkept_edits() {
        ui.label("The running world has been edited. Save the run to keep it as it is, or add what you placed and painted to the scenario's start.");
    }
    buttons(ui, |ui| {
        if !files.is_empty() && primary_button(ui, "Save the files").clicked() {
            actions.push(Action::Save);
        }
        if project.has_unkept_edits() && ui.button("Save the run…").clicked() {
            actions.push(Action::Ask(Question::Path(Want::Export(Export::Run))));
        }
        if project.has_unkept_edits() && ui.button("Add to the start").clicked() {
            actions.push(Action::Request(crate::simulation::Request::CaptureStart { whole: false }));
        }
        let is_discarded = ui.button("Discard").clicked();
        ui.button("Cancel").clicked().then(|| ui.close());
        if is_discarded { Reply::Leave(departure.clone()) } else { Reply::Wait }
    })
}

fn offer_recovery(ui: &mut Ui, recovery: &mut Recovery) -> Reply {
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
        is_discarded.then(|| recovery.discard());
        if ui.button("Ask next time").clicked() || is_discarded { Reply::Close } else { Reply::Wait }
    })
}

impl Failure {
    fn show(&mut self, ui: &mut Ui) -> Reply {
        let report = ui.painter().layout_job(report_text(ui, &self.report));
        ScrollArea::both().max_height(150.0).show(ui, |ui| ui.add(Label::new(report).selectable(true)));
        let Some((path, text, line)) = &mut self.file else {
            return buttons(ui, |ui| {
                if primary_button(ui, "Close").clicked() { Reply::Close } else { Reply::Wait }
            });
        };
        let is_lua = path.extension().is_some_and(|end| end == "lua");
        let go_to_line = std::mem::take(&mut self.is_new).then_some(*line);
        ui.allocate_ui(vec2(ui.available_width(), 240.0), |ui| {
            CodeEditor { id: Id::unique("mending"), text, is_lua, faulty_line: Some(*line), go_to_line }
                .show(ui)
        });
        if confirm(ui, "Save and try again") {
            match write_text(path, text) {
                Ok(()) => return Reply::Open(self.source.clone()),
                Err(problem) => self.report = problem,
            }
        }
        Reply::Wait
    }
}

/// Asks about the first file that has been changed both here and outside.
pub fn ask_about_conflicts(context: &Context, project: &mut Project) {
    let Some(document) = project.desk.documents.all.iter_mut().find(|document| document.conflict.is_some())
    else {
        return;
    };
    let (choice, _) = modal(context, "The file has changed on disk", WIDTH, |ui| {
        ui.label(format!(
            "Another program has changed {}, and it has unsaved changes here too.",
            document.title()
        ));
        let (mine, theirs) = (&document.text, document.conflict.as_deref().unwrap_or_default());
        for (side, own, other) in [("Here", mine.as_str(), theirs), ("On disk", theirs, mine)] {
            let differing: Vec<&str> =
                own.lines().filter(|line| !other.lines().any(|same| same == *line)).take(4).collect();
            ui.weak(format!("{side} only:"));
            differing
                .into_iter()
                .for_each(|line| drop(ui.add(Label::new(RichText::new(line).monospace()).truncate())));
        }
        buttons(ui, |ui| [primary_button(ui, "Keep mine").clicked(), ui.button("Take the file's").clicked()])
    });
    if choice[0] || choice[1] {
        document.settle_conflict(choice[0]);
        project.reload_soon();
    }
}

pub fn show_waiting(context: &Context, text: &str) {
    modal(context, "One moment", 360.0, |ui| {
        ui.horizontal(|ui| (ui.spinner(), ui.add(Label::new(text).truncate())))
    });
}
