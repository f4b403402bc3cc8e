//! Metrics over time, or one against another. Head counts share a plot, as do those that the scenario groups.

use std::collections::BTreeSet;

use eframe::egui::{Area, Color32, Frame, Id, Order, Rect, Ui};
use faunarium::text;

use crate::context::{Action, Export, Panel, PanelContext, PathPurpose, Question, Series, View};
use crate::theme;
use crate::widgets::{LineChart, Screenshot, header, hint, name_and_value, page, picker, row, show_legend};

const SPANS: [(Option<u64>, &str); 3] =
    [(Some(200), "200 ticks"), (Some(2000), "2,000 ticks"), (None, "Whole run")];

#[derive(Default)]
pub struct Plots {
    is_phase: bool,
    /// The metrics across and up a phase plot, by number.
    axes: Option<[usize; 2]>,
    hidden: BTreeSet<String>,
    screenshot: Screenshot,
}

impl Panel for Plots {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            picker(
                ui,
                "Kind of plot",
                &mut self.is_phase,
                [(false, "Over time".into()), (true, "Phase".into())],
            );
            picker(
                ui,
                "How far the plots look back",
                &mut context.state.query.plot_span,
                SPANS.map(|(span, text)| (span, text.to_owned())),
            );
            ui.menu_button("Save…", |ui| {
                if ui.button("The numbers (CSV)").clicked() {
                    context.actions.push(Action::Ask(Question::Path(PathPurpose::Export(Export::Metrics))));
                }
                if ui.button("The picture (PNG)").clicked() {
                    self.screenshot.request();
                }
            });
        });
        let printout = ui.ctx().content_rect();
        let printout = if self.screenshot.is_pending() {
            self.show_printout(ui, printout, context.view)
        } else {
            printout
        };
        if let Some(contents) = self.screenshot.poll(ui, printout) {
            context.offer_file("Save the plots", "-plots.png", contents);
        }
        let room = ui.available_height() - 2.0 * f32::from(theme::MARGIN);
        page(ui, |ui| match (context.view.plots.metrics.is_empty(), self.is_phase) {
            (true, _) => {
                hint(ui, "Each species' head count, and each of the scenario's `metrics`, is plotted here.")
            }
            (false, true) => self.show_phase(ui, context.view, room),
            (false, false) => self.show_over_time(ui, context.view, room),
        });
    }
}

impl Plots {
    /// Lays every plot out over the window, to have its picture taken. Gives what they cover.
    fn show_printout(&mut self, ui: &Ui, window: Rect, view: &View) -> Rect {
        let area = Area::new(Id::unique("plots' printout"))
            .order(Order::Tooltip)
            .fixed_pos(window.min)
            .fade_in(false);
        let frame = Frame::new().fill(theme::of(ui).panel).inner_margin(20);
        let printout = area.show(ui.ctx(), |ui| {
            frame.show(ui, |ui| {
                ui.set_width(window.width().min(1200.0) - 40.0);
                ui.heading(&view.model.name);
                ui.weak(format!(
                    "Seed {}{}",
                    view.seed,
                    if self.is_phase { "" } else { ". Ticks run along the bottom." }
                ));
                let (shared, others) = group_metrics(view, ui.visuals().dark_mode);
                let room = window.height().min(800.0) - 110.0;
                if self.is_phase && !view.plots.metrics.is_empty() {
                    return self.show_phase(ui, view, room);
                }
                let columns = others.len().clamp(1, if others.len() == 4 { 2 } else { 3 });
                let share = room / (others.len().div_ceil(columns) as f32 + 1.6 * shared.len() as f32);
                for lines in shared {
                    self.show_shared(ui, view, lines, 1.6 * share);
                }
                for row in others.chunks(columns) {
                    ui.columns(columns, |cells| {
                        cells
                            .iter_mut()
                            .zip(row)
                            .for_each(|(ui, metric)| show_metric(ui, view, metric, share - 36.0))
                    });
                }
            });
        });
        printout.response.rect.intersect(window)
    }

    fn show_over_time(&mut self, ui: &mut Ui, view: &View, room: f32) {
        let (shared, others) = group_metrics(view, ui.visuals().dark_mode);
        for (number, lines) in shared.into_iter().enumerate() {
            self.show_shared(
                ui,
                view,
                lines,
                if number == 0 { room - others.len().min(1) as f32 * 128.0 } else { 0.0 },
            );
        }
        for metric in others.iter() {
            show_metric(ui, view, metric, 92.0);
        }
    }

    fn show_shared(&mut self, ui: &mut Ui, view: &View, mut lines: Lines<'_>, room: f32) {
        let ticks = Some(view.plots.ticks);
        let now = (view.tick < view.last_tick).then_some(view.tick);
        let top = ui.cursor().top();
        if let Some(name) = show_legend(ui, &lines, |name| self.hidden.contains(name))
            .filter(|name| !self.hidden.remove(name))
        {
            self.hidden.insert(name);
        }
        lines.retain(|(series, _)| !self.hidden.contains(&series.name));
        let height = (room - (ui.cursor().top() - top)).clamp(120.0, (ui.available_width() * 0.7).max(120.0));
        LineChart { lines: &lines, height, from_zero: true, ticks, now }.show(ui);
    }

    fn show_phase(&mut self, ui: &mut Ui, view: &View, room: f32) {
        let all = &view.plots.metrics;
        let axes = self.axes.get_or_insert([0, 1]);
        for (axis, name) in axes.iter_mut().zip(["Across", "Up"]) {
            *axis = (*axis).min(all.len() - 1);
            row(ui, name, None, |ui| {
                picker(
                    ui,
                    &format!("The metric that runs {}", name.to_lowercase()),
                    axis,
                    all.iter().map(|series| series.name.clone()).enumerate(),
                )
            });
        }
        let [across, up] = axes.map(|axis| &all[axis]);
        let paired = |xs: &[[f64; 2]], ys: &[[f64; 2]], last: f64| {
            xs.iter().zip(ys).filter(|(x, _)| x[0] <= last).map(|(x, y)| [x[1], y[1]]).collect()
        };
        let path = Series {
            name: format!("{} and {}", across.name, up.name),
            points: paired(&across.points, &up.points, view.tick as f64),
            previous_branch: paired(&across.previous_branch, &up.previous_branch, f64::INFINITY),
            value: None,
        };
        LineChart {
            lines: &[(&path, theme::of(ui).accent)],
            height: (room - 60.0).max(120.0),
            from_zero: false,
            ticks: None,
            now: None,
        }
        .show(ui);
    }
}

type Lines<'a> = Vec<(&'a Series, Color32)>;

/// The plots with several lines, and the metrics that are in none of them.
fn group_metrics(view: &View, is_dark: bool) -> (Vec<Lines<'_>>, Vec<&Series>) {
    let species = &view.frame.scene.species;
    let metrics = &view.plots.metrics;
    let mut groups = view.model.window.plots.clone();
    let (counts, others): (Vec<usize>, _) = (0..metrics.len())
        .filter(|number| !groups.concat().contains(number))
        .partition(|&number| number < species.len());
    groups.push(counts);
    let line = |(place, &number): (usize, &usize)| {
        let color = species.get(number).map_or(theme::nth_color(place), |look| look.color);
        Some((metrics.get(number)?, theme::line_color(color, is_dark)))
    };
    let shared = groups
        .iter()
        .filter(|group| !group.is_empty())
        .map(|group| group.iter().enumerate().filter_map(line).collect());
    (shared.collect(), others.into_iter().map(|number| &metrics[number]).collect())
}

fn show_metric(ui: &mut Ui, view: &View, metric: &Series, height: f32) {
    let ticks = Some(view.plots.ticks);
    let now = (view.tick < view.last_tick).then_some(view.tick);
    name_and_value(ui, &metric.name, &metric.value.map_or("none".to_owned(), text::rounded));
    LineChart { lines: &[(metric, theme::of(ui).accent)], height, from_zero: false, ticks, now }.show(ui);
}
