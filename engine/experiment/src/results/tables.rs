//! `runs.csv` and `series.csv`: their columns and rows, and adding to them as runs end.

use serde_json::Value as Json;

use super::growing_file::GrowingFile;
use super::survey::survey;
use super::{Folder, RUNS, Record, SERIES, Sink};
use crate::plan::Plan;
use faunarium_base::{Result, words};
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

/// The run, its values, the tick and the metrics.
pub fn series_columns(plan: &Plan) -> Vec<Column> {
    let paths = plan.design.paths();
    let is_taken = |name: &str| FIRST.contains(&name) || LAST.contains(&name) || paths.contains(&name);
    let heading = |name: &String| if is_taken(name) { format!("metrics.{name}") } else { name.clone() };
    let column = |name: &str, kind| Column::new(in_one_line(name), kind);

    let mut columns: Vec<Column> = FIRST.map(|name| column(name, CellType::Whole)).into();
    columns.extend(
        paths.iter().zip(plan.design.probe_values()).map(|(path, values)| column(path, type_of(&values))),
    );
    columns.push(column("tick", CellType::Whole));
    columns.extend(plan.metrics.iter().map(|name| column(&heading(name), CellType::Number)));
    columns
}

pub fn run_columns(plan: &Plan) -> Vec<Column> {
    series_columns(plan).into_iter().chain(LAST.map(|name| Column::new(name, CellType::Text))).collect()
}

pub fn heading_cells(columns: &[Column]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

/// The metrics follow it.
pub fn tick_column(plan: &Plan) -> usize {
    FIRST.len() + plan.design.paths().len()
}

/// What a run's rows begin with.
pub fn numbering(plan: &Plan, run: u64) -> [u64; FIRST.len()] {
    let (setting, replicate) = plan.design.place(run);
    [run + 1, setting + 1, replicate + 1, plan.design.seed_of(run)]
}

fn identity_cells(plan: &Plan, run: u64) -> Vec<String> {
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
    metrics: &'a [Option<f64>],
) -> impl Iterator<Item = String> + use<'a> {
    let cell = |column| metrics.get(column).copied().flatten().map(words::number).unwrap_or_default();
    [tick.to_string()].into_iter().chain((0..plan.metrics.len()).map(cell))
}

pub fn run_cells(plan: &Plan, record: &Record) -> Vec<String> {
    let texts = [&record.hash, &record.stopped, &record.error]
        .map(|text| in_one_line(text.as_deref().unwrap_or_default()));
    identity_cells(plan, record.run)
        .into_iter()
        .chain(measured_cells(plan, record.tick, &record.metrics))
        .chain(texts)
        .collect()
}

pub fn series_cells(plan: &Plan, record: &Record) -> impl Iterator<Item = Vec<String>> {
    let identity = identity_cells(plan, record.run);
    let rows = record.series.iter();
    rows.map(move |(tick, metrics)| {
        identity.iter().cloned().chain(measured_cells(plan, *tick, metrics)).collect()
    })
}

fn append_rows(file: &mut GrowingFile, rows: impl IntoIterator<Item = Vec<String>>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(&mut file.waiting);
    for row in rows {
        // Writing to memory cannot fail.
        writer.write_record(row).ok();
    }
}

pub struct Tables<'a> {
    plan: &'a Plan,
    runs: GrowingFile,
    series: Option<GrowingFile>,
}

impl<'a> Tables<'a> {
    /// Also gives how many runs they hold.
    pub fn resume(plan: &'a Plan, folder: &Folder) -> Result<(Self, u64)> {
        let mut runs = GrowingFile::open(&folder.path().join(RUNS))?;
        let held = survey(plan, folder)?;
        let mut series =
            plan.design.series.map(|_| GrowingFile::open(&folder.path().join(SERIES))).transpose()?;
        let files = [&mut runs].into_iter().chain(&mut series);
        for ((file, columns), bytes) in files.zip([run_columns(plan), series_columns(plan)]).zip(held.bytes) {
            file.keep(bytes);
            append_rows(file, (held.runs == 0).then(|| heading_cells(&columns)));
        }
        Ok((Self { plan, runs, series }, held.runs))
    }

    /// The series go first, so that a run that is in `runs.csv` is whole.
    fn files(&mut self) -> impl Iterator<Item = &mut GrowingFile> {
        self.series.iter_mut().chain([&mut self.runs])
    }
}

impl Sink for Tables<'_> {
    fn add(&mut self, record: &Record) {
        if let Some(series) = &mut self.series {
            append_rows(series, series_cells(self.plan, record));
        }
        append_rows(&mut self.runs, [run_cells(self.plan, record)]);
    }

    fn flush(&mut self) -> Result<()> {
        self.files().try_for_each(GrowingFile::flush)
    }

    fn finish(&mut self) -> Result<()> {
        self.files().try_for_each(GrowingFile::finish)
    }
}
