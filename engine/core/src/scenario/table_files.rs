//! Finding a table's file, and reading it as the scenario says.

use super::folder::checked;
use super::{Library, Loader, Request, spec};
use crate::base::{Limits, Result, Source};
use crate::formats::dates::Order;
use crate::formats::frame::{self, Frame, ReadOptions, RowSites};
use crate::formats::yaml::At;

impl Library {
    /// As [`Self::beside`], for a file that may be large, or no text.
    pub fn table(&mut self, file: &str) -> Result<Source> {
        match self.read_bytes(&self.home().clone(), &checked(file)?)? {
            Some((name, bytes)) if self.draft_files.iter().all(|draft| draft.name != name) => {
                frame::source(name, bytes)
            }
            _ => self.beside(file),
        }
    }
}

/// The texts of a key that holds one or several.
pub fn names(at: &At<'_>) -> Result<Vec<String>> {
    at.one_or_many()
        .iter()
        .map(|name| name.label()?.ok_or_else(|| name.wrong("a column's heading")))
        .collect()
}

/// `at` is an entry of `tables`.
pub fn options(at: &At<'_>) -> Result<ReadOptions> {
    let table: spec::Table = at.parse()?;
    let options = ReadOptions {
        sheet: at.key("sheet").label()?,
        decimal: table.decimal.map(|mark| match mark {
            spec::DecimalMark::Point => '.',
            spec::DecimalMark::Comma => ',',
        }),
        dates: table.dates.map(|order| match order {
            spec::DateOrder::DayFirst => Order::DayFirst,
            spec::DateOrder::MonthFirst => Order::MonthFirst,
        }),
        text: names(&at.key("text"))?,
        ..ReadOptions::default()
    };
    options.with_omissions(at)
}

/// `named` holds the file's name.
pub fn read(
    named: &At<'_>,
    options: &ReadOptions,
    loader: &mut Loader<'_>,
    limits: &Limits,
) -> Result<(Frame, RowSites)> {
    let name = named.text()?.ok_or_else(|| named.wrong("the name of a file"))?;
    let mut warnings = Vec::new();
    let outcome = loader
        .fetch(Request::Table(name.to_owned()))
        .and_then(|source| Frame::read(&source, options, limits, &mut warnings))
        .map_err(|error| error.at(named.site()));
    warnings.into_iter().for_each(|warning| named.warn(warning));
    outcome
}
