//! Narrowing a group to a region.

use super::{GroupId, Groups, Members};
use crate::base::{Error, Result};
use crate::space::Occupants;
use crate::world::{Region, World};

impl Groups {
    /// The members that are in a region now, in the group's order.
    pub fn within(&mut self, world: &World, id: GroupId, region: &Region) -> Result<GroupId> {
        let geometry = world.geometry();
        let mut work = 0;
        let mut kept = match self.members(id) {
            Members::Links(_) => return Err(Error::new("`within` needs a group of agents or cells")),
            Members::Cells if self.is_of_the_whole_world(id) => {
                let cells = region.cells(geometry);
                self.work += cells.len();
                return self.picked(id, &cells);
            }
            _ => self.listed_members(world, id)?,
        };
        match self.members(id) {
            Members::Cells => kept.retain(|&cell| region.has_cell(geometry, cell)),
            _ => kept.retain(|&row| region.contains(geometry, world.agents.position(row), &mut work)),
        }
        self.work += work / 4;
        self.picked(id, &kept)
    }

    fn listed_members(&mut self, world: &World, id: GroupId) -> Result<Vec<u32>> {
        let cursor = self.open(world, id)?;
        Ok(std::iter::from_fn(|| self.advance(world, cursor)).map(|(_, member)| member).collect())
    }
}
