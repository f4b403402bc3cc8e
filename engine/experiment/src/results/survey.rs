//! Finding out how many runs a folder's tables hold whole.

use std::path::PathBuf;

use csv::StringRecord;
use faunarium_base::{Error, Result};
use faunarium_formats::{Column, WholeRows};

use super::columns::{heading_cells, metric_column, numbering, run_columns, series_columns, tick_column};
use super::{Folder, RUNS, SERIES};
use crate::output::run_files::RunFiles;
use crate::plan::Plan;

#[derive(Default)]
pub struct Held {
    /// From the first on.
    pub runs: u64,
    /// Where their rows end, in `runs.csv` and in `series.csv`.
    pub bytes: [u64; 2],
}

/// A table that is cut short, or whose runs have lost their `output`, holds fewer runs.
/// One that has been changed in any other way is refused.
pub fn survey(plan: &Plan, folder: &Folder) -> Result<Held> {
    // Series are written first, so they are opened last.
    let mut runs = Reader::open(folder, RUNS, &run_columns(plan))?;
    let mut series =
        plan.design.has_series().then(|| Reader::open(folder, SERIES, &series_columns(plan))).transpose()?;
    if runs.next.is_some() && plan.design.has_series() && !folder.path().join(SERIES).exists() {
        return Err(Error::new(format!("`{}` is missing", folder.path().join(SERIES).display()))
            .note(format!("move {RUNS} away too, to have both made again")));
    }
    let first_tick = series.as_ref().filter(|_| plan.start.is_some()).and_then(|series| series.tick(plan, 0));

    let run_files = plan.design.output.as_ref().map(|_| RunFiles::new(folder.path()));
    let mut held = Held::default();
    while let Some(row) = &runs.next {
        let has_failed = row.iter().next_back().is_some_and(|error| !error.is_empty());
        let last_tick =
            runs.tick(plan, held.runs).filter(|_| held.runs < plan.runs).ok_or_else(|| runs.changed())?;
        if run_files.as_ref().is_some_and(|files| !files.hold(held.runs)) {
            break;
        }
        runs.advance()?;
        if let Some(series) = &mut series {
            let ticks =
                plan.design.series_ticks(first_tick.unwrap_or(0)).take_while(|&tick| tick < last_tick);
            if !series.pass(plan, held.runs, ticks)? {
                break;
            }
            // A run that fails may or may not have been measured at its last tick.
            let has_last = !has_failed || series.tick(plan, held.runs) == Some(last_tick);
            if has_last && !series.pass(plan, held.runs, [last_tick].into_iter())? {
                break;
            }
        }
        held =
            Held { runs: held.runs + 1, bytes: [runs.end, series.as_ref().map_or(0, |series| series.end)] };
    }
    match series {
        Some(series) if held.runs == plan.runs && series.next.is_some() => Err(series.changed()),
        _ => Ok(held),
    }
}

struct Reader {
    path: PathBuf,
    rows: Option<WholeRows>,
    width: usize,
    next: Option<StringRecord>,
    /// Where the row before that one ends.
    end: u64,
}

impl Reader {
    fn open(folder: &Folder, name: &str, columns: &[Column]) -> Result<Self> {
        let path = folder.path().join(name);
        let rows = path.exists().then(|| WholeRows::open(&path)).transpose()?;
        let mut reader = Self { path, rows, width: columns.len(), next: None, end: 0 };
        reader.advance()?;
        if reader.next.as_ref().is_some_and(|heading| *heading != heading_cells(columns)) {
            return Err(reader.changed());
        }
        reader.advance().map(|()| reader)
    }

    fn advance(&mut self) -> Result<()> {
        let Some(rows) = &mut self.rows else { return Ok(()) };
        self.end = rows.end();
        self.next = rows.next().transpose()?;
        Ok(())
    }

    /// The next row's tick, if it is a sound row of this run.
    fn tick(&self, plan: &Plan, run: u64) -> Option<u64> {
        let row = self.next.as_ref().filter(|row| row.len() == self.width)?;
        let column = tick_column(plan);
        let is_of_the_run =
            numbering(plan, run).iter().zip(row).all(|(&number, cell)| cell.parse() == Ok(number));
        let mut metrics = row.iter().skip(metric_column(plan)).take(plan.metrics.len());
        let are_numbers = metrics.all(|cell| cell.is_empty() || cell.parse().is_ok_and(f64::is_finite));
        row[column].parse().ok().filter(|_| is_of_the_run && are_numbers)
    }

    /// Goes past a run's rows for these ticks. False if the table ends first.
    fn pass(&mut self, plan: &Plan, run: u64, ticks: impl Iterator<Item = u64>) -> Result<bool> {
        for tick in ticks {
            if self.next.is_none() {
                return Ok(false);
            }
            if self.tick(plan, run) != Some(tick) {
                return Err(self.changed());
            }
            self.advance()?;
        }
        Ok(true)
    }

    fn changed(&self) -> Error {
        let line = self.rows.as_ref().map_or(0, WholeRows::line);
        Error::new(format!("`{}` has been changed since it was written, at line {line}", self.path.display()))
            .note("nothing was changed; delete that line and all below it to have their runs made again")
    }
}
