//! Reading an experiment's `fit`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::proposal::FEWEST_POINTS;
use crate::names::{Named, name, names};
use faunarium_base::{Result, words};
use faunarium_formats::dates::Order;
use faunarium_formats::frame::ReadOptions;
use faunarium_formats::yaml::At;

const USUAL_RUNS: u64 = 1000;
const USUAL_ROUNDS: u64 = 5;
const MOST_RUNS: u64 = 10_000_000;
const MOST_ROUNDS: u64 = 100;
/// One run in this many is accepted, unless `accept` says.
const USUAL_ODDS: u64 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "some fields are here only to have their names and types checked")]
struct Keys {
    file: Option<IgnoredAny>,
    time: Option<IgnoredAny>,
    r#match: Option<IgnoredAny>,
    scale: Option<IgnoredAny>,
    runs: Option<u64>,
    rounds: Option<u64>,
    accept: Option<u64>,
    sheet: Option<IgnoredAny>,
    decimal: Option<DecimalMark>,
    dates: Option<DateOrder>,
    text: Option<IgnoredAny>,
    skip: Option<IgnoredAny>,
    no_data: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum DecimalMark {
    Point,
    Comma,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// What `fit` says, before it has met the table and the model.
pub struct FitRequest {
    pub file: Named,
    pub path: PathBuf,
    pub reading: ReadOptions,
    pub time: Option<Named>,
    /// Metrics, each with its column.
    pub matches: Vec<(Named, Named)>,
    pub scales: Vec<(Named, f64)>,
    pub accept: u64,
}

/// The runs of a round, and the rounds.
pub fn rounds(at: &At<'_>) -> Result<(u64, u64)> {
    at.parse::<Keys>()?;
    let runs = count(&at.key("runs"), FEWEST_POINTS as u64, MOST_RUNS)?;
    let rounds = count(&at.key("rounds"), 1, MOST_ROUNDS)?;
    Ok((runs.unwrap_or(USUAL_RUNS), rounds.unwrap_or(USUAL_ROUNDS)))
}

/// `runs` are those of a round. `folder` is where the table is.
pub fn read(at: &At<'_>, folder: &Path, runs: u64, is_in_rounds: bool) -> Result<FitRequest> {
    let keys: Keys = at.parse()?;
    let file = name(&at.key("file"))?.ok_or_else(|| {
        at.error("`fit` names no `file`")
            .note("name the table of observations, as in fit: { file: counts.csv }")
    })?;
    let mut of_rounds = ["runs", "rounds"].into_iter().map(|key| at.key(key));
    if let Some(key) = of_rounds.find(|key| key.is_present() && !is_in_rounds) {
        return Err(key
            .error(format!("`{}` is for a fit that draws its own values", key.name))
            .note("that has no `sample`, and under `vary` only ranges such as { from: 0, to: 1 }"));
    }
    let fewest = if is_in_rounds { FEWEST_POINTS as u64 } else { 1 };
    let accept = count(&at.key("accept"), fewest, runs)?.unwrap_or((runs / USUAL_ODDS).max(fewest));

    let reading = ReadOptions {
        sheet: at.key("sheet").label()?,
        decimal: keys.decimal.map(|mark| match mark {
            DecimalMark::Point => '.',
            DecimalMark::Comma => ',',
        }),
        dates: keys.dates.map(|order| match order {
            DateOrder::DayFirst => Order::DayFirst,
            DateOrder::MonthFirst => Order::MonthFirst,
        }),
        text: names(&at.key("text"))?.into_iter().map(|column| column.text).collect(),
        ..ReadOptions::default()
    };
    Ok(FitRequest {
        path: folder.join(&file.text),
        file,
        reading: reading.with_omissions(at)?,
        time: name(&at.key("time"))?,
        matches: matches(&at.key("match"))?,
        scales: at.key("scale").entries()?.iter().map(|(_, entry)| scale(entry)).collect::<Result<_>>()?,
        accept,
    })
}

fn count(at: &At<'_>, least: u64, most: u64) -> Result<Option<u64>> {
    let wanted = format!("from {least} to {}", words::grouped(most));
    let count = at.number_that(|count| (least as f64..=most as f64).contains(&count), &wanted)?;
    Ok(count.map(|count| count as u64))
}

fn matches(at: &At<'_>) -> Result<Vec<(Named, Named)>> {
    if !at.is_map() {
        return Ok(names(at)?.into_iter().map(|metric| (metric.clone(), metric)).collect());
    }
    let pair = |(_, entry): &(&str, At<'_>)| {
        Ok((key_of(entry), name(entry)?.ok_or_else(|| entry.wrong("a column's heading"))?))
    };
    at.entries()?.iter().map(pair).collect()
}

fn scale(at: &At<'_>) -> Result<(Named, f64)> {
    let wanted = "a number above 0";
    Ok((key_of(at), at.number_that(|scale| scale > 0.0, wanted)?.ok_or_else(|| at.wrong(wanted))?))
}

fn key_of(at: &At<'_>) -> Named {
    Named { text: at.name.to_owned(), site: at.key_site() }
}
