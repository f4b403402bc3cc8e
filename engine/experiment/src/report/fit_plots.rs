//! A fit's figures: runs against data, each parameter's distribution, and pairs of parameters.

use std::collections::BTreeMap;

use faunarium_base::words;

use super::fit_summary::{Comparison, Estimate};
use super::html::figure;
use super::plot::{Plot, color, extent, padded, thinned};
use crate::design::Span;
use crate::fit::posterior::Accepted;

pub const BEST_RUNS: usize = 10;
const MOST_BARS: f64 = 30.0;
const MOST_DATES: usize = 5;
const MOST_DOTS: usize = 1000;
const PRIOR_STROKE: &str = "class=\"prior\" stroke-width=\"1.5\" stroke-dasharray=\"5 4\"";

/// A plot, or the note that takes its place.
type Drawing = Result<Plot, String>;

fn svg(drawing: Drawing) -> String {
    drawing.map_or_else(|note| note, Plot::finish)
}

fn stroke(curve: usize, width: f64, opacity: f64) -> String {
    format!("stroke=\"{}\" stroke-width=\"{width}\" stroke-opacity=\"{opacity}\"", color(curve))
}

/// The style of a mark in a figure's key.
fn swatch(curve: usize, shape: &str) -> String {
    format!("background:{};{shape}", color(curve))
}

pub fn against_time(comparison: &Comparison, dates: &BTreeMap<u64, String>) -> String {
    let key = [
        (swatch(1, "width:8px;height:8px;border-radius:4px;margin-bottom:1px"), "observed"),
        (swatch(0, "height:3px"), "the best run"),
        (swatch(0, "height:1px;opacity:.6"), "the next best"),
        (swatch(0, "height:10px;opacity:.2;margin-bottom:0"), "95% of the accepted"),
    ];
    figure(&comparison.metric, &svg(time_plot(comparison, dates)), &key)
}

fn time_plot(comparison: &Comparison, dates: &BTreeMap<u64, String>) -> Drawing {
    let course = |values: &Vec<Option<f64>>| -> Vec<[f64; 2]> {
        comparison
            .ticks
            .iter()
            .zip(values)
            .filter_map(|(&tick, value)| Some([tick as f64, (*value)?]))
            .collect()
    };
    let best: Vec<Vec<[f64; 2]>> = comparison.values.iter().take(BEST_RUNS).map(course).collect();
    let points = || best.iter().flatten().chain(&comparison.observed);
    let band_ends = comparison.band.iter().flat_map(|point| [point[2], point[3]]);
    let up = extent(points().map(|point| point[1]).chain(band_ends))?;
    let along = extent(points().map(|point| point[0]))?;

    let mut plot =
        Plot::new(&format!("{} of the best runs, and as observed", comparison.metric), padded(along), up);
    match dated_places(dates, along) {
        places if places.is_empty() => plot.label_along("tick", plot.numbered_places()),
        places => plot.label_along("date", places),
    }
    plot.band(&thinned(&comparison.band), &color(0));
    for (rank, course) in best.iter().enumerate().rev() {
        let stroke = if rank == 0 { stroke(0, 2.2, 1.0) } else { stroke(0, 1.0, 0.4) };
        plot.line(thinned(course).into_iter().copied(), &stroke);
    }
    let radius = if comparison.observed.len() > 60 { 2.0 } else { 3.6 };
    for &[tick, value] in thinned(&comparison.observed) {
        let (x, y) = (plot.x(tick), plot.y(value));
        let title = words::rounded(value);
        plot.add(&format!(
            "<circle fill=\"{}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"><title>{title}</title></circle>",
            color(1)
        ));
    }
    Ok(plot)
}

/// Known dates with room between them, and short of the right edge.
fn dated_places(dates: &BTreeMap<u64, String>, [first, last]: [f64; 2]) -> Vec<(f64, String)> {
    let has_times = dates.values().any(|date| date.contains('T'));
    let gap = (last - first) / if has_times { 3.0 } else { MOST_DATES as f64 };
    let mut places: Vec<(f64, String)> = Vec::new();
    for (&tick, date) in dates {
        let place = tick as f64;
        if place <= last - gap / 3.0 && places.last().is_none_or(|(before, _)| place - before >= gap) {
            places.push((place, date.replace('T', " ").chars().take("2020-01-01 00:00".len()).collect()));
        }
    }
    places
}

/// For observations of the run's end.
pub fn at_the_end(comparison: &Comparison, accepted: &[Accepted]) -> String {
    let drawing = || {
        let values: Vec<f64> = comparison.values.iter().map(|values| values[0].unwrap_or(f64::NAN)).collect();
        let observed = comparison.observed[0][1];
        let bars = Bars::new(&values, accepted, extent(values.iter().copied().chain([observed]))?);
        let mut plot = bars.plot(&comparison.metric, [f64::MIN, f64::MAX], 0.0);
        plot.upright(observed, &stroke(1, 2.5, 1.0));
        Ok(plot)
    };
    let key =
        [(swatch(1, ""), "observed"), (swatch(0, "height:10px;opacity:.7;margin-bottom:0"), "accepted runs")];
    figure("At the end of the run, in percent of the weight", &svg(drawing()), &key)
}

/// A parameter's values as they are drawn: by their logarithms, if that is how they were sampled.
pub struct Axis<'a> {
    pub estimate: &'a Estimate,
    pub prior: Option<&'a Span>,
}

impl Axis<'_> {
    fn is_log(&self) -> bool {
        self.prior.is_some_and(|prior| prior.log)
    }

    fn place(&self, value: f64) -> f64 {
        if self.is_log() { libm::log10(value) } else { value }
    }

    fn places(&self) -> Vec<f64> {
        self.estimate.values.iter().map(|&value| self.place(value)).collect()
    }

    fn name(&self) -> String {
        format!("{}{}", if self.is_log() { "log10 of " } else { "" }, self.estimate.path)
    }
}

pub fn distribution(axis: &Axis<'_>, accepted: &[Accepted]) -> String {
    let Estimate { median, low, high, .. } = *axis.estimate;
    let drawing = || {
        let places = axis.places();
        let [least, most] = extent(places.iter().copied())?;
        let bounds = axis.prior.map(|prior| [prior.from, prior.to].map(|end| axis.place(end)));
        // Some of the prior is shown on each side, to make plain what has been ruled out.
        let margin = (most - least) / 3.0;
        let shown =
            bounds.map_or([least, most], |[from, to]| [from.max(least - margin), to.min(most + margin)]);
        let bars = Bars::new(&places, accepted, shown);
        let prior_height =
            bounds.map(|[from, to]| 100.0 * bars.width / (to - from + f64::from(bars.are_whole)));
        let prior_height = prior_height.map(|height| height.min(100.0));

        let mut plot =
            bars.plot(&axis.name(), [low, high].map(|end| axis.place(end)), prior_height.unwrap_or(0.0));
        if let Some(height) = prior_height {
            plot.line(bars.ends().map(|end| [end, height]).into_iter(), PRIOR_STROKE);
        }
        plot.upright(axis.place(median), &stroke(1, 2.0, 1.0));
        Ok(plot)
    };
    let mut key = vec![
        (swatch(0, "height:10px;opacity:.7;margin-bottom:0"), "95% interval"),
        (swatch(1, ""), "median"),
    ];
    key.extend(axis.prior.map(|_| ("height:0;border-top:2px dashed var(--weak)".to_owned(), "prior")));
    let [median, low, high] = axis.estimate.rounded();
    figure(&format!("{}: {median} ({low} to {high})", axis.estimate.path), &svg(drawing()), &key)
}

pub fn pair([along, up]: [&Axis<'_>; 2], accepted: &[Accepted]) -> String {
    let label = format!("{} against {}", up.name(), along.name());
    let drawing = || {
        let [places, values] = [along, up].map(Axis::places);
        let mut plot =
            Plot::new(&label, padded(extent(places.iter().copied())?), extent(values.iter().copied())?);
        plot.label_along(&along.name(), plot.numbered_places());
        let usual_radius = if accepted.len() > 300 { 2.2 } else { 3.5 };
        let dots = places.iter().zip(&values).zip(accepted);
        for ((&place, &value), run) in dots.step_by(accepted.len().div_ceil(MOST_DOTS)) {
            let (x, y) = (plot.x(place), plot.y(value));
            let radius = (usual_radius * (run.weight * accepted.len() as f64).sqrt()).min(11.0);
            plot.add(&format!(
                "<circle fill=\"{}\" fill-opacity=\".5\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"/>",
                color(0)
            ));
        }
        Ok(plot)
    };
    figure(&up.name(), &svg(drawing()), &[])
}

/// A histogram, in percent of the weight.
struct Bars {
    start: f64,
    width: f64,
    heights: Vec<f64>,
    /// Then each bar is of equally many whole numbers.
    are_whole: bool,
}

impl Bars {
    fn new(values: &[f64], accepted: &[Accepted], [low, high]: [f64; 2]) -> Self {
        let count = (2.0 * (values.len() as f64).sqrt()).ceil().min(MOST_BARS);
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        let (start, width, count) = if are_whole {
            let numbers = high.floor() - low.ceil() + 1.0;
            let width = (numbers / count).ceil();
            (low.ceil() - 0.5, width, (numbers / width).ceil())
        } else if high > low {
            (low, (high - low) / count, count)
        } else {
            (low - low.abs() / 20.0, low.abs() / 10.0, 1.0)
        };
        let mut heights = vec![0.0; count as usize];
        for (value, run) in values.iter().zip(accepted) {
            heights[((value - start) / width).min(count - 1.0) as usize] += 100.0 * run.weight;
        }
        Self { start, width, heights, are_whole }
    }

    fn ends(&self) -> [f64; 2] {
        [self.start, self.start + self.width * self.heights.len() as f64]
    }

    /// Bars outside the interval are faint. The plot reaches up to `height` at least.
    fn plot(&self, axis: &str, [low, high]: [f64; 2], height: f64) -> Plot {
        let tallest = self.heights.iter().copied().fold(height, f64::max);
        let mut plot = Plot::new(&format!("the distribution of {axis}"), padded(self.ends()), [0.0, tallest]);
        let mut places = plot.numbered_places();
        places.retain(|(place, _)| !self.are_whole || (place - place.round()).abs() < 1e-9);
        plot.label_along(axis, places);
        for (index, &height) in self.heights.iter().enumerate().filter(|(_, height)| **height > 0.0) {
            let [from, to] = [index, index + 1].map(|edge| self.start + self.width * edge as f64);
            let opacity = if to >= low && from <= high { 0.7 } else { 0.28 };
            let [left, right] = [plot.x(from) + 0.5, plot.x(to) - 0.5];
            let [top, bottom] = [plot.y(height), plot.y(0.0)];
            plot.add(&format!(
                "<path fill=\"{}\" fill-opacity=\"{opacity}\" d=\"M{left:.1} {bottom:.1}V{top:.1}H{right:.1}V{bottom:.1}z\"/>",
                color(0)
            ));
        }
        plot
    }
}
