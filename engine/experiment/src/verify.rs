//! Making runs again, to compare them with their rows.

use std::iter::Peekable;
use std::sync::atomic::AtomicBool;

use csv::StringRecord;
use faunarium_base::{Error, Result, words};
use faunarium_core::Options;
use faunarium_formats::Column;

use crate::plan::Plan;
use crate::results::{self, Folder, RUNS, Record, SERIES};
use crate::runner::Runner;

/// Makes each of these runs afresh, and compares all its rows. `tell` gets a difference, if there is one.
///
/// The runs must be in rising order.
pub fn verify(
    plan: &Plan,
    folder: &Folder,
    runs: &[u64],
    options: &Options,
    tell: &mut dyn FnMut(u64, Option<String>),
) -> Result<()> {
    let options = options.clone().strict(plan.strict).history(0);
    let (run_columns, series_columns) = (results::run_columns(plan), results::series_columns(plan));
    results::history::from_table(plan, folder, plan.runs - plan.design.runs_a_round())?;
    let mut rows = (0..plan.runs).zip(folder.rows()?);
    let has_series = plan.design.has_series() && folder.path().join(SERIES).exists();
    let mut series = has_series.then(|| folder.rows_of(SERIES)).transpose()?.into_iter().flatten().peekable();
    for &run in runs {
        let absent = || Error::new(format!("these results have no run {}", run + 1));
        let stored = rows.find(|(place, _)| *place == run).ok_or_else(absent)?.1?;
        let stored_series = rows_of_run(&mut series, run, plan)?;
        let record = Runner::new(plan, &options, None).run(run, &AtomicBool::new(false))?.unwrap_or_default();
        let in_runs = difference(&run_columns, &results::run_cells(plan, &record), &stored, RUNS);
        let found = in_runs.or_else(|| series_difference(plan, &series_columns, &record, &stored_series));
        tell(run, found.map(|found| words::printable(&found)));
    }
    Ok(())
}

/// A row that is out of place goes with the run that it is found in.
fn rows_of_run(
    rows: &mut Peekable<impl Iterator<Item = Result<StringRecord>>>,
    run: u64,
    plan: &Plan,
) -> Result<Vec<StringRecord>> {
    let run_of = |row: &Result<StringRecord>| {
        let number: u64 = row.as_ref().ok()?.get(0)?.parse().ok()?;
        number.checked_sub(1).filter(|&run| run < plan.runs)
    };
    while rows.next_if(|row| row.is_ok() && run > 0 && run_of(row) < Some(run)).is_some() {}
    std::iter::from_fn(|| rows.next_if(|row| run_of(row) <= Some(run))).collect()
}

fn series_difference(
    plan: &Plan,
    columns: &[Column],
    record: &Record,
    stored: &[StringRecord],
) -> Option<String> {
    let ticks = record.series.iter().map(|(tick, _)| tick);
    let in_a_row =
        results::series_cells(plan, record).zip(stored).zip(ticks).find_map(|((fresh, stored), tick)| {
            difference(columns, &fresh, stored, SERIES).map(|found| format!("at tick {tick}, {found}"))
        });
    let [fresh, stored] = [record.series.len(), stored.len()].map(|count| count as u64);
    let in_number = || format!("it has {} here, and {stored} in {SERIES}", words::counted(fresh, "row"));
    in_a_row.or_else(|| (fresh != stored).then(in_number))
}

/// The last column that differs says most: an error, or else the hash.
fn difference(columns: &[Column], fresh: &[String], stored: &StringRecord, file: &str) -> Option<String> {
    if fresh.len() != stored.len() {
        return Some(format!("its row has {} cells here, and {} in {file}", fresh.len(), stored.len()));
    }
    let cells = columns.iter().zip(fresh.iter().zip(stored));
    let (column, (fresh, stored)) = cells.filter(|(_, (fresh, stored))| fresh != stored).last()?;
    Some(format!("`{}` is {fresh:?} here, and {stored:?} in {file}", column.name))
}
