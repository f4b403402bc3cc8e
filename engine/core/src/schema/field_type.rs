//! All that depends on a field's type: its names, storage, reading, writing, checking and hashing.
//!
//! `script/lua/field_types.lua` is the same for Lua.

use super::Digest;
use crate::base::{AgentRef, Error, Items, Result, Value, Vec3};

/// What a field holds.
// The hash of a world holds each type's number, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldType {
    /// A number that is never NaN.
    Number,
    /// True or false.
    Boolean,
    /// A vec of three finite numbers.
    Vec,
    /// An agent, or nil.
    Ref,
    /// UTF-8 text.
    Text,
    /// A list of plain values, and of records: maps of plain values under names.
    List,
    /// The same values, under keys that are numbers, text or agents.
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    /// So many numbers in the row, which Lua reads in place.
    Words(usize),
    /// A [`Value`] beside the row.
    Heap,
}

struct Properties {
    name: &'static str,
    /// For messages.
    described: &'static str,
    storage: Storage,
}

impl FieldType {
    /// Each at its own number.
    pub(crate) const ALL: &[Self] =
        &[Self::Number, Self::Boolean, Self::Vec, Self::Ref, Self::Text, Self::List, Self::Map];

    fn properties(self) -> Properties {
        let (name, described, storage) = match self {
            Self::Number => ("number", "a number", Storage::Words(1)),
            Self::Boolean => ("boolean", "true or false", Storage::Words(1)),
            Self::Vec => ("vec", "a vec", Storage::Words(3)),
            Self::Ref => ("ref", "an agent or nil", Storage::Words(2)),
            Self::Text => ("text", "text", Storage::Heap),
            Self::List => ("list", "a list", Storage::Heap),
            Self::Map => ("map", "a map", Storage::Heap),
        };
        Properties { name, described, storage }
    }

    /// The type of field that would hold this value.
    #[inline]
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Number(_) => Self::Number,
            Value::Boolean(_) => Self::Boolean,
            Value::Vec(_) => Self::Vec,
            Value::Nil | Value::Agent(_) => Self::Ref,
            Value::Text(_) => Self::Text,
            Value::List(_) => Self::List,
            Value::Map(_) => Self::Map,
        }
    }

    /// One word: `boolean`.
    pub(crate) fn name(self) -> &'static str {
        self.properties().name
    }

    /// For messages: `true or false`.
    pub(crate) fn described(self) -> &'static str {
        self.properties().described
    }

    pub(crate) fn storage(self) -> Storage {
        self.properties().storage
    }

    /// Whether it can be added up and sorted by. True counts as 1.
    #[inline]
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Boolean)
    }

    /// Whether `<` and `>` compare it. Every type has `==`.
    #[inline]
    pub(crate) fn is_ordered(self) -> bool {
        self == Self::Number
    }

    /// Whether it holds other values.
    #[inline]
    pub(crate) fn is_container(self) -> bool {
        matches!(self, Self::List | Self::Map)
    }

    /// Whether its first word is an agent's row, which must follow the agent if that is moved.
    pub(crate) fn starts_with_a_row(self) -> bool {
        self == Self::Ref
    }

    /// The type that a script declares by a function of its name, such as `list()`.
    pub(crate) fn with_constructor(name: &str) -> Option<Self> {
        [Self::Ref, Self::List, Self::Map].into_iter().find(|kind| kind.name() == name)
    }

    /// The default of a field that is declared by a constructor, given what was passed to that.
    pub(crate) fn constructed(self, name: &str, argument: Option<Result<Value>>) -> Result<Value> {
        if self == Self::Ref {
            return Ok(Value::Nil);
        }
        match argument.transpose()? {
            None => self.accept(name, Value::List(Items::new())),
            Some(Value::List(items)) if self == Self::Map => {
                let keys = (1..).map(|key| Value::Number(f64::from(key)));
                Ok(Value::map(keys.zip(items.to_vec()).collect()))
            }
            Some(value) => self.accept(name, value),
        }
    }

    /// Checks a value meant for `name`. A list of two or three numbers serves as a vec.
    pub(crate) fn accept(self, name: &str, value: Value) -> Result<Value> {
        if let (Self::Vec, Value::List(items)) = (self, &value) {
            match items.iter().map(Value::number).collect::<Option<Vec<f64>>>().as_deref() {
                Some(&[x, y]) => return Ok(Value::Vec(Vec3::new(x, y, 0.0))),
                Some(&[x, y, z]) => return Ok(Value::Vec(Vec3::new(x, y, z))),
                _ => {}
            }
        }
        match &value {
            Value::List(items) if self == Self::Map && items.is_empty() => Ok(Value::Map(Items::new())),
            _ if Self::of(&value) == self => Ok(value),
            _ => Err(Error::new(format!("`{name}` must be {}, not {}", self.described(), value.described()))),
        }
    }

    /// `slot` counts among the words or among the heap values, as the type is stored.
    #[inline]
    pub(crate) fn read(self, words: &[f64], heap_values: &[Value], slot: usize) -> Value {
        match self {
            Self::Number => Value::Number(words[slot]),
            Self::Boolean => Value::Boolean(words[slot] != 0.0),
            Self::Vec => Value::Vec(Vec3::from_slice(&words[slot..])),
            Self::Ref => match words[slot + 1] as u64 {
                0 => Value::Nil,
                id => Value::Agent(AgentRef { row: words[slot] as u32, id }),
            },
            Self::Text | Self::List | Self::Map => heap_values[slot].clone(),
        }
    }

    /// Stores a value so that its own type reads it back.
    #[inline]
    pub(crate) fn write(value: Value, words: &mut [f64], heap_values: &mut [Value], slot: usize) {
        match value {
            Value::Number(number) => words[slot] = number,
            Value::Boolean(truth) => words[slot] = f64::from(truth),
            Value::Vec(vector) => vector.write_to_slice(&mut words[slot..]),
            Value::Nil => words[slot..slot + 2].fill(0.0),
            Value::Agent(AgentRef { row, id }) => {
                words[slot..slot + 2].copy_from_slice(&[row.into(), id as f64]);
            }
            Value::Text(_) | Value::List(_) | Value::Map(_) => heap_values[slot] = value,
        }
    }

    /// Adds a value, with its type, to the hash of a world.
    pub(crate) fn hash(value: &Value, digest: &mut Digest) {
        digest.byte(Self::of(value) as u8);
        match value {
            Value::Nil => digest.whole(0),
            Value::Agent(agent) => digest.whole(agent.id),
            Value::Number(number) => digest.number(*number),
            Value::Boolean(truth) => digest.whole((*truth).into()),
            Value::Text(text) => digest.text(text),
            Value::Vec(vector) => digest.vector(*vector),
            Value::List(items) => {
                digest.whole(items.len() as u64);
                items.iter().for_each(|item| Self::hash(item, digest));
            }
            Value::Map(entries) => {
                digest.whole(entries.len() as u64);
                for (key, value) in entries.iter() {
                    Self::hash(key, digest);
                    Self::hash(value, digest);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(kind: FieldType) -> Value {
        match kind {
            FieldType::Number => Value::Number(2.5),
            FieldType::Boolean => Value::Boolean(true),
            FieldType::Vec => Value::Vec(Vec3::new(1.0, 2.0, 3.0)),
            FieldType::Ref => Value::Agent(AgentRef { row: 4, id: 5 }),
            FieldType::Text => Value::Text("word".into()),
            FieldType::List => Value::List(vec![Value::Number(1.0)].into()),
            FieldType::Map => Value::map(vec![(Value::Number(1.0), Value::Boolean(true))]),
        }
    }

    #[test]
    fn each_type_reads_back_what_it_wrote_within_its_storage() {
        for (number, &kind) in FieldType::ALL.iter().enumerate() {
            assert_eq!(kind as usize, number);
            assert_eq!(FieldType::of(&sample(kind)), kind);

            let (mut words, mut heap_values) = match kind.storage() {
                Storage::Words(count) => (vec![0.0; count], Vec::new()),
                Storage::Heap => (Vec::new(), vec![Value::Nil]),
            };
            FieldType::write(sample(kind), &mut words, &mut heap_values, 0);
            assert_eq!(kind.read(&words, &heap_values, 0), sample(kind));
        }
    }
}
