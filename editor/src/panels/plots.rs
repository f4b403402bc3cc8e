//! Metrics over time or one against another, and how the fields of the living are spread.

use eframe::egui::Ui;
use faunarium::model::FieldType;
use faunarium::text;

use super::figures::{
    field_axis, future_names, metric_axis, of_choice_counts, of_histogram, of_marked_line, of_metrics,
    species_colors,
};
use crate::context::{Figure, Mark, Panel, PanelContext, Spread, Style, View};
use crate::theme;
use crate::widgets::{header, hint, page, picker, row, show_figure, species_picker};

const SPANS: [(Option<u64>, &str); 3] =
    [(Some(200), "200 ticks"), (Some(2000), "2,000 ticks"), (None, "Whole run")];
const KINDS: [(Kind, &str); 4] = [
    (Kind::OverTime, "Over time"),
    (Kind::Phase, "Phase"),
    (Kind::Histogram, "Histogram"),
    (Kind::Scatter, "Scatter"),
];
const LEAST_HEIGHT: f32 = 165.0;
/// A panel that is this wide has its plots in two columns.
const WIDE: f32 = 760.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    OverTime,
    Phase,
    Histogram,
    Scatter,
}

#[derive(Default)]
pub struct Plots {
    kind: Kind,
    /// The metrics across and up a phase plot, by number.
    metrics: Option<[usize; 2]>,
    /// The same for fields, by name.
    fields: [String; 2],
}

impl Panel for Plots {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let is_of_metrics = matches!(self.kind, Kind::OverTime | Kind::Phase);
        header(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            picker(ui, "Kind of plot", &mut self.kind, KINDS.map(|(kind, text)| (kind, text.to_owned())));
            if is_of_metrics {
                let spans = SPANS.map(|(span, text)| (span, text.to_owned()));
                picker(ui, "How far the plots look back", &mut context.state.query.plot_span, spans);
            } else {
                species_picker(ui, context, "Species that is plotted");
            }
        });
        let room = ui.available_height() - 2.0 * f32::from(theme::MARGIN);
        page(ui, |ui| {
            let top = ui.cursor().top();
            let figures = match self.kind {
                _ if self.is_empty(context) => Vec::new(),
                Kind::OverTime => all_over_time(context.view),
                Kind::Phase => vec![self.choose_phase(ui, context.view)],
                Kind::Histogram | Kind::Scatter => self.choose_spread(ui, context).into_iter().collect(),
            };
            if figures.is_empty() {
                return hint(ui, "There is nothing to plot yet.");
            }
            show_figures(ui, context, &figures, room - (ui.cursor().top() - top));
        });
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        context.view.plots.metrics.is_empty()
    }
}

/// They share the room, as far as each can still be read.
fn show_figures(ui: &mut Ui, context: &mut PanelContext<'_>, figures: &[Figure], room: f32) {
    let columns = if ui.available_width() > WIDE { figures.len().min(2) } else { 1 };
    let rows = figures.len().div_ceil(columns).min((room / LEAST_HEIGHT).max(1.0) as usize);
    let share = room / rows as f32 - ui.spacing().item_spacing.y;
    let height = share.min(0.9 * ui.available_width() / columns as f32).max(LEAST_HEIGHT.min(room));
    for (index, row) in figures.chunks(columns).enumerate() {
        ui.push_id(index, |ui| {
            ui.columns(columns, |cells| {
                for (ui, figure) in cells.iter_mut().zip(row) {
                    show_figure(ui, context, figure, height);
                }
            })
        });
    }
}

fn all_over_time(view: &View) -> Vec<Figure> {
    let [arranged, others] = view.model.plots();
    let figure = |metrics: &Vec<usize>| of_metrics(view, metrics, None);
    // Counts that nobody asked for come after the plots that the scenario arranges, and before the head counts.
    let choice_counts = view.plots.choice_counts.iter().map(|counts| of_choice_counts(view, counts));
    let figures = arranged.iter().map(figure).chain(choice_counts).chain(others.iter().map(figure));
    of_marked_line(view).into_iter().chain(figures).collect()
}

impl Plots {
    fn choose_phase(&mut self, ui: &mut Ui, view: &View) -> Figure {
        let labels = &view.model.metric_labels;
        let metrics = self.metrics.get_or_insert([0, 1]);
        for (metric, name) in metrics.iter_mut().zip(["Across", "Up"]) {
            *metric = (*metric).min(labels.len() - 1);
            let options = labels.iter().map(|(label, _)| label.clone()).enumerate();
            row(ui, name, None, |ui| {
                picker(ui, &format!("The metric that runs {}", name.to_lowercase()), metric, options)
            });
        }

        let [across, up] = metrics.map(|metric| &view.plots.metrics[metric]);
        let color = theme::nth_color(0);
        let paired = |xs: &[[f64; 2]], ys: &[[f64; 2]], last: f64| {
            xs.iter().zip(ys).filter(|(x, _)| x[0] <= last).map(|(x, y)| [x[1], y[1]]).collect::<Vec<_>>()
        };
        let path = paired(&across.points, &up.points, view.tick as f64);
        let now = path.last().copied().filter(|[x, y]| !(x + y).is_nan());
        let others = across.futures.iter().zip(&up.futures).map(|(xs, ys)| paired(xs, ys, f64::INFINITY));
        let lines = [path].into_iter().chain(others).enumerate();
        let mut marks: Vec<Mark> =
            lines.map(|(future, points)| Mark::new("", color, Style::Line(future), points)).collect();
        marks.push(Mark::new("now", theme::nth_color(1), Style::Dots, now.into_iter().collect()));
        Figure {
            title: format!("{} against {}", labels[metrics[1]].0, labels[metrics[0]].0),
            across: metric_axis(view, metrics[0]),
            up: metric_axis(view, metrics[1]),
            marks,
            futures: future_names(view),
            ..Figure::default()
        }
    }

    fn choose_spread(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) -> Option<Figure> {
        let (view, id) = (context.view, context.species()?);
        let species = &view.model.species[id];
        let is_scatter = self.kind == Kind::Scatter;
        let declared = species.fields.iter().filter(|field| match field.kind {
            FieldType::Number | FieldType::Boolean => true,
            FieldType::Text => !is_scatter,
            _ => !is_scatter && field.domain.length.is_some(),
        });
        let common = ["age", "generation", "x", "y"].map(|name| (name.to_owned(), name.to_owned()));
        let options: Vec<_> =
            declared.map(|field| (field.name.clone(), field.label.clone())).chain(common).collect();
        let names: &[&str] = if is_scatter { &["Across", "Up"] } else { &["Field"] };
        for ((field, name), (usual, _)) in self.fields.iter_mut().zip(names).zip(&options) {
            if options.iter().all(|(known, _)| known != field) {
                field.clone_from(usual);
            }
            row(ui, name, None, |ui| picker(ui, &format!("{name} of the plot"), field, options.clone()));
        }

        let [across, up] = &self.fields;
        context.state.query.spread =
            Some((species.name.clone(), across.clone(), is_scatter.then(|| up.clone())));
        Some(match view.spread.as_ref()? {
            Spread::Histogram(histogram) => of_histogram(view, id, histogram),
            Spread::Scatter { points, living } => {
                let [across, up] = [across, up].map(|field| field_axis(species, field));
                let value =
                    format!("{} of {}", text::grouped(points.len() as u64), text::grouped(*living as u64));
                Figure {
                    title: format!("{} against {}", up.title, across.title),
                    value: if points.len() < *living { value } else { String::new() },
                    marks: vec![Mark::new(
                        &species.label,
                        species_colors(view)[id],
                        Style::Dots,
                        points.clone(),
                    )],
                    across,
                    up,
                    ..Figure::default()
                }
            }
        })
    }
}
