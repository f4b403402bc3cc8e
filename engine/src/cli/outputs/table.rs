//! What each of a run's tables must be able to do, and the cells that they share.

use std::collections::BTreeMap;
use std::path::Path;

use faunarium_base::{Error, Result, words};
use faunarium_formats::{Cell, CellType, Column};

use super::stored::{Kept, StoredTable};
use super::table_file::TableFile;
use crate::model::{Field, FieldType};
use crate::{Options, Session, Value};

pub trait Table {
    /// Those of its rows, from now until the model changes.
    fn columns(&mut self, session: &Session) -> Vec<Column>;

    /// Writes what this tick adds. After a script's error it may be asked again.
    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()>;

    /// Writes what the end of the run adds.
    fn finish(&mut self, _session: &Session, _file: &mut TableFile) -> Result<()> {
        Ok(())
    }

    /// What a resumed run does with the rows that its file already holds.
    fn resume(&self, stored: &mut StoredTable, session: &mut Session, save: &Save<'_>) -> Result<Verdict>;

    /// What the file lacks, if anything.
    fn warning(&self) -> Option<Error> {
        None
    }
}

pub enum Verdict {
    /// It holds nothing from before the resumed tick.
    Overwrite,
    Keep(Kept),
    /// It holds something that these rows do not follow on from.
    Foreign,
}

/// The saved run that is resumed.
pub struct Save<'a> {
    pub path: &'a Path,
    /// With the command's `--set`, `--seed` and `--scripts`.
    pub as_resumed: Options,
    pub as_saved: Options,
}

pub fn whole_cell(number: u64) -> Cell {
    Some(number.to_string())
}

pub fn text_cell(text: &str) -> Cell {
    Some(words::as_text(text).into_owned())
}

/// 0 is nobody.
pub fn id_cell(id: u64) -> Cell {
    (id > 0).then(|| id.to_string())
}

pub fn value_cell(value: Option<&Value>) -> Cell {
    match value? {
        Value::Nil => None,
        Value::Text(text) => text_cell(text),
        other => Some(other.to_string()),
    }
}

/// Adds a column for each name among some fields, in order, and gives those names. One that is
/// taken is headed with `prefix`.
pub fn add_fields<'a>(
    columns: &mut Vec<Column>,
    fields: impl Iterator<Item = &'a Field>,
    prefix: &str,
) -> Vec<String> {
    let mut types = BTreeMap::<&str, CellType>::new();
    for field in fields {
        let kind = match field.kind {
            FieldType::Number => CellType::Number,
            FieldType::Boolean => CellType::Boolean,
            FieldType::Ref => CellType::Whole,
            _ => CellType::Text,
        };
        types.entry(&field.name).and_modify(|known| *known = known.widened(kind)).or_insert(kind);
    }
    for (&name, &kind) in &types {
        let mut heading = name.to_owned();
        while columns.iter().any(|column| column.name == heading) {
            heading.insert_str(0, prefix);
        }
        columns.push(Column::new(heading, kind));
    }
    types.into_keys().map(str::to_owned).collect()
}
