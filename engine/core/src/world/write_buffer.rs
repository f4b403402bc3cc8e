//! What one thread's agents have done to themselves in a simultaneous step, while everyone reads the originals.

use smol_str::SmolStr;

use super::{HEADER_WORDS, RowStore, TimerChange, World};
use crate::base::{Row, ThreadPool, Value, Vec3};
use crate::space::Move;

/// The position and the velocity, which open a row. The rest of its header cannot change.
const MOTION_WORDS: usize = 6;

/// Fewer are committed sooner than a thread wakes.
const AGENTS_FOR_A_THREAD: usize = 2048;

#[derive(Debug, Default)]
pub struct WriteBuffer {
    /// One row: a copy of the agent whose turn it is.
    store: RowStore,
    open: Option<Row>,
    /// One for each finished copy, in the order of their rows.
    moves: Vec<Move>,
    /// For each of those, its motion and then its fields.
    words: Vec<f64>,
    /// The fields of those that are wide.
    wide_words: Vec<f64>,
    heap_values: Vec<Value>,
    /// Items for the ends of lists, by row and slot. They are added when the lists are no longer shared.
    appended: Vec<(Row, usize, Vec<Value>)>,
    /// Moves into cells that have a capacity, which wait until all have been asked for.
    entries: Vec<(Row, Vec3)>,
    pub deaths: Vec<(Row, SmolStr)>,
    /// Each agent's lie together.
    pub timer_changes: Vec<(Row, TimerChange)>,
}

impl WriteBuffer {
    pub fn heap_values(&self) -> impl Iterator<Item = &Value> {
        let appended = self.appended.iter().flat_map(|(.., items)| items);
        self.store.heap_values().chain(&self.heap_values).chain(appended)
    }

    /// Copies an agent, and gives the address of the copy.
    #[inline]
    pub fn begin(&mut self, world: &World, row: Row) -> *mut f64 {
        self.finish(world);
        self.open = Some(row);
        self.store.become_copy_of(&world.agents, row);
        self.store.as_mut_ptr()
    }

    /// Puts the open copy away. It does here, on its own thread, all that it can of committing.
    #[inline]
    pub fn finish(&mut self, world: &World) {
        let Some(row) = self.open.take() else { return };
        let (before, after) = (world.agents.header(row), self.store.header_mut(0));
        if world.geometry().is_board()
            && after.position != before.position
            && world.has_capacity_for(before.species.into())
        {
            self.entries.push((row, std::mem::replace(&mut after.position, before.position)));
        }
        self.moves.push(world.index().plan_move(row, before.species.into(), before.position, after.position));
        let (words, heap_values) = self.store.whole_row_mut(0);
        self.words.extend_from_slice(&words[..MOTION_WORDS]);
        if world.agents.is_wide(row) {
            self.words.extend_from_slice(world.agents.body(row));
            self.wide_words.extend_from_slice(&words[HEADER_WORDS..]);
        } else {
            self.words.extend(words[HEADER_WORDS..].iter().copied());
        }
        self.heap_values.extend(heap_values.iter_mut().map(std::mem::take));
    }

    /// The store and the row of the open copy.
    #[inline]
    pub fn open_row(&self) -> (&RowStore, Row) {
        (&self.store, 0)
    }

    #[inline]
    pub fn open_row_mut(&mut self) -> (&mut RowStore, Row) {
        (&mut self.store, 0)
    }

    fn find_appended(&self, slot: usize) -> Option<usize> {
        let own = self.appended.iter().enumerate().rev().take_while(|(_, entry)| Some(entry.0) == self.open);
        own.into_iter().find(|(_, entry)| entry.1 == slot).map(|(index, _)| index)
    }

    /// Adds to the end of one of the open row's lists.
    pub fn append(&mut self, slot: usize, item: Value) {
        match (self.find_appended(slot), &mut self.store.record_mut(0).heap_values[slot], self.open) {
            (Some(index), ..) => self.appended[index].2.push(item),
            (None, Value::List(items), open) => match open.filter(|_| !items.is_unique()) {
                Some(row) => self.appended.push((row, slot, vec![item])),
                None => items.push(item),
            },
            _ => {}
        }
    }

    /// What has been added so to one of them.
    pub fn appended(&self, slot: usize) -> &[Value] {
        self.find_appended(slot).map_or(&[], |index| &self.appended[index].2)
    }

    /// Moves those items into their list, which is about to be changed in some other way.
    pub fn settle_appended(&mut self, slot: usize) {
        if let Some(index) = self.find_appended(slot) {
            extend(&mut self.store.record_mut(0).heap_values[slot], self.appended.remove(index).2);
        }
    }

    pub fn clear(&mut self) {
        self.appended.clear();
        self.open = None;
        self.moves.clear();
        self.words.clear();
        self.wide_words.clear();
        self.heap_values.clear();
        self.entries.clear();
        self.deaths.clear();
        self.timer_changes.clear();
    }
}

fn extend(list: &mut Value, more: Vec<Value>) {
    if let Value::List(items) = list {
        items.extend(more);
    }
}

impl World {
    /// Applies every thread's buffer to the world.
    pub fn commit(&mut self, buffers: &mut [&mut WriteBuffer], thread_pool: &ThreadPool) {
        let count: usize = buffers.iter().map(|buffer| buffer.moves.len()).sum();
        let threads = buffers.len().min(count / AGENTS_FOR_A_THREAD).max(1);
        let (stride, rows) = (self.agents.width(), self.agents.row_count());
        let width = stride - HEADER_WORDS + MOTION_WORDS;
        thread_pool.for_each(self.index.parts(threads), |mut part| {
            for buffer in buffers.iter() {
                for (&planned, buffered) in buffer.moves.iter().zip(buffer.words.chunks_exact(width)) {
                    part.apply(&self.agents, planned, Vec3::from_slice(buffered));
                }
            }
        });
        thread_pool.for_each(self.agents.stretches(rows.div_ceil(threads)), |(first, words)| {
            for buffer in buffers.iter() {
                let start = buffer.moves.partition_point(|planned| (planned.row as usize) < first);
                for (planned, buffered) in
                    buffer.moves.iter().zip(buffer.words.chunks_exact(width)).skip(start)
                {
                    let at = (planned.row as usize - first) * stride;
                    let Some(row) = words.get_mut(at..at + stride) else { break };
                    row[..MOTION_WORDS].copy_from_slice(&buffered[..MOTION_WORDS]);
                    row[HEADER_WORDS..]
                        .iter_mut()
                        .zip(&buffered[MOTION_WORDS..])
                        .for_each(|(word, new)| *word = *new);
                }
            }
        });
        for buffer in buffers.iter().filter(|buffer| !buffer.wide_words.is_empty()) {
            let mut new_words = buffer.wide_words.iter();
            for planned in &buffer.moves {
                if self.agents.is_wide(planned.row) {
                    let held = self.agents.record_mut(planned.row).words;
                    held.iter_mut().zip(&mut new_words).for_each(|(held, new)| *held = *new);
                }
            }
        }
        for buffer in buffers.iter_mut().filter(|buffer| !buffer.heap_values.is_empty()) {
            let mut new_values = buffer.heap_values.drain(..);
            for planned in &buffer.moves {
                self.agents
                    .record_mut(planned.row)
                    .heap_values
                    .iter_mut()
                    .zip(&mut new_values)
                    .for_each(|(held, new)| *held = new);
            }
        }
        for (row, slot, items) in buffers.iter_mut().flat_map(|buffer| buffer.appended.drain(..)) {
            extend(&mut self.agents.record_mut(row).heap_values[slot], items);
        }
        self.changes += 1;
        let mut timer_changes: Vec<_> =
            buffers.iter_mut().flat_map(|buffer| buffer.timer_changes.drain(..)).collect();
        timer_changes.sort_by_key(|&(row, _)| self.agents.canonical_order(row));
        timer_changes.into_iter().for_each(|(_, change)| _ = self.timers.apply(change));

        let mut deaths: Vec<_> = buffers.iter_mut().flat_map(|buffer| buffer.deaths.drain(..)).collect();
        deaths.sort_by_key(|&(row, _)| self.agents.canonical_order(row));
        for (row, cause) in deaths {
            self.kill(row, cause.as_bytes());
        }
        self.enter_by_lot(buffers.iter_mut().flat_map(|buffer| buffer.entries.drain(..)).collect());
    }
}
