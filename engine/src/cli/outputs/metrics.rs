//! `--metrics`: a row a tick.

use faunarium_base::{Result, words};
use faunarium_formats::{CellType, Column};

use super::series::{Sample, Series};
use super::stored::{Row, StoredTable};
use super::table::{Save, Table, Verdict, whole_cell};
use super::table_file::TableFile;
use crate::Session;

pub struct MetricsTable;

impl Table for MetricsTable {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        let column = |name: String| {
            let is_head_count = session.state().count(&name).is_ok();
            Column::new(name, if is_head_count { CellType::Whole } else { CellType::Number })
        };
        let metrics = session.metric_names().into_iter().map(column);
        [Column::new("tick", CellType::Whole)].into_iter().chain(metrics).collect()
    }

    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()> {
        file.write(&row(session)?)
    }

    fn resume(&self, stored: &mut StoredTable, session: &mut Session, save: &Save<'_>) -> Result<Verdict> {
        if !stored.begins_with(&["tick"]) {
            return Ok(Verdict::Foreign);
        }
        let sample = |session: &mut Session| {
            Ok(Sample { columns: Self.columns(session), rows: vec![row(session)?], count: 1 })
        };
        Series { every: 1, sample: &sample }.resume(stored, session, save)
    }
}

fn row(session: &mut Session) -> Result<Row> {
    let values = session.metrics()?.into_iter().map(|value| value.map(words::number));
    Ok([whole_cell(session.tick())].into_iter().chain(values).collect())
}
