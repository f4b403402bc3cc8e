//! A group's members and their places, for the calls that work on all of them at once.

use super::groups::query_listing;
use crate::base::{Error, Result, Vec3};
use crate::query::Members;
use crate::script::ffi::WorldRef;
use crate::script::group_handles::id_of;
use crate::script::host::Host;
use crate::space::Occupants;
use crate::world::World;

/// Rows, or the numbers of cells.
pub fn members_of(host: &mut Host, world_ref: &WorldRef, group: usize) -> Result<Vec<u32>> {
    query_listing(host, world_ref, group, |groups, world, id, _| {
        let cursor = groups.open(world, id)?;
        Ok(std::iter::from_fn(|| groups.advance(world, cursor)).map(|(_, member)| member).collect())
    })
}

/// Gives the place of each member of a group. That of a cell is at a height of `z`.
pub fn places_of<'a>(
    host: &Host,
    world: &'a World,
    group: usize,
    caller: &str,
    z: f64,
) -> Result<impl Fn(u32) -> Vec3 + use<'a>> {
    let members = host.groups.members(id_of(group));
    let are_cells = members == Members::Cells;
    if !are_cells && !matches!(members, Members::Agents(_)) {
        return Err(Error::new(format!("`{caller}` needs a group of agents or cells")));
    }
    Ok(move |member| match are_cells {
        true => world.geometry().place_of(member).with_z(z),
        false => world.agents.position(member),
    })
}
