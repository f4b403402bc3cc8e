//! `runs.csv` and `series.csv`, which grow as runs end. Each row is one line.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use serde_json::Value as Json;

use super::{Folder, RUNS, Record, SERIES, Sink, open_alone, whole_lines};
use crate::errors::unwritable;
use crate::plan::Plan;
use faunarium_base::{Error, Result, words};
use faunarium_formats::yaml::flow;

const FIRST: [&str; 4] = ["run", "setting", "replicate", "seed"];
const LAST: [&str; 3] = ["hash", "stopped", "error"];

fn as_cell(text: &str) -> String {
    words::as_text(&words::printable(text).replace(['\n', '\t'], " ")).into_owned()
}

pub fn value_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Number(number) => words::number(number.as_f64().unwrap_or(0.0)),
        other => flow(other),
    }
}

/// Those that both tables have: the run, its values, the tick and the metrics.
fn shared_columns(plan: &Plan) -> Vec<String> {
    let paths = plan.design.paths();
    let is_taken = |name: &str| FIRST.contains(&name) || LAST.contains(&name) || paths.contains(&name);
    let metrics =
        plan.metrics.iter().map(|name| if is_taken(name) { format!("metrics.{name}") } else { name.clone() });
    FIRST
        .into_iter()
        .chain(paths.iter().copied())
        .chain(["tick"])
        .map(str::to_owned)
        .chain(metrics)
        .map(|name| as_cell(&name))
        .collect()
}

pub fn run_columns(plan: &Plan) -> Vec<String> {
    shared_columns(plan).into_iter().chain(LAST.map(str::to_owned)).collect()
}

fn identity_cells(plan: &Plan, run: u64) -> Vec<String> {
    let (setting, replicate) = plan.design.place(run);
    let value =
        |value: Json| if value.is_number() { value_text(&value) } else { as_cell(&value_text(&value)) };
    let numbers =
        [run + 1, setting + 1, replicate + 1, plan.design.seed_of(run)].map(|number| number.to_string());
    numbers.into_iter().chain(plan.design.values(setting).into_iter().map(value)).collect()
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
        .map(|text| as_cell(text.as_deref().unwrap_or_default()));
    identity_cells(plan, record.run)
        .into_iter()
        .chain(measured_cells(plan, record.tick, &record.metrics))
        .chain(texts)
        .collect()
}

struct TableFile {
    path: PathBuf,
    file: File,
    waiting: Vec<u8>,
}

fn append_row(text: &mut Vec<u8>, cells: impl IntoIterator<Item = String>) {
    // Writing to memory cannot fail.
    let _ = csv::WriterBuilder::new().buffer_capacity(256).from_writer(text).write_record(cells);
}

impl TableFile {
    /// Keeps its heading, and its rows up to the first that is cut short or that `keep` refuses, given
    /// its place and its run. Gives how many those are.
    fn resume(
        path: PathBuf,
        columns: Vec<String>,
        keep: impl Fn(u64, u64) -> std::result::Result<bool, ()>,
    ) -> Result<(Self, u64)> {
        let (file, mut heading, mut is_altered) = (open_alone(&path)?, Vec::new(), false);
        append_row(&mut heading, columns);
        let (lines, bytes) = whole_lines(&file, |number, line| {
            let run = line
                .split(|&byte| byte == b',')
                .next()
                .and_then(|cell| str::from_utf8(cell).ok()?.parse().ok());
            let verdict = if number == 0 {
                (line == heading).then_some(true).ok_or(())
            } else {
                run.ok_or(()).and_then(|run| keep(number, run))
            };
            is_altered = verdict.is_err();
            verdict == Ok(true)
        })
        .map_err(unwritable(&path))?;
        if is_altered {
            return Err(Error::new(format!(
                "`{}` has been changed since it was written, at line {}",
                path.display(),
                lines + 1
            ))
            .note("nothing was changed; move it away to have its runs made again"));
        }
        file.set_len(bytes).map_err(unwritable(&path))?;
        Ok((
            Self { path, file, waiting: if lines == 0 { heading } else { Vec::new() } },
            lines.saturating_sub(1),
        ))
    }
}

pub struct Tables<'a> {
    plan: &'a Plan,
    runs: TableFile,
    series: Option<TableFile>,
}

impl<'a> Tables<'a> {
    /// Also gives how many runs they hold.
    pub fn resume(plan: &'a Plan, folder: &Folder) -> Result<(Self, u64)> {
        let is_next = |place, run| (place == run && run <= plan.runs).then_some(true).ok_or(());
        let (runs, done) = TableFile::resume(folder.path().join(RUNS), run_columns(plan), is_next)?;
        let path = folder.path().join(SERIES);
        if plan.design.series.is_some() && done > 0 && !path.exists() {
            return Err(Error::new(format!("`{}` is missing", path.display()))
                .note(format!("move {RUNS} away too, to have both made again")));
        }
        let series = plan
            .design
            .series
            .map(|_| TableFile::resume(path, shared_columns(plan), |_, run| Ok(run <= done)))
            .transpose()?;
        Ok((Self { plan, runs, series: series.map(|(series, _)| series) }, done))
    }
}

impl Sink for Tables<'_> {
    fn add(&mut self, record: &Record) {
        if let Some(series) = &mut self.series {
            let identity = identity_cells(self.plan, record.run);
            for (tick, metrics) in &record.series {
                append_row(
                    &mut series.waiting,
                    identity.iter().cloned().chain(measured_cells(self.plan, *tick, metrics)),
                );
            }
        }
        append_row(&mut self.runs.waiting, run_cells(self.plan, record));
    }

    /// The series go first, so that a run that is in `runs.csv` is whole.
    fn flush(&mut self) -> Result<()> {
        let mut both = self.series.iter_mut().chain([&mut self.runs]);
        both.try_for_each(|table| {
            table.file.write_all(&std::mem::take(&mut table.waiting)).map_err(unwritable(&table.path))
        })
    }
}
