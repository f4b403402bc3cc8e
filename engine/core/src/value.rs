//! Values as a program sees them, with nothing of how the engine stores them.

use std::fmt;

use crate::base::{self, AgentRef};

/// What a field or a parameter holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A reference to nobody.
    #[default]
    Nil,
    /// Any number. Lua has no other kind.
    Number(f64),
    /// True or false.
    Boolean(bool),
    /// Text.
    Text(String),
    /// x, y and z.
    Vec([f64; 3]),
    /// The id of an agent, which may have died.
    Agent(u64),
    /// Plain values or records, in order. A record is a map with text keys.
    List(Vec<Value>),
    /// Keys with their values: numbers first, then text, then agents.
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A number, or true and false as 1 and 0.
    pub fn quantity(&self) -> Option<f64> {
        match self {
            Self::Boolean(truth) => Some((*truth).into()),
            other => other.number(),
        }
    }

    /// As `--json` writes it: an agent is its id, and a vec a list.
    pub fn json(&self) -> serde_json::Value {
        self.stored().json()
    }

    pub(crate) fn of(stored: &base::Value) -> Self {
        let entry = |(key, value): &(base::Value, base::Value)| (Self::of(key), Self::of(value));
        match stored {
            base::Value::Nil => Self::Nil,
            base::Value::Number(number) => Self::Number(*number),
            base::Value::Boolean(truth) => Self::Boolean(*truth),
            base::Value::Text(text) => Self::Text(text.to_string()),
            base::Value::Vec(vector) => Self::Vec(vector.to_array()),
            base::Value::Agent(agent) => Self::Agent(agent.id),
            base::Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            base::Value::Map(entries) => Self::Map(entries.iter().map(entry).collect()),
        }
    }

    /// Only for writing out: a reference has no row.
    fn stored(&self) -> base::Value {
        let entry = |(key, value): &(Self, Self)| (key.stored(), value.stored());
        match self {
            Self::Nil => base::Value::Nil,
            Self::Number(number) => base::Value::Number(*number),
            Self::Boolean(truth) => base::Value::Boolean(*truth),
            Self::Text(text) => base::Value::Text(text.into()),
            Self::Vec(parts) => base::Value::Vec((*parts).into()),
            Self::Agent(id) => base::Value::Agent(AgentRef { row: 0, id: *id }),
            Self::List(items) => base::Value::List(items.iter().map(Self::stored).collect::<Vec<_>>().into()),
            Self::Map(entries) => base::Value::map(entries.iter().map(entry).collect()),
        }
    }
}

/// As in a table's cell: an agent is its id, and what has parts is JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stored().fmt(f)
    }
}
