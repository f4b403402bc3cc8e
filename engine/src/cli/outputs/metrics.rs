//! `--metrics`: a row a tick.

use faunarium_base::{Result, words};
use faunarium_core::cells::add_column;
use faunarium_formats::{CellType, Column};

use super::series::{Sample, Series};
use super::stored::{Row, StoredTable};
use super::table::{Save, Table, Verdict};
use super::table_file::TableFile;
use crate::Session;
use crate::state::TimeColumns;

pub struct MetricsTable {
    time: TimeColumns,
}

impl MetricsTable {
    pub fn new(session: &Session) -> Self {
        Self { time: TimeColumns::new(&session.model()) }
    }

    fn row(&self, session: &mut Session) -> Result<Row> {
        let mut row = self.time.cells(session.tick());
        row.extend(session.metrics()?.into_iter().map(|value| value.map(words::number)));
        Ok(row)
    }
}

impl Table for MetricsTable {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        *self = Self::new(session);
        let mut columns = self.time.columns();
        for name in session.metric_names() {
            let is_head_count = session.state().count(&name).is_ok();
            add_column(
                &mut columns,
                &name,
                if is_head_count { CellType::Whole } else { CellType::Number },
                "count.",
            );
        }
        columns
    }

    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()> {
        file.write(&self.row(session)?)
    }

    fn resume(&self, stored: &mut StoredTable, session: &mut Session, save: &Save<'_>) -> Result<Verdict> {
        if !stored.begins_with(&["tick"]) {
            return Ok(Verdict::Foreign);
        }
        let sample = |session: &mut Session| {
            let mut table = Self::new(session);
            Ok(Sample { columns: table.columns(session), rows: vec![table.row(session)?], count: 1 })
        };
        Series { every: 1, sample: &sample }.resume(stored, session, save)
    }
}
