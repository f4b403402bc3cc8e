//! A chart as SVG.

use super::chart::Chart;
use super::plot::{Plot, WIDTH, color, ending, extent, padded, thinned};
use faunarium_base::words;

/// A curve with more points than this has no dots.
const MOST_DOTS: usize = 30;

pub fn draw(chart: &Chart) -> String {
    plot(chart).map_or_else(|note| note, Plot::finish)
}

fn plot(chart: &Chart) -> Result<Plot, String> {
    let points = || chart.curves.iter().flat_map(|curve| &curve.points);
    let up = extent(points().flat_map(|point| &point[1..]).copied())?;
    let is_named = !chart.categories.is_empty();
    let along = match is_named {
        true => [-0.5, chart.categories.len() as f64 - 0.5],
        false => padded(extent(points().map(|point| point[0]))?),
    };
    let mut plot = Plot::new(&format!("{} against {}", chart.metric, chart.axis), along, up);

    let room = ((WIDTH / chart.categories.len().max(1) as f64 / 6.6) as usize).max(2);
    let names = (0u32..).map(f64::from).zip(chart.categories.iter().map(|name| ending(name, room)));
    plot.label_along(&chart.axis, if is_named { names.collect() } else { plot.numbered_places() });

    for (index, curve) in chart.curves.iter().enumerate() {
        let color = color(index);
        let stroke = format!("stroke=\"{color}\" stroke-width=\"2\"");
        let shown = thinned(&curve.points);
        let aside =
            if is_named { (index as f64 - (chart.curves.len() - 1) as f64 / 2.0) * 12.0 } else { 0.0 };
        if !is_named {
            plot.band(&shown, &color);
            plot.line(shown.iter().map(|point| [point[0], point[1]]), &stroke);
        }
        for &&[place, mean, low, high] in shown.iter().filter(|_| is_named || shown.len() <= MOST_DOTS) {
            let (x, y) = (plot.x(place) + aside, plot.y(mean));
            if is_named {
                plot.add(&format!("<path {stroke} d=\"M{x:.1} {:.1}V{:.1}\"/>", plot.y(low), plot.y(high)));
            }
            let [value, low, high] = [mean, low, high].map(words::rounded);
            let radius = if is_named { 4.5 } else { 3.0 };
            plot.add(&format!(
                "<circle fill=\"{color}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"><title>{value} ({low} to {high})</title></circle>"
            ));
        }
    }
    Ok(plot)
}
