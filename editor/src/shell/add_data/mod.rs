//! The dialog that adds a table or a map. It shows the file, and tries the model with it before anything is written.

mod addition;
mod choices;
mod job;
mod picture;
mod problems;
mod reading;

use std::sync::Arc;

use addition::{addition, usual_name};
use choices::Choices;
use eframe::egui::{Label, ScrollArea, TextureHandle, Ui};
use faunarium::project::{DataFile, DataKind, Preview};
use faunarium::{Error, Options, Source, text};
use job::Job;
use problems::{show_error, show_warning};
use reading::Reading;
use serde_json::{Value as Json, json};

use super::new_part::Subject;
use super::reply::Reply;
use crate::context::{Action, Addition};
use crate::panels::open_section;
use crate::project::Project;
use crate::storage::name_in;
use crate::widgets::{buttons, hint, primary_button, table_grid};

/// What came of loading the model with the file.
struct Trial {
    addition: Addition,
    /// Whether the world would have other cells, which a running one cannot take.
    needs_restart: bool,
    /// What will happen besides, in words.
    remarks: Vec<String>,
    warnings: Vec<Error>,
}

pub struct AddData {
    pub data: DataFile,
    options: Options,
    /// Those of the scenario's keys that the user has chosen to read the file with.
    keys: Json,
    reading: Job<Json, Arc<Reading>>,
    /// The reading that the choices and the picture are of.
    shown: Option<(Arc<Reading>, Choices, Option<TextureHandle>)>,
    trial: Job<(Json, Choices), Trial>,
}

impl AddData {
    pub fn new(data: DataFile, options: &Options) -> Self {
        let options = options.clone().threads(1).on_print(|_| {});
        Self { data, options, keys: json!({}), reading: Job::default(), shown: None, trial: Job::default() }
    }

    pub fn title(&self) -> &'static str {
        if self.data.kind() == DataKind::Table { "Add a table" } else { "Add a map" }
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_running() || self.trial.is_running()
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut Project, actions: &mut Vec<Action>) -> Reply {
        let tree = project.state.documents.tree();
        let Ok(tree) = &*tree else {
            actions.push(Action::Problem("Mend the scenario's text first.".into()));
            return Reply::Close;
        };
        let view = project.view();
        let subject =
            Subject { model: &view.model, documents: &project.state.documents, tree, tick: view.tick };

        self.follow_reading(ui, &subject);
        let name = self.data.path().file_name().unwrap_or_default().to_string_lossy();
        ui.add(Label::new(text::printable(&name)).truncate());
        let room = ui.ctx().content_rect().height() - 190.0;
        ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            self.show_file(ui, &subject);
            self.follow_trial(ui, &subject);
            self.show_outcome(ui, &subject.documents.scenario().file.source.name);
        });

        let trial = self.passed_trial();
        let verb = if trial.is_some_and(|trial| trial.needs_restart) { "Add and restart" } else { "Add" };
        let is_confirmed = buttons(ui, |ui| {
            let is_confirmed =
                ui.add_enabled_ui(trial.is_some(), |ui| primary_button(ui, verb)).inner.clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            self.is_busy().then(|| ui.spinner());
            is_confirmed
        });
        let Some(trial) = trial.filter(|_| is_confirmed) else { return Reply::Wait };
        open_section(ui, &trial.addition.path());
        actions
            .push(Action::AddData { addition: trial.addition.clone().into(), restarts: trial.needs_restart });
        Reply::Close
    }

    fn follow_reading(&mut self, ui: &Ui, subject: &Subject<'_>) {
        self.reading.follow(&self.keys, ui.ctx(), || {
            let (data, keys, options) = (self.data.clone(), self.keys.clone(), self.options.clone());
            move || Ok(Arc::new(Reading::of(&data, keys, &options)))
        });
        let Some(Ok(reading)) = self.reading.latest() else { return };
        if self.shown.as_ref().is_some_and(|(shown, ..)| Arc::ptr_eq(shown, reading)) {
            return;
        }
        // Another sheet has other columns, so the choices start again.
        let preview = reading.preview.clone().unwrap_or_default();
        let mut choices = Choices::usual(self.data.kind(), &preview, subject.model);
        if let Some((_, earlier, _)) = self.shown.take() {
            choices = Choices { name: earlier.name, role: earlier.role, ..choices };
        }
        self.shown = Some((reading.clone(), choices, preview.map.map(|map| picture::texture(ui, &map))));
    }

    fn show_file(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let Some((reading, choices, texture)) = &mut self.shown else { return hint(ui, "Reading it…") };
        match &reading.preview {
            Ok(preview) => show_preview(ui, preview, texture.as_ref()),
            Err(error) => show_error(ui, error, ""),
        }
        reading.show_choices(ui, &self.data, &mut self.keys);
        if let Ok(preview) = &reading.preview {
            let name = usual_name(&self.data, &choices.role, subject);
            choices.show(ui, self.data.kind(), preview, subject.model, &name);
        }
    }

    fn follow_trial(&mut self, ui: &Ui, subject: &Subject<'_>) {
        let Some((reading, choices, _)) = &self.shown else { return };
        self.trial.follow(&(reading.keys.clone(), choices.clone()), ui.ctx(), || {
            let prepared = reading.preview.clone().and_then(|preview| {
                let addition = addition(&self.data, &reading.keys, &preview, choices, subject);
                addition
                    .and_then(|addition| prepare_trial(addition, subject, &self.options))
                    .map_err(Error::new)
            });
            move || prepared.and_then(|run| run())
        });
    }

    fn show_outcome(&self, ui: &mut Ui, scenario: &str) {
        let is_readable = self.shown.as_ref().is_some_and(|(reading, ..)| reading.preview.is_ok());
        match (self.reading.latest(), self.trial.latest().filter(|_| is_readable)) {
            (Some(Err(error)), _) | (_, Some(Err(error))) => show_error(ui, error, scenario),
            (_, Some(Ok(trial))) => {
                trial.warnings.iter().for_each(|warning| show_warning(ui, warning, scenario));
                hint(ui, &trial.remarks.join("\n"));
            }
            (_, None) => {}
        }
    }

    /// The trial of the choices as they stand.
    fn passed_trial(&self) -> Option<&Trial> {
        let (reading, choices, _) = self.shown.as_ref()?;
        self.reading.outcome(&self.keys)?;
        self.trial.outcome(&(reading.keys.clone(), choices.clone()))?.as_ref().ok()
    }
}

fn show_preview(ui: &mut Ui, preview: &Preview, texture: Option<&TextureHandle>) {
    if let Some((map, texture)) = preview.map.as_ref().zip(texture) {
        picture::show(ui, map, texture, preview.table.as_ref());
    }
    if let Some(table) = preview.table.as_ref().filter(|table| !table.columns.is_empty()) {
        table_grid(ui, table, if preview.map.is_some() { 3 } else { 8 });
    }
    ui.add_space(2.0);
}

/// Gives the slow part, to be run on another thread.
fn prepare_trial(
    addition: Addition,
    subject: &Subject<'_>,
    options: &Options,
) -> Result<impl FnOnce() -> Result<Trial, Error> + use<>, String> {
    let folder = subject.documents.model_folder();
    let own_name = || addition.data.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    let file = folder.map_or_else(own_name, |folder| name_in(folder, &addition.data));
    let text = subject.documents.edited(&addition.edits(&file, subject.tree))?;
    let scenario = Source { text, ..subject.documents.scenario().source() };
    let script = addition.script.clone().map(|text| Source { name: addition.path()[1].to_owned(), text });

    let mut remarks = vec![match folder {
        None => "The model has no folder to keep it in, so you will be asked for one.".to_owned(),
        Some(folder) if folder.join(&file).exists() => format!("The model's folder has it as `{file}`."),
        Some(_) => format!("It will be copied beside the scenario, as `{file}`."),
    }];
    let (before, options) = (subject.model.clone(), options.clone());
    Ok(move || {
        let (after, mut warnings) = addition.data.try_in(&before, &file, scenario, script, &options)?;
        if let Some(calendar) = after.calendar.filter(|_| before.calendar.is_none()) {
            remarks.push(format!("The scenario gets a calendar that starts on {}.", calendar.date_text(0)));
        }
        let needs_restart = after.space != before.space;
        if needs_restart {
            remarks
                .push(format!("The world will have {} × {} cells.", after.space.columns, after.space.rows));
        }
        warnings.retain(|warning| {
            warning.message().contains(&file) || warning.location().is_some_and(|(name, _)| name == file)
        });
        Ok(Trial { addition, needs_restart, remarks, warnings })
    })
}
