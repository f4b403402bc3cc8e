//! A chart as SVG.

use std::fmt::Write;

use super::{Chart, escaped};
use faunarium_base::words;
use faunarium_render::{PALETTE, axis_step};

const SIZE: [f64; 2] = [520.0, 290.0];
/// The edges of the plotting area: left, right, top and bottom.
const AREA: [f64; 4] = [62.0, 506.0, 12.0, 240.0];
/// A curve with more points than this has no dots.
const MOST_DOTS: usize = 30;
const MOST_POINTS: usize = 500;
/// Beyond this, the span of an axis could overflow.
const LARGEST_DRAWN: f64 = 1e300;

/// Blue and vermilion come first, and yellow, which is faint on white, last.
pub fn color(curve: usize) -> String {
    let [red, green, blue] = PALETTE[[6, 3, 2, 4, 0, 1, 5][curve % PALETTE.len()]];
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Round numbers that cover a span.
fn marks(low: f64, high: f64) -> Vec<f64> {
    let (low, high) = if high - low > 1e-12 * high.abs() {
        (low, high)
    } else {
        (low - low.abs().max(1.0) / 10.0, high + high.abs().max(1.0) / 10.0)
    };
    let step = axis_step((high - low) / 6.5);
    ((low / step + 1e-9).floor() as i64..=(high / step - 1e-9).ceil() as i64)
        .take(12)
        .map(|mark| mark as f64 * step)
        .collect()
}

pub fn draw(chart: &Chart) -> String {
    let points = || chart.curves.iter().flat_map(|curve| &curve.points);
    let span = |low: usize, high: usize| {
        points()
            .fold([f64::MAX, f64::MIN], |[least, most], point| [least.min(point[low]), most.max(point[high])])
    };
    if points().next().is_none() {
        return "<p class=\"note\">No run has a value for this.</p>".into();
    }
    if points().flatten().any(|part| part.is_nan() || part.abs() > LARGEST_DRAWN) {
        return "<p class=\"note\">These numbers are too large to draw.</p>".into();
    }
    let ([left, right, top, bottom], is_named) = (AREA, !chart.categories.is_empty());
    let ([first, last], [low, high]) = (span(0, 0), span(2, 3));
    let up = marks(low, high);
    let [first, last] = if is_named {
        [-0.5, chart.categories.len() as f64 - 0.5]
    } else {
        [first - (last - first).max(1e-9) * 0.03, last + (last - first).max(1e-9) * 0.03]
    };
    let x = |place: f64| left + (right - left) * (place - first) / (last - first);
    let y = |value: f64| bottom - (bottom - top) * (value - up[0]) / (up[up.len() - 1] - up[0]);
    let label = escaped(&format!("{} against {}", chart.metric, chart.axis));
    let mut svg =
        format!("<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{label}\">", SIZE[0], SIZE[1]);
    let mut add = |part: std::fmt::Arguments<'_>| svg.write_fmt(part).unwrap_or_default();

    for &mark in &up {
        add(format_args!("<path class=\"grid\" d=\"M{left} {:.1}H{right}\"/>", y(mark)));
        add(format_args!(
            "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{}</text>",
            left - 8.0,
            y(mark) + 4.0,
            words::rounded(mark)
        ));
    }
    let room = (((right - left) / chart.categories.len().max(1) as f64 / 6.6) as usize).max(2);
    let along: Vec<(f64, String)> = match is_named {
        true => (0u32..).map(f64::from).zip(chart.categories.iter().map(|name| ending(name, room))).collect(),
        false => marks(first, last)
            .into_iter()
            .filter(|mark| (first..=last).contains(mark))
            .map(|mark| (mark, words::rounded(mark)))
            .collect(),
    };
    for (place, text) in along {
        add(format_args!(
            "<text x=\"{:.1}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
            x(place),
            bottom + 19.0,
            escaped(&text)
        ));
    }
    add(format_args!(
        "<text class=\"axis\" x=\"{}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
        (left + right) / 2.0,
        bottom + 42.0,
        escaped(&ending(&chart.axis, 64))
    ));

    for (index, curve) in chart.curves.iter().enumerate() {
        let color = color(index);
        let (stride, count) = (curve.points.len() / MOST_POINTS + 1, curve.points.len());
        let places = (0..count).filter(|place| place.is_multiple_of(stride) || place + 1 == count);
        let shown: Vec<_> = places.map(|place| &curve.points[place]).collect();
        let aside =
            if is_named { (index as f64 - (chart.curves.len() - 1) as f64 / 2.0) * 12.0 } else { 0.0 };
        let corners =
            |part: usize| shown.iter().map(move |point| format!("{:.1},{:.1} ", x(point[0]), y(point[part])));
        if !is_named {
            add(format_args!(
                "<polygon fill=\"{color}\" fill-opacity=\".16\" points=\"{}\"/>",
                corners(2).chain(corners(3).rev()).collect::<String>()
            ));
            add(format_args!(
                "<polyline fill=\"none\" stroke=\"{color}\" stroke-width=\"2\" points=\"{}\"/>",
                corners(1).collect::<String>()
            ));
        }
        for &&[place, mean, low, high] in shown.iter().filter(|_| is_named || shown.len() <= MOST_DOTS) {
            is_named.then(|| {
                add(format_args!(
                    "<path stroke=\"{color}\" stroke-width=\"2\" d=\"M{:.1} {:.1}V{:.1}\"/>",
                    x(place) + aside,
                    y(low),
                    y(high)
                ))
            });
            let [value, low, high] = [mean, low, high].map(words::rounded);
            let radius = if is_named { 4.5 } else { 3.0 };
            add(format_args!(
                "<circle fill=\"{color}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius}\"><title>{value} ({low} to {high})</title></circle>",
                x(place) + aside,
                y(mean)
            ));
        }
    }
    svg + "</svg>"
}

/// As much of a name's end as fits, since a path's end says most.
fn ending(name: &str, room: usize) -> String {
    let excess = name.chars().count().saturating_sub(room);
    if excess == 0 {
        name.to_owned()
    } else {
        ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect()
    }
}
