//! The tables that the window writes from a run. Each is CSV or Parquet by its file's name.

use std::collections::BTreeSet;
use std::iter::once;
use std::path::Path;

use faunarium::model::Model;
use faunarium::project::write_table;
use faunarium::state::{AgentTable, CellType, RecordTable, TableColumn, TimeColumns};
use faunarium::{Error, Result, Session, text};

use super::history::History;

pub fn metrics(history: &History, model: &Model, path: &Path) -> Result<()> {
    let rows = history.rows().map(|(tick, values)| (tick, values.to_vec()));
    over_time(model, history.columns(), rows, path)
}

/// A column for each of these series, in the present future and in each that is compared with it.
pub fn series(history: &History, model: &Model, names: &[String], path: &Path) -> Result<()> {
    let futures: Vec<Option<usize>> = once(None).chain(history.compared().into_iter().map(Some)).collect();
    let mut headings = Vec::new();
    let mut columns = Vec::new();
    for (&future, name) in futures.iter().flat_map(|future| names.iter().map(move |name| (future, name))) {
        headings.push(if futures.len() > 1 {
            format!("{name} in {}", history.name(future))
        } else {
            name.clone()
        });
        columns.push(history.values(future, name));
    }
    let ticks: BTreeSet<u64> = columns.iter().flat_map(|column| column.keys().copied()).collect();
    let row =
        |tick| (tick, columns.iter().map(|column| column.get(&tick).copied().unwrap_or(f64::NAN)).collect());
    over_time(model, &headings, ticks.into_iter().map(row), path)
}

/// NaN is no value.
fn over_time(
    model: &Model,
    headings: &[String],
    rows: impl Iterator<Item = (u64, Vec<f64>)>,
    path: &Path,
) -> Result<()> {
    let time = TimeColumns::new(model);
    let mut columns = time.columns();
    columns.extend(headings.iter().map(|heading| TableColumn::new(heading, CellType::Number)));
    let cells = |(tick, values): (u64, Vec<f64>)| {
        let mut cells = time.cells(tick);
        cells.extend(values.into_iter().map(|value| (!value.is_nan()).then(|| text::number(value))));
        cells.resize(columns.len(), None);
        cells
    };
    write_table(path, &columns, rows.map(cells))
}

pub fn agents(session: &Session, species: &[String], fields: &[String], path: &Path) -> Result<()> {
    let table = AgentTable::new(&session.model(), species, fields)?;
    write_table(path, table.columns(), table.rows(session.state()))
}

/// The engine keeps only one tick's records, so this runs the whole course again, on a fork of the session.
pub fn records(mut fork: Session, name: &str, path: &Path) -> Result<()> {
    let mut table = RecordTable::new(&fork.model());
    let last_tick = fork.timeline().last_tick();
    let mut records = Vec::new();
    fork.scrub(0)?;
    loop {
        records.extend(fork.state().records().filter(|record| record.table == name).cloned());
        if fork.tick() >= last_tick {
            break;
        }
        fork.step()?;
    }

    if records.is_empty() {
        return Err(Error::new(format!("Nothing was written: this future has no records in `{name}`.")));
    }
    records.iter().try_for_each(|record| table.learn(record).map(drop))?;
    write_table(path, table.columns(), records.iter().map(|record| table.row(record)))
}
