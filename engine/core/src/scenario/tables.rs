//! Reading `tables`: their keys, their times, and what follows them.

use std::sync::Arc;

use super::{Loader, calendar, table_files};
use crate::base::{Error, Result, Value, words};
use crate::formats::dates::{DAY, Moment};
use crate::formats::frame::{Cells, ColumnType, Frame, RowSites, TypedColumn};
use crate::formats::yaml::At;
use crate::schema::Draw;
use crate::world::{Blueprint, Calendar, DataTable, Follower, RowTimes, Setting};

/// Headings that stand in place of a month and a day.
const DAY_OF_YEAR: [&str; 6] = ["doy", "yday", "jday", "julian", "julian_day", "day_of_year"];

/// A table as it is being read.
struct Reading<'a> {
    at: At<'a>,
    frame: &'a Frame,
    sites: &'a RowSites,
}

/// `at` is the whole scenario. Gives where each table's rows are, for the errors of events.
pub fn resolve(at: &At<'_>, blueprint: &mut Blueprint, loader: &mut Loader<'_>) -> Result<Vec<RowSites>> {
    let mut all_sites = Vec::new();
    for (name, entry) in at.key("tables").entries()? {
        let (table, sites) = read(&entry, blueprint, loader)?;
        let is_for_event = |event: &At<'_>| event.key("table").text().ok().flatten() == Some(name);
        let may_tie = !table.keys.is_empty() || at.key("events").one_or_many().iter().any(is_for_event);
        if let Some([first, second]) = table.timeline.as_ref().and_then(|times| times.tie)
            && (!may_tie || entry.key("set").is_present())
        {
            let advice = match table.keys.is_empty() {
                true => {
                    "the later row counts; if they are of different places or things, give the table a `key`"
                }
                false => {
                    "`set` knows no `key`, so the later row counts; for each key's own, read the table in a script"
                }
            };
            entry.warn(
                Error::new(format!("this row has the same time as the one at line {}", sites.line(first)))
                    .at(sites.site(second))
                    .note(advice),
            );
        }
        for (_, column) in entry.key("set").entries()? {
            let follower = follower(&column, &table, &sites, blueprint)?;
            blueprint.followers.push(follower);
        }
        blueprint.tables.push(Arc::new(table));
        all_sites.push(sites);
    }
    Ok(all_sites)
}

fn read(at: &At<'_>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<(DataTable, RowSites)> {
    let named = at.key("file");
    let (frame, sites) = table_files::read(&named, &table_files::options(at)?, loader, &blueprint.limits)?;
    let reading = Reading { at: *at, frame: &frame, sites: &sites };
    reading.columns("text")?;
    let (keys, time_columns) = (reading.filled_columns("key")?, reading.filled_columns("time")?);
    let timed = (!time_columns.is_empty()).then(|| reading.times(&time_columns, blueprint.calendar));
    let (times, timeline) = timed.transpose()?.unzip();

    let file = named.text()?.unwrap_or_default();
    let mut table = DataTable::new(at.name, file, frame, timeline.map(|timeline| (time_columns, timeline)));
    if let Err([first, second]) = table.index_by(&keys, times.as_ref()) {
        let cells: Vec<String> = keys.iter().map(|&key| table.frame.columns[key].shown(second)).collect();
        let key = words::printable(&cells.join(", "));
        let time = if table.follows_time() { " at one time" } else { "" };
        return Err(Error::new(format!("two rows have the key `{key}`{time}"))
            .at(sites.site(second))
            .with_hint(format!("the other is at line {}", sites.line(first)))
            .note("remove one, or add to `key` a column that tells them apart"));
    }
    Ok((table, sites))
}

impl Reading<'_> {
    fn columns(&self, key: &str) -> Result<Vec<usize>> {
        let at = self.at.key(key);
        let position = |name: &String| self.frame.require(name).map_err(|error| error.at(at.site()));
        table_files::names(&at)?.iter().map(position).collect()
    }

    fn filled_columns(&self, key: &str) -> Result<Vec<usize>> {
        let columns = self.columns(key)?;
        for column in columns.iter().map(|&column| &self.frame.columns[column]) {
            if let Some(row) = column.cells.iter().position(f64::is_nan) {
                let advice = match column.kind {
                    ColumnType::Text => {
                        format!("fill it in, or if NA is a name here, add `text: [{}]`", column.name)
                    }
                    _ => "fill it in, or remove the row".to_owned(),
                };
                return Err(Error::new(format!(
                    "this row has no `{}`, which is the table's `{key}`",
                    column.name
                ))
                .at(self.sites.site(row))
                .note(advice));
            }
        }
        Ok(columns)
    }

    /// Each row's time, in ticks or in days, and the rows in that order.
    fn times(&self, columns: &[usize], calendar: Option<Calendar>) -> Result<(Cells, RowTimes)> {
        let at = self.at.key("time");
        let columns: Vec<&TypedColumn> = columns.iter().map(|&column| &self.frame.columns[column]).collect();
        let is_list = at.label().is_err();
        let is_compact_date =
            |number: f64| number >= 1e7 && Moment::parse_loosely(&words::number(number)).is_some();
        let are_days = |column: &TypedColumn| calendar.is_some() && column.cells.iter().all(is_compact_date);
        let days = match columns[..] {
            [only] if only.kind == ColumnType::Date => only.cells.clone(),
            [only] if only.kind != ColumnType::Number || are_days(only) => self.days_in_texts(only)?,
            [only] if !is_list => {
                if let Some(advice) = advice_on_ticks(&only.name).filter(|_| calendar.is_some()) {
                    at.warn(
                        Error::new(format!("the numbers under `{}` are read as ticks", only.name))
                            .note(advice),
                    );
                }
                let tick_of = |tick: f64| if tick < 0.0 { -1.0 } else { tick.ceil() };
                return Ok((only.cells.clone(), RowTimes::new(&only.cells, tick_of)));
            }
            [date, time] if date.kind == ColumnType::Date => self.days_with_times(date, time)?,
            _ => self.days_in_parts(&columns)?,
        };

        let calendar =
            calendar::require(calendar, "a `time` of dates").map_err(|error| error.at(at.site()))?;
        let start = calendar.moment(0);
        let tick_of = |days| match Moment::of_days(days) {
            moment if moment < start => -1.0,
            moment => calendar.first_from(moment) as f64,
        };
        let last = days.iter().fold(f64::NEG_INFINITY, f64::max);
        if days.count() > 1 && Moment::of_days(last) < start {
            let warning = Error::new(format!(
                "this table ends on {}, before the calendar's start",
                Moment::of_days(last)
            ));
            at.warn(warning.note("its last row holds for the whole run"));
        }
        let timeline = RowTimes::new(&days, tick_of);
        Ok((days, timeline))
    }

    fn days_in_texts(&self, column: &TypedColumn) -> Result<Cells> {
        let days = |row| {
            let text = column.shown(row);
            Moment::parse_loosely(&text).map(Moment::days).ok_or_else(|| {
                Error::new(format!(
                    "`{}` under `{}` is no date or tick",
                    words::printable(&text),
                    column.name
                ))
                .at(self.sites.site(row))
                .note("write a date with all four digits of its year, as in 2020-03-01")
            })
        };
        (0..self.frame.rows).map(days).collect()
    }

    /// From a date, and a time of day or an hour.
    fn days_with_times(&self, date: &TypedColumn, time: &TypedColumn) -> Result<Cells> {
        let days = |row| {
            let minutes = if time.kind == ColumnType::Number { ":00" } else { "" };
            Moment::parse(&format!("{} {}{minutes}", date.shown(row), time.shown(row)))
                .map(Moment::days)
                .ok_or_else(|| {
                    Error::new(format!(
                        "`{}` under `{}` is no time of day",
                        words::printable(&time.shown(row)),
                        time.name
                    ))
                    .at(self.sites.site(row))
                    .note("write it as 06:30, or as a whole hour")
                })
        };
        (0..self.frame.rows).map(days).collect()
    }

    /// From a year, and perhaps a month, a day, an hour and a minute.
    fn days_in_parts(&self, columns: &[&TypedColumn]) -> Result<Cells> {
        if columns.len() > 5 || columns.iter().any(|column| column.kind != ColumnType::Number) {
            let wanted = "one column, or columns of numbers in the order [year, month, day, hour, minute]";
            return Err(self.at.key("time").wrong(wanted));
        }
        let counts_days =
            columns.get(1).is_some_and(|second| DAY_OF_YEAR.contains(&second.name.to_lowercase().as_str()));
        let days = |row| {
            let mut parts = [0.0, 1.0, 1.0, 0.0, 0.0];
            let places = (0..parts.len()).filter(|&place| !(counts_days && place == 1));
            places.zip(columns).for_each(|(place, column)| parts[place] = column.cells.get(row));
            let are_whole = parts.iter().all(|part| part.fract() == 0.0 && (0.0..1e6).contains(part));
            let [year, month, day, hour, minute] = parts.map(|part| part as i64);
            let date =
                || if counts_days { day_of_year(year, day) } else { Moment::of_date(year, month, day) };
            let midnight = (are_whole && hour <= 24 && minute < 60).then(date);
            midnight
                .flatten()
                .map(|midnight| Moment(midnight.0 + 3600 * hour + 60 * minute).days())
                .ok_or_else(|| {
                    let shown: Vec<String> = columns.iter().map(|column| column.shown(row)).collect();
                    Error::new(format!("there is no date `{}`", shown.join("-")))
                        .at(self.sites.site(row))
                        .note("`time` lists the year first, then the month, the day, the hour and the minute")
                })
        };
        (0..self.frame.rows).map(days).collect()
    }
}

fn day_of_year(year: i64, day: i64) -> Option<Moment> {
    let moment = Moment(Moment::of_date(year, 1, 1)?.0 + (day - 1) * DAY);
    (day >= 1 && moment <= Moment::of_date(year, 12, 31)?).then_some(moment)
}

/// For a column of numbers whose heading says that they are no ticks.
fn advice_on_ticks(heading: &str) -> Option<String> {
    match heading.to_lowercase().as_str() {
        "year" => Some(format!("if they are years, write `time: [{heading}]`")),
        "date" => {
            Some("if they are a spreadsheet's dates, format the cells as dates and save it again".into())
        }
        _ => None,
    }
}

/// `at` is an entry of the `set` of the table that is about to join the blueprint.
fn follower(at: &At<'_>, table: &DataTable, sites: &RowSites, blueprint: &Blueprint) -> Result<Follower> {
    let fault = |message: String| Error::new(message).at(at.key_site());
    if table.timeline.is_none() {
        return Err(fault("`set` goes with `time`".into())
            .note("name the column of dates or ticks, as in `time: date`"));
    }
    if blueprint.followers.iter().any(|follower| follower.path == at.name) {
        return Err(fault(format!("`{}` follows another table already", at.name)));
    }
    let setting = Setting::named(blueprint, at.name).map_err(|error| error.at(at.key_site()))?;
    let column = table.frame.require(at.text()?.unwrap_or_default()).map_err(|error| error.at(at.site()))?;
    let declared = setting.declaration(blueprint);
    check_cells(&table.frame.columns[column], sites, |value| declared.accept(value).map(drop))?;
    Ok(Follower { path: at.name.to_owned(), table: blueprint.tables.len(), column })
}

/// Refuses the first value in a column that does not pass.
pub fn check_cells(
    column: &TypedColumn,
    sites: &RowSites,
    check: impl Fn(Value) -> Result<()>,
) -> Result<()> {
    (0..column.cells.count()).try_for_each(|row| match column.value(row) {
        Value::Nil => Ok(()),
        value => check(value)
            .map_err(|error| error.at(sites.site(row)).with_hint(format!("under `{}`", column.name))),
    })
}

/// An override would pass unseen, since the table takes its place.
pub fn warn_of_overrides(at: &At<'_>, overridden: &[(String, serde_json::Value)]) {
    for (name, table) in at.entries().unwrap_or_default() {
        for (path, entry) in table.key("set").entries().unwrap_or_default() {
            if overridden.iter().any(|(known, _)| known == path) {
                let message =
                    format!("`{path}` follows `{name}`, so its own value holds only until the first row");
                entry.warn(Error::new(message));
            }
        }
    }
}

/// Every text that a table may bring into the world.
pub fn texts(blueprint: &Blueprint) -> impl Iterator<Item = &str> {
    let columns = blueprint.tables.iter().flat_map(|table| &table.frame.columns);
    let singles = blueprint.placements.iter().flat_map(|placement| &placement.singles);
    let given = singles.flat_map(|single| &single.values).filter_map(|(_, draw)| match draw {
        Draw::Fixed(Value::Text(text)) => Some(text.as_str()),
        _ => None,
    });
    columns.flat_map(|column| column.texts.iter()).chain(given)
}
