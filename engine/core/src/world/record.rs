//! The declared fields of one agent, or of the world.

use crate::base::{AgentRef, Stream, Value, Vec3};
use crate::schema::{Field, FieldType};

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub words: &'a [f64],
    pub heap_values: &'a [Value],
}

pub struct RecordMut<'a> {
    pub words: &'a mut [f64],
    pub heap_values: &'a mut [Value],
}

impl Record<'_> {
    pub fn get(&self, field: &Field) -> Value {
        self.read(field.kind, field.slot)
    }

    #[inline]
    pub fn read(&self, kind: FieldType, slot: usize) -> Value {
        match kind {
            FieldType::Number => Value::Number(self.words[slot]),
            FieldType::Boolean => Value::Boolean(self.words[slot] != 0.0),
            FieldType::Vec => Value::Vec(Vec3::from_slice(&self.words[slot..])),
            FieldType::Ref => match self.words[slot + 1] as u64 {
                0 => Value::Nil,
                id => Value::Agent(AgentRef { row: self.words[slot] as u32, id }),
            },
            FieldType::Text | FieldType::List | FieldType::Map => self.heap_values[slot].clone(),
        }
    }
}

impl RecordMut<'_> {
    /// Gives a field its starting value. Most are plain numbers, which need no `Value`.
    #[inline(always)]
    pub fn start(&mut self, field: &Field, stream: &mut Stream) {
        match field.start.sample_number(stream) {
            Some(number) => {
                self.words[field.slot] = field.gene.as_ref().map_or(number, |gene| gene.nearest(number))
            }
            None => self.set(field, field.draw(stream)),
        }
    }

    /// The value must be of the field's type.
    #[inline]
    pub fn set(&mut self, field: &Field, value: Value) {
        let slot = field.slot;
        match value {
            Value::Number(number) => self.words[slot] = number,
            Value::Boolean(truth) => self.words[slot] = f64::from(truth),
            Value::Vec(vector) => vector.write_to_slice(&mut self.words[slot..]),
            Value::Nil => self.words[slot..slot + 2].fill(0.0),
            Value::Agent(AgentRef { row, id }) => {
                self.words[slot..slot + 2].copy_from_slice(&[row.into(), id as f64]);
            }
            Value::Text(_) | Value::List(_) | Value::Map(_) => self.heap_values[slot] = value,
        }
    }
}
