//! What a model says of its tables.

use std::sync::Arc;

use crate::formats::frame::ColumnType;
use crate::world::DataTable;

/// One of the scenario's `tables`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// What scripts call it.
    pub name: String,
    /// As the scenario names it.
    pub file: String,
    /// How many rows it has, below its headings.
    pub rows: usize,
    /// Each heading with what its column holds, in the file's order.
    pub columns: Vec<(String, ColumnType)>,
    /// The headings of its `key`.
    pub key: Vec<String>,
    /// The headings of its `time`.
    pub time: Vec<String>,
    data: Arc<DataTable>,
}

impl Table {
    /// A cell as people read it. Rows and columns count from 0.
    pub fn cell(&self, row: usize, column: usize) -> String {
        self.data.frame.columns[column].shown(row)
    }

    pub(crate) fn of(table: &Arc<DataTable>) -> Self {
        let columns = &table.frame.columns;
        Self {
            name: table.name.clone(),
            file: table.file.clone(),
            rows: table.frame.rows,
            columns: columns.iter().map(|column| (column.name.clone(), column.kind)).collect(),
            key: table.keys.iter().map(|key| columns[key.column].name.clone()).collect(),
            time: table.time_columns.iter().map(|&column| columns[column].name.clone()).collect(),
            data: table.clone(),
        }
    }
}
