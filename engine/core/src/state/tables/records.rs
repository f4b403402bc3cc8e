//! A row for each of the records that scripts add to one table.

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::time::TimeColumns;
use crate::Value;
use crate::base::{Error, Result};
use crate::cells::{add_column, value_cell};
use crate::formats::{Cell, CellType, Column};
use crate::model::Model;
use crate::world::{RecordCell, UserRecord};

const MOST_COLUMNS: usize = 1000;

/// One table of `world.record`. Nothing declares its columns, so it learns them from its records.
#[derive(Clone, Debug)]
pub struct RecordTable {
    time: TimeColumns,
    columns: Vec<Column>,
    /// For each name that a record has used, its place among `columns`.
    places: IndexMap<SmolStr, usize>,
}

impl RecordTable {
    /// It starts with the [`TimeColumns`] alone.
    pub fn new(model: &Model) -> Self {
        let time = TimeColumns::new(model);
        Self { time, columns: time.columns(), places: IndexMap::new() }
    }

    /// Makes room for a record, with any new columns at the end. Says whether the columns have changed.
    pub fn learn(&mut self, record: &UserRecord) -> Result<bool> {
        let mut has_changed = false;
        for (name, cell) in &record.cells {
            let kind = type_of(cell);
            if let Some(&place) = self.places.get(name) {
                let known = &mut self.columns[place].kind;
                has_changed |= known.widened(kind) != *known;
                *known = known.widened(kind);
                continue;
            }
            if self.places.len() == MOST_COLUMNS {
                return Err(too_wide(record));
            }
            self.places.insert(name.clone(), self.columns.len());
            add_column(&mut self.columns, name, kind, "record.");
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Its headings and types so far.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The places among [`Self::columns`] for which a learnt record has a value, with those values.
    pub fn values(&self, record: &UserRecord) -> impl Iterator<Item = (usize, Value)> {
        let value = |cell: &RecordCell| match cell {
            RecordCell::Number(number) => Value::Number(*number),
            RecordCell::Boolean(truth) => Value::Boolean(*truth),
            RecordCell::Text(text) => Value::Text(text.to_string()),
            RecordCell::Agent(id) => Value::Agent(*id),
        };
        record.cells.iter().filter_map(move |(name, cell)| Some((*self.places.get(name)?, value(cell))))
    }

    /// A cell for each column, as CSV has it, of a record that has been learnt.
    pub fn row(&self, record: &UserRecord) -> Vec<Cell> {
        let mut row = self.time.cells(record.tick);
        row.resize(self.columns.len(), None);
        for (place, value) in self.values(record) {
            row[place] = value_cell(Some(&value));
        }
        row
    }
}

fn type_of(cell: &RecordCell) -> CellType {
    match cell {
        RecordCell::Number(_) => CellType::Number,
        RecordCell::Boolean(_) => CellType::Boolean,
        RecordCell::Text(_) => CellType::Text,
        RecordCell::Agent(_) => CellType::Whole,
    }
}

fn too_wide(record: &UserRecord) -> Error {
    Error::new(format!("the records of `{}` have over {MOST_COLUMNS} columns", record.table))
        .note("give each thing a row of its own, with its name or id in a column")
        .while_running()
}
