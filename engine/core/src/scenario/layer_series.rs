//! Reading which map a layer has when: its `file`, `band`, `series`, `every` and `repeat`.

use super::calendar;
use crate::base::{Error, Result};
use crate::formats::yaml::At;
use crate::world::Calendar;

/// One map of a layer.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub tick: u64,
    pub file: &'a str,
    pub band: Option<usize>,
    /// Where the scenario names it.
    pub at: At<'a>,
}

/// In order of tick, from 0. `at` is the layer, which has no maps if this is empty.
pub fn entries<'a>(at: &At<'a>, calendar: Option<Calendar>) -> Result<Vec<Entry<'a>>> {
    let (named, series) = (at.key("file"), at.key("series"));
    if at.key("every").is_present() && series.is_present() {
        return Err(at
            .key("every")
            .error("`every` goes through the bands of `file`, so it takes no `series`"));
    }
    let band = count(&at.key("band"))?.or(count(&at.key("every"))?.map(|_| 1)).map(|band| band as usize);
    let start = named.text()?.map(|file| Entry { tick: 0, file, band, at: named });
    if series.is_present() && !series.is_map() {
        return Err(series.wrong("ticks or dates with their files, as in { 0: may.tif, 31: june.tif }"));
    }

    let mut timed = Vec::new();
    for (when, given) in series.entries()? {
        let tick = tick_of(when, calendar).map_err(|error| error.at(given.key_site()))?;
        if timed.iter().rev().take(1).any(|&(earlier, _)| earlier >= tick) {
            let error = Error::new(format!("`{when}` is not at a later tick than the map before it"));
            return Err(error
                .at(given.key_site())
                .note("list the maps in order, with at most one for a tick"));
        }
        timed.push((tick, listed(given, tick.max(0) as u64, start, band)?));
    }

    // Of those at or before the start, only the last is ever seen.
    let started = timed.partition_point(|&(tick, _)| tick <= 0);
    let first = timed[..started].last().map(|&(_, entry)| entry).or(start);
    if first.is_none() && series.is_present() {
        return Err(series
            .error("this series has no map for the start of the run")
            .note("begin it at tick 0, or give the layer a `file` to start from"));
    }
    Ok(first.into_iter().chain(timed[started..].iter().map(|&(_, entry)| entry)).collect())
}

/// A value of `series` is a file, or a band of the layer's own.
fn listed<'a>(at: At<'a>, tick: u64, start: Option<Entry<'a>>, band: Option<usize>) -> Result<Entry<'a>> {
    match (at.text(), count(&at), start) {
        (Ok(Some(file)), ..) => Ok(Entry { tick, file, band, at }),
        (_, Ok(Some(band)), Some(start)) => Ok(Entry { tick, band: Some(band as usize), at, ..start }),
        _ => Err(at.wrong("a file, or the number of a band of the layer's `file`")),
    }
}

/// The bands after the first, if `every` says how long each lasts.
pub fn later_bands<'a>(at: &At<'a>, first: Entry<'a>, bands: usize) -> Result<Vec<Entry<'a>>> {
    let Some(every) = count(&at.key("every"))? else { return Ok(Vec::new()) };
    if bands < 2 {
        return Err(at
            .key("every")
            .error(format!("`every` goes through bands, and `{}` has only one", first.file)));
    }
    let later = (1..).zip(first.band.unwrap_or(1) + 1..=bands);
    Ok(later.map(|(turn, band)| Entry { tick: turn * every, band: Some(band), ..first }).collect())
}

/// `last` is the tick of the layer's last map.
pub fn period(at: &At<'_>, last: u64) -> Result<Option<u64>> {
    let repeat = at.key("repeat");
    match count(&repeat)? {
        Some(period) if period <= last => {
            Err(repeat.wrong(&format!("more than {last}, the tick of the last map")))
        }
        period => Ok(period),
    }
}

fn count(at: &At<'_>) -> Result<Option<u64>> {
    let is_count = |number: f64| (1.0..1e12).contains(&number) && number.fract() == 0.0;
    Ok(at.number_that(is_count, "a whole number, 1 or more")?.map(|number| number as u64))
}

/// The first tick at or after a key of `series`. It is negative for a date before the start.
fn tick_of(when: &str, calendar: Option<Calendar>) -> Result<i64> {
    when.parse().or_else(|_| {
        let date = calendar::date(when)?;
        Ok(calendar::require(calendar, "a series by date")?.first_from(date))
    })
}
