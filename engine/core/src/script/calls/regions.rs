//! Asking who and what is in the scenario's regions.

use super::finite;
use super::groups::{group_handle, query_listing};
use crate::base::Result;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

lua_calls!(
    fn within_region(host: &mut Host, world_ref: &mut WorldRef, group: usize, name: &[u8]) -> Result<f64> {
        let narrowed = query_listing(host, world_ref, group, |groups, world, id, _| {
            groups.within(world, id, world.blueprint.require_region(&String::from_utf8_lossy(name))?)
        });
        group_handle(host, narrowed)
    }

    fn is_in_region(
        host: &mut Host,
        world_ref: &mut WorldRef,
        x: f64,
        y: f64,
        z: f64,
        name: &[u8],
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let region = world.blueprint.require_region(&String::from_utf8_lossy(name))?;
        let place = world.geometry().place(finite("a position", x, y, z)?);

        let mut work = 0;
        let is_inside = place.is_some_and(|place| region.contains(world.geometry(), place, &mut work));
        host.burn(work / 4).map(|()| f64::from(is_inside))
    }
);
