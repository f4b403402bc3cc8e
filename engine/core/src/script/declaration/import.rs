//! Reading what an importer made of a file.

use serde_json::Value as Json;

use super::entry::Entry;
use crate::base::{Error, Result, Source, words};

const DEEPEST: usize = 12;

/// One value for a scenario.
pub struct Imported {
    /// As for `--set`.
    pub path: String,
    pub value: Json,
    /// The line of the imported file that it comes from.
    pub line: usize,
}

/// `outcome` is what `lua/importing.lua` gives.
pub fn read(outcome: &Entry<'_>, file: &Source) -> Result<Vec<Imported>> {
    let line = |entry: &Entry<'_>| entry.part("line").number().map_or(1, |line| line as usize);
    if let Some(failure) = outcome.get("failure") {
        let message = words::printable(&failure.part("message").text()?);
        let choices = failure.part("choices").items().iter().map(Entry::text).collect::<Result<Vec<_>>>()?;
        let word = message.split('`').nth(1).unwrap_or_default().to_owned();
        return Err(Error::new(message).at(file.line(line(&failure))).suggest(&word, choices));
    }
    let setting = |entry: &Entry<'_>| {
        Ok(Imported {
            path: entry.part("path").text()?,
            value: entry.part("value").json(DEEPEST)?,
            line: line(entry),
        })
    };
    outcome.part("settings").items().iter().map(setting).collect()
}
