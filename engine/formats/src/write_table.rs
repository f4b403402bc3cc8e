//! Writing a whole table at once.

use std::path::Path;

use crate::base::{AtomicFile, Error, Result, words};
use crate::{Cell, Column, parquet};

/// Writes Parquet if the name ends in `.parquet`, and otherwise CSV. The file appears only when it is whole.
///
/// Cells are as CSV has them, and those that a row lacks at its end have no value.
pub fn write_table(path: &Path, columns: &[Column], rows: impl IntoIterator<Item = Vec<Cell>>) -> Result<()> {
    if parquet::is_named_parquet(path) {
        let mut writer = parquet::Writer::create(path, columns)?;
        for row in rows {
            writer.add(row.iter().map(|cell| cell.as_deref().map(words::from_cell)))?;
        }
        return writer.finish();
    }
    let file = AtomicFile::new(path)?;
    write_csv(&file, columns, rows)
        .map_err(|cause| Error::io(format!("`{}` could not be written: {cause}", path.display())))?;
    file.write(&[])
}

fn write_csv(
    file: &AtomicFile,
    columns: &[Column],
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(file.stream()?);
    writer.write_record(columns.iter().map(|column| words::as_text(&column.name).into_owned()))?;
    for mut row in rows {
        row.resize(columns.len(), None);
        writer.write_record(row.iter().map(|cell| cell.as_deref().unwrap_or_default()))?;
    }
    Ok(writer.flush()?)
}
