//! What a user may say of a table's file, how large it may be, and where its rows are.

use std::sync::Arc;

use crate::base::{Error, Limits, Result, Site, Source, words};
use crate::dates::Order;
use crate::yaml::At;

const MOST_SKIPPED: f64 = 1e6;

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
    /// Lines that are left out, from 1, or from -1 for the last.
    pub skip: Vec<i64>,
    /// Numbers that stand for no value. None has the usual ones warned of.
    pub no_data: Option<Vec<f64>>,
}

impl ReadOptions {
    /// Reads the `skip` and `no_data` of whatever names a table.
    pub fn with_omissions(self, at: &At<'_>) -> Result<Self> {
        let (skip, no_data) = (at.key("skip"), at.key("no_data"));
        let is_line = |line: f64| line.fract() == 0.0 && line.abs() <= MOST_SKIPPED;
        let line =
            |at: &At<'_>| at.number_that(is_line, "a count of first lines, or a list such as [1, 3, -1]");
        let lines = skip.one_or_many().iter().map(line).collect::<Result<Vec<_>>>()?;
        let lines = lines.into_iter().flatten().map(|line| line as i64);
        let skip = match skip.number() {
            Ok(Some(count)) if count < 0.0 => (count as i64..0).collect(),
            Ok(Some(count)) => (1..=count as i64).collect(),
            _ => lines.collect(),
        };
        let codes = no_data.one_or_many().iter().map(At::number).collect::<Result<Vec<_>>>()?;
        let no_data = no_data.is_present().then(|| codes.into_iter().flatten().collect());
        Ok(Self { skip, no_data, ..self })
    }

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
