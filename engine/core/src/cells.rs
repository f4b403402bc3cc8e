//! The cells and columns that tables of results share. The `faunarium` crate does not export these.

use std::collections::BTreeMap;

use crate::Value;
use crate::base::words;
use crate::formats::{Cell, CellType, Column};
use crate::model::{Field, FieldType};

/// A count or a tick.
pub fn whole_cell(number: u64) -> Cell {
    Some(number.to_string())
}

/// A spreadsheet will not take it for a formula.
pub fn text_cell(text: &str) -> Cell {
    Some(words::as_text(text).into_owned())
}

/// 0 is nobody.
pub fn id_cell(id: u64) -> Cell {
    (id > 0).then(|| id.to_string())
}

/// What a field holds.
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
        add_column(columns, name, kind, prefix);
    }
    types.into_keys().map(str::to_owned).collect()
}

/// Adds a column. If its name is taken, it is headed with `prefix`.
pub fn add_column(columns: &mut Vec<Column>, name: &str, kind: CellType, prefix: &str) {
    let mut heading = name.to_owned();
    while columns.iter().any(|column| column.name == heading) {
        heading.insert_str(0, prefix);
    }
    columns.push(Column::new(heading, kind));
}
