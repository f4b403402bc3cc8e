//! A small group on a board as bare rows or cells. That is quicker than a search, which also finds the way to each.

use super::sieve::sieve;
use super::{GroupId, Groups, Members};
use crate::base::Row;
use crate::space::NOBODY;
use crate::world::World;

impl Groups {
    /// The members as the world stands now, in the order of a search. None if a search must find them.
    #[inline(always)]
    pub(super) fn select_few(&mut self, world: &World, id: GroupId) -> Option<&[u32]> {
        let count = world.geometry().is_board().then(|| self.find_few(world, id))??;
        Some(&self.few[..count])
    }

    /// Who of a kind stands on a cell, if that can hold only one. Nobody is `NOBODY`.
    #[inline(always)]
    pub fn sole_occupant(&self, world: &World, kind: usize, cell: u32) -> Option<Row> {
        world.index().sole_occupant(&world.agents, &self.kinds[kind], cell)
    }

    /// Puts the members in `few`, and gives how many they are.
    #[inline(never)]
    fn find_few(&mut self, world: &World, id: GroupId) -> Option<usize> {
        let group = &self.groups[id];
        let count = match (group.listed, group.members, &group.view) {
            (Some((start, end)), members, _) => {
                let listed = &self.listed[start as usize..end as usize];
                let (room, mut count) = (self.few.get_mut(..listed.len())?, 0);
                let is_whole = !members.may_have_left(world, self.has_species_changed);
                for &member in listed {
                    room[count] = member;
                    count += usize::from(is_whole || members.holds(world, &self.kinds, member));
                }
                count
            }
            (None, Members::Agents(kind), Some(view)) => {
                world.index().find_few(&world.agents, &view.search(&self.kinds[kind]), &mut self.few)?
            }
            (None, Members::Cells, Some(view)) => {
                world.index().find_few_cells(view.origin, view.radius, view.asker, &mut self.few)?
            }
            _ => return None,
        };
        self.work += count;
        if group.filter == NOBODY {
            return Some(count);
        }
        self.work += self.filters[group.filter as usize].work(count);
        sieve!(self, world, id).keep_passing(&mut self.few[..count])
    }
}
