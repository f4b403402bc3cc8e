//! The axes and the marks of a figure.

use eframe::egui::{Color32, FontId, Response, RichText, Stroke, Ui, vec2};
use egui_plot::{
    AxisHints, Bar, BarChart, FilledArea, GridMark, HoverPosition, Line, LineStyle, Plot, PlotUi, Points,
    VLine,
};
use faunarium::render::axis_step;
use faunarium::text;

use super::date_marks::{date_in_words, date_marks};
use crate::context::{Axis, Figure, Mark, Style};
use crate::theme;

/// For the present future, and for each that is compared with it.
pub const DASHES: [LineStyle; 4] = [
    LineStyle::Solid,
    LineStyle::Dashed { length: 5.0 },
    LineStyle::Dotted { spacing: 5.0 },
    LineStyle::Dashed { length: 13.0 },
];
const TICK_FONT: f32 = 11.0;

pub struct PlotArea<'a> {
    pub figure: &'a Figure,
    /// Those of its marks that are not hidden.
    pub marks: Vec<&'a Mark>,
    pub height: f32,
    /// Of text and lines.
    pub scale: f32,
}

impl PlotArea<'_> {
    /// Also gives the point that the pointer is over.
    pub fn show(&self, ui: &mut Ui) -> (Response, Option<[f64; 2]>) {
        let Figure { across, up, .. } = self.figure;
        let palette = theme::of(ui);
        let is_dark = ui.visuals().dark_mode;
        let most = [ui.available_width() / 80.0, self.height / 50.0]
            .map(|count| f64::from(count / self.scale).max(2.0));
        let longest = across.categories.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let widths = (ui.available_width() - 60.0) / (self.scale * (6.0 * longest as f32 + 6.0));
        let stride = (across.categories.len() as f32 / widths.max(1.0)).ceil().max(1.0) as usize;

        let dates = across.calendar.map(|calendar| {
            date_marks(&calendar, self.range(0).map(|tick| tick as u64), most[0].round().max(3.0) as usize)
        });
        let mut bottom = self.hints(ui, AxisHints::new_x(), across).min_thickness(34.0 * self.scale);
        if let Some(dates) = &dates {
            let named = |value: f64| dates.iter().find(|(tick, _)| *tick as f64 == value);
            bottom = bottom.formatter(move |mark, _| named(mark.value).cloned().unwrap_or_default().1);
        }
        let across_marks = |bounds: (f64, f64)| match &dates {
            Some(dates) => {
                let step_size = (bounds.1 - bounds.0) / dates.len() as f64;
                dates.iter().map(|&(tick, _)| GridMark { value: tick as f64, step_size }).collect()
            }
            None => grid_marks(bounds, across, most[0], stride),
        };

        let plot = Plot::new("plot")
            .height(self.height)
            .min_size(vec2(0.0, 0.0))
            .show_background(false)
            .grid_color(palette.rule)
            .grid_fade(0.0)
            .show_grid([across.categories.is_empty(), up.categories.is_empty()])
            .custom_x_axes(vec![bottom])
            .custom_y_axes(vec![
                self.hints(ui, AxisHints::new_y(), up).min_thickness(self.side_width(ui, most[1])),
            ])
            .x_grid_spacer(|input| across_marks(input.bounds))
            .y_grid_spacer(|input| grid_marks(input.bounds, up, most[1], 1))
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show_crosshair(false)
            .label_formatter(|hover| self.describe(hover));
        let drawn = plot.show(ui, |plot| {
            // The margins keep the labels at either end from being cut off.
            let ([left, right], [low, high]) = (self.range(0), self.range(1));
            plot.set_plot_bounds_x(left - (right - left) * 0.02..=right + (right - left) * 0.07);
            plot.set_plot_bounds_y(low - (high - low) * 0.07..=high + (high - low) * 0.08);
            for mark in &self.marks {
                self.draw(plot, mark, theme::line_color(mark.color, is_dark));
            }
            if let Some(now) = self.figure.now {
                plot.vline(VLine::new("", now).color(palette.accent).allow_hover(false));
            }
            plot.pointer_coordinate().map(|point| [point.x, point.y])
        });
        let pointed = drawn.inner.filter(|_| drawn.response.hovered());
        (drawn.response, pointed)
    }

    /// The room for the upright axis. The library would measure it a frame late.
    fn side_width(&self, ui: &Ui, most_marks: f64) -> f32 {
        let axis = &self.figure.up;
        let [low, high] = self.range(1);
        let marks = grid_marks((low, high), axis, most_marks, 1);
        let width = |mark: GridMark| {
            let font = FontId::proportional(TICK_FONT * self.scale);
            ui.painter().layout_no_wrap(name_of(axis, mark), font, Color32::PLACEHOLDER).size().x
        };
        marks.into_iter().map(width).fold(14.0, f32::max) + 26.0 * self.scale
    }

    fn hints<'a>(&self, ui: &Ui, hints: AxisHints<'a>, axis: &'a Axis) -> AxisHints<'a> {
        let weak = theme::of(ui).weak;
        let room = if std::ptr::eq(axis, &self.figure.up) {
            self.height - 30.0
        } else {
            ui.available_width() - 50.0
        };
        let cut = axis.title.char_indices().nth((room / (5.8 * self.scale)) as usize);
        let title = cut.map_or(axis.title.clone(), |(end, _)| format!("{}…", axis.title[..end].trim_end()));
        hints
            .formatter(|mark, _| name_of(axis, mark))
            .label(RichText::new(title).size(11.5 * self.scale).color(weak))
            .label_spacing(0.0..=1.0)
            .tick_label_font(FontId::proportional(TICK_FONT * self.scale))
            .tick_label_color(weak)
    }

    /// The span of the marks along an axis, widened if they are all alike.
    fn range(&self, side: usize) -> [f64; 2] {
        let axis = [&self.figure.across, &self.figure.up][side];
        if !axis.categories.is_empty() {
            return [-0.5, axis.categories.len() as f64 - 0.5];
        } else if let Some(range) = axis.range {
            return range;
        }
        let values = self.marks.iter().flat_map(|mark| {
            let half = if let (Style::Bars(width), 0) = (mark.style, side) { width / 2.0 } else { 0.0 };
            let places = mark.points.iter().flat_map(move |point| [point[side] - half, point[side] + half]);
            places.chain(mark.intervals.iter().flatten().copied().filter(move |_| side == 1))
        });
        let values = values.chain(axis.has_zero.then_some(0.0)).filter(|value| value.is_finite());
        let [low, high] = values
            .fold(None, |span: Option<[f64; 2]>, value| {
                Some(span.map_or([value; 2], |[low, high]| [low.min(value), high.max(value)]))
            })
            .unwrap_or_default();
        if high - low > high.abs() * 1e-3 {
            [low, high]
        } else if axis.has_zero {
            [0.0, 1.0]
        } else {
            let room = if high == 0.0 { 1.0 } else { high.abs() * 0.1 };
            [low - room, high + room]
        }
    }

    fn draw(&self, plot: &mut PlotUi<'_>, mark: &Mark, color: Color32) {
        let line =
            |points: Vec<[f64; 2]>| Line::new(&mark.name, points).color(color).width(1.75 * self.scale);
        let dots =
            |points: Vec<[f64; 2]>, radius: f32| Points::new(&mark.name, points).radius(radius * self.scale);
        let area = || {
            let places: Vec<f64> = mark.points.iter().map(|point| point[0]).collect();
            let [lows, highs] =
                [0, 1].map(|end| mark.intervals.iter().map(|ends| ends[end]).collect::<Vec<_>>());
            FilledArea::new(&mark.name, &places, &lows, &highs).allow_hover(false)
        };
        match mark.style {
            Style::Line(future) => {
                let name = self.figure.futures.get(future).map(|future| format!("{} in {future}", mark.name));
                // A point with no value is a gap in the line.
                for stretch in
                    mark.points.split(|[x, y]| (x + y).is_nan()).filter(|stretch| !stretch.is_empty())
                {
                    if stretch.len() == 1 {
                        plot.points(dots(stretch.to_vec(), 2.0).color(color));
                    }
                    let line = line(stretch.to_vec()).name(name.as_ref().unwrap_or(&mark.name));
                    plot.line(if future == 0 {
                        line
                    } else {
                        line.width(1.4 * self.scale).style(DASHES[future])
                    });
                }
            }
            Style::Dots => {
                let (radius, opacity) = if mark.points.len() > 200 { (1.8, 0.55) } else { (3.0, 0.9) };
                plot.points(dots(mark.points.clone(), radius).color(color.gamma_multiply(opacity)));
            }
            Style::Bars(width) => {
                let is_across = !self.figure.up.categories.is_empty();
                let bar = |&[x, y]: &[f64; 2]| {
                    let bar = if is_across { Bar::new(y, x).horizontal() } else { Bar::new(x, y) };
                    bar.width(0.9 * width).fill(color).stroke(Stroke::NONE)
                };
                let describe = |bar: &Bar, _: &BarChart| text::rounded(bar.value);
                let chart = BarChart::new(&mark.name, mark.points.iter().map(bar).collect());
                plot.bar_chart(chart.element_formatter(Box::new(describe)));
            }
            Style::Band => {
                plot.add(area().fill_color(color.gamma_multiply(0.2)));
                plot.line(line(mark.points.clone()));
                if mark.points.len() <= 30 {
                    plot.points(dots(mark.points.clone(), 3.0).color(color));
                }
            }
            Style::ErrorBars(shift) => {
                for (&[x, _], &[low, high]) in mark.points.iter().zip(&mark.intervals) {
                    plot.line(line(vec![[x + shift, low], [x + shift, high]]));
                }
                plot.points(
                    dots(mark.points.iter().map(|[x, y]| [x + shift, *y]).collect(), 3.0).color(color),
                );
            }
            Style::Area => plot.add(area().fill_color(theme::color(mark.color))),
        }
    }

    fn describe(&self, hover: &HoverPosition<'_>) -> Option<String> {
        let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return None };
        let part = |axis: &Axis, value: f64| match &axis.calendar {
            Some(calendar) => {
                format!("{}, tick {}", date_in_words(calendar, value as u64), text::rounded(value))
            }
            None => format!("{}: {}", axis.title, text::rounded(value)),
        };
        let lines =
            [plot_name.to_string(), part(&self.figure.across, position.x), part(&self.figure.up, position.y)];
        Some(lines.join("\n").trim_start().to_owned())
    }
}

fn name_of(axis: &Axis, mark: GridMark) -> String {
    match axis.categories.is_empty() {
        true => text::rounded(mark.value),
        false => axis.categories.get(mark.value as usize).cloned().unwrap_or_default(),
    }
}

/// At most about `most` marks, at multiples of 1, 2 or 5 times a power of ten, or at every `stride`th name.
fn grid_marks((low, high): (f64, f64), axis: &Axis, most: f64, stride: usize) -> Vec<GridMark> {
    if !axis.categories.is_empty() {
        let mark = |place| GridMark { value: place as f64, step_size: 1.0 };
        return (0..axis.categories.len()).step_by(stride).map(mark).collect();
    }
    let step = axis_step((high - low) / (most + 1.0));
    if step.is_nan() {
        return Vec::new();
    }
    let step_size = if axis.is_whole { step.max(1.0) } else { step };
    let indices = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    indices.take(20).map(|index| GridMark { value: index as f64 * step_size, step_size }).collect()
}
