//! Going through a group's members one by one, while the loop's body changes the world.

use super::{Group, GroupId, Groups, Members};
use crate::base::{Result, Stream};
use crate::space::{NOBODY, Occupants, SpaceKind, position_of};
use crate::world::World;

/// A stretch of `Groups::listed`, and how far through it the loop is. Lua moves it on in place.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub start: u32,
    pub next: u32,
    pub end: u32,
    /// What it goes through: agents, cells or links.
    pub sort: u32,
    /// For agents, the number of their kind.
    pub kind: u32,
    /// Its place in `Groups::unlisted`, if more members are to come after this stretch.
    pub unlisted: u32,
    /// The world's count of changes when it began. While that stands, every member is still there.
    pub opened_at: u64,
}

impl Cursor {
    pub const AGENTS: u32 = 0;
    pub const CELLS: u32 = 1;
    pub const LINKS: u32 = 2;
}

/// Places in `Groups::listed` are 32 bits wide, whatever the limit on memory.
const MOST_LISTED: usize = 1 << 30;

/// An empty one does not keep the list from being cut short of its place.
#[inline(always)]
pub(super) fn stretch(start: usize, end: usize) -> (u32, u32) {
    if start == end { (0, 0) } else { (start as u32, end as u32) }
}

impl Groups {
    /// Starts a loop over the members that the group has now, and gives its number.
    #[inline]
    pub fn open(&mut self, world: &World, id: GroupId) -> Result<usize> {
        let is_listed = self.groups[id].listed.is_some();
        let start = match (!is_listed).then(|| self.select_few(world, id)).flatten().map(<[_]>::len) {
            Some(count) => self.list_few(count)?,
            None => {
                let start = self.list(world, id)?;
                self.groups[id].was_crowd = self.has_found_crowd(world, id);
                start
            }
        };
        let cursor = self.cursor_from(world, id, start);
        self.prefetch_rows(world, cursor);
        Ok(cursor)
    }

    /// Starts a loop over those beyond `inner` and within the next radius of an outward search,
    /// nearest first. Also gives that radius, unless it is the last.
    pub fn open_ring(
        &mut self,
        world: &World,
        id: GroupId,
        inner: Option<f64>,
        stream: &mut Stream,
    ) -> Result<(usize, Option<f64>)> {
        let (limit, outer) = (self.viewpoint(id)?.radius, self.next_radius(world, id, inner));
        let mut ring: Vec<_> = self.select_within(world, id, outer).iter().collect();
        ring.retain(|result| inner.is_none_or(|inner| result.distance_squared.sqrt() > inner));
        stream.shuffle(&mut ring);
        ring.sort_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared));
        let start = self.room_for_list()?;
        self.listed.extend(ring.iter().map(|result| result.index));
        Ok((self.cursor_from(world, id, start), (outer != limit).then_some(outer)))
    }

    /// The next member of a loop's stretch that is still there.
    #[inline]
    pub fn advance(&mut self, world: &World, number: usize) -> Option<(Members, u32)> {
        let cursor = self.cursors.get_mut(number)?;
        while cursor.next < cursor.end {
            let index = self.listed[cursor.next as usize];
            cursor.next += 1;
            let members = match cursor.sort {
                Cursor::AGENTS => Members::Agents(cursor.kind as usize),
                Cursor::CELLS => Members::Cells,
                _ => Members::Links(0),
            };
            if members.holds(world, &self.kinds, index) {
                return Some((members, index));
            }
        }
        self.drop_stretch(number);
        None
    }

    /// Ends a loop.
    #[inline]
    pub fn close(&mut self, number: usize) {
        self.drop_stretch(number);
        self.cursors[number].unlisted = NOBODY;
    }

    #[inline]
    fn drop_stretch(&mut self, number: usize) {
        let cursor = &mut self.cursors[number];
        // Inner loops end first, so this keeps the arena as small as the nesting is deep.
        if cursor.start < cursor.end && cursor.end as usize == self.listed.len() {
            self.listed.truncate(cursor.start as usize);
        }
        (cursor.start, cursor.next, cursor.end) = (0, 0, 0);
    }

    /// A group of the present members, in random order.
    pub fn shuffled(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Result<GroupId> {
        let start = self.list(world, id)?;
        stream.shuffle(&mut self.listed[start..]);
        self.group_from(id, start)
    }

    /// Where Lua finds the loops' members and cursors, and how many cursors there are.
    #[inline]
    pub fn loops(&mut self) -> (*mut u32, *mut Cursor, u32) {
        (self.listed.as_mut_ptr(), self.cursors.as_mut_ptr(), self.cursors.len() as u32)
    }

    /// A group like another, of a loop's members up to `end`. The loop is over.
    #[inline]
    pub fn filtered(&mut self, world: &World, id: GroupId, cursor: usize, end: usize) -> Result<GroupId> {
        let cursor = &mut self.cursors[cursor];
        let (start, is_last) = (cursor.start as usize, cursor.end as usize == self.listed.len());
        (cursor.start, cursor.next, cursor.end) = (0, 0, 0);
        if is_last {
            self.listed.truncate(end);
        }
        let filtered = self.listed_group(id, start, end)?;
        self.groups[filtered].is_filtered = true;
        // The ways to them are known, unless the filter searched or changed something.
        let (radius, changes) = (self.radius(id), world.changes());
        if self.found_for == Some((self.groups[id].base, radius, changes))
            && matches!(self.members(id), Members::Agents(_))
        {
            let is_whole = if world.geometry().kind == SpaceKind::None {
                self.spare.clear();
                self.spare.append_at_origin(self.listed[start..end].iter().copied(), end - start);
                true
            } else {
                self.spare.copy_subset(&self.found, &self.listed[start..end])
            };
            self.spare_for = is_whole.then_some((filtered as u32, radius, changes));
        }
        Ok(filtered)
    }

    /// A group like another, of members picked from it.
    pub fn picked(&mut self, id: GroupId, members: &[u32]) -> Result<GroupId> {
        let start = self.room_for_list()?;
        self.listed.extend_from_slice(members);
        self.group_from(id, start)
    }

    #[inline(always)]
    fn list_few(&mut self, count: usize) -> Result<usize> {
        let start = self.room_for_list()?;
        // Singly, since a wide read of what has just been written singly would stall.
        self.few[..count].iter().for_each(|&member| self.listed.push(member));
        Ok(start)
    }

    #[inline(always)]
    fn list(&mut self, world: &World, id: GroupId) -> Result<usize> {
        const FEW: usize = 8;
        let start = self.room_for_list()?;
        if let Group { listed: Some((first, end)), members: Members::Cells, filter: NOBODY, .. } =
            self.groups[id]
            && let (first, count @ ..=FEW) = (first as usize, (end - first) as usize)
        {
            // A copy of one length needs no call and no loop.
            let copy: [u32; FEW] = std::array::from_fn(|at| *self.listed.get(first + at).unwrap_or(&0));
            self.listed.extend_from_slice(&copy);
            self.listed.truncate(start + count);
            self.work += count;
            return Ok(start);
        }
        self.list_any(world, id);
        Ok(start)
    }

    /// Adds the members to `listed`.
    pub(super) fn list_any(&mut self, world: &World, id: GroupId) {
        let start = self.listed.len();
        if self.is_all_cells(id) && self.groups[id].filter == NOBODY {
            self.work += world.geometry().lattice.cell_count();
            self.listed.extend(0..world.geometry().lattice.cell_count() as u32);
        } else if let Group { listed: Some((first, end)), members, filter: NOBODY, .. } = self.groups[id] {
            self.work += (end - first) as usize;
            self.listed.extend_from_within(first as usize..end as usize);
            if members.may_have_left(world, self.has_species_changed) {
                let copied = self.listed.split_off(start);
                self.listed
                    .extend(copied.into_iter().filter(|&index| members.holds(world, &self.kinds, index)));
            }
        } else if let (Members::Agents(kind), true) = (self.members(id), self.is_everyone(world, id)) {
            for &species in self.kinds[kind].species() {
                self.work += world.agents.members(species).len() / 16 + world.agents.count(species);
                match world.agents.are_all_alive(species) {
                    true => self.listed.extend_from_slice(world.agents.members(species)),
                    false => self.listed.extend(world.agents.living(species)),
                }
            }
            let asker = self.asker(id);
            if asker != NOBODY
                && let Some(place) = position_of(&self.listed[start..], asker)
            {
                self.listed.remove(start + place);
            }
        } else if !self.select(world, id).is_empty() {
            let results = if self.groups[id].filter == NOBODY { &self.found } else { &self.kept };
            self.listed.extend_from_slice(results.indexes());
        }
    }

    #[inline]
    pub(super) fn room_for_list(&self) -> Result<usize> {
        let bytes = size_of_val(&self.listed[..]) + size_of_val(&self.cursors[..]);
        self.require_within(
            if self.listed.len() > MOST_LISTED { usize::MAX } else { bytes },
            "loops over groups",
        )?;
        Ok(self.listed.len())
    }

    #[inline(always)]
    pub(super) fn cursor_from(&mut self, world: &World, id: GroupId, start: usize) -> usize {
        let (start, end) = (start as u32, self.listed.len() as u32);
        let (sort, kind) = match self.members(id) {
            Members::Agents(kind) => (Cursor::AGENTS, kind as u32),
            Members::Cells => (Cursor::CELLS, 0),
            Members::Links(_) => (Cursor::LINKS, 0),
        };
        self.cursors.push(Cursor {
            start,
            next: start,
            end,
            sort,
            kind,
            unlisted: NOBODY,
            opened_at: world.changes(),
        });
        self.cursors.len() - 1
    }

    #[inline]
    pub(super) fn group_from(&mut self, like: GroupId, start: usize) -> Result<GroupId> {
        self.listed_group(like, start, self.listed.len())
    }

    #[inline]
    fn listed_group(&mut self, like: GroupId, start: usize, end: usize) -> Result<GroupId> {
        let listed = Some(stretch(start, end));
        let (base, source) = (self.groups.len() as u32, like as u32);
        self.add(Group { listed, filter: NOBODY, base, source, is_filtered: false, ..self.groups[like] })
    }
}
