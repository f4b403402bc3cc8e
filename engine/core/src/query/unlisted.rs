//! Loops over everyone, whose members are listed a stretch at a time. One that ends early then takes no pass.

use super::cursor::Cursor;
use super::{Group, GroupId, Groups, Members};
use crate::base::{Result, Row};
use crate::space::{NOBODY, Occupants};
use crate::world::World;

const FIRST_STRETCH: usize = 64;
/// Each stretch is so many times as long as the last.
const GROWTH: usize = 4;

/// The members that a loop has still to list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unlisted {
    cursor: usize,
    asker: Row,
    /// Agents from this id on were born after the loop began.
    first_unborn: u64,
    /// The next cell, or the next place in a species' list.
    place: usize,
    /// Which of the kind's species that is.
    species: usize,
    /// How long the next stretch is.
    length: usize,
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
        self.unlisted.push(Unlisted {
            cursor,
            asker,
            first_unborn,
            place: 0,
            species: 0,
            length: FIRST_STRETCH,
        });
        self.list_more(world, cursor).map(|()| cursor)
    }

    #[inline]
    pub fn has_unlisted(&self, cursor: usize) -> bool {
        self.cursors.get(cursor).is_some_and(|cursor| cursor.unlisted != NOBODY)
    }

    /// Gives a loop its next stretch.
    #[inline(never)]
    pub fn list_more(&mut self, world: &World, cursor: usize) -> Result<()> {
        let length = &mut self.unlisted[self.cursors[cursor].unlisted as usize].length;
        let most = std::mem::replace(length, GROWTH * *length);
        self.lengthen(world, cursor, most)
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
        self.leading_dead.clear();
        Ok(())
    }

    /// Moves what is left of a loop's stretch to the end of the list, and adds up to `most` members.
    fn lengthen(&mut self, world: &World, number: usize, most: usize) -> Result<()> {
        let (start, cursor) = (self.room_for_list()? as u32, self.cursors[number]);
        self.listed.extend_from_within(cursor.next as usize..cursor.end as usize);
        let mut unlisted = self.unlisted[cursor.unlisted as usize];
        let has_more = match cursor.sort {
            Cursor::CELLS => self.list_cells(world, &mut unlisted, most),
            _ => self.list_agents(world, cursor.kind as usize, &mut unlisted, most),
        };
        self.unlisted[cursor.unlisted as usize] = unlisted;
        let (end, unlisted) = (self.listed.len() as u32, if has_more { cursor.unlisted } else { NOBODY });
        self.cursors[number] = Cursor { start, next: start, end, unlisted, ..cursor };
        Ok(())
    }

    /// Says whether any are left.
    fn list_cells(&mut self, world: &World, unlisted: &mut Unlisted, most: usize) -> bool {
        let count = world.geometry().lattice.cell_count();
        let end = unlisted.place.saturating_add(most).min(count);
        self.listed.extend(unlisted.place as u32..end as u32);
        self.work += end - std::mem::replace(&mut unlisted.place, end);
        end < count
    }

    /// The same for agents.
    fn list_agents(&mut self, world: &World, kind: usize, unlisted: &mut Unlisted, mut most: usize) -> bool {
        let agents = &world.agents;
        self.leading_dead.resize(world.blueprint.species.len(), 0);
        while let Some(&species) = self.kinds[kind].species().get(unlisted.species) {
            let members = agents.members(species);
            let older = members.partition_point(|&row| agents.id(row) < unlisted.first_unborn);
            let dead = &mut self.leading_dead[species];
            *dead += members[*dead..].iter().take_while(|&&row| !agents.is_alive(row)).count();

            let first = unlisted.place.max(*dead).min(older);
            let end = first.saturating_add(most).min(older);
            let is_member = |&&row: &&Row| row != unlisted.asker && agents.is_alive(row);
            self.listed.extend(members[first..end].iter().filter(is_member));
            (self.work, most, unlisted.place) = (self.work + end - first, most - (end - first), end);
            if end < older {
                return true;
            }
            (unlisted.species, unlisted.place) = (unlisted.species + 1, 0);
        }
        false
    }
}
