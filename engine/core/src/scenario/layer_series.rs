//! Reading which map a layer has when: its `file`, `band`, `series`, `every` and `repeat`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::calendar;
use crate::base::{Error, Result};
use crate::formats::dates::Moment;
use crate::formats::yaml::At;
use crate::world::{Calendar, LayerMap, MapSeries, Span};

const LIKELY_YEARS: RangeInclusive<i64> = 1900..=2100;

/// One map of a layer.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub begins: Moment,
    pub file: &'a str,
    pub band: Option<usize>,
    /// Where the scenario names it.
    pub at: At<'a>,
}

/// The times of one layer's maps.
pub struct Schedule<'a> {
    /// The layer.
    pub at: At<'a>,
    pub calendar: Option<Calendar>,
}

impl<'a> Schedule<'a> {
    /// With no calendar, a moment is just the number of a tick.
    fn clock(&self) -> Calendar {
        self.calendar.unwrap_or(Calendar::new(Moment(0), Span::Seconds(1)))
    }

    /// In order, from the start of the run or before. It is empty if the layer has no maps.
    pub fn entries(&self) -> Result<Vec<Entry<'a>>> {
        let [named, series, every] = ["file", "series", "every"].map(|key| self.at.key(key));
        if every.is_present() && series.is_present() {
            return Err(every.error("`every` goes through the bands of `file`, so it takes no `series`"));
        }
        let band = count(&self.at.key("band"))?.or(every.is_present().then_some(1));
        let start = self.clock().moment(0);
        let own = named.text()?.map(|file| Entry { begins: start, file, band, at: named });
        if !series.is_present() {
            return Ok(own.into_iter().collect());
        }

        let mut entries = self.listed(&series, own, band)?;
        match entries.partition_point(|entry| entry.begins <= start) {
            0 => entries.insert(0, own.ok_or_else(|| no_start(&series))?),
            // Unless they come round again, only the last of those before the start is ever seen.
            started if !self.at.key("repeat").is_present() => drop(entries.drain(..started - 1)),
            _ => {}
        }
        Ok(entries)
    }

    /// A value of `series` is a file, or a band of the layer's own.
    fn listed(&self, series: &At<'a>, own: Option<Entry<'a>>, band: Option<usize>) -> Result<Vec<Entry<'a>>> {
        if !series.is_map() {
            return Err(series.wrong("ticks or dates with their files, as in { 0: may.tif, 31: june.tif }"));
        }
        let written = series.entries()?;
        let is_year = |when: &str| when.parse().is_ok_and(|number| LIKELY_YEARS.contains(&number));
        if self.calendar.is_some() && !written.is_empty() && written.iter().all(|(when, _)| is_year(when)) {
            let warning = Error::new("these numbers are ticks, not years");
            series.warn(warning.note("write each as a date, as in 2020-01-01"));
        }

        let mut entries: Vec<Entry<'a>> = Vec::new();
        for (when, at) in written {
            let begins = self.moment(when).map_err(|error| error.at(at.key_site()))?;
            if entries.last().is_some_and(|earlier| earlier.begins >= begins) {
                let error = Error::new(format!("`{when}` is not later than the map before it"));
                return Err(error.at(at.key_site()).note("list the maps in order"));
            }
            entries.push(match (at.text(), count(&at), own) {
                (Ok(Some(file)), ..) => Entry { begins, file, band, at },
                (_, Ok(band @ Some(_)), Some(own)) => Entry { begins, band, at, ..own },
                _ => return Err(at.wrong("a file, or the number of a band of the layer's `file`")),
            });
        }
        Ok(entries)
    }

    /// A key of `series` is a tick or a date.
    fn moment(&self, when: &str) -> Result<Moment> {
        if let Ok(tick) = when.parse::<i32>() {
            return Ok(self.clock().moment(tick.into()));
        }
        let date = calendar::date(when)?;
        calendar::require(self.calendar, "a series by date").map(|_| date)
    }

    /// The bands after the first, if `every` says how long each lasts.
    pub fn later_bands(&self, first: Entry<'a>, bands: usize) -> Result<Vec<Entry<'a>>> {
        let every = self.at.key("every");
        let Some(span) = self.span(&every)? else { return Ok(Vec::new()) };
        if bands < 2 {
            return Err(every.error(format!("`every` goes through bands, and `{}` has only one", first.file)));
        }
        let is_january = first.begins.to_string().contains("-01-");
        if span == Span::Months(1) && bands == 12 && !is_january {
            let warning = Error::new(format!(
                "band 1 of `{}` serves for {}, and not for January",
                first.file, first.begins
            ));
            every.warn(
                warning.note("to give each band its month, list them by date under `series`, from a January"),
            );
        }
        let turns = Calendar::new(first.begins, span);
        let later = (1..).zip(first.band.unwrap_or(1) + 1..=bands);
        Ok(later
            .map(|(turn, band)| Entry { begins: turns.moment(turn), band: Some(band), ..first })
            .collect())
    }

    /// `maps` are those of its entries.
    pub fn series(&self, maps: Vec<(Moment, Arc<LayerMap>)>) -> Result<MapSeries> {
        let repeat = self.at.key("repeat");
        let period = self.span(&repeat)?;
        if let (Some(period), [(first, _), .., (last, _)]) = (period, &maps[..])
            && Calendar::new(*first, period).moment(1) <= *last
        {
            return Err(repeat.error("these maps would begin again before the last of them is reached"));
        }
        Ok(MapSeries { maps, clock: Some(self.clock()), period })
    }

    /// A number of ticks, or a span such as `1 month`.
    fn span(&self, at: &At<'_>) -> Result<Option<Span>> {
        if let Ok(Some(_)) = at.text() {
            calendar::require(self.calendar, "a span of time").map_err(|error| at.locate(error))?;
            return calendar::span(at).map(Some);
        }
        Ok(count(at)?.map(|ticks| match self.clock().step() {
            Span::Seconds(seconds) => Span::Seconds(seconds.saturating_mul(ticks as i64)),
            Span::Months(months) => Span::Months((months * ticks as i64).min(i32::MAX.into())),
        }))
    }
}

fn no_start(series: &At<'_>) -> Error {
    series
        .error("this series has no map for the start of the run")
        .note("begin it at tick 0 or by the calendar's start, or give the layer a `file` to start from")
}

fn count(at: &At<'_>) -> Result<Option<usize>> {
    let is_count = |number: f64| (1.0..=1e9).contains(&number) && number.fract() == 0.0;
    Ok(at.number_that(is_count, "a whole number from 1 to 1,000,000,000")?.map(|number| number as usize))
}
