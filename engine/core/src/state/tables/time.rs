//! The columns that say when a row is from.

use crate::cells::whole_cell;
use crate::formats::{Cell, CellType, Column};
use crate::model::{Calendar, Model};

/// `tick`, and `date` if the model has a calendar.
#[derive(Clone, Copy, Debug)]
pub struct TimeColumns {
    calendar: Option<Calendar>,
}

impl TimeColumns {
    /// Those of a model.
    pub fn new(model: &Model) -> Self {
        Self { calendar: model.calendar }
    }

    /// One or two.
    pub fn columns(&self) -> Vec<Column> {
        let date = self.calendar.map(|_| Column::new("date", CellType::Text));
        [Column::new("tick", CellType::Whole)].into_iter().chain(date).collect()
    }

    /// A cell for each column.
    pub fn cells(&self, tick: u64) -> Vec<Cell> {
        let date = self.calendar.map(|calendar| Some(calendar.date_text(tick)));
        [whole_cell(tick)].into_iter().chain(date).collect()
    }
}
