//! Writing Parquet a row at a time.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DoubleType, Int64Type};
use parquet::errors::Result as ParquetResult;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::base::{AtomicFile, Error, Result, words};
use crate::{CellType, Column};

/// Roughly the memory of a group of rows, which is all that is held.
const GROUP_BYTES: usize = 32 << 20;

/// The file takes its target's place when it is finished.
pub struct Writer {
    path: PathBuf,
    target: AtomicFile,
    writer: SerializedFileWriter<File>,
    buffers: Vec<Buffer>,
    buffered_bytes: usize,
}

/// One column of the group in hand.
struct Buffer {
    name: String,
    /// For each row, 1 if it has a value.
    presence: Vec<i16>,
    values: Values,
}

enum Values {
    Whole(Vec<i64>),
    Number(Vec<f64>),
    Boolean(Vec<bool>),
    Text(Vec<ByteArray>),
}

impl Writer {
    pub fn create(path: &Path, columns: &[Column]) -> Result<Self> {
        let target = AtomicFile::new(path)?;
        let file = target.stream().map_err(|error| unwritable(path, &error))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer = schema(columns)
            .and_then(|schema| SerializedFileWriter::new(file, schema, properties.into()))
            .map_err(|error| unwritable(path, &error))?;
        let buffers = columns.iter().map(Buffer::new).collect();
        Ok(Self { path: path.to_owned(), target, writer, buffers, buffered_bytes: 0 })
    }

    /// Cells that a row lacks have no value.
    pub fn add<'a>(&mut self, mut row: impl Iterator<Item = Option<&'a str>>) -> Result<()> {
        for buffer in &mut self.buffers {
            let cell = row.next().flatten();
            self.buffered_bytes += size_of::<ByteArray>() + cell.map_or(0, str::len);
            buffer.push(cell).ok_or_else(|| {
                let cell = words::printable(cell.unwrap_or_default());
                unwritable(&self.path, &format!("its column `{}` cannot hold `{cell}`", buffer.name))
            })?;
        }
        if self.buffered_bytes > GROUP_BYTES {
            self.write_group().map_err(|error| unwritable(&self.path, &error))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_group()
            .and_then(|()| self.writer.finish())
            .map_err(|error| unwritable(&self.path, &error))?;
        self.target.write(&[])
    }

    fn write_group(&mut self) -> ParquetResult<()> {
        if std::mem::take(&mut self.buffered_bytes) == 0 {
            return Ok(());
        }
        let mut group = self.writer.next_row_group()?;
        for buffer in &mut self.buffers {
            let Some(mut column) = group.next_column()? else { break };
            buffer.drain_into(&mut column)?;
            column.close()?;
        }
        group.close().map(drop)
    }
}

impl Buffer {
    fn new(column: &Column) -> Self {
        let values = match column.kind {
            CellType::Whole => Values::Whole(Vec::new()),
            CellType::Number => Values::Number(Vec::new()),
            CellType::Boolean => Values::Boolean(Vec::new()),
            CellType::Text => Values::Text(Vec::new()),
        };
        Self { name: column.name.clone(), presence: Vec::new(), values }
    }

    /// None if the cell is not of the column's type.
    fn push(&mut self, cell: Option<&str>) -> Option<()> {
        match (cell, &mut self.values) {
            (None, _) => {}
            (Some(cell), Values::Whole(values)) => values.push(cell.parse().ok()?),
            (Some(cell), Values::Number(values)) => values.push(cell.parse().ok()?),
            (Some(cell), Values::Boolean(values)) => values.push(cell.parse().ok()?),
            (Some(cell), Values::Text(values)) => values.push(cell.into()),
        }
        self.presence.push(cell.is_some().into());
        Some(())
    }

    fn drain_into(&mut self, column: &mut SerializedColumnWriter<'_>) -> ParquetResult<usize> {
        use std::mem::take;
        let presence = take(&mut self.presence);
        let presence = Some(&presence[..]);
        match &mut self.values {
            Values::Whole(values) => column.typed::<Int64Type>().write_batch(&take(values), presence, None),
            Values::Number(values) => column.typed::<DoubleType>().write_batch(&take(values), presence, None),
            Values::Boolean(values) => column.typed::<BoolType>().write_batch(&take(values), presence, None),
            Values::Text(values) => {
                column.typed::<ByteArrayType>().write_batch(&take(values), presence, None)
            }
        }
    }
}

fn schema(columns: &[Column]) -> ParquetResult<Arc<Type>> {
    let field = |column: &Column| {
        let physical = match column.kind {
            CellType::Whole => Physical::INT64,
            CellType::Number => Physical::DOUBLE,
            CellType::Boolean => Physical::BOOLEAN,
            CellType::Text => Physical::BYTE_ARRAY,
        };
        Type::primitive_type_builder(&column.name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type((column.kind == CellType::Text).then_some(LogicalType::String))
            .build()
            .map(Arc::new)
    };
    let fields = columns.iter().map(field).collect::<ParquetResult<_>>()?;
    Type::group_type_builder("schema").with_fields(fields).build().map(Arc::new)
}

fn unwritable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::io(format!("`{}` cannot be written: {cause}", path.display())).while_running()
}
