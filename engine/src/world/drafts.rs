//! What one thread's agents have done to themselves in a simultaneous step, while everyone reads the originals.

use smol_str::SmolStr;

use super::{HEADER_WORDS, Table, World};
use crate::base::{Row, Value, Vec3};
use crate::space::{Occupants, Slot};

/// The position and the velocity, which open a row. The rest of its header cannot change.
const MOTION_WORDS: usize = 6;

#[derive(Debug, Default)]
pub struct Drafts {
    /// One row: a copy of the agent whose turn it is.
    table: Table,
    open: Option<Row>,
    /// Each finished draft's row, and its place in the index unless it has left its bucket.
    rows: Vec<(Row, Slot)>,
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
        self.rows.push((
            row,
            world.index().slot_kept(row, before.species.into(), before.position, after.position),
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
        self.rows.clear();
        self.words.clear();
        self.boxes.clear();
        self.deaths.clear();
    }
}

impl World {
    /// Makes every thread's drafts real.
    pub fn commit(&mut self, all: &mut [&mut Drafts]) {
        // Slots hold only until somebody changes bucket, so those moves come last.
        let mut moves = Vec::new();
        let width = self.agents.width() - HEADER_WORDS + MOTION_WORDS;
        for drafts in all.iter_mut() {
            let mut boxed = drafts.boxes.drain(..);
            for (&(row, slot), drafted) in drafts.rows.iter().zip(drafts.words.chunks_exact(width)) {
                let (species, place) = (self.agents.species(row), Vec3::from_slice(drafted));
                let (words, boxes) = self.agents.whole_row_mut(row);
                words[3..MOTION_WORDS].copy_from_slice(&drafted[3..MOTION_WORDS]);
                words[HEADER_WORDS..]
                    .iter_mut()
                    .zip(&drafted[MOTION_WORDS..])
                    .for_each(|(word, new)| *word = *new);
                boxes.iter_mut().zip(&mut boxed).for_each(|(held, new)| *held = new);
                if self.index.put(row, species, slot, place) {
                    place.write_to_slice(words);
                } else if place != Vec3::from_slice(words) {
                    moves.push((row, drafted));
                }
            }
        }
        moves.into_iter().for_each(|(row, drafted)| self.relocate(row, Vec3::from_slice(drafted)));
        self.changes += 1;
        let mut deaths: Vec<_> = all.iter_mut().flat_map(|drafts| drafts.deaths.drain(..)).collect();
        deaths.sort_by_key(|&(row, _)| self.agents.seniority(row));
        for (row, cause) in deaths {
            self.kill(row, cause.as_bytes());
        }
    }
}
