//! Reading what an importer made of a file.

use serde_json::Value as Json;

use super::entry::Entry;
use crate::base::{Error, Result, Site, Source, words};

const DEEPEST: usize = 12;

/// One value for a scenario.
pub struct Imported {
    /// As for `--set`.
    pub path: String,
    pub value: Json,
    /// Where in the imported file it comes from.
    pub site: Site,
}

/// `outcome` is what `lua/importing.lua` gives.
pub fn read(outcome: &Entry<'_>, file: &Source) -> Result<Vec<Imported>> {
    let site = |entry: &Entry<'_>| file.line(entry.part("line").number().map_or(1, |line| line as usize));
    if let Some(failure) = outcome.get("failure") {
        let message = words::printable(&failure.part("message").text()?);
        let choices = failure.part("choices").items().iter().map(Entry::text).collect::<Result<Vec<_>>>()?;
        let word = message.split('`').nth(1).unwrap_or_default().to_owned();
        return Err(Error::new(message).at(site(&failure)).suggest(&word, choices));
    }
    let setting = |entry: &Entry<'_>| {
        Ok(Imported {
            path: entry.part("path").text()?,
            value: entry.part("value").json(DEEPEST)?,
            site: site(entry),
        })
    };
    outcome.part("settings").items().iter().map(setting).collect()
}
