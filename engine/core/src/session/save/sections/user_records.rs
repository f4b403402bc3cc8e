//! The section of the records that scripts made in the last tick.

use serde::{Deserialize, Serialize};

use super::WorldSection;
use crate::session::save::archive::{Checked, Section, require};
use crate::world::{self, RecordCell, UserRecord, World};

#[derive(Default, Serialize, Deserialize)]
pub struct UserRecords {
    all: Vec<Row>,
    finished: usize,
}

#[derive(Serialize, Deserialize)]
struct Row {
    table: String,
    tick: u64,
    cells: Vec<(String, Cell)>,
}

#[derive(Serialize, Deserialize)]
enum Cell {
    Number(f64),
    Boolean(bool),
    Text(String),
    Agent(u64),
}

impl Section for UserRecords {
    const NAME: &str = "records";

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WorldSection for UserRecords {
    fn capture(world: &World) -> Self {
        let records = &world.user_records;
        Self { all: records.all.iter().map(Row::of).collect(), finished: records.finished }
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let are_named_well = self.all.iter().all(|row| UserRecord::is_fit_name(&row.table));
        require(are_named_well && self.finished <= self.all.len(), "its records are not sound")?;
        let all = self.all.into_iter().map(Row::restored).collect();
        world.user_records = world::UserRecords { all, finished: self.finished };
        Ok(())
    }
}

impl Row {
    fn of(record: &UserRecord) -> Self {
        let cell = |cell: &RecordCell| match cell {
            RecordCell::Number(number) => Cell::Number(*number),
            RecordCell::Boolean(truth) => Cell::Boolean(*truth),
            RecordCell::Text(text) => Cell::Text(text.to_string()),
            RecordCell::Agent(id) => Cell::Agent(*id),
        };
        let cells = record.cells.iter().map(|(name, value)| (name.to_string(), cell(value))).collect();
        Self { table: record.table.to_string(), tick: record.tick, cells }
    }

    fn restored(self) -> UserRecord {
        let cell = |cell: Cell| match cell {
            Cell::Number(number) => RecordCell::Number(number),
            Cell::Boolean(truth) => RecordCell::Boolean(truth),
            Cell::Text(text) => RecordCell::Text(text.into()),
            Cell::Agent(id) => RecordCell::Agent(id),
        };
        let cells = self.cells.into_iter().map(|(name, value)| (name.into(), cell(value))).collect();
        UserRecord { table: self.table.into(), tick: self.tick, cells }
    }
}
