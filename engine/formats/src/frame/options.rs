//! What a user may say of a table's file, how large it may be, and where its rows are.

use std::sync::Arc;

use crate::base::{Error, Limits, Result, Site, Source, words};
use crate::dates::Order;

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Of a workbook.
    pub sheet: Option<String>,
    /// The decimal mark.
    pub decimal: Option<char>,
    pub dates: Option<Order>,
    /// Columns that are kept as they were typed.
    pub text: Vec<String>,
    /// If given, every column but these, in any case, is kept so too.
    pub typed: Option<Vec<String>>,
}

impl ReadOptions {
    pub(crate) fn keeps_as_text(&self, heading: &str) -> bool {
        let lacks = |names: &Vec<String>| !names.iter().any(|name| name.eq_ignore_ascii_case(heading));
        self.text.iter().any(|name| name == heading) || self.typed.as_ref().is_some_and(lacks)
    }
}

pub(crate) fn require_room(name: &str, rows: usize, columns: usize, limits: &Limits) -> Result<()> {
    let fits = rows.saturating_mul(columns).saturating_mul(size_of::<f64>()) <= limits.memory_bytes();
    if fits && rows < i32::MAX as usize {
        return Ok(());
    }
    let size =
        format!("{} of {}", words::counted(rows as u64, "row"), words::counted(columns as u64, "column"));
    Err(Error::new(format!("`{name}` has {size}, which need more than {} MiB", limits.memory))
        .over_limit("memory", limits.memory))
}

/// The line of each row.
#[derive(Clone, Debug)]
pub struct RowSites {
    source: Arc<Source>,
    /// The first row, and each that is not on the line after the one before it.
    jumps: Vec<(usize, usize)>,
}

impl RowSites {
    pub(crate) fn new(source: Arc<Source>) -> Self {
        Self { source, jumps: Vec::new() }
    }

    #[inline]
    pub(crate) fn add(&mut self, row: usize, line: usize) {
        if self.jumps.last().is_none_or(|&(first, its_line)| its_line + row - first != line) {
            self.jumps.push((row, line));
        }
    }

    /// In a file that has no lines, rows count from 1.
    pub fn line(&self, row: usize) -> usize {
        let before = &self.jumps[..self.jumps.partition_point(|&(first, _)| first <= row)];
        before.last().map_or(row + 1, |&(first, line)| line + row - first)
    }

    pub fn site(&self, row: usize) -> Site {
        let line = self.line(row);
        Site { line, ..self.source.line(line) }
    }
}
