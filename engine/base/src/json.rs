//! A value as JSON, and as a table's cell.

use std::collections::HashSet;
use std::fmt;

use serde_json::Value as Json;

use crate::{Value, words};

impl Value {
    /// An agent is its id, and a vec a list. An infinity is null, since this type has no such number.
    pub fn json(&self) -> Json {
        match self {
            Self::Nil => Json::Null,
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
            Self::Number(number) => (*number).into(),
            Self::Boolean(truth) => (*truth).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Vec(vector) => vector.to_array().map(|part| Self::Number(part).json()).into(),
            Self::Agent(agent) => agent.id.into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Map(entries) => keyed(entries).map(|(key, value)| (key, value.json())).collect(),
        }
    }
}

/// A key of JSON is text. Where 1, "1" and agent 1 would be one key, a map's keys show their types.
fn keyed(entries: &[(Value, Value)]) -> impl Iterator<Item = (String, &Value)> {
    let plain = |key: &Value| key.number().map_or_else(|| key.to_string(), words::number);
    let mut seen = HashSet::new();
    let collide = !entries.iter().all(|(key, _)| seen.insert(plain(key)));
    entries.iter().map(move |(key, value)| match key {
        Value::Text(text) if collide => (format!("'{text}'"), value),
        Value::Agent(agent) if collide => (format!("#{}", agent.id), value),
        _ => (plain(key), value),
    })
}

fn is_negative_zero(number: f64) -> bool {
    number == 0.0 && number.is_sign_negative()
}

/// JSON text from which every number reads back as it was.
struct Exact<'a>(&'a Value);

impl fmt::Display for Exact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[Value]| items.iter().map(|item| Exact(item).to_string()).collect::<Vec<_>>();
        match self.0 {
            Value::Number(f64::INFINITY) => f.write_str("1e999"),
            Value::Number(f64::NEG_INFINITY) => f.write_str("-1e999"),
            Value::Number(number) if is_negative_zero(*number) => f.write_str("-0.0"),
            Value::Vec(vector) => write!(f, "[{}]", list(&vector.to_array().map(Value::Number)).join(",")),
            Value::List(items) => write!(f, "[{}]", list(items).join(",")),
            Value::Map(entries) => {
                let entry = |(key, value)| format!("{}:{}", Json::String(key), Exact(value));
                write!(f, "{{{}}}", keyed(entries).map(entry).collect::<Vec<_>>().join(","))
            }
            plain => write!(f, "{}", plain.json()),
        }
    }
}

/// As in a table's cell: an agent is its id, and what has parts is JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => Ok(()),
            Self::Number(number) if is_negative_zero(*number) => f.write_str("-0"),
            Self::Number(number) => f.write_str(&words::number(*number)),
            Self::Text(text) => f.write_str(text),
            _ => Exact(self).fmt(f),
        }
    }
}
