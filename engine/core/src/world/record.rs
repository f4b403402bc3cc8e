//! The declared fields of one agent, or of the world.

use crate::base::{Stream, Value};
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
        kind.read(self.words, self.heap_values, slot)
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
        FieldType::write(value, self.words, self.heap_values, field.slot);
    }
}
