//! One thing on a class's screen, as a pupil sees it.

use eframe::egui::{Button, Label, RichText, Sides, Ui};
use faunarium::model::{Model, Param, ScreenItem, ScreenPart, Species};
use faunarium::{Command, Value, text};

use crate::context::{Change, PanelContext, with_unit};
use crate::panels::figures::of_metrics;
use crate::panels::labels::{count_label, setting_label};
use crate::panels::parameters::edit_param;
use crate::theme;
use crate::widgets::{Constraints, prose, row, show_figure, value_editor};

const PLOT_HEIGHT: f32 = 190.0;

fn param<'a>(model: &'a Model, path: &str) -> Option<&'a Param> {
    model.all_params().find(|param| param.path == path)
}

/// What it is called if the author gives it no label.
pub fn usual_label(model: &Model, part: &ScreenPart) -> String {
    let metric = |&metric: &usize| model.metric_labels[metric].0.clone();
    match part {
        ScreenPart::Param(path, _) => setting_label(model, path),
        ScreenPart::Count(species, _) => count_label(&model.species[*species]),
        ScreenPart::Button(function) => function.replace('_', " "),
        ScreenPart::Readout(index) => metric(index),
        ScreenPart::Plot(metrics) => metrics.iter().map(metric).collect::<Vec<_>>().join(", "),
        _ => String::new(),
    }
}

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>, item: &ScreenItem) {
    let view = context.view;
    let model = &view.model;
    let label = item.label.clone().unwrap_or_else(|| usual_label(model, &item.part));
    match &item.part {
        ScreenPart::Text(text) => drop(ui.add(Label::new(prose(ui, text, theme::of(ui).strong)).wrap())),
        ScreenPart::Param(path, ends) => {
            if let Some(param) = param(model, path) {
                show_param(ui, context, param, &label, *ends);
            }
        }
        ScreenPart::Count(species, ends) => show_count(ui, context, *species, &label, *ends),
        ScreenPart::Button(function) => {
            let button = ui.add_sized([ui.available_width(), 26.0], Button::new(&label));
            if button.clicked() {
                context.edit(label, Change::World(vec![Command::Call { function: function.clone() }]));
            }
        }
        ScreenPart::Readout(metric) => {
            let value = view.plots.metrics[*metric].value.map_or("none".to_owned(), text::rounded);
            let unit = model.metric_labels[*metric].1.as_deref().unwrap_or_default();
            let figure = RichText::new(format!("{value} {unit}").trim_end()).size(17.0).strong();
            Sides::new().shrink_left().show(
                ui,
                |ui| ui.add(Label::new(&label).truncate()),
                |ui| ui.label(figure),
            );
        }
        ScreenPart::Plot(metrics) => {
            show_figure(ui, context, &of_metrics(view, metrics, item.label.as_deref()), PLOT_HEIGHT);
        }
        _ => {}
    }
}

/// The label has a line of its own, so that the slider has the whole width.
fn under_label(ui: &mut Ui, label: &str, help: Option<&String>, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let label = ui.add(Label::new(label).wrap());
    help.map(|help| label.on_hover_text(help));
    ui.horizontal(contents);
}

fn show_param(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    param: &Param,
    label: &str,
    [min, max]: [Option<f64>; 2],
) {
    let label = with_unit(label, param.unit.as_deref());
    let declared = Constraints::of(&param.domain);
    let Some(start) = param.default.number().filter(|_| declared.choices.is_empty()) else {
        return row(ui, &label, param.doc.as_deref(), |ui| edit_param(ui, context, param, declared));
    };
    // A slider needs both its ends.
    let finite = |end: f64| end.is_finite().then_some(end);
    let min = min.or(finite(declared.min)).unwrap_or(start.min(0.0) * 2.0).max(declared.min);
    let max = max.or(finite(declared.max)).unwrap_or(round_end(start.abs())).min(declared.max).max(min);
    under_label(ui, &label, param.doc.as_ref(), |ui| {
        edit_param(ui, context, param, Constraints { min, max, ..declared })
    });
}

/// A power of ten that leaves room above a value.
pub fn round_end(value: f64) -> f64 {
    if value == 0.0 { 1.0 } else { 10_f64.powf((2.0 * value).log10().ceil()) }
}

/// Where the slider of a starting number ends, unless the screen says.
pub fn count_end(species: &Species) -> f64 {
    round_end(species.count as f64).max(100.0)
}

fn show_count(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    species: usize,
    label: &str,
    [min, max]: [Option<f64>; 2],
) {
    let species = &context.view.model.species[species];
    let min = min.unwrap_or(0.0).max(0.0);
    let max = max.unwrap_or(count_end(species)).max(min);
    let constraints = Constraints { min, max, whole: true, ..Constraints::NONE };
    let count = Value::Number(species.count as f64);
    under_label(ui, label, None, |ui| {
        let path = format!("species.{}.count", species.name);
        if let Some(count) = value_editor(ui, &path, &count, constraints, context.is_caught_up) {
            context
                .edit(format!("Set {label}"), Change::at(&["species", &species.name, "count"], Some(count)));
        }
    });
}
