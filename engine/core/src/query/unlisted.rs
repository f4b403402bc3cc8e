//! Loops over everyone, whose members are listed a stretch at a time. One that ends early then takes no pass.

use super::cursor::Cursor;
use super::listing::Bookmark;
use super::{Group, GroupId, Groups, Members};
use crate::base::{Result, Row};
use crate::space::{NOBODY, Occupants};
use crate::world::World;

const FIRST_STRETCH: usize = 64;
/// Those who pass a filter are more likely to be what a loop is looking for.
const FIRST_FILTERED_STRETCH: usize = 8;
/// Each stretch is so many times as long as the last.
const GROWTH: usize = 4;

/// The members that a loop has still to list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unlisted {
    cursor: usize,
    asker: Row,
    rest: Rest,
    /// How long the next stretch is.
    length: usize,
    /// Whether a change of species has come since the loop began.
    has_seen_species_change: bool,
}

#[derive(Clone, Copy, Debug)]
enum Rest {
    Cells { next: usize },
    Agents(AgentsLeft),
    Listing(Bookmark),
}

#[derive(Clone, Copy, Debug)]
struct AgentsLeft {
    /// Agents from this id on were born after the loop began.
    first_unborn: u64,
    /// Which of the kind's species comes next, and where in its list.
    species: usize,
    place: usize,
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
        if self.is_of_many(world, id) || self.is_all_cells(id) {
            return self.open_long_loop(world, id);
        }
        self.open(world, id)
    }

    #[inline(never)]
    fn open_long_loop(&mut self, world: &World, id: GroupId) -> Result<usize> {
        let (is_of_cells, is_whole) = (self.is_all_cells(id), self.groups[id].filter == NOBODY);
        let (rest, length) = if is_of_cells && is_whole {
            (Rest::Cells { next: 0 }, FIRST_STRETCH)
        } else if is_whole && !self.has_species_changed {
            let first_unborn = world.agents.next_id();
            (Rest::Agents(AgentsLeft { first_unborn, species: 0, place: 0 }), FIRST_STRETCH)
        } else if is_of_cells && !self.is_of_many_cells(world, id) {
            return self.open(world, id);
        } else if let Some(bookmark) = self.bookmark(world, id) {
            (Rest::Listing(bookmark), FIRST_FILTERED_STRETCH)
        } else {
            let (before, cursor) = (self.work, self.open(world, id)?);
            self.note_listing_work(world, id, self.work - before);
            return Ok(cursor);
        };
        let cursor = self.cursor_from(world, id, self.listed.len());
        self.cursors[cursor].unlisted = self.unlisted.len() as u32;
        let asker = self.asker(id);
        self.unlisted.push(Unlisted { cursor, asker, rest, length, has_seen_species_change: false });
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
        for number in (0..self.unlisted.len()).rev() {
            let Unlisted { cursor, rest, has_seen_species_change: false, .. } = self.unlisted[number] else {
                break;
            };
            if matches!(rest, Rest::Agents(_)) && self.has_unlisted(cursor) {
                self.lengthen(world, cursor, usize::MAX)?;
            }
            self.unlisted[number].has_seen_species_change = true;
        }
        self.leading_dead.clear();
        Ok(())
    }

    /// Moves what is left of a loop's stretch to the end of the list, and adds up to `most` members.
    fn lengthen(&mut self, world: &World, number: usize, most: usize) -> Result<()> {
        let (start, cursor) = (self.room_for_list()? as u32, self.cursors[number]);
        self.listed.extend_from_within(cursor.next as usize..cursor.end as usize);
        let mut unlisted = self.unlisted[cursor.unlisted as usize];
        let has_more = match &mut unlisted.rest {
            Rest::Cells { next } => self.list_cells(world, next, most),
            Rest::Agents(left) => self.list_agents(world, (cursor.kind as usize, unlisted.asker), left, most),
            Rest::Listing(bookmark) => self.list_from_bookmark(bookmark, unlisted.asker, most),
        };
        self.unlisted[cursor.unlisted as usize] = unlisted;
        let (end, unlisted) = (self.listed.len() as u32, if has_more { cursor.unlisted } else { NOBODY });
        self.cursors[number] = Cursor { start, next: start, end, unlisted, ..cursor };
        Ok(())
    }

    /// Says whether any are left.
    fn list_cells(&mut self, world: &World, next: &mut usize, most: usize) -> bool {
        let count = world.geometry().lattice.cell_count();
        let end = next.saturating_add(most).min(count);
        self.listed.extend(*next as u32..end as u32);
        self.work += end - std::mem::replace(next, end);
        end < count
    }

    /// The same for agents.
    fn list_agents(
        &mut self,
        world: &World,
        (kind, asker): (usize, Row),
        left: &mut AgentsLeft,
        mut most: usize,
    ) -> bool {
        let agents = &world.agents;
        self.leading_dead.resize(world.blueprint.species.len(), 0);
        while let Some(&species) = self.kinds[kind].species().get(left.species) {
            let members = agents.members(species);
            let older = members.partition_point(|&row| agents.id(row) < left.first_unborn);
            let dead = &mut self.leading_dead[species];
            *dead += members[*dead..].iter().take_while(|&&row| !agents.is_alive(row)).count();

            let first = left.place.max(*dead).min(older);
            let end = first.saturating_add(most).min(older);
            let is_member = |&&row: &&Row| row != asker && agents.is_alive(row);
            self.listed.extend(members[first..end].iter().filter(is_member));
            (self.work, most, left.place) = (self.work + end - first, most - (end - first), end);
            if end < older {
                return true;
            }
            (left.species, left.place) = (left.species + 1, 0);
        }
        false
    }
}
