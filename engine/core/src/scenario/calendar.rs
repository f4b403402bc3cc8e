//! Reading `calendar`, and the dates and spans of time that other keys hold.

use super::condition::Typed;
use crate::base::{Error, Result};
use crate::formats::dates::{DAY, Moment};
use crate::formats::yaml::At;
use crate::world::{Calendar, Span};

const UNITS: [(&str, Span); 7] = [
    ("second", Span::Seconds(1)),
    ("minute", Span::Seconds(60)),
    ("hour", Span::Seconds(3600)),
    ("day", Span::Seconds(DAY)),
    ("week", Span::Seconds(7 * DAY)),
    ("month", Span::Months(1)),
    ("year", Span::Months(12)),
];
const MOST_UNITS: f64 = 1e6;

pub fn resolve(at: &At<'_>) -> Result<Option<Calendar>> {
    if !at.is_present() {
        return Ok(None);
    }
    let (start, tick) = (at.key("start"), at.key("tick"));
    let text = start.label()?.ok_or_else(|| start.wrong("a date, such as 2020-01-01"))?;
    let origin =
        Moment::parse_loosely(&text).map_or_else(|| date(&text), Ok).map_err(|error| start.locate(error))?;
    Ok(Some(Calendar::new(origin, if tick.is_present() { span(&tick)? } else { Span::Seconds(DAY) })))
}

/// For what has been given a date.
pub fn require(calendar: Option<Calendar>, what: &str) -> Result<Calendar> {
    calendar.ok_or_else(|| {
        Error::new(format!("{what} needs a calendar"))
            .note("give the scenario one, as in `calendar: { start: 2020-01-01, tick: 1 day }`")
    })
}

pub fn date(text: &str) -> Result<Moment> {
    let error = match Moment::readings(text) {
        [Some(one), Some(other)] if one != other => Error::new(format!("`{text}` may be {one} or {other}")),
        [Some(only), _] | [_, Some(only)] => return Ok(only),
        [None, None] => Error::new(format!("there is no date `{text}`")),
    };
    Err(error.note("write the year, the month and the day, as in 2021-03-01"))
}

/// `6 hours`, or `month`.
pub fn span(at: &At<'_>) -> Result<Span> {
    let wrong = || {
        at.wrong("a span of time, such as `1 day` or `6 hours`")
            .note("the units are seconds, minutes, hours, days and weeks, and whole months and years")
    };
    let text = at.label()?.unwrap_or_default().to_lowercase();
    let (count, unit) = text.split_at(text.find(char::is_alphabetic).ok_or_else(wrong)?);
    let count: f64 = if count.is_empty() { 1.0 } else { count.trim().parse().map_err(|_| wrong())? };
    let &(_, unit) = UNITS.iter().find(|(name, _)| *name == unit.trim_end_matches('s')).ok_or_else(wrong)?;
    let times = |size: i64| {
        let total = count * size as f64;
        let is_whole = total.round() >= 1.0 && (total - total.round()).abs() < 1e-6;
        (is_whole && count <= MOST_UNITS).then_some(total.round() as i64).ok_or_else(wrong)
    };
    match unit {
        Span::Seconds(seconds) => times(seconds).map(Span::Seconds),
        Span::Months(months) => times(months).map(Span::Months),
    }
}

/// The tick that stands for the date in a test such as `date >= 2021-03-01`.
pub fn tick_in_test(typed: Typed<'_>, calendar: Option<Calendar>) -> Result<f64> {
    let (calendar, date) = (require(calendar, "a test of `date`")?, date(typed.value)?);
    let [below, at, above] = [-1.0, 0.0, 1.0].map(|tick| typed.comparison.holds(tick, 0.0));
    // `>` and `<=` part the ticks just after the date, and the rest at it.
    let parts_after = below == at && at != above;
    Ok(if parts_after { calendar.last_by(date) } else { calendar.first_from(date) } as f64)
}
