//! Reading a table that an earlier run wrote.

use std::path::{Path, PathBuf};

use faunarium_base::{Error, Result, words};
use faunarium_formats::{Cell, CellType, WholeRows, parquet};

/// Cells as CSV has them: a user's text has been through [`words::as_text`].
pub type Row = Vec<Cell>;

pub struct StoredTable {
    path: PathBuf,
    pub headings: Vec<String>,
    rows: Rows,
    rows_read: u64,
}

enum Rows {
    Csv(Box<WholeRows>),
    Parquet(Box<parquet::Reader>),
}

/// The first rows of a table, which stay when more are written.
#[derive(Clone, Copy)]
pub struct Kept {
    pub rows: u64,
    /// Where they end, in a CSV file.
    pub bytes: Option<u64>,
    /// The latest tick of the rows that do not stay.
    pub last_dropped: u64,
}

impl Kept {
    pub const ALL: Self = Self { rows: u64::MAX, bytes: None, last_dropped: 0 };
}

impl StoredTable {
    /// Its first bytes decide the format, since the first release wrote CSV under any name.
    pub fn open(path: &Path) -> Result<Self> {
        let (headings, rows) = if parquet::is_parquet(path) {
            let reader = parquet::Reader::open(path).map_err(refused)?;
            (reader.columns.iter().map(|column| column.name.clone()).collect(), Rows::Parquet(reader.into()))
        } else {
            let mut rows = WholeRows::open(path)?;
            let headings = rows.next().transpose()?.unwrap_or_default();
            (headings.iter().map(|cell| words::from_cell(cell).to_owned()).collect(), Rows::Csv(rows.into()))
        };
        Ok(Self { path: path.to_owned(), headings, rows, rows_read: 0 })
    }

    /// None in CSV.
    pub fn type_of(&self, column: usize) -> Option<CellType> {
        match &self.rows {
            Rows::Csv(_) => None,
            Rows::Parquet(reader) => Some(reader.columns[column].kind),
        }
    }

    pub fn begins_with(&self, headings: &[&str]) -> bool {
        self.headings.iter().take(headings.len()).eq(headings)
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        self.rows_read += 1;
        Ok(match &mut self.rows {
            Rows::Csv(rows) => {
                let cell = |cell: &str| (!cell.is_empty()).then(|| cell.to_owned());
                rows.next().transpose()?.map(|row| row.iter().map(cell).collect())
            }
            Rows::Parquet(reader) => reader.next().transpose().map_err(refused)?.map(|mut row| {
                let cells = row.iter_mut().zip(&reader.columns);
                for (cell, _) in cells.filter(|(_, column)| column.kind == CellType::Text) {
                    *cell = cell.as_deref().map(|text| words::as_text(text).into_owned());
                }
                row
            }),
        })
    }

    /// Finds the rows from before the tick `resumed`, which must come first.
    ///
    /// `tick_of` gives `u64::MAX` for a row that has none, and nothing for a row that is damaged.
    pub fn rows_before(&mut self, resumed: u64, mut tick_of: impl FnMut(Row) -> Option<u64>) -> Result<Kept> {
        let mut kept = Kept { rows: 0, bytes: None, last_dropped: 0 };
        let mut is_past = false;
        while let Some(row) = self.next_row()? {
            match Some(row).filter(|row| row.len() == self.headings.len()).and_then(&mut tick_of) {
                Some(tick) if tick < resumed && is_past => return Err(self.damaged("is out of order")),
                Some(tick) if tick < resumed => {
                    kept.rows += 1;
                    kept.bytes = if let Rows::Csv(rows) = &self.rows { Some(rows.end()) } else { None };
                }
                Some(u64::MAX) => is_past = true,
                Some(tick) => (is_past, kept.last_dropped) = (true, kept.last_dropped.max(tick)),
                None if is_past => {}
                None => return Err(self.damaged("is damaged")),
            }
        }
        Ok(kept)
    }

    /// For a table of this run that does not reach the tick at which it resumes.
    pub fn has_a_gap(&self, resumed: u64) -> Error {
        let message = format!("`{}` lacks rows from before tick {resumed}", self.path.display());
        refused(Error::new(message).note("it has been cut short, or the run went on for a while without it"))
    }

    fn damaged(&self, how: &str) -> Error {
        let place = match &self.rows {
            Rows::Csv(rows) => format!("line {}", rows.line()),
            Rows::Parquet(_) => format!("row {}", self.rows_read),
        };
        refused(Error::new(format!("{place} of `{}` {how}", self.path.display())))
    }
}

fn refused(error: Error) -> Error {
    error.note("nothing was changed; name another file for the rows from here on, or use a whole copy")
}

pub fn text(cell: &Cell) -> &str {
    cell.as_deref().unwrap_or_default()
}

pub fn whole(cell: &Cell) -> Option<u64> {
    text(cell).parse().ok()
}
