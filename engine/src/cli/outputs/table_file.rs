//! A table's file as it is written: CSV or Parquet, by its name.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::Path;

use faunarium_base::{AtomicFile, Error, Result, words};
use faunarium_formats::parquet::is_named_parquet;
use faunarium_formats::{CellType, Column, parquet};

use super::stored::{Kept, Row, StoredTable, text};
use super::target::Target;

/// Nothing on disk changes until it begins.
pub struct TableFile {
    pub target: Target,
    /// The columns of the rows that it is given.
    given: Vec<Column>,
    /// Those of the file. Rows from before a change of the model may have others.
    columns: Vec<Column>,
    /// For each of `columns`, its place among those given.
    places: Vec<Option<usize>>,
    kept: Option<Kept>,
    writer: Option<Writer>,
}

enum Writer {
    Csv(Box<csv::Writer<File>>),
    Parquet(Box<parquet::Writer>),
}

impl TableFile {
    pub fn probe(path: &Path) -> Result<Self> {
        let target = Target::probe(path)?;
        if is_named_parquet(path) {
            AtomicFile::new(path)?;
        }
        Ok(Self {
            target,
            given: Vec::new(),
            columns: Vec::new(),
            places: Vec::new(),
            kept: None,
            writer: None,
        })
    }

    /// Has these rows of the file stay when it begins.
    pub fn keep(&mut self, kept: Kept) {
        self.kept = Some(kept);
    }

    /// Says what the rows hold from now on. If the file lacks a column, it is written again with it.
    pub fn set_columns(&mut self, given: Vec<Column>) -> Result<()> {
        self.given = given;
        if self.target.stream.is_none() && joined(self.columns.clone(), &self.given) != self.columns {
            self.close()?;
        }
        self.find_places();
        Ok(())
    }

    /// Empties the file of all but the rows that stay, unless it has begun.
    pub fn begin(&mut self) -> Result<()> {
        if self.writer.is_some() {
            return Ok(());
        }
        self.writer = Some(match self.kept {
            Some(kept) => self.carry_on(kept)?,
            None => self.create()?,
        });
        self.kept = Some(Kept::ALL);
        self.find_places();
        Ok(())
    }

    pub fn write(&mut self, row: &Row) -> Result<()> {
        self.begin()?;
        let cells = self.places.iter().map(|place| row[(*place)?].as_deref());
        self.writer.as_mut().map_or(Ok(()), |writer| writer.add(cells, &self.target))
    }

    /// Parquet cannot be read until it is closed.
    pub fn flush(&mut self) -> Result<()> {
        match &mut self.writer {
            Some(Writer::Csv(writer)) => writer.flush().map_err(|error| self.target.failure(&error)),
            _ => Ok(()),
        }
    }

    pub fn close(&mut self) -> Result<()> {
        self.flush()?;
        match self.writer.take() {
            Some(Writer::Parquet(writer)) => writer.finish(),
            _ => Ok(()),
        }
    }

    fn find_places(&mut self) {
        let place = |column: &Column| self.given.iter().position(|given| given.name == column.name);
        self.places = self.columns.iter().map(place).collect();
    }

    fn create(&mut self) -> Result<Writer> {
        self.columns = self.given.clone();
        if is_named_parquet(&self.target.path) {
            return self.new_parquet();
        }
        let file = match &self.target.stream {
            Some(stream) => stream.try_clone().map_err(|error| self.target.failure(&error))?,
            None => self.cut_at(0)?,
        };
        self.new_csv(file)
    }

    fn carry_on(&mut self, kept: Kept) -> Result<Writer> {
        let path = self.target.path.clone();
        let mut stored = StoredTable::open(&path)?;
        let column = |(index, name): (usize, &String)| {
            let given = self.given.iter().find(|given| given.name == *name).map(|given| given.kind);
            Column::new(name, stored.type_of(index).or(given).unwrap_or(CellType::Text))
        };
        self.columns = joined(stored.headings.iter().enumerate().map(column).collect(), &self.given);

        if is_named_parquet(&path) {
            let mut writer = self.new_parquet()?;
            return self.copy(&mut stored, kept, &mut writer).map(|()| writer);
        }
        if let Some(bytes) = kept.bytes.filter(|_| self.columns.len() == stored.headings.len()) {
            return self.cut_at(bytes).map(Writer::csv);
        }
        let wider = AtomicFile::new(&path)?;
        let mut writer = self.new_csv(wider.stream().map_err(|error| self.target.failure(&error))?)?;
        self.copy(&mut stored, kept, &mut writer)?;
        if let Writer::Csv(mut writer) = writer {
            writer.flush().map_err(|error| self.target.failure(&error))?;
        }
        drop(stored);
        wider.write(&[])?;
        let mut file = self.target.open()?;
        file.seek(SeekFrom::End(0)).map_err(|error| self.target.failure(&error))?;
        Ok(Writer::csv(file))
    }

    fn copy(&self, stored: &mut StoredTable, kept: Kept, writer: &mut Writer) -> Result<()> {
        for _ in 0..kept.rows {
            let Some(mut row) = stored.next_row()? else { break };
            row.resize(self.columns.len(), None);
            writer.add(row.iter().map(Option::as_deref), &self.target)?;
        }
        Ok(())
    }

    fn cut_at(&self, bytes: u64) -> Result<File> {
        let mut file = self.target.open().map_err(Error::while_running)?;
        let cut = file.set_len(bytes).and_then(|()| file.seek(SeekFrom::Start(bytes)));
        cut.map(|_| file).map_err(|error| self.target.failure(&error))
    }

    fn new_csv(&self, file: File) -> Result<Writer> {
        let mut writer = Writer::csv(file);
        let headings: Row =
            self.columns.iter().map(|column| Some(words::as_text(&column.name).into())).collect();
        writer.add(headings.iter().map(|heading| Some(text(heading))), &self.target)?;
        Ok(writer)
    }

    fn new_parquet(&self) -> Result<Writer> {
        parquet::Writer::create(&self.target.path, &self.columns).map(|writer| Writer::Parquet(writer.into()))
    }
}

impl Writer {
    fn csv(file: File) -> Self {
        Self::Csv(csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file).into())
    }

    fn add<'a>(&mut self, cells: impl Iterator<Item = Option<&'a str>>, target: &Target) -> Result<()> {
        match self {
            Self::Csv(writer) => writer
                .write_record(cells.map(Option::unwrap_or_default))
                .map_err(|error| target.failure(&error)),
            Self::Parquet(writer) => writer.add(cells.map(|cell| cell.map(words::from_cell))),
        }
    }
}

/// The columns that hold the rows of both, with those that are new at the end.
fn joined(mut columns: Vec<Column>, more: &[Column]) -> Vec<Column> {
    for new in more {
        match columns.iter_mut().find(|column| column.name == new.name) {
            Some(column) => column.kind = column.kind.widened(new.kind),
            None => columns.push(new.clone()),
        }
    }
    columns
}
