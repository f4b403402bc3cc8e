//! Reading anybody's Parquet table into typed columns.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as Outcome};
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::read::guarded;
use crate::base::{Error, Limits, Result, Source};
use crate::dates::Moment;
use crate::frame::column::{Cells, ColumnType, TypedColumn};
use crate::frame::inference::Spelling;
use crate::frame::options::{ReadOptions, RowSites, require_room};

const BATCH: usize = 8192;

pub fn read(
    name: &str,
    bytes: Vec<u8>,
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<(Vec<TypedColumn>, RowSites)> {
    let path = Path::new(name);
    let reader = guarded(path, || SerializedFileReader::new(as_buffer(bytes, File::get_bytes)))?;
    let metadata = reader.metadata().file_metadata();
    let rows = usize::try_from(metadata.num_rows()).unwrap_or(0);
    require_room(name, rows, metadata.schema_descr().num_columns(), limits)?;

    let sites = RowSites::new(Arc::new(Source { name: name.to_owned(), text: String::new() }));
    let spelling = Spelling { decimal: None, points_may_group: false, dates: options.dates, sites: &sites };
    let mut columns = Vec::new();
    for (index, described) in metadata.schema_descr().columns().iter().enumerate() {
        let Some(kind) = type_of(described) else {
            let heading = described.path().string();
            warnings.push(
                Error::new(format!("the column `{heading}` of `{name}` is left out"))
                    .note("a column holds numbers, truths, texts or dates, one to a row"),
            );
            continue;
        };
        let column = TypedColumn::new(described.name(), kind, Cells::with_capacity(rows));
        let column = guarded(path, || read_column(&reader, index, column, rows)).map_err(|error| {
            error.note(
                "if it is compressed otherwise than with Snappy, ZSTD or gzip, write it again with compression=\"snappy\"",
            )
        })?;
        columns.push(match (kind, options.keeps_as_text(&column.name)) {
            (ColumnType::Text, true) => column,
            (ColumnType::Text, false) => spelling.dates(&column)?.unwrap_or(column),
            (_, true) => as_text(&column),
            (_, false) => column,
        });
    }
    Ok((columns, sites))
}

/// The library reads from memory through a type that it does not export, but that one of its functions gives.
fn as_buffer<B: From<Vec<u8>>>(bytes: Vec<u8>, _giving: fn(&File, u64, usize) -> Outcome<B>) -> B {
    bytes.into()
}

fn as_text(column: &TypedColumn) -> TypedColumn {
    let rows = column.cells.count();
    let mut texts = TypedColumn::new(&column.name, ColumnType::Text, Cells::with_capacity(rows));
    (0..rows).for_each(|row| texts.push_text(&column.shown(row)));
    texts
}

fn type_of(column: &ColumnDescriptor) -> Option<ColumnType> {
    let is_flat = column.path().parts().len() == 1 && column.max_rep_level() == 0;
    match (column.physical_type(), column.converted_type()) {
        _ if !is_flat => None,
        (Physical::INT96, _) | (_, ConvertedType::DATE) => Some(ColumnType::Date),
        _ if units_in_a_second(column).is_some() => Some(ColumnType::Date),
        (_, ConvertedType::DECIMAL) => Some(ColumnType::Number),
        (Physical::BOOLEAN, _) => Some(ColumnType::Boolean),
        (Physical::BYTE_ARRAY, ConvertedType::UTF8 | ConvertedType::ENUM) => Some(ColumnType::Text),
        (Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY, _) => None,
        _ => Some(ColumnType::Number),
    }
}

/// None if the column is not of timestamps.
fn units_in_a_second(column: &ColumnDescriptor) -> Option<i64> {
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(stamp)), _) => Some(match stamp.unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        }),
        (_, ConvertedType::TIMESTAMP_MILLIS) => Some(1_000),
        (_, ConvertedType::TIMESTAMP_MICROS) => Some(1_000_000),
        _ => None,
    }
}

fn read_column(
    file: &dyn FileReader,
    index: usize,
    mut column: TypedColumn,
    rows: usize,
) -> Outcome<TypedColumn> {
    let described = file.metadata().file_metadata().schema_descr().column(index);
    let is_unsigned = matches!(described.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
    let units = units_in_a_second(&described);
    let places =
        if described.converted_type() == ConvertedType::DECIMAL { described.type_scale() } else { 0 };
    let scale: f64 = (0..places.min(300)).map(|_| 10.0).product();
    let decimal = |bytes: &[u8]| {
        let sign = if bytes.first().is_some_and(|&first| first >= 128) { -1 } else { 0 };
        bytes.iter().fold(sign, |number: i128, &byte| number << 8 | i128::from(byte)) as f64 / scale
    };

    let mut filler = Filler { column: &mut column, rows, present: described.max_def_level() };
    for group in 0..file.num_row_groups() {
        match file.get_row_group(group)?.get_column_reader(index)? {
            ColumnReader::BoolColumnReader(reader) => filler.fill(reader, |_, &truth| u8::from(truth).into()),
            ColumnReader::FloatColumnReader(reader) => filler.fill(reader, |_, &number| number.into()),
            ColumnReader::DoubleColumnReader(reader) => filler.fill(reader, |_, &number| number),
            ColumnReader::Int32ColumnReader(reader) => filler.fill(reader, |_, &whole| match is_unsigned {
                true => f64::from(whole as u32),
                false => f64::from(whole) / scale,
            }),
            ColumnReader::Int64ColumnReader(reader) => filler.fill(reader, |_, &whole| match units {
                Some(units) => Moment(whole.div_euclid(units)).days(),
                None if is_unsigned => whole as u64 as f64,
                None => whole as f64 / scale,
            }),
            ColumnReader::Int96ColumnReader(reader) => {
                filler.fill(reader, |_, stamp| Moment(stamp.to_seconds()).days())
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                filler.fill(reader, |column, bytes| match column.kind {
                    ColumnType::Number => decimal(bytes.data()),
                    _ if bytes.data().is_empty() => f64::NAN,
                    _ => match str::from_utf8(bytes.data()) {
                        Ok(text) => column.texts.intern(text).into(),
                        Err(_) => column.texts.intern(&String::from_utf8_lossy(bytes.data())).into(),
                    },
                })
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                filler.fill(reader, |_, bytes| decimal(bytes.data()))
            }
        }?;
    }
    if column.cells.count() == rows { Ok(column) } else { Err(damaged()) }
}

fn damaged() -> ParquetError {
    ParquetError::General("it is damaged".into())
}

struct Filler<'a> {
    column: &'a mut TypedColumn,
    /// In the whole file.
    rows: usize,
    /// The definition level of a cell that is not empty.
    present: i16,
}

impl Filler<'_> {
    fn fill<T: DataType>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        convert: impl Fn(&mut TypedColumn, &T::T) -> f64,
    ) -> Outcome<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        while self.column.cells.count() <= self.rows {
            levels.clear();
            values.clear();
            let (count, ..) = reader.read_records(BATCH, Some(&mut levels), None, &mut values)?;
            if count == 0 {
                return Ok(());
            }
            let mut given = values.iter();
            // A column that cannot have gaps has no levels.
            levels.resize(count, self.present);
            for &level in &levels {
                let value = (level == self.present).then(|| given.next()).flatten();
                let cell = value.map_or(f64::NAN, |value| convert(self.column, value));
                self.column.cells.push(cell);
            }
        }
        Err(damaged())
    }
}
