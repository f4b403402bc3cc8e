//! Rows of numbers, which Lua reads and writes in place.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use super::wide_records::{Starts, WideRecords, wide_species};
use super::{Record, RecordMut};
use crate::base::{Row, Value, Vec3, memory};
use crate::schema::Species;
use crate::space;

/// The start of every row. `script/shared.rs` declares it to Lua.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Header {
    pub position: Vec3,
    pub velocity: Vec3,
    /// 0 in a free row. This and `born` are whole numbers, kept as Lua keeps them.
    pub id: f64,
    pub born: f64,
    pub generation: u32,
    pub species: u16,
    pub alive: u16,
}

impl Header {
    #[inline(always)]
    pub fn whole_id(&self) -> u64 {
        // Adding 2^52 leaves it in the low bits. `as` would check its range first.
        const SHIFT: f64 = 4_503_599_627_370_496.0;
        (self.id + SHIFT).to_bits() ^ SHIFT.to_bits()
    }
}

pub const HEADER_WORDS: usize = size_of::<Header>() / size_of::<f64>();

/// A row of so many seldom lies across three lines of the cache.
const WORDS_IN_TWO_LINES: usize = 10;

/// Rows of one width: a header, then the declared fields, and heap values for what has no fixed size.
#[derive(Clone, Debug, Default)]
pub struct RowStore {
    words: Vec<f64>,
    heap_values: Vec<Value>,
    /// In 32 bits, so that the compiler knows that no row's start overflows.
    width: u32,
    heap_width: u32,
    wide: WideRecords,
}

impl RowStore {
    pub(super) fn new(species: &[Species]) -> Self {
        let sizes = species.iter().zip(wide_species(species)).map(|(species, is_wide)| match is_wide {
            true => (Starts::default().len(), 0),
            false => (species.layout.words, species.layout.heap_values),
        });
        let (words, heap_values) = sizes.fold((0, 0), |most, size| (size.0.max(most.0), size.1.max(most.1)));
        Self {
            width: (HEADER_WORDS + words) as u32,
            heap_width: heap_values as u32,
            wide: WideRecords::new(species),
            ..Self::default()
        }
    }

    /// Where Lua reads the rows. It changes when the store grows.
    #[inline]
    pub fn as_ptr(&self) -> *const f64 {
        self.words.as_ptr()
    }

    /// The same for writing.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut f64 {
        self.words.as_mut_ptr()
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    pub fn heap_values(&self) -> impl Iterator<Item = &Value> {
        self.heap_values.iter().chain(&self.wide.heap_values)
    }

    /// Those of one row, without any wide record.
    pub(super) fn row_bytes(&self) -> usize {
        self.width() * size_of::<f64>() + self.heap_width() * size_of::<Value>()
    }

    #[inline(always)]
    pub(super) fn has_wide_records(&self) -> bool {
        self.wide.is_used()
    }

    pub(super) fn bytes(&self) -> usize {
        (self.words.len() + self.wide.words.len()) * size_of::<f64>()
            + (self.heap_values.len() + self.wide.heap_values.len()) * size_of::<Value>()
    }

    /// Where Lua reads the wide records' words and heap values. Both change when the store grows.
    #[inline]
    pub fn wide_ptrs(&self) -> (*const f64, *const Value) {
        (self.wide.words.as_ptr(), self.wide.heap_values.as_ptr())
    }

    #[inline]
    pub fn wide_words_mut_ptr(&mut self) -> *mut f64 {
        self.wide.words.as_mut_ptr()
    }

    /// Whether a row's fields are among the wide records.
    #[inline(always)]
    pub(super) fn is_wide(&self, row: Row) -> bool {
        self.wide.is_used() && self.wide.holds(self.header(row).species.into())
    }

    /// What follows the header: the fields, or where a wide record starts.
    #[inline]
    pub(super) fn body(&self, row: Row) -> &[f64] {
        &self.words[self.ranges(row).0][HEADER_WORDS..]
    }

    fn wide_place(&self, row: Row) -> (usize, Starts) {
        (self.header(row).species.into(), [self.body(row)[0], self.body(row)[1]])
    }

    /// Readies a row whose header has been written.
    #[inline(always)]
    pub(super) fn occupy(&mut self, row: Row) {
        if self.is_wide(row) {
            let starts = self.wide.allocate(self.header(row).species.into());
            self.whole_row_mut(row).0[HEADER_WORDS..][..starts.len()].copy_from_slice(&starts);
        }
    }

    #[inline(always)]
    pub(super) fn vacate(&mut self, row: Row) {
        self.header_mut(row).id = 0.0;
        if self.is_wide(row) {
            let (species, starts) = self.wide_place(row);
            self.wide.free(species, starts);
        } else if self.heap_width > 0 {
            self.record_mut(row).heap_values.fill(Value::Nil);
        }
    }

    /// `first` comes before `later`.
    pub(super) fn swap(&mut self, first: Row, later: Row) {
        let ((words, heap_values), (later_words, later_heap_values)) =
            (self.ranges(first), self.ranges(later));
        swap_stretches(&mut self.words, words, later_words.start);
        swap_stretches(&mut self.heap_values, heap_values, later_heap_values.start);
    }

    #[inline]
    pub fn header(&self, row: Row) -> &Header {
        let start = row as usize * self.width();
        &bytemuck::cast_slice(&self.words[start..start + HEADER_WORDS])[0]
    }

    #[inline(always)]
    pub fn header_mut(&mut self, row: Row) -> &mut Header {
        let start = row as usize * self.width();
        &mut bytemuck::cast_slice_mut(&mut self.words[start..start + HEADER_WORDS])[0]
    }

    /// One number of a row, counted from the start of its header.
    #[inline]
    pub fn word(&self, row: Row, word: usize) -> f64 {
        self.words[row as usize * self.width() + word]
    }

    /// All the rows' numbers, from that word of the first.
    #[inline(always)]
    pub fn words_from(&self, word: usize) -> &[f64] {
        self.words.get(word..).unwrap_or_default()
    }

    #[inline]
    pub fn vector(&self, row: Row, word: usize) -> Vec3 {
        let start = row as usize * self.width() + word;
        Vec3::from_slice(&self.words[start..start + 3])
    }

    #[inline(always)]
    pub fn vector_sum(&self, rows: &[Row], word: usize) -> Vec3 {
        space::vector_sum(self.words_from(word), self.width(), rows)
    }

    /// The same for a field of a wide species, added in the same order.
    #[inline(never)]
    pub fn wide_vector_sum(&self, rows: &[Row], slot: usize) -> Vec3 {
        let starts: Vec<u32> = rows.iter().map(|&row| self.body(row)[0] as u32).collect();
        space::vector_sum(self.wide.words.get(slot..).unwrap_or_default(), 1, &starts)
    }

    /// Whether a row's two ends are all that there is to fetch.
    pub fn is_narrow(&self) -> bool {
        self.width() <= WORDS_IN_TWO_LINES && self.heap_width == 0
    }

    /// Starts to fetch them.
    #[inline(always)]
    pub fn prefetch_ends(&self, row: Row) {
        memory::prefetch(&self.words, row as usize * self.width());
        memory::prefetch(&self.words, row as usize * self.width() + self.width() - 1);
    }

    /// Starts to fetch a row.
    #[inline(always)]
    pub fn prefetch(&self, row: Row) {
        self.prefetch_ends(row);
        if self.width() > WORDS_IN_TWO_LINES {
            let within = |word: usize| row as usize * self.width() + word.min(self.width() - 1);
            [8, 16, 24].into_iter().for_each(|word| memory::prefetch(&self.words, within(word)));
        }
        if self.heap_width > 0 {
            memory::prefetch(&self.heap_values, row as usize * self.heap_width as usize);
            memory::prefetch(&self.heap_values, (row as usize + 1) * self.heap_width as usize - 1);
        }
    }

    /// The same without its header. Each line that is asked for holds up the next, so this asks for few.
    #[inline(always)]
    pub fn prefetch_fields(&self, row: Row) {
        if self.width() > HEADER_WORDS {
            memory::prefetch(&self.words, row as usize * self.width() + HEADER_WORDS);
        }
        if self.heap_width > 0 {
            memory::prefetch(&self.heap_values, row as usize * self.heap_width as usize);
        }
        if self.heap_width > 1 {
            memory::prefetch(&self.heap_values, (row as usize + 1) * self.heap_width as usize - 1);
        }
    }

    /// The same for a row that a reference leads to, of whose header only the id is read.
    #[inline(always)]
    pub fn prefetch_referred(&self, row: Row) {
        memory::prefetch(
            &self.words,
            row as usize * self.width() + offset_of!(Header, id) / size_of::<f64>(),
        );
        self.prefetch_fields(row);
    }

    /// Starts to fetch the first items of a row's lists and maps.
    #[inline(always)]
    pub fn prefetch_items(&self, row: Row) {
        for value in &self.heap_values[self.ranges(row).1] {
            match value {
                Value::List(items) => memory::prefetch_first::<_, 6>(items),
                Value::Map(entries) => memory::prefetch_first::<_, 16>(entries),
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub fn heap_width(&self) -> usize {
        self.heap_width as usize
    }

    /// Where Lua reads the heap values. It changes when the store grows.
    #[inline(always)]
    pub fn heap_ptr(&self) -> *const Value {
        self.heap_values.as_ptr()
    }

    #[inline(always)]
    pub fn heap_value(&self, row: Row, slot: usize) -> &Value {
        if self.is_wide(row) {
            return &self.record(row).heap_values[slot];
        }
        &self.heap_values[row as usize * self.heap_width as usize + slot]
    }

    #[inline]
    pub fn record(&self, row: Row) -> Record<'_> {
        if self.is_wide(row) {
            let (species, starts) = self.wide_place(row);
            return self.wide.record(species, starts);
        }
        let (words, heap_values) = self.ranges(row);
        Record { words: &self.words[words][HEADER_WORDS..], heap_values: &self.heap_values[heap_values] }
    }

    #[inline(always)]
    pub fn record_mut(&mut self, row: Row) -> RecordMut<'_> {
        if self.is_wide(row) {
            return self.wide_record_mut(row);
        }
        let (words, heap_values) = self.ranges(row);
        RecordMut {
            words: &mut self.words[words][HEADER_WORDS..],
            heap_values: &mut self.heap_values[heap_values],
        }
    }

    #[inline(never)]
    fn wide_record_mut(&mut self, row: Row) -> RecordMut<'_> {
        let (species, starts) = self.wide_place(row);
        self.wide.record_mut(species, starts)
    }

    #[inline]
    fn ranges(&self, row: Row) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
        let range = |width: u32| row as usize * width as usize..(row as usize + 1) * width as usize;
        (range(self.width), range(self.heap_width))
    }

    /// With its header.
    #[inline]
    pub(super) fn whole_row_mut(&mut self, row: Row) -> (&mut [f64], &mut [Value]) {
        let (words, heap_values) = self.ranges(row);
        (&mut self.words[words], &mut self.heap_values[heap_values])
    }

    /// The numbers of so many rows at a time, each stretch with its first row.
    pub(super) fn stretches(&mut self, rows: usize) -> impl Iterator<Item = (usize, &mut [f64])> {
        (0..).step_by(rows).zip(self.words.chunks_mut(rows * self.width as usize))
    }

    /// Holds nothing but one row of another, with its fields in it however many they are.
    #[inline]
    pub(super) fn become_copy_of(&mut self, other: &Self, row: Row) {
        let (words, heap_values) = other.ranges(row);
        if other.is_wide(row) {
            let record = other.record(row);
            other.words[words][..HEADER_WORDS].clone_into(&mut self.words);
            self.words.extend_from_slice(record.words);
            record.heap_values.clone_into(&mut self.heap_values);
            (self.width, self.heap_width) = (self.words.len() as u32, self.heap_values.len() as u32);
            return;
        }
        (self.width, self.heap_width) = (other.width, other.heap_width);
        other.words[words].clone_into(&mut self.words);
        if self.heap_width > 0 {
            other.heap_values[heap_values].clone_into(&mut self.heap_values);
        }
    }

    pub(super) fn grow(&mut self, rows: usize) {
        memory::resize(&mut self.words, rows * self.width as usize, 0.0);
        self.heap_values.resize(rows * self.heap_width as usize, Value::Nil);
    }
}

fn swap_stretches<T>(items: &mut [T], first: std::ops::Range<usize>, later: usize) {
    let (before, after) = items.split_at_mut(later);
    after[..first.len()].swap_with_slice(&mut before[first]);
}
