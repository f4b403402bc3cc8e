//! A CSV table again as Parquet. A column has the type that pandas and R find for it in the CSV.

use std::path::Path;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use crate::base::{AtomicFile, Error, Result};

/// Cells in a group of rows, which is all that is held in memory.
const GROUP_CELLS: usize = 1 << 20;

pub fn from_csv(table: &Path, target: &Path) -> Result<()> {
    let unwritable = |error: ParquetError| {
        Error::io(format!("`{}` cannot be written: {error}", target.display())).while_running()
    };
    let unreadable = |error| Error::io(format!("`{}` cannot be read: {error}", table.display()));
    let open = || csv::Reader::from_path(table).map_err(unreadable);
    let headings = open()?.headers().map_err(unreadable)?.clone();
    let types = types_of(open()?, &headings).map_err(unreadable)?;

    let mut file = AtomicFile::new(target)?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut writer = schema(&headings, &types)
        .and_then(|schema| SerializedFileWriter::new(file.file(), schema, properties.into()))
        .map_err(unwritable)?;
    let mut rows = open()?.into_records();
    loop {
        let group = rows.by_ref().take(GROUP_CELLS / headings.len() + 1);
        let group = group.collect::<csv::Result<Vec<_>>>().map_err(unreadable)?;
        if group.is_empty() {
            break;
        }
        write_group(&mut writer, &group).map_err(unwritable)?;
    }
    writer.close().map_err(unwritable)?;
    file.write(&[])
}

/// The first type that holds all of each column.
fn types_of(table: csv::Reader<std::fs::File>, headings: &csv::StringRecord) -> csv::Result<Vec<Physical>> {
    const TYPES: [Physical; 3] = [Physical::INT64, Physical::BOOLEAN, Physical::DOUBLE];
    let mut possible = vec![[true; 3]; headings.len()];
    for row in table.into_records() {
        for ((cell, heading), possible) in row?.iter().zip(headings).zip(&mut possible) {
            let is_number = heading != "hash" && cell.parse::<f64>().is_ok_and(f64::is_finite);
            let fits = [
                is_number && cell.parse::<i64>().is_ok(),
                cell.parse::<bool>().is_ok(),
                is_number || cell.is_empty(),
            ];
            possible.iter_mut().zip(fits).for_each(|(possible, fits)| *possible &= fits);
        }
    }
    Ok(possible
        .iter()
        .map(|possible| {
            possible.iter().position(|&fits| fits).map_or(Physical::BYTE_ARRAY, |first| TYPES[first])
        })
        .collect())
}

fn schema(headings: &csv::StringRecord, types: &[Physical]) -> parquet::errors::Result<Arc<Type>> {
    let field = |(name, &physical): (&str, &Physical)| {
        let logical = (physical == Physical::BYTE_ARRAY).then_some(LogicalType::String);
        Type::primitive_type_builder(name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical)
            .build()
            .map(Arc::new)
    };
    Type::group_type_builder("schema")
        .with_fields(headings.iter().zip(types).map(field).collect::<parquet::errors::Result<_>>()?)
        .build()
        .map(Arc::new)
}

fn write_group(
    writer: &mut SerializedFileWriter<&mut std::fs::File>,
    rows: &[csv::StringRecord],
) -> parquet::errors::Result<()> {
    fn parsed<'a, T: std::str::FromStr>(cells: impl Iterator<Item = &'a str>) -> Vec<T> {
        cells.filter_map(|cell| cell.parse().ok()).collect()
    }
    let mut group = writer.next_row_group()?;
    for index in 0.. {
        let Some(mut column) = group.next_column()? else { break };
        let presence: Vec<i16> = rows.iter().map(|row| (!row[index].is_empty()).into()).collect();
        let (cells, presence) =
            (rows.iter().map(|row| &row[index]).filter(|cell| !cell.is_empty()), Some(&presence[..]));
        match column.untyped() {
            ColumnWriter::Int64ColumnWriter(typed) => typed.write_batch(&parsed(cells), presence, None),
            ColumnWriter::BoolColumnWriter(typed) => typed.write_batch(&parsed(cells), presence, None),
            ColumnWriter::DoubleColumnWriter(typed) => typed.write_batch(&parsed(cells), presence, None),
            ColumnWriter::ByteArrayColumnWriter(typed) => {
                typed.write_batch(&cells.map(Into::into).collect::<Vec<_>>(), presence, None)
            }
            _ => Ok(0),
        }?;
        column.close()?;
    }
    group.close().map(drop)
}
