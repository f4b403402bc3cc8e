//! Line charts, all in one style.

use eframe::egui::{Color32, FontId, Rect, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, Points, VLine};
use faunarium::render::axis_step;
use faunarium::text;

use crate::context::Series;
use crate::theme;

/// A young run grows into this many ticks, instead of being stretched over the whole plot.
const LEAST_TICKS: u64 = 50;

pub struct LineChart<'a> {
    pub lines: &'a [(&'a Series, Color32)],
    pub height: f32,
    pub from_zero: bool,
    /// The range of a chart over time. With none, it is a phase plot and ends in a dot.
    pub ticks: Option<[u64; 2]>,
    /// The present, if it is in the past of the run.
    pub now: Option<u64>,
}

impl LineChart<'_> {
    pub fn show(&self, ui: &mut Ui) {
        let palette = theme::of(ui);
        let (left, right) = match self.ticks {
            Some([first, last]) => (first as f64, last.max(first + LEAST_TICKS) as f64),
            None => self.range(0, false),
        };
        let (low, high) = self.range(1, self.from_zero);
        let is_over_time = self.ticks.is_some();
        let plot = plain_plot(
            ui,
            (self.lines.first().map(|line| &line.0.name), self.from_zero, is_over_time),
            self.height,
        )
        .label_formatter(move |hover| describe_point(hover, is_over_time));
        plot.show(ui, |plot| {
            // The margins keep the labels at either end from being cut off.
            plot.set_plot_bounds_x(left - (right - left) * 0.02..=right + (right - left) * 0.06);
            plot.set_plot_bounds_y(low - (high - low) * 0.1..=high + (high - low) * 0.1);
            if let Some(now) = self.now.filter(|_| is_over_time) {
                plot.vline(VLine::new("", now as f64).color(palette.accent).allow_hover(false));
            }
            for &(series, color) in self.lines {
                for stretch in unbroken(&series.previous_branch) {
                    let line = Line::new(format!("{} (old future)", series.name), stretch)
                        .color(color.gamma_multiply(0.7));
                    plot.line(line.width(1.25).style(LineStyle::Dashed { length: 4.0 }));
                }
                for stretch in unbroken(&series.points) {
                    plot.line(Line::new(&series.name, stretch).color(color).width(1.75));
                }
                if let Some(&end) =
                    series.points.last().filter(|end| !is_over_time && !(end[0] + end[1]).is_nan())
                {
                    plot.points(Points::new("now", end).radius(4.0).color(palette.strong));
                }
            }
        });
    }

    /// The span of the points along an axis, widened if they are all alike.
    fn range(&self, axis: usize, from_zero: bool) -> (f64, f64) {
        let values = || {
            self.lines
                .iter()
                .flat_map(|(series, _)| series.points.iter().chain(&series.previous_branch))
                .map(|point| point[axis])
                .filter(|value| !value.is_nan())
        };
        let low = values().reduce(f64::min).unwrap_or(0.0);
        let high = values().reduce(f64::max).unwrap_or(0.0);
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
}

pub fn axis_hints(ui: &Ui, hints: AxisHints<'static>) -> AxisHints<'static> {
    let hints = hints.formatter(|mark, _| text::rounded(mark.value)).label_spacing(0.0..=1.0);
    hints.tick_label_font(FontId::proportional(11.0)).tick_label_color(theme::of(ui).weak)
}

/// A plot in our style, which cannot be dragged or zoomed.
pub fn plain_plot(ui: &Ui, id: impl std::hash::Hash + std::fmt::Debug, height: f32) -> Plot<'static> {
    let across = f64::from(ui.available_width() / 90.0).max(2.0);
    let up = f64::from(height / 45.0).max(2.0);
    Plot::new(id)
        .height(height)
        .min_size(vec2(0.0, 0.0))
        .show_background(false)
        .grid_color(theme::of(ui).rule)
        .grid_fade(0.0)
        .custom_x_axes(vec![axis_hints(ui, AxisHints::new_x())])
        .custom_y_axes(vec![axis_hints(ui, AxisHints::new_y()).min_thickness(42.0)])
        .x_grid_spacer(move |input| round_marks(&input, across))
        .y_grid_spacer(move |input| round_marks(&input, up))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_crosshair(false)
        .label_formatter(|hover| describe_point(hover, false))
}

/// Names the lines. Gives the one that was clicked.
pub fn show_legend(
    ui: &mut Ui,
    lines: &[(&Series, Color32)],
    is_hidden: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0, 0.0);
        ui.spacing_mut().interact_size.y = 16.0;
        for &(series, color) in lines {
            let fade = if is_hidden(&series.name) { 0.3 } else { 1.0 };
            let font = TextStyle::Small.resolve(ui.style());
            let ink = theme::of(ui).text.gamma_multiply(fade);
            let name = ui.painter().layout_no_wrap(series.name.clone(), font, ink);
            let (entry, response) = ui.allocate_exact_size(name.size() + vec2(16.0, 0.0), Sense::click());
            response
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Line for {}", series.name)));
            let dash = Rect::from_center_size(entry.left_center() + vec2(6.0, 0.5), vec2(12.0, 4.0));
            ui.painter().rect_filled(dash, 2.0, color.gamma_multiply(fade));
            ui.painter().galley(entry.min + vec2(16.0, 0.0), name, ink);
            if response.on_hover_text("Click to hide or show this line").clicked() {
                clicked = Some(series.name.clone());
            }
        }
    });
    clicked
}

fn describe_point(hover: &HoverPosition<'_>, is_over_time: bool) -> Option<String> {
    let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return None };
    let x = text::rounded(position.x);
    let y = text::rounded(position.y);
    Some(if is_over_time { format!("{plot_name}: {y}\nat tick {x}") } else { format!("{x} across, {y} up") })
}

/// A point with no value is a gap in the line.
fn unbroken(points: &[[f64; 2]]) -> impl Iterator<Item = Vec<[f64; 2]>> {
    points.split(|[x, y]| (x + y).is_nan()).filter(|stretch| !stretch.is_empty()).map(<[_]>::to_vec)
}

/// At most about `most` marks, at multiples of 1, 2 or 5 times a power of ten.
fn round_marks(input: &GridInput, most: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let step_size = axis_step((high - low) / (most + 1.0));
    if step_size.is_nan() {
        return Vec::new();
    }
    let indices = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    indices.take(20).map(|index| GridMark { value: index as f64 * step_size, step_size }).collect()
}
