//! Loops over everyone, whose members are listed a stretch at a time. One that ends early then takes no pass.

use super::cursor::Cursor;
use super::{Group, GroupId, Groups, Members};
use crate::base::{Result, Row};
use crate::space::{NOBODY, Occupants};
use crate::world::World;

const FIRST_STRETCH: usize = 64;
/// Each stretch is so many times as long as the last.
const GROWTH: usize = 16;

/// The members that a loop has still to list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unlisted {
    cursor: usize,
    asker: Row,
    /// Agents from this id on were born after the loop began.
    first_unborn: u64,
    /// How many have been passed, of all cells, or of the lists of the kind's species one after another.
    passed: usize,
}

impl Groups {
    /// As [`Self::open`], but the cursor may cover only the first stretch.
    #[inline]
    pub fn open_loop(&mut self, world: &World, id: GroupId) -> Result<usize> {
        if let Group { members: Members::Cells, listed: Some((first, end)), filter: NOBODY, .. } =
            self.groups[id]
        {
            // It reads the group's own stretch. Its start is put at the end, so that it drops none of that.
            let cursor = self.cursor_from(world, id, self.listed.len());
            self.cursors[cursor] = Cursor { start: end, next: first, end, ..self.cursors[cursor] };
            return Ok(cursor);
        }
        if self.groups[id].filter != NOBODY || !self.is_of_many(world, id) && !self.is_all_cells(id) {
            return self.open(world, id);
        }
        let cursor = self.cursor_from(world, id, self.listed.len());
        self.cursors[cursor].unlisted = self.unlisted.len() as u32;
        let (asker, first_unborn) = (self.asker(id), world.agents.next_id());
        self.unlisted.push(Unlisted { cursor, asker, first_unborn, passed: 0 });
        self.list_more(world, cursor).map(|()| cursor)
    }

    #[inline]
    pub fn has_unlisted(&self, cursor: usize) -> bool {
        self.cursors.get(cursor).is_some_and(|cursor| cursor.unlisted != NOBODY)
    }

    /// Gives a loop its next stretch.
    #[inline(never)]
    pub fn list_more(&mut self, world: &World, cursor: usize) -> Result<()> {
        let passed = self.unlisted[self.cursors[cursor].unlisted as usize].passed;
        self.lengthen(world, cursor, FIRST_STRETCH.max(GROWTH * passed))
    }

    /// Must come before a change of species, which moves agents from one list to another.
    pub fn list_the_rest(&mut self, world: &World) -> Result<()> {
        for number in 0..self.unlisted.len() {
            let cursor = self.unlisted[number].cursor;
            if self.has_unlisted(cursor) {
                self.lengthen(world, cursor, usize::MAX)?;
            }
        }
        self.unlisted.clear();
        Ok(())
    }

    /// Moves what is left of a loop's stretch to the end of the list, and adds up to `most` members.
    fn lengthen(&mut self, world: &World, number: usize, most: usize) -> Result<()> {
        let start = self.room_for_list()? as u32;
        let cursor = &mut self.cursors[number];
        let unlisted = &mut self.unlisted[cursor.unlisted as usize];
        let (first, end) = (unlisted.passed, unlisted.passed.saturating_add(most));
        self.listed.extend_from_within(cursor.next as usize..cursor.end as usize);

        let mut count = 0;
        if cursor.sort == Cursor::CELLS {
            count = world.geometry().lattice.cell_count();
            self.listed.extend(first as u32..end.min(count) as u32);
        } else {
            for &species in self.kinds[cursor.kind as usize].species() {
                let (agents, members) = (&world.agents, world.agents.members(species));
                let older =
                    &members[..members.partition_point(|&row| agents.id(row) < unlisted.first_unborn)];
                let [from, to] = [first, end].map(|place| place.saturating_sub(count).min(older.len()));
                let is_member = |&&row: &&Row| row != unlisted.asker && agents.is_alive(row);
                self.listed.extend(older[from..to].iter().filter(is_member));
                count += older.len();
            }
        }
        unlisted.passed = end.min(count);
        self.work += unlisted.passed - first;
        (cursor.start, cursor.next, cursor.end) = (start, start, self.listed.len() as u32);
        if end >= count {
            cursor.unlisted = NOBODY;
        }
        Ok(())
    }
}
