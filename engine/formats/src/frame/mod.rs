//! A table with headings, from CSV, TSV, Parquet or a workbook, as columns that have types.

pub(crate) mod column;
mod from_text;
mod from_workbook;
pub(crate) mod inference;
mod omissions;
pub(crate) mod options;
mod sheets;
mod slots;

use std::sync::Arc;

pub use column::{Cells, ColumnType, TypedColumn};
pub use options::{ReadOptions, RowSites};
pub use sheets::sheet_names;
pub use slots::Slots;

use crate::base::{Error, Limits, Result, Source, file_kind};
use crate::delimited::quoted;

const WORKBOOKS: [&str; 2] = ["an Excel workbook", "an OpenDocument spreadsheet"];
const PARQUET: &str = "a Parquet table";
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

#[derive(Clone, Debug)]
pub struct Frame {
    /// How messages name its file.
    pub file: String,
    pub rows: usize,
    pub columns: Vec<TypedColumn>,
}

/// A table's file as a model keeps it. Plain UTF-8 is not copied, since it may be large.
pub fn source(name: String, bytes: Vec<u8>) -> Result<Source> {
    match file_kind::of_binary(&name, &bytes) {
        Some(kind) if kind == PARQUET || WORKBOOKS.contains(&kind) => {
            return Ok(Source::binary(name, "", &bytes));
        }
        Some(kind) => {
            return Err(
                file_kind::mismatch(&name, kind, "a table").note("a table is CSV, TSV, Parquet or Excel")
            );
        }
        None => {}
    }
    if bytes.contains(&0) {
        return Ok(Source::decode(name, &bytes));
    }
    Ok(match String::from_utf8(with_unix_line_ends(bytes)) {
        Ok(mut text) => {
            text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
            Source { name, text }
        }
        Err(error) => Source::decode(name, error.as_bytes()),
    })
}

fn with_unix_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.contains(&b'\r') {
        let mut follows_return = false;
        bytes.retain_mut(|byte| {
            let is_kept = !(follows_return && *byte == b'\n');
            follows_return = *byte == b'\r';
            *byte = if follows_return { b'\n' } else { *byte };
            is_kept
        });
    }
    bytes
}

/// What [`source`] gave as CSV, for a [`Table`](crate::Table), which need not have headings.
pub fn as_text(source: &Arc<Source>, limits: &Limits, warnings: &mut Vec<Error>) -> Result<Source> {
    if !is_binary(source) {
        return Ok(Source::clone(source));
    }
    let bytes = source.bytes();
    if !bytes.starts_with(b"PAR1") {
        return from_workbook::as_text(&source.name, &bytes, None, warnings);
    }
    let options = ReadOptions { typed: Some(Vec::new()), ..ReadOptions::default() };
    let (frame, _) = Frame::read(source, &options, limits, warnings)?;
    let line = |cell: &dyn Fn(&TypedColumn) -> String| {
        frame.columns.iter().map(|column| quoted(&cell(column))).collect::<Vec<_>>().join(",") + "\n"
    };
    let mut text = line(&|column| column.name.clone());
    text.extend((0..frame.rows).map(|row| line(&|column| column.shown(row))));
    Ok(Source { name: frame.file, text })
}

/// Whether [`source`] found a file to be other than text.
pub fn is_binary(source: &Source) -> bool {
    source.text.starts_with("data:;base64,")
}

impl Frame {
    pub fn read(
        source: &Arc<Source>,
        options: &ReadOptions,
        limits: &Limits,
        warnings: &mut Vec<Error>,
    ) -> Result<(Self, RowSites)> {
        let name = &source.name;
        let kept = |text: &Arc<Source>| omissions::without_lines(text, &options.skip);
        let (mut columns, sites) = match is_binary(source).then(|| source.bytes()) {
            Some(bytes) if !bytes.starts_with(b"PAR1") => {
                let sheet = from_workbook::as_text(name, &bytes, options.sheet.as_deref(), warnings)?;
                from_text::read(&kept(&Arc::new(sheet)), options, limits, warnings)?
            }
            _ if options.sheet.is_some() => {
                return Err(Error::new(format!("`{name}` is no workbook, so it has no sheets")));
            }
            #[cfg(feature = "parquet")]
            Some(bytes) => crate::parquet::read_frame(name, bytes, options, limits, warnings)?,
            #[cfg(not(feature = "parquet"))]
            Some(_) => {
                return Err(Error::new(format!("`{name}` is {PARQUET}, which this build cannot read")));
            }
            None => from_text::read(&kept(source), options, limits, warnings)?,
        };
        for column in &mut columns {
            match &options.no_data {
                Some(codes) => omissions::empty_codes(column, codes),
                None => warnings.extend(omissions::likely_code(column, &sites)),
            }
        }
        let rows = columns.first().map_or(0, |column| column.cells.count());
        let frame = Self { file: name.clone(), rows, columns };
        warnings.extend(frame.has_row_of_totals().then(|| {
            Error::new("this looks like a row of totals, but is read as any other")
                .at(sites.site(rows - 1))
                .note("remove it; if it belongs, move it up")
        }));
        Ok((frame, sites))
    }

    /// Whether the last row begins with a word such as `Total`, which no other row has.
    fn has_row_of_totals(&self) -> bool {
        let Some(last) = self.rows.checked_sub(1).filter(|&last| last > 0) else { return false };
        let first_filled = self.columns.iter().find(|column| !column.cells.get(last).is_nan());
        first_filled.is_some_and(|column| {
            TOTALS.contains(&column.shown(last).trim_end_matches(':').to_lowercase().as_str())
                && column.cells.iter().position(|cell| cell == column.cells.get(last)) == Some(last)
        })
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// The same, or an error that offers the others.
    pub fn require(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            Error::new(format!("`{}` has no column `{name}`", self.file))
                .suggest(name, self.columns.iter().map(|column| &column.name))
        })
    }
}
