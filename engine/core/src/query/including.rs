//! Widening a group to the agent or cell that asked for it.

use super::{Group, GroupId, Groups, Members, Viewpoint};
use crate::base::{Result, Stream};
use crate::space::{NOBODY, Occupants};
use crate::world::World;

impl Groups {
    /// The same group with the asker. Also gives the asker, if it has joined members that were picked already.
    #[inline]
    pub fn including_asker(
        &mut self,
        world: &World,
        id: GroupId,
        stream: &mut Stream,
    ) -> Result<(GroupId, Option<u32>)> {
        let group = self.groups[id];
        let view = group.view.map(|view| Viewpoint { asker: NOBODY, ..view });
        let mut widened = Group { view, base: self.groups.len() as u32, ..group };
        let mut added = None;
        if let (Some((start, end)), Some(view)) = (group.listed, group.view)
            && view.asker != NOBODY
            && self.would_have_been_picked(world, group, view)
        {
            let first = self.room_for_list()?;
            self.listed.extend_from_within(start as usize..end as usize);
            // Only a shuffled group is kept as a list.
            self.listed.insert(first + stream.below((end - start) as usize + 1), view.asker);
            self.work += self.listed.len() - first;
            widened.listed = Some((first as u32, self.listed.len() as u32));
            added = Some(view.asker);
        }
        Ok((self.add(widened)?, added))
    }

    /// Whether the asker passes all that the picked members did, but for Lua's filters.
    #[inline(never)]
    fn would_have_been_picked(&mut self, world: &World, group: Group, view: Viewpoint) -> bool {
        let (agents, geometry, asker) = (&world.agents, world.geometry(), view.asker);
        let place = match group.members {
            Members::Cells => geometry.place_of(asker).with_z(view.origin.z),
            Members::Links(_) => return false,
            Members::Agents(kind) => {
                let is_of_kind = agents.is_alive(asker) && self.kinds[kind].contains(agents.species(asker));
                if !is_of_kind || !view.reaches(world, agents.position(asker)) {
                    return false;
                }
                agents.position(asker)
            }
        };
        let mut source = group.source;
        while let Some(&earlier) = self.groups.get(source as usize) {
            self.work += 4;
            if !self.passes(world, source as usize, geometry.way(view.origin, place, asker)) {
                return false;
            }
            source = earlier.source;
        }
        true
    }

    /// The last group with a Lua filter that this one's members were picked from.
    pub fn applied_filter(&mut self, id: GroupId) -> Option<GroupId> {
        let mut group = &self.groups[id];
        while !group.is_filtered {
            self.work += 1;
            group = self.groups.get(group.source as usize)?;
        }
        Some(group.source as usize)
    }
}
