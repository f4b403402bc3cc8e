//! A look at a table's file before a scenario names it.

use std::path::Path;
use std::sync::Arc;

use crate::base::{Limits, Result};
use crate::formats::frame::{Frame, ReadOptions};
use crate::scenario::{self, Library};

/// A table's headings, up to `rows` of its first rows, and how many it has in all.
///
/// The cells are as a scenario would read them, so a file that one would refuse is an error here too.
pub fn preview_table(path: impl AsRef<Path>, rows: usize) -> Result<(Vec<String>, Vec<Vec<String>>, usize)> {
    let (path, limits) = (path.as_ref(), Limits::default());
    let real = dunce::canonicalize(path).map_err(|error| scenario::unreadable(path, &error))?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let source = Arc::new(Library::locate(&real, limits)?.table(&name)?);
    let (frame, _) = Frame::read(&source, &ReadOptions::default(), &limits, &mut Vec::new())?;

    let headings = frame.columns.iter().map(|column| column.name.clone()).collect();
    let cells = |row| frame.columns.iter().map(|column| column.shown(row)).collect();
    Ok((headings, (0..rows.min(frame.rows)).map(cells).collect(), frame.rows))
}
