//! Reading when an event happens: by ticks, by dates, or at the rows of a table.

use super::calendar;
use crate::base::{Error, Result};
use crate::formats::dates::{Moment, day_of_any_year};
use crate::formats::yaml::At;
use crate::world::{Blueprint, Calendar, Event, Occasions, Span};

#[derive(Clone, Copy)]
enum Time {
    Tick(u64),
    Date(Moment),
    /// A day of every year, as it fell in a leap year.
    Yearly(Moment),
}

#[derive(Clone, Copy)]
enum Interval {
    Ticks(u64),
    Time(Span),
}

/// The event, with no actions yet.
pub fn read(at: &At<'_>, blueprint: &Blueprint) -> Result<Event> {
    let (start, until) = (time(&at.key("at"), blueprint)?, time(&at.key("until"), blueprint)?);
    let every = interval(&at.key("every"), blueprint)?;
    // Every date has been seen to have the scenario's own.
    let ticks = blueprint.calendar.unwrap_or(Calendar::new(Moment(0), Span::Seconds(1)));
    let moment = |time| match time {
        Time::Tick(tick) => ticks.moment(tick.try_into().unwrap_or(i64::MAX)),
        Time::Date(moment) | Time::Yearly(moment) => moment,
    };
    if let Some(Time::Yearly(_)) = until {
        return Err(at.key("until").wrong("a tick, or a date with its year"));
    }
    let is_too_early = match (start, until) {
        (Some(Time::Tick(first)), Some(Time::Tick(last))) => last < first,
        (Some(first @ (Time::Tick(_) | Time::Date(_))), Some(last)) => moment(last) < moment(first),
        (None, Some(Time::Tick(last))) => matches!(every, Some(Interval::Ticks(first)) if last < first),
        _ => false,
    };
    let repeats = every.is_some() || matches!(start, Some(Time::Yearly(_))) || at.key("table").is_present();
    if is_too_early || until.is_some() && !repeats && start.is_some() {
        return Err(at.key("until").error("`until` goes with `every`, and cannot be before the first time"));
    }

    let first_tick = |moment| ticks.first_from(moment).max(0) as u64;
    let on = |dates: Calendar, first: Moment| (first_tick(first), Some(1), Some(Occasions::Dates(dates)));
    let (first, every, occasions) = match (start, every) {
        _ if at.key("table").is_present() => (0, Some(1), Some(rows(at, blueprint)?)),
        (None, None) => {
            return Err(at.error("this event does not say when it happens").with_hint("add `at` or `every`"));
        }
        (None, Some(Interval::Ticks(every))) => (every, Some(every), None),
        (None, Some(Interval::Time(span))) => {
            let dates = Calendar::new(ticks.moment(0), span);
            on(dates, dates.moment(1))
        }
        (Some(Time::Yearly(day)), None | Some(Interval::Time(Span::Months(12)))) => {
            on(Calendar::new(day, Span::Months(12)), ticks.moment(0))
        }
        (Some(Time::Yearly(_)), _) => {
            return Err(at
                .key("at")
                .error("a day with no year comes every year")
                .with_hint("add its first year"));
        }
        (Some(start), Some(Interval::Time(span))) => on(Calendar::new(moment(start), span), moment(start)),
        (Some(Time::Tick(tick)), None) => (tick, None, None),
        (Some(Time::Tick(tick)), Some(Interval::Ticks(every))) => (tick, Some(every), None),
        (Some(Time::Date(date)), None) if date < ticks.moment(0) => {
            let message = format!("{date} is before the calendar's start, so this never happens");
            at.key("at").warn(Error::new(message));
            (u64::MAX, None, None)
        }
        (Some(Time::Date(date)), None) => (first_tick(date), None, None),
        (Some(Time::Date(date)), Some(Interval::Ticks(every))) => {
            let first = ticks.first_from(date);
            let in_step = i128::from(first).rem_euclid(every.into()) as u64;
            (first.try_into().unwrap_or(in_step), Some(every), None)
        }
    };

    let last = match (until, &occasions) {
        (None, _) => Some(u64::MAX),
        (Some(Time::Tick(tick)), _) => Some(tick),
        (Some(until), Some(Occasions::Dates(dates))) => {
            ticks.first_from(dates.moment(dates.last_by(moment(until)))).try_into().ok()
        }
        (Some(until), _) => ticks.last_by(moment(until)).try_into().ok(),
    };
    let first = if last.is_some() { first } else { u64::MAX };
    Ok(Event { first, every, last: last.unwrap_or(0), occasions, actions: Vec::new() })
}

fn time(at: &At<'_>, blueprint: &Blueprint) -> Result<Option<Time>> {
    let Ok(Some(text)) = at.text() else {
        let tick = at.parse::<Option<u64>>()?;
        tick.zip(blueprint.calendar).into_iter().for_each(|(tick, dates)| warn_of_year(at, tick, dates));
        return Ok(tick.map(Time::Tick));
    };
    let yearly = day_of_any_year(text).and_then(|[month, day]| Moment::of_date(2000, month, day));
    let time = match yearly {
        Some(day) => Time::Yearly(day),
        None if blueprint.calendar.is_none() && Moment::readings(text) == [None; 2] => {
            return Err(at.wrong("a whole number, 0 or more"));
        }
        None => Time::Date(calendar::date(text).map_err(|error| at.locate(error))?),
    };
    calendar::require(blueprint.calendar, "a date").map_err(|error| at.locate(error))?;
    Ok(Some(time))
}

/// Of a tick that would also be a year of the calendar's first century.
fn warn_of_year(at: &At<'_>, tick: u64, calendar: Calendar) {
    let start = calendar.moment(0);
    let as_year = (1000..10_000).contains(&tick).then(|| Moment::of_date(tick as i64, 12, 31)).flatten();
    if as_year.is_some_and(|end| (start..start.months_later(1200)).contains(&end)) {
        let advice = format!(
            "write a date: {tick}-01-01 for that year, or {} for that tick",
            calendar.date_text(tick)
        );
        at.warn(Error::new(format!("{tick} is a tick, not a year")).note(advice));
    }
}

fn interval(at: &At<'_>, blueprint: &Blueprint) -> Result<Option<Interval>> {
    if !matches!(at.text(), Ok(Some(_))) {
        let ticks = at.parse::<Option<u64>>()?;
        return if ticks == Some(0) { Err(at.wrong("1 or more")) } else { Ok(ticks.map(Interval::Ticks)) };
    }
    let span = match calendar::span(at) {
        Err(_) if blueprint.calendar.is_none() => return Err(at.wrong("a whole number, 0 or more")),
        span => span?,
    };
    let ticks = calendar::require(blueprint.calendar, "a span of time").map_err(|error| at.locate(error))?;
    if span.usual_seconds() < ticks.step().usual_seconds() {
        return Err(at.error("this is shorter than a tick").note("for each tick, write `every: 1`"));
    }
    Ok(Some(Interval::Time(span)))
}

fn rows(at: &At<'_>, blueprint: &Blueprint) -> Result<Occasions> {
    if let Some(stray) = ["at", "every"].map(|key| at.key(key)).into_iter().find(At::is_present) {
        return Err(
            stray.error(format!("`{}` does not go with `table`, whose rows give the times", stray.name))
        );
    }
    let named = at.key("table");
    let name = named.text()?.unwrap_or_default();
    let names = || blueprint.tables.iter().map(|table| &table.name);
    let table = names()
        .position(|known| known == name)
        .ok_or_else(|| named.error(format!("there is no table `{name}`")).suggest(name, names()))?;
    if blueprint.tables[table].timeline.is_none() {
        return Err(named
            .error(format!("the table `{name}` has no `time`"))
            .note("name its column of dates or ticks, as in `time: date`"));
    }
    Ok(Occasions::Rows { table, columns: Vec::new() })
}
