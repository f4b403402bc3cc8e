//! What one thread's agents have done to themselves in a simultaneous step, while everyone reads the originals.

use smol_str::SmolStr;

use super::{HEADER_WORDS, Table, World};
use crate::base::{ThreadPool, Row, Value, Vec3};
use crate::space::Passage;

/// The position and the velocity, which open a row. The rest of its header cannot change.
const MOTION_WORDS: usize = 6;

/// Fewer are committed sooner than a thread wakes.
const DRAFTS_FOR_A_THREAD: usize = 2048;

#[derive(Debug, Default)]
pub struct Drafts {
    /// One row: a copy of the agent whose turn it is.
    table: Table,
    open: Option<Row>,
    /// One for each finished draft, in the order of their rows.
    passages: Vec<Passage>,
    /// For each of those, its motion and then its fields.
    words: Vec<f64>,
    boxes: Vec<Value>,
    pub deaths: Vec<(Row, SmolStr)>,
}

impl Drafts {
    pub fn boxed_bytes(&self) -> usize {
        self.table.boxed_bytes() + self.boxes.iter().map(Value::heap_bytes).sum::<usize>()
    }

    /// Copies an agent, and gives the address of the copy.
    #[inline]
    pub fn begin(&mut self, world: &World, row: Row) -> *mut f64 {
        self.finish(world);
        self.open = Some(row);
        self.table.become_copy_of(&world.agents, row);
        self.table.address()
    }

    /// Puts the open draft away. It does here, on its own thread, all that it can of committing.
    #[inline]
    pub fn finish(&mut self, world: &World) {
        let Some(row) = self.open.take() else { return };
        let (before, after) = (world.agents.header(row), self.table.header(0));
        self.passages.push(world.index().passage(
            row,
            before.species.into(),
            before.position,
            after.position,
        ));
        let (words, boxes) = self.table.whole_row_mut(0);
        self.words.extend_from_slice(&words[..MOTION_WORDS]);
        self.words.extend(words[HEADER_WORDS..].iter().copied());
        self.boxes.extend(boxes.iter_mut().map(std::mem::take));
    }

    /// The table and the row of the open draft.
    #[inline]
    pub fn latest(&self) -> (&Table, Row) {
        (&self.table, 0)
    }

    #[inline]
    pub fn latest_mut(&mut self) -> (&mut Table, Row) {
        (&mut self.table, 0)
    }

    pub fn clear(&mut self) {
        self.open = None;
        self.passages.clear();
        self.words.clear();
        self.boxes.clear();
        self.deaths.clear();
    }
}

impl World {
    /// Makes every thread's drafts real.
    pub fn commit(&mut self, all: &mut [&mut Drafts], thread_pool: &ThreadPool) {
        let count: usize = all.iter().map(|drafts| drafts.passages.len()).sum();
        let threads = all.len().min(count / DRAFTS_FOR_A_THREAD).max(1);
        let (stride, rows) = (self.agents.width(), self.agents.row_count());
        let width = stride - HEADER_WORDS + MOTION_WORDS;
        thread_pool.for_each(self.index.parts(threads), |mut part| {
            for drafts in all.iter() {
                for (&passage, drafted) in drafts.passages.iter().zip(drafts.words.chunks_exact(width)) {
                    part.follow(&self.agents, passage, Vec3::from_slice(drafted));
                }
            }
        });
        thread_pool.for_each(self.agents.stretches(rows.div_ceil(threads)), |(first, words)| {
            for drafts in all.iter() {
                let start = drafts.passages.partition_point(|passage| (passage.row as usize) < first);
                for (passage, drafted) in
                    drafts.passages.iter().zip(drafts.words.chunks_exact(width)).skip(start)
                {
                    let at = (passage.row as usize - first) * stride;
                    let Some(row) = words.get_mut(at..at + stride) else { break };
                    row[..MOTION_WORDS].copy_from_slice(&drafted[..MOTION_WORDS]);
                    row[HEADER_WORDS..]
                        .iter_mut()
                        .zip(&drafted[MOTION_WORDS..])
                        .for_each(|(word, new)| *word = *new);
                }
            }
        });
        for drafts in all.iter_mut().filter(|drafts| !drafts.boxes.is_empty()) {
            let mut boxed = drafts.boxes.drain(..);
            for passage in &drafts.passages {
                self.agents
                    .record_mut(passage.row)
                    .boxes
                    .iter_mut()
                    .zip(&mut boxed)
                    .for_each(|(held, new)| *held = new);
            }
        }
        self.changes += 1;
        let mut deaths: Vec<_> = all.iter_mut().flat_map(|drafts| drafts.deaths.drain(..)).collect();
        deaths.sort_by_key(|&(row, _)| self.agents.seniority(row));
        for (row, cause) in deaths {
            self.kill(row, cause.as_bytes());
        }
    }
}
