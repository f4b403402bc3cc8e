//! One chart of a sweep: means, with their intervals.

use eframe::egui::Ui;
use faunarium::experiment::{Chart, Curve};
use faunarium::model::Model;

use crate::context::{Axis, Figure, Mark, PanelContext, Style};
use crate::panels::labels::setting_label;
use crate::theme;
use crate::widgets::{hint, show_figure};

const HEIGHT: f32 = 230.0;

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>, chart: &Chart) {
    ui.add_space(6.0);
    let figure = figure(chart, &context.view.model);
    ui.push_id(&chart.caption, |ui| show_figure(ui, context, &figure, HEIGHT));
    hint(ui, &chart.caption);
}

/// The model gives labels and units to the names that it knows.
fn figure(chart: &Chart, model: &Model) -> Figure {
    let metric =
        model.metrics.iter().position(|name| *name == chart.metric).map(|index| &model.metric_labels[index]);
    let (up, up_unit) = metric.map_or((&chart.metric, None), |(label, unit)| (label, unit.as_deref()));
    let param = model.all_params().find(|param| param.path == chart.axis);
    let across = setting_label(model, &chart.axis);
    let across_unit = param.and_then(|param| param.unit.as_deref());

    let mark = |(index, curve): (usize, &Curve)| {
        let from_middle = index as f64 - (chart.curves.len() - 1) as f64 / 2.0;
        let style =
            if chart.categories.is_empty() { Style::Band } else { Style::ErrorBars(0.12 * from_middle) };
        let means = curve.points.iter().map(|&[place, mean, ..]| [place, mean]).collect();
        let intervals = curve.points.iter().map(|&[.., low, high]| [low, high]).collect();
        // Its name is such as `params.rain = 2, species.ant.count = 5`.
        let name: Vec<String> = curve.name.split(' ').map(|word| setting_label(model, word)).collect();
        Mark { intervals, ..Mark::new(&name.join(" "), theme::nth_color(index), style, means) }
    };
    let short = |name: &String| setting_label(model, name);
    Figure {
        title: format!("{up} against {across}"),
        across: Axis {
            categories: chart.categories.iter().map(short).collect(),
            ..Axis::new(&across, across_unit)
        },
        up: Axis::new(up, up_unit),
        marks: chart.curves.iter().enumerate().map(mark).collect(),
        ..Figure::default()
    }
}
