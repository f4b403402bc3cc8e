//! Reading back a table of the types that [`Writer`](super::Writer) writes.

use std::fs::File;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use parquet::basic::{ConvertedType, Type as Physical};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::ColumnDescriptor;

use crate::base::{Error, Result, Value};
use crate::{Cell, CellType, Column};

/// Whether a file begins as Parquet does, whatever its name.
pub fn is_parquet(path: &Path) -> bool {
    let mut mark = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut mark)).is_ok() && mark == *b"PAR1"
}

pub struct Reader {
    path: PathBuf,
    pub columns: Vec<Column>,
    rows: RowIter<'static>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        let reader = guarded(path, || SerializedFileReader::new(file))?;
        let mut chunks = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
        if chunks.any(|chunk| {
            chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset()).min(chunk.compressed_size())
                < 0
        }) {
            return Err(unreadable(path, &"it is damaged"));
        }
        let columns = reader.metadata().file_metadata().schema_descr().columns().iter().map(|column| {
            let foreign = || unreadable(path, &format!("its column `{}` has a foreign type", column.name()));
            Ok(Column::new(column.name(), type_of(column).ok_or_else(foreign)?))
        });
        let columns = columns.collect::<Result<_>>()?;
        Ok(Self { path: path.to_owned(), columns, rows: reader.into_iter() })
    }
}

impl Iterator for Reader {
    type Item = Result<Vec<Cell>>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = guarded(&self.path, || self.rows.next().transpose()).transpose()?;
        Some(row.map(|row| row.into_columns().into_iter().map(|(_, field)| cell(field)).collect()))
    }
}

fn type_of(column: &ColumnDescriptor) -> Option<CellType> {
    let is_flat = column.path().parts().len() == 1 && column.max_rep_level() == 0;
    match (column.physical_type(), column.converted_type()) {
        _ if !is_flat => None,
        (Physical::INT64, ConvertedType::NONE | ConvertedType::INT_64) => Some(CellType::Whole),
        (Physical::DOUBLE, _) => Some(CellType::Number),
        (Physical::BOOLEAN, _) => Some(CellType::Boolean),
        (Physical::BYTE_ARRAY, ConvertedType::UTF8) => Some(CellType::Text),
        _ => None,
    }
}

fn cell(field: Field) -> Cell {
    match field {
        Field::Long(whole) => Some(whole.to_string()),
        Field::Double(number) => Some(Value::Number(number).to_string()),
        Field::Bool(truth) => Some(truth.to_string()),
        Field::Str(text) => Some(text),
        _ => None,
    }
}

/// The library panics at some kinds of damage.
pub(super) fn guarded<T>(path: &Path, read: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(read)).map_err(|_| unreadable(path, &"it is damaged"))?;
    outcome.map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::io(format!("`{}` cannot be read: {cause}", path.display()))
}
