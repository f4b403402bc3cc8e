//! The head counts in one plot, and each other metric in a small one of its own.

use eframe::egui::{Color32, FontId, Rect, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, VLine};

use super::Panel;
use crate::simulation::{Request, Series, View};
use crate::widgets::{caption, name_and_value};
use crate::{format, theme};

/// A young run grows into this many ticks, instead of being stretched over the whole plot.
const LEAST_TICKS: u64 = 50;

pub struct Plots;

impl Panel for Plots {
    fn show(&mut self, ui: &mut Ui, view: &View, _requests: &mut Vec<Request>) {
        let (species, series) = (&view.scene.species, &view.history.series);
        let (counts, others) = series.split_at(species.len().min(series.len()));
        let width = ui.available_width();

        if !counts.is_empty() {
            caption(ui, "Population");
            let colors = species.iter().map(|look| theme::line_color(look.color));
            let lines: Vec<_> = counts.iter().zip(colors).collect();
            show_key(ui, &lines);
            show_plot(ui, view, &lines, (width * 0.68).min(360.0), true);
            ui.add_space(theme::SECTION_GAP);
        }
        if !others.is_empty() {
            caption(ui, "Metrics");
        }
        for metric in others {
            let latest = metric.latest().map_or("none".to_owned(), format::measure);
            name_and_value(ui, &metric.name, &latest);
            let lines = [(metric, theme::METRIC)];
            show_plot(ui, view, &lines, (width * 0.36).min(180.0), false);
            ui.add_space(8.0);
        }
    }
}

/// Names the lines, whose colours may be lighter than their species'.
fn show_key(ui: &mut Ui, lines: &[(&Series, Color32)]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for &(series, color) in lines {
            let font = TextStyle::Body.resolve(ui.style());
            let name = (ui.painter()).layout_no_wrap(series.name.clone(), font, theme::TEXT);
            let (entry, response) = ui.allocate_exact_size(name.size() + vec2(20.0, 0.0), Sense::hover());
            let label = || format!("Line for {}", series.name);
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, label()));

            let dash = Rect::from_center_size(entry.left_center() + vec2(7.0, 1.0), vec2(14.0, 4.0));
            let painter = ui.painter();
            painter.rect_filled(dash, 2.0, color);
            painter.galley(entry.min + vec2(20.0, 0.0), name, theme::TEXT);
        }
    });
}

fn show_plot(ui: &mut Ui, view: &View, lines: &[(&Series, Color32)], height: f32, from_zero: bool) {
    let first = view.history.first_tick();
    let ticks = first as f64..=view.tick.max(first + LEAST_TICKS) as f64;
    let (low, high) = value_range(lines, from_zero);
    let axis = |hints: AxisHints<'static>| {
        hints
            .formatter(|mark, _| format::measure(mark.value))
            .label_spacing(0.0..=1.0)
            .tick_label_font(FontId::proportional(11.5))
            .tick_label_color(theme::WEAK_TEXT)
    };
    let value_marks = (height / 45.0).max(3.0).into();

    Plot::new((&lines[0].0.name, from_zero))
        .height(height)
        .min_size(vec2(0.0, 0.0))
        .show_background(false)
        .grid_color(theme::RULE)
        .grid_fade(0.0)
        .custom_x_axes(vec![axis(AxisHints::new_x())])
        .custom_y_axes(vec![axis(AxisHints::new_y()).min_thickness(44.0)])
        .x_grid_spacer(|input| round_marks(&input, 5.0))
        .y_grid_spacer(move |input| round_marks(&input, value_marks))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_crosshair(false)
        .label_formatter(describe_point)
        .show(ui, |plot| {
            // The margin keeps the labels at either end from being cut off.
            let margin = (ticks.end() - ticks.start()) * 0.04;
            plot.set_plot_bounds_x(ticks.start() - margin / 2.0..=ticks.end() + margin);
            let margin = (high - low) * 0.08;
            plot.set_plot_bounds_y(low - margin..=high + margin);

            for &tick in &view.history.reloads {
                let mark = VLine::new("", tick as f64).color(theme::ACCENT.gamma_multiply(0.7));
                plot.vline(mark.style(LineStyle::dashed_dense()).allow_hover(false));
            }
            for &(series, color) in lines {
                for stretch in unbroken_stretches(series) {
                    plot.line(Line::new(&series.name, stretch).color(color).width(1.75));
                }
            }
        });
}

fn describe_point(hover: &HoverPosition<'_>) -> Option<String> {
    let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else {
        return None;
    };
    let (value, tick) = (format::measure(position.y), format::measure(position.x));
    Some(format!("{plot_name}: {value}\nat tick {tick}"))
}

/// A tick with no value is a gap in the line.
fn unbroken_stretches(series: &Series) -> Vec<Vec<[f64; 2]>> {
    let mut stretches = vec![Vec::new()];
    for &(tick, value) in &series.samples {
        match (value, stretches.last_mut()) {
            (Some(value), Some(stretch)) => stretch.push([tick as f64, value]),
            _ => stretches.push(Vec::new()),
        }
    }
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

/// The span of the values, widened if they are all alike.
fn value_range(lines: &[(&Series, Color32)], from_zero: bool) -> (f64, f64) {
    let samples = lines.iter().flat_map(|(series, _)| &series.samples);
    let values = samples.filter_map(|&(_, value)| value);
    let high = values.clone().reduce(f64::max).unwrap_or(0.0);
    let low = values.reduce(f64::min).unwrap_or(0.0);
    if from_zero {
        // High enough for the marks to be whole numbers.
        (0.0, high.max(8.0))
    } else if high - low > high.abs() * 1e-3 {
        (low, high)
    } else {
        let room = if high == 0.0 { 1.0 } else { high.abs() * 0.1 };
        (low - room, high + room)
    }
}

/// At most about `most` marks, at multiples of 1, 2 or 5 times a power of ten.
fn round_marks(input: &GridInput, most: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least_step = (high - low) / (most + 1.0);
    let power = 10f64.powf(least_step.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
    let Some(step_size) = steps.into_iter().find(|&step| step >= least_step) else {
        return Vec::new();
    };
    ((low / step_size).ceil() as i64..=(high / step_size).floor() as i64)
        .take(20)
        .map(|index| GridMark { value: index as f64 * step_size, step_size })
        .collect()
}
