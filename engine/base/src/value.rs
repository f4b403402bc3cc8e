//! Anything that a field or a parameter can hold.

use std::cmp::Ordering;

use smol_str::SmolStr;

use crate::{Items, Row, Vec3};

/// An agent, dead or alive. The row is only a shortcut: it counts while it still holds this id.
#[derive(Clone, Copy, Debug)]
pub struct AgentRef {
    pub row: Row,
    pub id: u64,
}

impl PartialEq for AgentRef {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

// Lua reads these in place, and knows each case by its first byte.
#[repr(u8)]
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Number(f64),
    Boolean(bool),
    Text(SmolStr),
    Vec(Vec3),
    Agent(AgentRef),
    List(Items<Value>),
    /// Sorted by [`Value::key_order`].
    Map(Items<(Value, Value)>),
}

impl Value {
    #[inline]
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// A number, or a truth as 1 or 0.
    #[inline]
    pub fn quantity(&self) -> Option<f64> {
        match self {
            Self::Boolean(truth) => Some((*truth).into()),
            other => other.number(),
        }
    }

    /// The order of a map's keys: numbers, then text, then agents by id.
    #[inline(always)]
    pub fn key_order(&self, other: &Self) -> Ordering {
        let rank = |key: &Self| match key {
            Self::Number(_) => 0,
            Self::Text(_) => 1,
            _ => 2,
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Agent(a), Self::Agent(b)) => a.id.cmp(&b.id),
            _ => rank(self).cmp(&rank(other)),
        }
    }

    /// A map from entries in any order.
    pub fn map(mut entries: Vec<(Value, Value)>) -> Self {
        entries.sort_by(|a, b| a.0.key_order(&b.0));
        Self::Map(entries.into())
    }

    /// For messages: `the text "ten"`.
    pub fn described(&self) -> String {
        match self {
            Self::Nil => "nil".into(),
            Self::Number(_) => format!("the number {self}"),
            Self::Boolean(_) => self.to_string(),
            Self::Text(text) => format!("the text {text:?}"),
            Self::Vec(_) => "a vec".into(),
            Self::Agent(_) => "an agent".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
        }
    }

    /// Roughly the bytes that this value holds outside itself.
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        let item = |value: &Self| size_of::<Self>() + value.heap_bytes();
        match self {
            Self::Text(text) if text.is_heap_allocated() => text.len(),
            Self::List(items) => items.iter().map(item).sum(),
            Self::Map(entries) => entries.iter().map(|(key, value)| item(key) + item(value)).sum(),
            _ => 0,
        }
    }
}

/// Adds up the memory that values take, where what they share counts once.
#[derive(Default)]
pub struct HeapCounter {
    seen: std::collections::HashSet<usize>,
    bytes: usize,
}

impl HeapCounter {
    pub fn add(&mut self, value: &Value) {
        match value {
            Value::Text(text) if text.is_heap_allocated() && self.seen.insert(text.as_ptr().addr()) => {
                self.bytes += text.len()
            }
            Value::List(items) if self.is_new(items) => {
                self.bytes += size_of_val(&items[..]);
                items.iter().for_each(|item| self.add(item));
            }
            Value::Map(entries) if self.is_new(entries) => {
                self.bytes += size_of_val(&entries[..]);
                entries.iter().flat_map(|(key, item)| [key, item]).for_each(|part| self.add(part));
            }
            _ => {}
        }
    }

    fn is_new<T>(&mut self, shared: &[T]) -> bool {
        !shared.is_empty() && self.seen.insert(shared.as_ptr().addr())
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
