//! A value that is typed as YAML.

use faunarium::{Source, yaml};
use serde_json::Value as Json;

/// What was typed, as YAML if it can be, and otherwise as text.
pub fn parse_typed(typed: &str) -> Json {
    yaml::read(&Source { name: String::new(), text: typed.to_owned() })
        .ok()
        .filter(|value| !value.is_null())
        .unwrap_or(typed.into())
}
