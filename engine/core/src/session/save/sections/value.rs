//! A field's value as sections hold it. A reference is an id, and finds its new row when it is read.

use serde::{Deserialize, Serialize};

use crate::base::{self, AgentRef, Row, Vec3};
use crate::schema::{Field, FieldType, Layout};
use crate::session::save::archive::{Checked, Fault, require};
use crate::world::Agents;

/// The row of an agent that has gone. No table is so long.
const GONE: Row = i32::MAX as Row;

// These go by position: add new variants at the end, and change none.
#[derive(Serialize, Deserialize)]
pub enum Value {
    Plain(Plain),
    List(Vec<Plain>),
    Map(Vec<(Plain, Plain)>),
    /// Only for those that hold a record.
    Records(Vec<Item>),
    KeyedRecords(Vec<(Plain, Item)>),
}

#[derive(Serialize, Deserialize)]
pub enum Item {
    Plain(Plain),
    Record(Vec<(String, Plain)>),
}

#[derive(Serialize, Deserialize)]
pub enum Plain {
    Nil,
    Number(f64),
    Boolean(bool),
    Text(String),
    Vec([f64; 3]),
    Agent(u64),
}

pub fn require_fields<T>(layout: &Layout, saved: &[(String, T)]) -> Checked<()> {
    require(layout.names().eq(saved.iter().map(|(name, _)| name)), "its fields are not its scripts'")
}

impl Value {
    pub fn capture(value: &base::Value) -> Self {
        let entry = |(key, value): &(base::Value, base::Value)| (Plain::capture(key), Plain::capture(value));
        let is_record = |item: &base::Value| matches!(item, base::Value::Map(_));
        match value {
            base::Value::List(items) if items.iter().any(is_record) => {
                Self::Records(items.iter().map(Item::capture).collect())
            }
            base::Value::Map(entries) if entries.iter().any(|entry| is_record(&entry.1)) => {
                Self::KeyedRecords(
                    entries.iter().map(|(key, item)| (Plain::capture(key), Item::capture(item))).collect(),
                )
            }
            base::Value::List(items) => Self::List(items.iter().map(Plain::capture).collect()),
            base::Value::Map(entries) => Self::Map(entries.iter().map(entry).collect()),
            other => Self::Plain(Plain::capture(other)),
        }
    }

    pub fn restore(self, agents: &Agents) -> Checked<base::Value> {
        match self {
            Self::Plain(plain) => plain.restore(agents),
            Self::List(items) => {
                let items = items.into_iter().map(|item| item.restore_item(agents));
                Ok(base::Value::List(items.collect::<Checked<_>>()?))
            }
            Self::Map(entries) => restore_map(entries, agents, Plain::restore_item),
            Self::Records(items) => {
                let items = items.into_iter().map(|item| item.restore(agents));
                Ok(base::Value::List(items.collect::<Checked<_>>()?))
            }
            Self::KeyedRecords(entries) => restore_map(entries, agents, Item::restore),
        }
    }

    pub fn restore_for(self, field: &Field, agents: &Agents) -> Checked<base::Value> {
        let value = self.restore(agents)?;
        let alleles = field.gene.as_ref().filter(|gene| gene.role == crate::schema::Role::Alleles);
        require(alleles.is_none_or(|gene| gene.check_form("", &value).is_ok()), "a gene lacks its alleles")?;
        require(FieldType::of(&value) == field.kind, "a field holds the wrong type").map(|()| value)
    }
}

fn restore_map<T>(
    entries: Vec<(Plain, T)>,
    agents: &Agents,
    restore: fn(T, &Agents) -> Checked<base::Value>,
) -> Checked<base::Value> {
    let are_keys =
        entries.iter().all(|(key, _)| matches!(key, Plain::Number(_) | Plain::Text(_) | Plain::Agent(_)));
    let entry = |(key, value): (Plain, T)| Ok((key.restore_item(agents)?, restore(value, agents)?));
    let entries: Vec<_> = entries.into_iter().map(entry).collect::<Checked<_>>()?;
    let is_sorted = entries.is_sorted_by(|a, b| a.0.key_order(&b.0).is_lt());
    require(are_keys && is_sorted, "a map's keys are wrong")?;
    Ok(base::Value::Map(entries.into()))
}

impl Item {
    fn capture(item: &base::Value) -> Self {
        let base::Value::Map(parts) = item else { return Self::Plain(Plain::capture(item)) };
        Self::Record(parts.iter().map(|(name, value)| (name.to_string(), Plain::capture(value))).collect())
    }

    fn restore(self, agents: &Agents) -> Checked<base::Value> {
        match self {
            Self::Plain(plain) => plain.restore_item(agents),
            Self::Record(parts) => {
                let parts = parts.into_iter().map(|(name, value)| (Plain::Text(name), value));
                restore_map(parts.collect(), agents, Plain::restore_item)
            }
        }
    }
}

impl Plain {
    fn capture(value: &base::Value) -> Self {
        match value {
            base::Value::Number(number) => Self::Number(*number),
            base::Value::Boolean(truth) => Self::Boolean(*truth),
            base::Value::Text(text) => Self::Text(text.to_string()),
            base::Value::Vec(vector) => Self::Vec(vector.to_array()),
            base::Value::Agent(agent) => Self::Agent(agent.id),
            base::Value::Nil | base::Value::List(_) | base::Value::Map(_) => Self::Nil,
        }
    }

    fn restore(self, agents: &Agents) -> Checked<base::Value> {
        match self {
            Self::Nil => Ok(base::Value::Nil),
            Self::Boolean(truth) => Ok(base::Value::Boolean(truth)),
            Self::Text(text) => Ok(base::Value::Text(text.into())),
            Self::Number(number) if !number.is_nan() => Ok(base::Value::Number(number)),
            Self::Vec(parts) if Vec3::from(parts).is_finite() => Ok(base::Value::Vec(parts.into())),
            Self::Agent(id) if (1..agents.next_id()).contains(&id) => {
                Ok(base::Value::Agent(AgentRef { id, row: agents.find(id).unwrap_or(GONE) }))
            }
            _ => Err(Fault::Damaged("a value is impossible")),
        }
    }

    fn restore_item(self, agents: &Agents) -> Checked<base::Value> {
        require(!matches!(self, Self::Nil), "a list or map has a hole")?;
        self.restore(agents)
    }
}
