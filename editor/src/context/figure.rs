//! A plot as data, so that one description is drawn in a panel, printed for a slide, and written as a table.

use faunarium::model::{Calendar, Color};
use faunarium::text;

use crate::storage::{number_cell, table};

#[derive(Clone, Default)]
pub struct Figure {
    pub title: String,
    /// A figure to read beside the title, such as the present value.
    pub value: String,
    pub across: Axis,
    pub up: Axis,
    pub marks: Vec<Mark>,
    /// The names of the courses that are drawn, the present one first. Empty if there is only that.
    pub futures: Vec<String>,
    /// The present, if it is in the past of the run.
    pub now: Option<f64>,
    /// The columns of the run's history that it shows. Its table then has every tick.
    pub series: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Axis {
    pub title: String,
    /// With none, it fits the marks.
    pub range: Option<[f64; 2]>,
    pub has_zero: bool,
    /// Whether it counts something, so that marks between whole numbers would mean nothing.
    pub is_whole: bool,
    /// If it is not a number, the name of each place from 0 on.
    pub categories: Vec<String>,
    /// If it counts ticks that have dates.
    pub calendar: Option<Calendar>,
}

#[derive(Clone)]
pub struct Mark {
    /// Marks with one name share an entry of the legend.
    pub name: String,
    pub color: Color,
    pub style: Style,
    /// NaN is a gap.
    pub points: Vec<[f64; 2]>,
    /// For some styles, a low and a high for each point.
    pub intervals: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// In the dashes of one of the figure's futures.
    Line(usize),
    Dots,
    /// Of this width.
    Bars(f64),
    /// A line in a band of intervals.
    Band,
    /// Dots with their intervals, moved aside by this much.
    ErrorBars(f64),
    /// Only the intervals, filled.
    Area,
}

pub fn with_unit(label: &str, unit: Option<&str>) -> String {
    unit.map_or(label.to_owned(), |unit| format!("{label} ({unit})"))
}

impl Axis {
    pub fn new(label: &str, unit: Option<&str>) -> Self {
        Self { title: with_unit(label, unit), ..Self::default() }
    }

    pub fn counting(title: &str) -> Self {
        Self { title: title.to_owned(), has_zero: true, is_whole: true, ..Self::default() }
    }
}

impl Mark {
    pub fn new(name: &str, color: Color, style: Style, points: Vec<[f64; 2]>) -> Self {
        Self { name: name.to_owned(), color, style, points, intervals: Vec::new() }
    }
}

impl Figure {
    /// One row for each point.
    pub fn csv(&self) -> Vec<u8> {
        let has_intervals =
            self.marks.iter().any(|mark| mark.style != Style::Area && !mark.intervals.is_empty());
        let width = if has_intervals { 5 } else { 3 };
        let number = |value: f64| number_cell(Some(&value));
        let safe = |name: &str| text::as_text(name).into_owned();

        let heading = ["series", &self.across.title, &self.up.title, "low", "high"].map(safe);
        let rows = self.marks.iter().flat_map(|mark| {
            let name = match mark.style {
                Style::Line(future) if !self.futures.is_empty() => {
                    format!("{} in {}", mark.name, self.futures[future])
                }
                _ => mark.name.clone(),
            };
            mark.points.iter().enumerate().map(move |(index, &[x, y])| {
                let [low, high] = mark.intervals.get(index).copied().unwrap_or([f64::NAN; 2]);
                let place = |axis: &Axis, at: f64| match axis.calendar {
                    Some(calendar) => calendar.date_text(at as u64),
                    None => axis.categories.get(at as usize).map_or(number(at), |name| safe(name)),
                };
                [safe(&name), place(&self.across, x), place(&self.up, y), number(low), number(high)]
            })
        });
        // Rows of one length are always written.
        table([heading].into_iter().chain(rows).map(|row| row[..width].to_vec())).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_units_names_its_places_and_runs_no_formula() {
        let figure = Figure {
            across: Axis { categories: vec!["=red".into(), "blue".into()], ..Axis::new("coat", None) },
            up: Axis::new("mass", Some("kg")),
            marks: vec![Mark::new("a, b", [0; 3], Style::Dots, vec![[0.0, 2.5], [1.0, f64::NAN]])],
            ..Figure::default()
        };
        let expected = "series,coat,mass (kg)\n\"a, b\",'=red,2.5\n\"a, b\",blue,\n";
        assert_eq!(String::from_utf8(figure.csv()).unwrap(), expected);
    }
}
