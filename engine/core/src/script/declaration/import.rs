//! Reading what an importer made of a file.

use serde_json::Value as Json;

use super::entry::Entry;
use crate::base::{Error, Result, Source, words};

const DEEPEST: usize = 12;
/// The keys of a scenario that hold a list, which may be empty.
const LIST_KEYS: [&str; 6] = ["agents", "events", "order", "plots", "stop", "where"];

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
        let choices =
            failure.part("choices").items().map(|choice| choice.text()).collect::<Result<Vec<_>>>()?;
        let word = message.split('`').nth(1).unwrap_or_default().to_owned();
        return Err(Error::new(message).at(file.line(line(&failure))).suggest(&word, choices));
    }
    let setting = |entry: Entry<'_>| {
        let (path, line) = (entry.part("path").text()?, line(&entry));
        let value = entry.part("value").json(DEEPEST).map_err(|error| {
            Error::new(format!("`{path}` cannot be set: {}", error.message())).at(file.line(line))
        })?;
        let key = path.rsplit('.').next().unwrap_or_default();
        Ok(Imported { value: with_empty_lists(key, value), path, line })
    };
    outcome.part("settings").items().map(setting).collect()
}

/// In Lua, an empty list is an empty map.
fn with_empty_lists(key: &str, value: Json) -> Json {
    match value {
        Json::Object(entries) if entries.is_empty() && LIST_KEYS.contains(&key) => Json::Array(Vec::new()),
        Json::Object(entries) => {
            entries.into_iter().map(|(key, value)| (key.clone(), with_empty_lists(&key, value))).collect()
        }
        Json::Array(items) => items.into_iter().map(|item| with_empty_lists("", item)).collect(),
        plain => plain,
    }
}
