//! Reading back a CSV file that Faunarium wrote, and that a kill may have cut short.

use std::fs::File;
use std::io::{Chain, Read, Take};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, StringRecord};

use crate::base::{Error, Result};

/// The rows of a file, its heading first, up to its last line end. They may differ in length.
pub struct WholeRows {
    path: PathBuf,
    reader: csv::Reader<Chain<Take<File>, &'static [u8]>>,
    length: u64,
    end: u64,
    line: u64,
    has_carriage_returns: bool,
}

impl WholeRows {
    /// What is added to the file from now on is not read.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        let length = file.metadata().map_err(|error| unreadable(path, &error))?.len();
        // A row that has no line end takes in this byte, and so ends beyond the file.
        let bytes = file.take(length).chain(&b"?"[..]);
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .terminator(csv::Terminator::Any(b'\n'))
            .from_reader(bytes);
        Ok(Self { path: path.to_owned(), reader, length, end: 0, line: 0, has_carriage_returns: false })
    }

    /// The bytes up to the end of the row that was given last.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// The line on which that row begins.
    pub fn line(&self) -> u64 {
        self.line
    }

    fn read(&mut self) -> Result<Option<StringRecord>> {
        let (mut row, line) = (ByteRecord::new(), self.reader.position().line());
        let is_read =
            self.reader.read_byte_record(&mut row).map_err(|error| unreadable(&self.path, &error))?;
        if !is_read || self.reader.position().byte() > self.length {
            return Ok(None);
        }
        let last = row.iter().next_back().and_then(|cell| cell.strip_suffix(b"\r")).map(<[u8]>::to_vec);
        self.has_carriage_returns |= self.end == 0 && last.is_some();
        if let Some(last) = last.filter(|_| self.has_carriage_returns) {
            row.truncate(row.len() - 1);
            row.push_field(&last);
        }
        (self.end, self.line) = (self.reader.position().byte(), line);
        Ok(Some(StringRecord::from_byte_record_lossy(row)))
    }
}

impl Iterator for WholeRows {
    type Item = Result<StringRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::io(format!("`{}` cannot be read: {cause}", path.display()))
}
