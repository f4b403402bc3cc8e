//! Going through a group's members one by one, while the loop's body changes the world.

use super::{Group, GroupId, Groups, Members, Viewpoint};
use crate::base::{Error, Result, Stream};
use crate::space::{NOBODY, Occupants, SpaceKind};
use crate::world::World;

#[derive(Debug)]
pub(super) struct Cursor {
    members: Members,
    /// A stretch of `Groups::listed`, and how far through it the loop is.
    start: usize,
    next: usize,
    end: usize,
}

/// Places in `Groups::listed` are 32 bits wide, whatever the limit on memory.
const MOST_LISTED: usize = 1 << 30;

impl Groups {
    /// Starts a loop over the members that the group has now, and gives its number.
    #[inline]
    pub fn open(&mut self, world: &World, id: GroupId) -> Result<usize> {
        let start = self.list(world, id)?;
        Ok(self.cursor_from(id, start))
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
        Ok((self.cursor_from(id, start), (outer != limit).then_some(outer)))
    }

    /// The next member of a loop that is still there.
    #[inline]
    pub fn advance(&mut self, world: &World, cursor: usize) -> Option<(Members, u32)> {
        let cursor = self.cursors.get_mut(cursor)?;
        while cursor.next < cursor.end {
            let index = self.listed[cursor.next];
            cursor.next += 1;
            if cursor.members == Members::Cells || world.agents.is_alive(index) {
                return Some((cursor.members, index));
            }
        }
        // Inner loops end first, so this keeps the arena as small as the nesting is deep.
        if cursor.start < cursor.end && cursor.end == self.listed.len() {
            self.listed.truncate(cursor.start);
        }
        (cursor.start, cursor.next, cursor.end) = (0, 0, 0);
        None
    }

    /// A group of the present members, in random order.
    pub fn shuffled(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Result<GroupId> {
        let start = self.list(world, id)?;
        stream.shuffle(&mut self.listed[start..]);
        self.group_from(id, start)
    }

    /// The cells beside the viewpoint that lie on the way to some member, each once.
    pub fn first_steps(&mut self, world: &World, id: GroupId) -> Result<GroupId> {
        let (origin, geometry) = (self.viewpoint(id)?.origin, world.geometry());
        if !geometry.is_board() {
            return Err(Error::new("`first_steps` needs a grid or hex world").note("use group:mean_offset()"));
        }
        let (mut cells, mut count, mut tried) = ([0; 8], 0, 0_u16);
        for result in self.select(world, id).iter().filter(|result| result.distance_squared > 0.0) {
            let step = geometry.step_along(result.offset);
            let bit = 1 << (3.0 * step.x + step.y + 4.0) as u32;
            if geometry.kind == SpaceKind::Grid && tried & bit != 0 {
                continue;
            }
            tried |= bit;
            let cell =
                geometry.place(geometry.displaced(origin, step)).and_then(|place| geometry.cell_at(place));
            if let Some(cell) = cell.filter(|cell| count < cells.len() && !cells[..count].contains(cell)) {
                (cells[count], count) = (cell, count + 1);
            }
        }
        let beside = self.create(Members::Cells, Some(Viewpoint { origin, radius: 1.0, asker: NOBODY }))?;
        self.picked(beside, &cells[..count])
    }

    pub fn listed_address(&mut self) -> *mut u32 {
        self.listed.as_mut_ptr()
    }

    #[inline]
    pub fn span(&self, cursor: usize) -> (Members, std::ops::Range<usize>) {
        let Cursor { members, start, end, .. } = self.cursors[cursor];
        (members, start..end)
    }

    /// A group like another, of a loop's members up to `end`. The loop is over.
    #[inline]
    pub fn filtered(&mut self, world: &World, id: GroupId, cursor: usize, end: usize) -> Result<GroupId> {
        let cursor = &mut self.cursors[cursor];
        let (start, is_last) = (cursor.start, cursor.end == self.listed.len());
        (cursor.start, cursor.next, cursor.end) = (0, 0, 0);
        if is_last {
            self.listed.truncate(end);
        }
        let filtered = self.listed_group(id, start, end)?;
        self.groups[filtered].is_filtered = true;
        // The ways to them are known, unless the filter searched or changed something.
        let (radius, changes) = (self.radius(id), world.changes());
        if self.found_for == Some((self.groups[id].base, radius, changes))
            && self.members(id) != Members::Cells
        {
            let is_whole = self.spare.copy_subset(&self.found, &self.listed[start..end]);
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

    #[inline]
    fn list(&mut self, world: &World, id: GroupId) -> Result<usize> {
        let start = self.room_for_list()?;
        if !self.select(world, id).is_empty() {
            let results = if self.groups[id].filter == NOBODY { &self.found } else { &self.kept };
            self.listed.extend_from_slice(results.indexes());
        }
        Ok(start)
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

    #[inline]
    fn cursor_from(&mut self, id: GroupId, start: usize) -> usize {
        self.cursors.push(Cursor { members: self.members(id), start, next: start, end: self.listed.len() });
        self.cursors.len() - 1
    }

    fn group_from(&mut self, like: GroupId, start: usize) -> Result<GroupId> {
        self.listed_group(like, start, self.listed.len())
    }

    #[inline]
    fn listed_group(&mut self, like: GroupId, start: usize, end: usize) -> Result<GroupId> {
        // An empty stretch does not keep the list from being cut short of its place.
        let listed = Some(if start == end { (0, 0) } else { (start as u32, end as u32) });
        let (base, source) = (self.groups.len() as u32, like as u32);
        self.add(Group { listed, filter: NOBODY, base, source, is_filtered: false, ..self.groups[like] })
    }
}
