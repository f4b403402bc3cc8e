//! A column whose cells are all of one type, each in 4 or 8 bytes.

use std::hash::{BuildHasher, RandomState};

use super::slots::Slots;
use crate::base::{Value, words};
use crate::dates::Moment;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnType {
    /// Numbers, or nothing at all.
    Number,
    /// True or false.
    Boolean,
    /// Any text.
    Text,
    /// Dates, perhaps with times of day.
    Date,
}

impl ColumnType {
    /// `number`, `boolean`, `text` or `date`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Text => "text",
            Self::Date => "date",
        }
    }
}

/// Numbers, which are narrow until one does not fit. NaN stands for an empty cell.
#[derive(Clone, Debug)]
pub enum Cells {
    /// `i32::MIN` is empty.
    Narrow(Vec<i32>),
    Wide(Vec<f64>),
}

impl Cells {
    pub fn with_capacity(rows: usize) -> Self {
        Self::Narrow(Vec::with_capacity(rows))
    }

    #[inline(always)]
    pub fn push(&mut self, number: f64) {
        match self {
            // There is one zero and one NaN, so that equal tables have equal bytes.
            Self::Wide(cells) => cells.push(if number.is_nan() { f64::NAN } else { number + 0.0 }),
            Self::Narrow(cells) if number.is_nan() => cells.push(i32::MIN),
            Self::Narrow(cells) if f64::from((number as i32).max(-i32::MAX)) == number => {
                cells.push(number as i32)
            }
            Self::Narrow(cells) => {
                let capacity = cells.capacity();
                self.widen(capacity, number);
            }
        }
    }

    #[cold]
    fn widen(&mut self, capacity: usize, next: f64) {
        let mut wide = Vec::with_capacity(capacity);
        wide.extend(self.iter().chain([next]));
        *self = Self::Wide(wide);
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match self {
            Self::Wide(cells) => cells[row],
            Self::Narrow(cells) if cells[row] == i32::MIN => f64::NAN,
            Self::Narrow(cells) => cells[row].into(),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Narrow(cells) => cells.len(),
            Self::Wide(cells) => cells.len(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.count()).map(|row| self.get(row))
    }
}

impl FromIterator<f64> for Cells {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        let numbers = numbers.into_iter();
        let mut cells = Self::with_capacity(numbers.size_hint().0);
        numbers.for_each(|number| cells.push(number));
        cells
    }
}

/// Different texts, end to end, numbered in the order in which they were met.
#[derive(Clone, Debug)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
    slots: Slots,
    /// Random, so that no file can be made to fill one slot.
    seed: u64,
}

impl Default for Texts {
    fn default() -> Self {
        Self {
            joined: String::new(),
            ends: Vec::new(),
            slots: Slots::with_room_for(0),
            seed: RandomState::new().hash_one(0),
        }
    }
}

impl Texts {
    #[inline]
    pub fn get(&self, code: u32) -> &str {
        let start = code.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.joined[start..self.ends[code as usize]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len() as u32).map(|code| self.get(code))
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The standard hasher is slow on short texts.
    #[inline]
    fn hash(&self, text: &str) -> u64 {
        text.as_bytes().chunks(8).fold(self.seed ^ text.len() as u64, |hash, chunk| {
            let word = chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            (product >> 64) as u64 ^ product as u64
        })
    }

    pub fn code_of(&self, text: &str) -> Option<u32> {
        self.slots.find(self.hash(text), |code| self.get(code) == text)
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        let hash = self.hash(text);
        if let Some(code) = self.slots.find(hash, |code| self.get(code) == text) {
            return code;
        }
        if !self.slots.has_room_for(self.ends.len() + 1) {
            let mut slots = Slots::with_room_for(self.ends.len() + 1);
            for (code, known) in (0..).zip(self.iter()) {
                slots.find_or_add(self.hash(known), code, |_| false);
            }
            self.slots = slots;
        }
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
        self.slots.find_or_add(hash, self.ends.len() as u32 - 1, |_| false)
    }
}

#[derive(Clone, Debug)]
pub struct TypedColumn {
    pub name: String,
    pub kind: ColumnType,
    /// A truth is 0 or 1, a date is days since 1970, and a text is its number among `texts`.
    pub cells: Cells,
    pub texts: Texts,
}

impl TypedColumn {
    pub fn new(name: &str, kind: ColumnType, cells: Cells) -> Self {
        Self { name: name.to_owned(), kind, cells, texts: Texts::default() }
    }

    #[inline]
    pub(crate) fn push_text(&mut self, text: &str) {
        self.cells.push(if text.is_empty() { f64::NAN } else { self.texts.intern(text).into() });
    }

    /// A date is given as its ISO text.
    pub fn value(&self, row: usize) -> Value {
        match (self.kind, self.cells.get(row)) {
            (_, cell) if cell.is_nan() => Value::Nil,
            (ColumnType::Number, number) => Value::Number(number),
            (ColumnType::Boolean, bit) => Value::Boolean(bit != 0.0),
            (ColumnType::Text, code) => Value::Text(self.texts.get(code as u32).into()),
            (ColumnType::Date, days) => Value::Text(Moment::of_days(days).to_string().into()),
        }
    }

    /// A cell as people read it.
    pub fn shown(&self, row: usize) -> String {
        match self.value(row) {
            Value::Nil => String::new(),
            Value::Number(number) => words::number(number),
            Value::Text(text) => text.into(),
            other => other.to_string(),
        }
    }

    /// What a cell that holds this text has among `cells`.
    pub fn cell_of_text(&self, text: &str) -> Option<f64> {
        match self.kind {
            ColumnType::Text => self.texts.code_of(text).map(f64::from),
            ColumnType::Date => Moment::parse(text).map(Moment::days),
            _ => None,
        }
    }
}
