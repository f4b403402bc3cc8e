//! Tables as Parquet.

mod frame;
mod read;
mod write;

use std::path::Path;

pub(crate) use frame::read as read_frame;
pub use read::{Reader, is_parquet};
pub use write::Writer;

use crate::base::Result;
use crate::{CellType, Column, WholeRows};

/// Writes a CSV table again. A column of numbers is whole if pandas and R find it so in the CSV.
pub fn from_csv(table: &Path, target: &Path, columns: &[Column]) -> Result<()> {
    let mut is_whole = vec![true; columns.len()];
    let mut has_rows = false;
    for row in WholeRows::open(table)?.skip(1) {
        has_rows = true;
        for (cell, is_whole) in row?.iter().zip(&mut is_whole) {
            *is_whole &= cell.parse::<i64>().is_ok();
        }
    }
    let narrowed = |(column, is_whole): (&Column, bool)| match column.kind {
        CellType::Number if is_whole && has_rows => Column::new(&column.name, CellType::Whole),
        _ => column.clone(),
    };
    let columns: Vec<Column> = columns.iter().zip(is_whole).map(narrowed).collect();

    let mut writer = Writer::create(target, &columns)?;
    for row in WholeRows::open(table)?.skip(1) {
        writer.add(row?.iter().map(|cell| Some(cell).filter(|cell| !cell.is_empty())))?;
    }
    writer.finish()
}

pub fn is_named_parquet(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("parquet"))
}
