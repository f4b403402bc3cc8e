//! Agents in rows of numbers, which Lua reads and writes in place.

use bytemuck::{Pod, Zeroable};

use super::{Record, RecordMut};
use crate::base::{Row, SpeciesId, Value, Vec3, memory};
use crate::schema::Species;
use crate::space::{self, Occupants};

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

pub const HEADER_WORDS: usize = size_of::<Header>() / size_of::<f64>();

/// Rows of one width: a header, then the declared fields, and heap values for what has no fixed size.
#[derive(Clone, Debug, Default)]
pub struct RowStore {
    words: Vec<f64>,
    heap_values: Vec<Value>,
    /// In 32 bits, so that the compiler knows that no row's start overflows.
    width: u32,
    heap_width: u32,
}

impl RowStore {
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
        self.heap_values.iter()
    }

    /// Those of one row.
    pub fn row_bytes(&self) -> usize {
        self.width() * size_of::<f64>() + self.heap_width as usize * size_of::<Value>()
    }

    #[inline]
    pub fn header(&self, row: Row) -> &Header {
        let start = row as usize * self.width();
        &bytemuck::cast_slice(&self.words[start..start + HEADER_WORDS])[0]
    }

    #[inline]
    pub fn header_mut(&mut self, row: Row) -> &mut Header {
        let start = row as usize * self.width();
        &mut bytemuck::cast_slice_mut(&mut self.words[start..start + HEADER_WORDS])[0]
    }

    /// One number of a row, counted from the start of its header.
    #[inline]
    pub fn word(&self, row: Row, word: usize) -> f64 {
        self.words[row as usize * self.width() + word]
    }

    #[inline]
    pub fn vector(&self, row: Row, word: usize) -> Vec3 {
        let start = row as usize * self.width() + word;
        Vec3::from_slice(&self.words[start..start + 3])
    }

    #[inline(always)]
    pub fn vector_sum(&self, rows: &[Row], word: usize) -> Vec3 {
        space::vector_sum(self.words.get(word..).unwrap_or_default(), self.width(), rows)
    }

    /// Starts to fetch a row.
    #[inline(always)]
    pub fn prefetch(&self, row: Row) {
        memory::prefetch(&self.words, row as usize * self.width());
        memory::prefetch(&self.words, (row as usize + 1) * self.width() - 1);
    }

    #[inline]
    pub fn record(&self, row: Row) -> Record<'_> {
        let (words, heap_values) = self.ranges(row);
        Record { words: &self.words[words][HEADER_WORDS..], heap_values: &self.heap_values[heap_values] }
    }

    #[inline]
    pub fn record_mut(&mut self, row: Row) -> RecordMut<'_> {
        let (words, heap_values) = self.ranges(row);
        RecordMut {
            words: &mut self.words[words][HEADER_WORDS..],
            heap_values: &mut self.heap_values[heap_values],
        }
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

    /// Holds nothing but one row of another.
    #[inline]
    pub(super) fn become_copy_of(&mut self, other: &Self, row: Row) {
        let (words, heap_values) = other.ranges(row);
        (self.width, self.heap_width) = (other.width, other.heap_width);
        other.words[words].clone_into(&mut self.words);
        if self.heap_width > 0 {
            other.heap_values[heap_values].clone_into(&mut self.heap_values);
        }
    }

    fn grow(&mut self, rows: usize) {
        memory::resize(&mut self.words, rows * self.width as usize, 0.0);
        self.heap_values.resize(rows * self.heap_width as usize, Value::Nil);
    }
}

#[derive(Clone, Debug)]
pub struct Agents {
    store: RowStore,
    row_count: usize,
    members: Vec<Vec<Row>>,
    living: Vec<usize>,
    dead: Vec<Row>,
    free: Vec<Row>,
    next_id: u64,
}

impl std::ops::Deref for Agents {
    type Target = RowStore;

    #[inline]
    fn deref(&self) -> &RowStore {
        &self.store
    }
}

impl std::ops::DerefMut for Agents {
    #[inline]
    fn deref_mut(&mut self) -> &mut RowStore {
        &mut self.store
    }
}

impl Agents {
    pub fn new(species: &[Species]) -> Self {
        let widest = |size: fn(&Species) -> usize| species.iter().map(size).max().unwrap_or(0);
        Self {
            store: RowStore {
                width: (HEADER_WORDS + widest(|species| species.layout.words)) as u32,
                heap_width: widest(|species| species.layout.heap_values) as u32,
                ..RowStore::default()
            },
            row_count: 0,
            members: vec![Vec::new(); species.len()],
            living: vec![0; species.len()],
            dead: Vec::new(),
            free: Vec::new(),
            next_id: 1,
        }
    }

    /// A store of `row_count` rows that holds these agents, which come in order of id.
    pub fn restored(
        species: &[Species],
        row_count: usize,
        next_id: u64,
        headers: impl Iterator<Item = (Row, Header)>,
    ) -> Self {
        let mut agents = Self { row_count, next_id, ..Self::new(species) };
        agents.store.grow(row_count);
        for (row, header) in headers {
            *agents.header_mut(row) = header;
            agents.members[usize::from(header.species)].push(row);
            agents.living[usize::from(header.species)] += 1;
        }
        agents.free = (0..row_count as Row).rev().filter(|&row| !agents.is_alive(row)).collect();
        agents
    }

    /// Rows in the store, free ones among them.
    #[inline]
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn next_id(&self) -> u64 {
        self.next_id
    }

    #[inline]
    pub fn rows_in_use(&self) -> usize {
        self.row_count - self.free.len()
    }

    #[inline]
    pub fn count(&self, species: SpeciesId) -> usize {
        self.living[species]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.store.words[..])
            + size_of_val(&self.store.heap_values[..])
            + self.row_count * size_of::<Row>()
    }

    /// The row of a living agent.
    pub fn find(&self, id: u64) -> Option<Row> {
        let among = |members: &Vec<Row>| {
            members.binary_search_by_key(&id, |&row| self.id(row)).ok().map(|found| members[found])
        };
        self.members.iter().find_map(among).filter(|&row| self.is_alive(row))
    }

    /// Orders agents by species, and then by id.
    pub fn canonical_order(&self, row: Row) -> u64 {
        (self.species(row) as u64) << 48 | self.id(row)
    }

    /// Every living agent.
    pub fn in_id_order(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = (0..self.members.len()).flat_map(|species| self.living(species)).collect();
        // A stable sort merges the species' runs, which are sorted already.
        rows.sort_by_key(|&row| self.id(row));
        rows
    }

    #[inline(always)]
    pub(super) fn add(&mut self, species: SpeciesId, position: Vec3, tick: u64) -> Row {
        let row = self.free.pop().unwrap_or_else(|| {
            self.row_count += 1;
            self.store.grow(self.row_count);
            self.row_count as Row - 1
        });
        self.free.last().iter().for_each(|&&next| self.store.prefetch(next));
        // Field by field: a whole header is built on the stack first, and read back too soon.
        let header = self.store.header_mut(row);
        (header.position, header.velocity) = (position, Vec3::ZERO);
        (header.id, header.born) = (self.next_id as i64 as f64, tick as i64 as f64);
        (header.generation, header.species, header.alive) = (0, species as u16, 1);
        self.next_id += 1;
        self.members[species].push(row);
        self.living[species] += 1;
        row
    }

    #[inline]
    pub(super) fn mark_dead(&mut self, row: Row) {
        let header = self.store.header_mut(row);
        header.alive = 0;
        self.living[usize::from(header.species)] -= 1;
        self.dead.push(row);
    }

    pub(super) fn free_dead_rows(&mut self) {
        for (members, &living) in self.members.iter_mut().zip(&self.living) {
            if members.len() > living {
                // `retain` would branch on each life and death, which nothing predicts.
                let mut kept = 0;
                for start in (0..members.len()).step_by(64) {
                    let mut survivors = 0_u64;
                    for (bit, &row) in members[start..].iter().take(64).enumerate() {
                        survivors |= u64::from(self.store.header(row).alive) << bit;
                    }
                    while survivors != 0 {
                        members[kept] = members[start + survivors.trailing_zeros() as usize];
                        survivors &= survivors - 1;
                        kept += 1;
                    }
                }
                members.truncate(kept);
            }
        }
        for &row in &self.dead {
            self.store.header_mut(row).id = 0.0;
            if self.store.heap_width > 0 {
                self.store.record_mut(row).heap_values.fill(Value::Nil);
            }
        }
        self.free.append(&mut self.dead);
    }

    /// Moves each agent to its new row. Nobody may have died since rows were last freed.
    pub(super) fn renumber(&mut self, new_rows: &[Row]) {
        // In place, cycle by cycle: a second store would raise the peak of memory by a third.
        let mut bound_for = new_rows.to_vec();
        for row in 0..bound_for.len() {
            while bound_for[row] as usize != row {
                let other = bound_for[row];
                let ((words, heap_values), (other_words, other_heap_values)) =
                    (self.store.ranges(row as Row), self.store.ranges(other));
                swap_stretches(&mut self.store.words, words, other_words.start);
                swap_stretches(&mut self.store.heap_values, heap_values, other_heap_values.start);
                bound_for.swap(row, other as usize);
            }
        }
        self.members
            .iter_mut()
            .flatten()
            .chain(&mut self.free)
            .for_each(|row| *row = new_rows[*row as usize]);
    }
}

fn swap_stretches<T>(items: &mut [T], first: std::ops::Range<usize>, later: usize) {
    let (before, after) = items.split_at_mut(later);
    after[..first.len()].swap_with_slice(&mut before[first]);
}

impl Occupants for Agents {
    #[inline]
    fn members(&self, species: SpeciesId) -> &[Row] {
        &self.members[species]
    }

    #[inline]
    fn is_alive(&self, row: Row) -> bool {
        self.header(row).alive != 0
    }

    #[inline]
    fn position(&self, row: Row) -> Vec3 {
        self.header(row).position
    }

    #[inline]
    fn species(&self, row: Row) -> SpeciesId {
        self.header(row).species.into()
    }

    #[inline]
    fn id(&self, row: Row) -> u64 {
        self.header(row).id as i64 as u64
    }
}
