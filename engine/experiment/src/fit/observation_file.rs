//! Reading a table of observations, and joining it with a model's metrics and ticks.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::keys::FitRequest;
use super::observations::{Observations, Observed, usual_scale};
use crate::errors::unreadable;
use crate::names::Named;
use faunarium_base::{Error, Limits, Result, words};
use faunarium_core::model::Calendar;
use faunarium_formats::dates::Moment;
use faunarium_formats::frame::{self, ColumnType, Frame, RowSites, TypedColumn};

/// No run is longer.
const MOST_TICKS: u64 = 1 << 53;

/// What the runs are like.
pub struct Runs<'a> {
    pub metrics: &'a [String],
    pub calendar: Option<Calendar>,
    pub first_tick: u64,
    /// None if they go on until they stop.
    pub ticks: Option<u64>,
}

struct Reader<'a> {
    request: &'a FitRequest,
    runs: &'a Runs<'a>,
    frame: Frame,
    sites: RowSites,
}

pub fn read(
    request: &FitRequest,
    runs: &Runs<'_>,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Observations> {
    let (frame, sites) = std::fs::read(&request.path)
        .map_err(|error| unreadable(&request.path, error.kind()))
        .and_then(|bytes| frame::source(request.path.display().to_string(), bytes))
        .and_then(|source| Frame::read(&Arc::new(source), &request.reading, limits, warnings))
        .map_err(|error| error.at(request.file.site.clone()))?;
    let reader = Reader { request, runs, frame, sites };

    let time = reader.time_column()?;
    warnings.extend(time.and_then(|time| reader.ignored_months(time)));
    let matches = match request.matches.is_empty() {
        true => reader.matches_by_heading(time, warnings)?,
        false => reader.named_matches()?,
    };
    let observed = matches.into_iter().map(|(metric, column)| reader.observed(metric, column, time));
    let mut metrics = observed.collect::<Result<Vec<_>>>()?;

    let matched: Vec<&String> = metrics.iter().map(|observed| &runs.metrics[observed.metric]).collect();
    for (metric, scale) in &request.scales {
        metrics[metric.position(&matched, "the fit matches no metric")?].scale = *scale;
    }
    let points = metrics.iter().flat_map(|observed| &observed.points);
    let ticks: BTreeSet<u64> = points.map(|&(tick, _)| tick).filter(|_| time.is_some()).collect();
    Ok(Observations { file: request.file.text.clone(), ticks: ticks.into_iter().collect(), metrics })
}

impl Reader<'_> {
    fn error(&self, message: String) -> Error {
        Error::new(message).at(self.request.file.site.clone())
    }

    fn cell_error(&self, column: &TypedColumn, row: usize, fault: &str) -> Error {
        let cell: String = words::printable(&column.shown(row)).chars().take(60).collect();
        Error::new(format!("`{cell}` under `{}` {fault}", column.name)).at(self.sites.site(row))
    }

    fn column(&self, name: &Named) -> Result<&TypedColumn> {
        let position = self.frame.require(&name.text).map_err(|error| error.at(name.site.clone()))?;
        Ok(&self.frame.columns[position])
    }

    /// None for a single row, which is of the run's end.
    fn time_column(&self) -> Result<Option<&TypedColumn>> {
        if let Some(name) = &self.request.time {
            return self.column(name).map(Some);
        }
        let headed = |name| self.frame.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
        let years = headed("year").filter(|_| self.runs.calendar.is_some());
        match headed("tick").or(headed("date")).or(years) {
            None if self.frame.rows > 1 => Err(self
                .error(format!("`{}` has no column `tick` or `date`", self.frame.file))
                .note("name the column that says when each row was observed, as in `time: day`")),
            found => Ok(found),
        }
    }

    fn ignored_months(&self, time: &TypedColumn) -> Option<Error> {
        let has_months = self.frame.columns.iter().any(|column| column.name.eq_ignore_ascii_case("month"));
        (has_months && time.name.eq_ignore_ascii_case("year")).then(|| {
            self.error("each row is compared with 1 January of its year, whatever its month".into())
                .note("give the table a column `date`, as in 2020-09 or 2020-09-15")
        })
    }

    fn named_matches(&self) -> Result<Vec<(usize, &TypedColumn)>> {
        let pair = |(metric, column): &(Named, Named)| {
            Ok((metric.position(self.runs.metrics, "the model has no metric")?, self.column(column)?))
        };
        self.request.matches.iter().map(pair).collect()
    }

    fn matches_by_heading(
        &self,
        time: Option<&TypedColumn>,
        warnings: &mut Vec<Error>,
    ) -> Result<Vec<(usize, &TypedColumn)>> {
        let metrics: Vec<&str> = self.runs.metrics.iter().map(String::as_str).collect();
        let is_time = |column: &TypedColumn| time.is_some_and(|time| time.name == column.name);
        let mut matches = Vec::new();
        for column in self.frame.columns.iter().filter(|column| !is_time(column)) {
            match metrics.iter().position(|metric| *metric == column.name) {
                Some(metric) => matches.push((metric, column)),
                None if column.kind == ColumnType::Number => warnings.push(
                    self.error(format!("the column `{}` is no metric, so it is left out", column.name))
                        .suggest(&column.name, &metrics)
                        .note("`match` says which to compare, as in match: { METRIC: COLUMN }"),
                ),
                None => {}
            }
        }
        if matches.is_empty() {
            return Err(self
                .error(format!("no column of `{}` is named after a metric", self.frame.file))
                .suggest("", &metrics)
                .note("say which to compare, as in match: { METRIC: COLUMN }"));
        }
        Ok(matches)
    }

    fn observed(&self, metric: usize, column: &TypedColumn, time: Option<&TypedColumn>) -> Result<Observed> {
        let mut points = Vec::new();
        for (row, value) in column.cells.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            if column.kind != ColumnType::Number || value.is_infinite() {
                let is_number = |row: &usize| column.shown(*row).parse().is_ok_and(f64::is_finite);
                let is_empty = |row: &usize| column.cells.get(*row).is_nan();
                let stray = (row..self.frame.rows).find(|row| !is_number(row) && !is_empty(row));
                return Err(self
                    .cell_error(column, stray.unwrap_or(row), "is no number")
                    .note("for no value, leave the cell empty or write NA"));
            }
            points.push((time.map_or(Ok(0), |time| self.tick(time, row))?, value));
        }
        if points.is_empty() {
            return Err(self
                .error(format!("`{}` has no values under `{}`", self.frame.file, column.name))
                .note("fill some in, or leave the column out of `match`"));
        }
        // The order of the rows must not reach the last digit of a distance.
        points.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Ok(Observed { metric, column: column.name.clone(), scale: usual_scale(&points), points })
    }

    fn tick(&self, time: &TypedColumn, row: usize) -> Result<u64> {
        if time.cells.get(row).is_nan() {
            return Err(Error::new(format!("this row has no `{}`", time.name))
                .at(self.sites.site(row))
                .note("fill it in, or remove the row"));
        }
        let Runs { first_tick, ticks, calendar, .. } = *self.runs;
        let shown = |tick: u64| match calendar {
            Some(calendar) => format!("tick {tick} ({})", calendar.date_text(tick)),
            None => format!("tick {tick}"),
        };
        let Some(tick) = self.any_tick(time, row)?.filter(|&tick| tick >= first_tick) else {
            let fault = format!("is before the run's start, at {}", shown(first_tick));
            return Err(self.cell_error(time, row, &fault).note("remove the row, or start the run earlier"));
        };
        match ticks.filter(|&ticks| tick - first_tick > ticks) {
            None => Ok(tick),
            Some(ticks) => Err(self
                .cell_error(time, row, &format!("is past the run's end, at {}", shown(first_tick + ticks)))
                .note(format!(
                    "remove the row, or give the experiment `ticks: {}` or more",
                    tick - first_tick
                ))),
        }
    }

    /// None for a time before tick 0.
    fn any_tick(&self, time: &TypedColumn, row: usize) -> Result<Option<u64>> {
        let cell = time.cells.get(row);
        let is_headed = |name| time.name.eq_ignore_ascii_case(name);
        let are_dates = is_headed("date") || is_headed("year") && self.runs.calendar.is_some();
        if time.kind == ColumnType::Number && !are_dates {
            let is_whole = cell.fract() == 0.0 && cell < MOST_TICKS as f64;
            return match is_whole {
                true => Ok((cell >= 0.0).then_some(cell as u64)),
                false => Err(self.cell_error(time, row, "is no whole number of ticks")),
            };
        }
        let moment = Moment::parse_loosely(&time.shown(row)).ok_or_else(|| {
            self.cell_error(time, row, "is no date or tick")
                .note("write a date with all four digits of its year, as in 2020-03-01")
        })?;
        let calendar = self.runs.calendar.ok_or_else(|| {
            self.cell_error(time, row, "is a date, and the model has no calendar")
                .note("give the scenario one, as in `calendar: { start: 2020-01-01, tick: 1 day }`")
        })?;
        Ok(tick_during(calendar, moment))
    }
}

/// The last tick that begins at or before a moment.
fn tick_during(calendar: Calendar, moment: Moment) -> Option<u64> {
    let has_begun = |tick| Moment::parse(&calendar.date_text(tick)).is_some_and(|start| start <= moment);
    let mut step = 1;
    while step < MOST_TICKS && has_begun(step) {
        step *= 2;
    }
    let mut tick = 0;
    while step > 1 {
        step /= 2;
        tick += if has_begun(tick + step) { step } else { 0 };
    }
    has_begun(tick).then_some(tick)
}
