//! Setting up a sweep, running it, plotting it, and opening its runs.

mod form;
mod plots;

use std::path::{Path, PathBuf};

use eframe::egui::{DragValue, ProgressBar, Ui};
use faunarium::text;
use form::SweepForm;

use crate::context::{Action, Departure, Documents, Panel, PanelContext, PathPurpose, Question};
use crate::storage::file_stem;
use crate::sweep::{Results, SweepStatus};
use crate::theme;
use crate::widgets::{hint, labelled, page, picker, primary_button, report_text, row, section};

#[derive(Default)]
pub struct Experiments {
    form: SweepForm,
    metric: Option<String>,
    /// Both count from 1.
    chosen: [u64; 2],
}

impl Panel for Experiments {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let status = context.state.sweep.status();
        page(ui, |ui| {
            let is_busy = matches!(status, SweepStatus::Running(_));
            let title = eframe::egui::CollapsingHeader::new("Set-up").default_open(true);
            // The results need the room, once they come.
            let has_just_ended =
                context.state.sweep.has_just_ended() && matches!(status, SweepStatus::Ended(_));
            title
                .open(has_just_ended.then_some(false))
                .show_unindented(ui, |ui| ui.add_enabled_ui(!is_busy, |ui| self.form.show(ui, context.view)));
            if let SweepStatus::Running(progress) = status {
                let text =
                    format!("{} of {} runs", text::grouped(progress.done), text::grouped(progress.total));
                ui.add(ProgressBar::new(progress.done as f32 / progress.total.max(1) as f32).text(text));
                if ui.button("Stop the sweep").clicked() {
                    context.state.sweep.stop();
                }
                return;
            }
            ui.horizontal_wrapped(|ui| {
                if primary_button(ui, &format!("Make {}", text::counted(self.form.runs(), "run"))).clicked() {
                    self.start(ui, context);
                }
                if ui.button("Open results…").on_hover_text("From here, or from `faunarium sweep`").clicked()
                {
                    context.actions.push(Action::Ask(Question::Path(PathPurpose::Results)));
                }
            });
            match status {
                SweepStatus::Failed(report) => {
                    let report = ui.painter().layout_job(report_text(ui, &report));
                    eframe::egui::ScrollArea::horizontal().show(ui, |ui| ui.label(report));
                }
                SweepStatus::Ended(results) => self.show_results(ui, context, &results),
                SweepStatus::Idle | SweepStatus::Running(_) => {}
            }
        });
    }
}

impl Experiments {
    fn start(&self, ui: &Ui, context: &mut PanelContext<'_>) {
        let documents = &context.state.documents;
        let results = documents.model_folder().unwrap_or(&context.state.models_folder).join("results");
        let stem = file_stem(&context.view.model.name);
        let mut numbered = (1..).map(|number| results.join(format!("{stem}-{number}")));
        let folder: PathBuf = numbered.find(|folder| !folder.exists()).unwrap_or_default();

        let text = self.form.as_text(&scenario_from_results(documents), context.view);
        context.state.sweep.start(text, context.view.model.clone(), folder, ui.ctx());
    }

    fn show_results(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, results: &Results) {
        let plan = &results.plan;
        let summary = &results.summary;
        section(ui, "Results");
        ui.horizontal_wrapped(|ui| {
            ui.label(format!(
                "{} of {} runs of {}",
                text::grouped(summary.runs),
                text::grouped(plan.runs),
                plan.name
            ));
            if summary.runs < plan.runs {
                if ui.button("Carry on").clicked() {
                    context.state.sweep.open(results.folder.path().to_owned(), true, ui.ctx());
                }
            } else if ui
                .button("Copy the report's path")
                .on_hover_text(format!(
                    "For a browser. The tables are beside it, in {}",
                    results.folder.path().display()
                ))
                .clicked()
            {
                ui.ctx().copy_text(results.folder.path().join("report.html").display().to_string());
            }
        });
        for line in summary.failures().take(3) {
            ui.colored_label(theme::of(ui).error, line);
        }
        let mut metric = self
            .metric
            .clone()
            .filter(|metric| plan.metrics.contains(metric))
            .or(plan.metrics.first().cloned())
            .unwrap_or_default();
        if row(ui, "Metric", None, |ui| {
            picker(
                ui,
                "Metric to plot",
                &mut metric,
                plan.metrics.iter().map(|name| (name.clone(), name.clone())),
            )
        }) {
            self.metric = Some(metric.clone());
        }
        for chart in summary.charts.iter().filter(|chart| chart.metric == metric) {
            plots::show(ui, context, chart);
        }

        self.show_run_picker(ui, context, results);
    }

    fn show_run_picker(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, results: &Results) {
        let plan = &results.plan;
        section(ui, "Watch one run");
        let limits = [("Setting", plan.settings()), ("Replicate", plan.runs / plan.settings())];
        for (chosen, (name, most)) in self.chosen.iter_mut().zip(limits) {
            let field = row(ui, name, None, |ui| {
                ui.add(DragValue::new(chosen).range(1..=most).speed(0.05).suffix(format!(" of {most}")))
            });
            labelled(field, &format!("{name} to watch"));
        }
        let [setting, replicate] = self.chosen.map(|number| number.max(1) - 1);
        let run = replicate * plan.settings() + setting;
        let values = plan
            .values(run)
            .into_iter()
            .map(|(path, value)| format!("`{path}` {}, ", faunarium::yaml::flow(&value)));
        hint(ui, &format!("{}seed {}", values.collect::<String>(), plan.seed(run)));
        if ui.button(format!("Open run {}", run + 1)).clicked() {
            context.actions.push(
                results
                    .save_run(run)
                    .map_or_else(Action::Problem, |path| Action::Leave(Departure::Open(path))),
            );
        }
    }
}

/// How an experiment's file in a folder of results names the scenario: by its path, or if built in, its name.
fn scenario_from_results(documents: &Documents) -> String {
    let scenario = documents.scenario();
    if documents.model_folder().is_some() {
        return Path::new("../..").join(scenario.title()).display().to_string();
    }
    let name = &scenario.file.source.name;
    name.trim_start_matches("built-in/scenarios/").trim_end_matches("/scenario.yaml").to_owned()
}
