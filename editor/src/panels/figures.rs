//! The figures that several panels draw of a run.

use faunarium::model::{self, Color, Species, Split};
use faunarium::text;

use super::choice_colors::choice_colors;
use crate::context::{Axis, ChoiceCounts, Figure, Histogram, Mark, Series, Style, View};
use crate::theme;

/// A young run grows into this many ticks, instead of being stretched over the whole plot.
const LEAST_TICKS: u64 = 50;
/// More names than this would not fit along the bottom.
const MAX_NAMES_ACROSS: usize = 3;

pub fn tick_axis(view: &View, [first, last]: [u64; 2]) -> Axis {
    let calendar = view.model.calendar;
    let range = Some([first as f64, last.max(first + LEAST_TICKS) as f64]);
    Axis { range, calendar, ..Axis::counting(if calendar.is_some() { "date" } else { "tick" }) }
}

/// The names of the present future and of those that are compared with it, if any is.
pub fn future_names(view: &View) -> Vec<String> {
    let compared = view.futures.iter().filter(|future| future.is_compared).map(|future| future.name.clone());
    let names: Vec<String> = [view.future_name.clone()].into_iter().chain(compared).collect();
    if names.len() > 1 { names } else { Vec::new() }
}

/// Each line is a series, with what people call it, and its colour.
pub fn over_time(view: &View, title: &str, up: Axis, lines: &[(&Series, &str, Color)]) -> Figure {
    let mut marks = Vec::new();
    for &(series, label, color) in lines {
        let courses = [&series.points].into_iter().chain(&series.futures).enumerate();
        marks.extend(
            courses.map(|(future, points)| Mark::new(label, color, Style::Line(future), points.clone())),
        );
    }
    Figure {
        title: title.to_owned(),
        value: match lines {
            [(series, ..)] => series.value.map_or("none".to_owned(), text::rounded),
            _ => String::new(),
        },
        across: tick_axis(view, view.plots.ticks),
        up,
        marks,
        futures: future_names(view),
        now: (view.tick < view.last_tick).then_some(view.tick as f64),
        series: lines.iter().map(|(series, ..)| series.name.clone()).collect(),
    }
}

/// A colour for each species, of which no two are alike.
pub fn species_colors(view: &View) -> Vec<Color> {
    theme::distinct_colors(&view.frame.scene.species.iter().map(|look| Some(look.color)).collect::<Vec<_>>())
}

pub fn metric_axis(view: &View, metric: usize) -> Axis {
    let (label, unit) = &view.model.metric_labels[metric];
    Axis { is_whole: metric < view.model.species.len(), ..Axis::new(label, unit.as_deref()) }
}

/// These metrics in one plot, by their places in the model.
pub fn of_metrics(view: &View, metrics: &[usize], title: Option<&str>) -> Figure {
    let model = &view.model;
    if let Some(split) = model.splits.iter().find(|split| split.metrics.clone().eq(metrics.iter().copied())) {
        return of_split(view, split, title);
    }
    if let Some(bins) = model.histograms.iter().find(|bins| bins.metrics.clone().eq(metrics.iter().copied()))
    {
        return of_bins(view, bins, title);
    }
    let of_species = species_colors(view);
    let colors = theme::distinct_colors(
        &metrics.iter().map(|&metric| of_species.get(metric).copied()).collect::<Vec<_>>(),
    );
    let line = |(&metric, color): (&usize, Color)| {
        (&view.plots.metrics[metric], &*model.metric_labels[metric].0, color)
    };
    let lines: Vec<_> = metrics.iter().zip(colors).map(line).collect();

    let are_counts = metrics.iter().all(|&metric| metric < model.species.len());
    let mut units: Vec<Option<&str>> =
        metrics.iter().map(|&metric| model.metric_labels[metric].1.as_deref()).collect();
    units.dedup();
    let up = match (&units[..], metrics) {
        ([None], _) if are_counts => Axis::counting("number alive"),
        ([Some(unit)], _) => Axis { has_zero: are_counts, ..Axis::new(unit, None) },
        (_, &[metric]) => metric_axis(view, metric),
        _ => Axis { has_zero: true, ..Axis::new("value", None) },
    };
    let names = lines.iter().map(|&(_, label, _)| label).collect::<Vec<_>>().join(", ");
    let usual = if are_counts && lines.len() > 1 { "Population" } else { &names };
    let mut figure = over_time(view, title.unwrap_or(usual), up, &lines);
    if lines.len() == 1 {
        figure.marks.iter_mut().for_each(|mark| mark.name.clone_from(&figure.title));
    }
    figure
}

/// A scenario's histogram, at the present tick. Bins of unequal widths stand side by side, each with its name.
fn of_bins(view: &View, bins: &model::Histogram, title: Option<&str>) -> Figure {
    let series = &view.plots.metrics[bins.metrics.clone()];
    let width = bins.edges[1] - bins.edges[0];
    let is_even = bins.edges.windows(2).all(|ends| (ends[1] - ends[0] - width).abs() < 1e-6 * width);
    let mut across = Axis::new(&bins.label, view.model.metric_labels[bins.metrics.start].1.as_deref());
    if !is_even {
        let name = |ends: &[f64]| format!("{} to {}", text::rounded(ends[0]), text::rounded(ends[1]));
        across.categories = bins.edges.windows(2).map(name).collect();
    }

    let [first, width] = if is_even { [bins.edges[0] + width / 2.0, width] } else { [0.0, 1.0] };
    let bar =
        |(place, series): (u32, &Series)| [first + f64::from(place) * width, series.value.unwrap_or(0.0)];
    let title = title.unwrap_or(&bins.label);
    Figure {
        title: title.to_owned(),
        across,
        up: Axis::counting("number"),
        marks: vec![Mark::new(
            title,
            theme::nth_color(0),
            Style::Bars(width),
            (0..).zip(series).map(bar).collect(),
        )],
        series: series.iter().map(|series| series.name.clone()).collect(),
        ..Figure::default()
    }
}

fn of_split(view: &View, split: &Split, title: Option<&str>) -> Figure {
    let up = match (&view.model.metric_labels[split.metrics.start].1, split.is_count) {
        (None, true) => Axis::counting("number alive"),
        (Some(unit), has_zero) => Axis { has_zero, ..Axis::new(unit, None) },
        (None, false) => Axis::new(&split.label, None),
    };
    let colors = choice_colors(&view.model, &split.species, &split.field, &split.choices);
    let series = &view.plots.metrics[split.metrics.clone()];
    over_time(view, title.unwrap_or(&split.label), up, &lines_of(series, &split.choices, colors))
}

pub fn of_choice_counts(view: &View, counts: &ChoiceCounts) -> Figure {
    let title = format!("{} by {}", view.model.species[counts.species].label, counts.label);
    let colors = choice_colors(&view.model, &[counts.species], &counts.field, &counts.choices);
    over_time(
        view,
        &title,
        Axis::counting("number alive"),
        &lines_of(&counts.series, &counts.choices, colors),
    )
}

fn lines_of<'a>(
    series: &'a [Series],
    names: &'a [String],
    colors: Vec<Color>,
) -> Vec<(&'a Series, &'a str, Color)> {
    series
        .iter()
        .zip(names)
        .zip(colors)
        .map(|((series, name), color)| (series, name.as_str(), color))
        .collect()
}

/// For a field of a species, or one that every agent has.
pub fn field_axis(species: &Species, field: &str) -> Axis {
    match species.fields.iter().find(|known| known.name == field) {
        Some(field) => Axis::new(&field.label, field.unit.as_deref()),
        None => Axis::new(field, (field == "age").then_some("ticks")),
    }
}

pub fn of_histogram(view: &View, species: usize, histogram: &Histogram) -> Figure {
    let declared = &view.model.species[species];
    let [first, width] = histogram.bins.unwrap_or([0.0, 1.0]);
    let mut points: Vec<[f64; 2]> = (0..)
        .zip(&histogram.bars)
        .map(|(index, bar)| [first + f64::from(index) * width, bar.height])
        .collect();

    let mut across = field_axis(declared, &histogram.field);
    let mut up = Axis::counting("number alive");
    let title = across.title.clone();
    if histogram.bins.is_none() {
        across.categories = histogram.bars.iter().map(|bar| bar.label.clone()).collect();
    }
    if histogram.is_list {
        up = Axis { has_zero: true, ..Axis::new("mean", None) };
        across.title = "item".into();
    }
    if across.categories.len() > MAX_NAMES_ACROSS && across.categories.iter().any(|name| name.len() > 3) {
        // The names then run down the side, the first at the top.
        points = (0..).zip(points.iter().rev()).map(|(place, point)| [point[1], f64::from(place)]).collect();
        across.categories.reverse();
        std::mem::swap(&mut across, &mut up);
    }
    let mark = Mark::new(&title, species_colors(view)[species], Style::Bars(width), points);
    Figure { title, across, up, marks: vec![mark], ..Figure::default() }
}

/// The share of its species that the marked line has.
pub fn of_marked_line(view: &View) -> Option<Figure> {
    let line = view.marked_line.as_ref()?;
    let title = format!("Line of {}", line.founder);
    let up = Axis { has_zero: true, ..Axis::new("share of its species", Some("%")) };
    let mut figure = over_time(view, &title, up, &[(&line.share, &title, theme::MARKED)]);
    figure.value = line.share.value.map_or(String::new(), |share| format!("{share:.1}%"));
    // Only the present future is followed.
    figure.futures.clear();
    figure.marks.truncate(1);
    Some(figure)
}
