//! `runs.csv` and `series.csv`: their columns and rows.

use serde_json::Value as Json;

use super::Record;
use crate::plan::Plan;
use faunarium_base::words;
use faunarium_formats::yaml::flow;
use faunarium_formats::{CellType, Column};

const FIRST: [&str; 4] = ["run", "setting", "replicate", "seed"];
const LAST: [&str; 3] = ["hash", "stopped", "error"];

fn in_one_line(text: &str) -> String {
    words::as_text(&words::printable(text).replace(['\n', '\t'], " ")).into_owned()
}

pub fn value_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Number(number) => words::number(number.as_f64().unwrap_or(0.0)),
        other => flow(other),
    }
}

fn type_of(values: &[Json]) -> CellType {
    let of_one = |value: &Json| match value {
        Json::Number(_) => CellType::Number,
        Json::Bool(_) => CellType::Boolean,
        _ => CellType::Text,
    };
    values.iter().map(of_one).reduce(CellType::widened).unwrap_or(CellType::Text)
}

/// What a fit adds to a run's row.
fn fit_columns(plan: &Plan) -> Vec<Column> {
    let columns = [Column::new("round", CellType::Whole), Column::new("distance", CellType::Number)];
    if plan.design.fit.is_some() { columns.into() } else { Vec::new() }
}

/// The run, its values, the tick, any date and the metrics.
pub fn series_columns(plan: &Plan) -> Vec<Column> {
    let paths = plan.design.paths();
    let date = plan.has_dates.then(|| Column::new("date", CellType::Text));
    let added = heading_cells(&[fit_columns(plan), Vec::from_iter(date.clone())].concat());
    let is_taken = |name: &str| {
        FIRST.contains(&name)
            || LAST.contains(&name)
            || paths.contains(&name)
            || added.iter().any(|own| own == name)
    };
    let heading = |name: &String| if is_taken(name) { format!("metrics.{name}") } else { name.clone() };
    let column = |name: &str, kind| Column::new(in_one_line(name), kind);

    let mut columns: Vec<Column> = FIRST.map(|name| column(name, CellType::Whole)).into();
    columns.extend(
        paths.iter().zip(plan.design.probe_values()).map(|(path, values)| column(path, type_of(&values))),
    );
    columns.push(column("tick", CellType::Whole));
    columns.extend(date);
    columns.extend(plan.metrics.iter().map(|name| column(&heading(name), CellType::Number)));
    columns
}

pub fn run_columns(plan: &Plan) -> Vec<Column> {
    [series_columns(plan), fit_columns(plan), LAST.map(|name| Column::new(name, CellType::Text)).into()]
        .concat()
}

pub fn heading_cells(columns: &[Column]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

pub fn tick_column(plan: &Plan) -> usize {
    FIRST.len() + plan.design.paths().len()
}

/// The first of them.
pub fn metric_column(plan: &Plan) -> usize {
    tick_column(plan) + 1 + usize::from(plan.has_dates)
}

pub fn distance_column(plan: &Plan) -> usize {
    metric_column(plan) + plan.metrics.len() + 1
}

pub fn distance_of(plan: &Plan, record: &Record) -> Option<f64> {
    let fit = plan.design.fit.as_ref().filter(|_| record.error.is_none())?;
    fit.observations.distance(&record.series, &record.metrics)
}

/// What a run's rows begin with.
pub fn numbering(plan: &Plan, run: u64) -> [u64; FIRST.len()] {
    let (setting, replicate) = plan.design.place(run);
    [run + 1, setting + 1, replicate + 1, plan.design.seed_of(run)]
}

pub fn identity_cells(plan: &Plan, run: u64) -> Vec<String> {
    let cell = |value: Json| match value_text(&value) {
        number if value.is_number() => number,
        text => words::as_text(&text).into_owned(),
    };
    let values = plan.design.values(plan.design.place(run).0).into_iter().map(cell);
    numbering(plan, run).map(|number| number.to_string()).into_iter().chain(values).collect()
}

fn measured_cells<'a>(
    plan: &Plan,
    tick: u64,
    date: Option<&String>,
    metrics: &'a [Option<f64>],
) -> impl Iterator<Item = String> + use<'a> {
    let cell = |column| metrics.get(column).copied().flatten().map(words::number).unwrap_or_default();
    let date = plan.has_dates.then(|| date.cloned().unwrap_or_default());
    [tick.to_string()].into_iter().chain(date).chain((0..plan.metrics.len()).map(cell))
}

pub fn run_cells(plan: &Plan, record: &Record) -> Vec<String> {
    let texts = [&record.hash, &record.stopped, &record.error]
        .map(|text| in_one_line(text.as_deref().unwrap_or_default()));
    let of_fit = plan.design.fit.iter().flat_map(|_| {
        let distance = distance_of(plan, record).map(words::number);
        [(plan.design.round_of(record.run) + 1).to_string(), distance.unwrap_or_default()]
    });
    identity_cells(plan, record.run)
        .into_iter()
        .chain(measured_cells(plan, record.tick, record.date.as_ref(), &record.metrics))
        .chain(of_fit)
        .chain(texts)
        .collect()
}

pub fn series_cells(plan: &Plan, record: &Record) -> impl Iterator<Item = Vec<String>> {
    let identity = identity_cells(plan, record.run);
    record.series.iter().enumerate().map(move |(index, (tick, metrics))| {
        let measured = measured_cells(plan, *tick, record.series_dates.get(index), metrics);
        identity.iter().cloned().chain(measured).collect()
    })
}
