//! One chart of a sweep: means, with their intervals.

use eframe::egui::{Role, Ui, WidgetInfo};
use egui_plot::{FilledArea, GridMark, Line, Points};
use faunarium::experiment::Chart;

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
    let names = chart.categories.clone();
    let is_named = !chart.categories.is_empty();
    if is_named {
        let count = names.len();
        let name = move |mark: GridMark, _: &_| {
            names
                .get(mark.value as usize)
                .and_then(|name| name.rsplit('.').next())
                .unwrap_or_default()
                .to_owned()
        };
        let marks =
            move |_| (0..count).map(|place| GridMark { value: place as f64, step_size: 1.0 }).collect();
        plot = plot
            .custom_x_axes(vec![axis_hints(ui, egui_plot::AxisHints::new_x()).formatter(name)])
            .x_grid_spacer(marks)
            .include_x(-0.5)
            .include_x(count as f64 - 0.5);
    }
    let drawn = plot.show(ui, |plot| {
        for (index, curve) in chart.curves.iter().enumerate() {
            let aside =
                if is_named { 0.12 * (index as f64 - (chart.curves.len() - 1) as f64 / 2.0) } else { 0.0 };
            let part = |part: usize| curve.points.iter().map(|point| point[part]).collect::<Vec<f64>>();
            let means: Vec<[f64; 2]> =
                curve.points.iter().map(|point| [point[0] + aside, point[1]]).collect();
            if is_named {
                let bars = curve
                    .points
                    .iter()
                    .map(|&[place, _, low, high]| vec![[place + aside, low], [place + aside, high]]);
                for bar in bars {
                    plot.line(Line::new(&curve.name, bar).color(color(index)).width(1.75));
                }
            } else {
                plot.add(
                    FilledArea::new(&curve.name, &part(0), &part(2), &part(3))
                        .fill_color(color(index).gamma_multiply(0.2)),
                );
                plot.line(Line::new(&curve.name, means.clone()).color(color(index)).width(1.75));
            }
            if is_named || means.len() <= 30 {
                plot.points(Points::new(&curve.name, means).radius(3.0).color(color(index)));
            }
        }
    });
    drawn.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Plot of {title}")));
    let named: Vec<Series> =
        chart.curves.iter().map(|curve| Series { name: curve.name.clone(), ..Series::default() }).collect();
    let key: Vec<_> = named
        .iter()
        .enumerate()
        .filter(|(_, series)| !series.name.is_empty())
        .map(|(index, series)| (series, color(index)))
        .collect();
    if !key.is_empty() {
        ui.add_enabled_ui(false, |ui| {
            ui.set_opacity(1.0);
            show_legend(ui, &key, |_| false)
        });
    }
}
