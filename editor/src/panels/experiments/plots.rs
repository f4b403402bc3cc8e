//! One chart of a sweep: means, with their intervals.

use eframe::egui::{Color32, Role, Ui, WidgetInfo};
use egui_plot::{AxisHints, FilledArea, GridMark, Line, Plot, PlotUi, Points};
use faunarium::experiment::{Chart, Curve};

use crate::context::Series;
use crate::theme;
use crate::widgets::{axis_hints, hint, plain_plot, show_legend};

const HEIGHT: f32 = 170.0;

pub fn show(ui: &mut Ui, chart: &Chart) {
    ui.add_space(6.0);
    let title = format!("{} against {}", chart.metric, chart.axis);
    ui.strong(&title);
    hint(ui, &chart.caption);

    let is_dark = ui.visuals().dark_mode;
    let color = |curve: usize| theme::line_color(theme::nth_color(curve), is_dark);
    let mut plot = plain_plot(ui, (&chart.metric, &chart.axis), HEIGHT);
    if !chart.categories.is_empty() {
        plot = with_categories(ui, plot, chart.categories.clone());
    }
    let drawn = plot.show(ui, |plot| {
        for (index, curve) in chart.curves.iter().enumerate() {
            if chart.categories.is_empty() {
                draw_band(plot, curve, color(index));
            } else {
                let from_middle = index as f64 - (chart.curves.len() - 1) as f64 / 2.0;
                draw_error_bars(plot, curve, 0.12 * from_middle, color(index));
            }
        }
    });
    drawn.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Plot of {title}")));

    show_curve_names(ui, &chart.curves, color);
}

/// Names each whole number along the axis.
fn with_categories(ui: &Ui, plot: Plot<'static>, names: Vec<String>) -> Plot<'static> {
    let count = names.len();
    let name = move |mark: GridMark, _: &_| {
        let path = names.get(mark.value as usize);
        path.and_then(|path| path.rsplit('.').next()).unwrap_or_default().to_owned()
    };
    let marks = move |_| (0..count).map(|place| GridMark { value: place as f64, step_size: 1.0 }).collect();
    plot.custom_x_axes(vec![axis_hints(ui, AxisHints::new_x()).formatter(name)])
        .x_grid_spacer(marks)
        .include_x(-0.5)
        .include_x(count as f64 - 0.5)
}

fn draw_band(plot: &mut PlotUi<'_>, curve: &Curve, color: Color32) {
    let [places, lows, highs] =
        [0, 2, 3].map(|part| curve.points.iter().map(|point| point[part]).collect::<Vec<_>>());
    plot.add(FilledArea::new(&curve.name, &places, &lows, &highs).fill_color(color.gamma_multiply(0.2)));

    let means = means(curve, 0.0);
    plot.line(Line::new(&curve.name, means.clone()).color(color).width(1.75));
    if means.len() <= 30 {
        plot.points(Points::new(&curve.name, means).radius(3.0).color(color));
    }
}

/// `shift` keeps them clear of the other curves' bars.
fn draw_error_bars(plot: &mut PlotUi<'_>, curve: &Curve, shift: f64, color: Color32) {
    for &[place, _, low, high] in &curve.points {
        let ends = vec![[place + shift, low], [place + shift, high]];
        plot.line(Line::new(&curve.name, ends).color(color).width(1.75));
    }
    plot.points(Points::new(&curve.name, means(curve, shift)).radius(3.0).color(color));
}

fn means(curve: &Curve, shift: f64) -> Vec<[f64; 2]> {
    curve.points.iter().map(|&[place, mean, ..]| [place + shift, mean]).collect()
}

fn show_curve_names(ui: &mut Ui, curves: &[Curve], color: impl Fn(usize) -> Color32) {
    let series: Vec<_> =
        curves.iter().map(|curve| Series { name: curve.name.clone(), ..Series::default() }).collect();
    let mut lines: Vec<_> = series.iter().zip((0..).map(color)).collect();
    lines.retain(|(series, _)| !series.name.is_empty());
    if !lines.is_empty() {
        ui.add_enabled_ui(false, |ui| {
            ui.set_opacity(1.0);
            show_legend(ui, &lines, |_| false)
        });
    }
}
