//! What an agent can see: a cone of vision, and lines of sight past obstacles.

use std::f64::consts::TAU;

use super::finite;
use super::groups::{group_handle, query_listing};
use super::headings::ahead;
use super::members::{members_of, places_of};
use crate::base::{Result, Row, Vec3};
use crate::query::{Comparison, GroupId};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::world::World;

/// What lies exactly on the side of a cone is within it, however the angle was rounded.
const SLACK: f64 = 1e-12;

lua_calls!(
    fn can_see(host: &mut Host, world_ref: &mut WorldRef, row: Row, x: f64, y: f64, z: f64) -> Result<f64> {
        let world = world_ref.read()?;
        let place = world.geometry().confine(finite("a position", x, y, z)?).0;
        let eye = host.header(world, row).position;
        is_in_sight(host, world, eye, place).map(f64::from)
    }

    fn in_sight(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let eye = world.geometry().confine(finite("a position", x, y, z)?).0;
        narrow(host, world_ref, group, "in_sight", eye, |host, place| is_in_sight(host, world, eye, place))
    }

    /// `width` is the whole angle, from one side to the other.
    fn in_cone(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        viewer: Row,
        width: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let (geometry, header) = (world.geometry(), *host.header(world, viewer));
        let (ahead, least_cosine) = (ahead(geometry, &header), libm::cos(width.min(TAU) / 2.0) - SLACK);
        narrow(host, world_ref, group, "in_cone", header.position, |_, place| {
            let offset = geometry.way(header.position, place, 0).offset;
            Ok(offset.dot(ahead) >= least_cosine * offset.length())
        })
    }
);

fn is_in_sight(host: &mut Host, world: &World, eye: Vec3, place: Vec3) -> Result<bool> {
    let (Some(obstacles), geometry) = (world.obstacles(), world.geometry()) else { return Ok(true) };
    host.burn(2 * geometry.cells_along(geometry.way(eye, place, 0).offset))?;
    Ok(geometry.is_in_sight(obstacles, eye, place))
}

/// The group of the members whose places pass a test. Cells count as level with the eye.
fn narrow(
    host: &mut Host,
    world_ref: &WorldRef,
    group: usize,
    caller: &str,
    eye: Vec3,
    mut passes: impl FnMut(&mut Host, Vec3) -> Result<bool>,
) -> Result<f64> {
    let members = members_of(host, world_ref, group)?;
    let place_of = places_of(host, world_ref.read()?, group, caller, eye.z)?;
    let mut kept = Vec::with_capacity(members.len());
    for member in members {
        if passes(host, place_of(member))? {
            kept.push(member);
        }
    }
    let narrowed = query_listing(host, world_ref, group, |groups, _, id, _| groups.picked(id, &kept));
    group_handle(host, narrowed)
}

/// Narrows a group of cells to those that are no obstacles.
#[inline]
pub(super) fn open_cells(host: &mut Host, world: &World, cells: GroupId) -> Result<GroupId> {
    let Some(obstacles) = &world.blueprint.move_rules.obstacles else { return Ok(cells) };
    let mut narrow = |cells, layer: usize, is_open: [bool; 3]| {
        let attribute = world.blueprint.catalog.attributes.get_index_of(&world.blueprint.layers[layer].name);
        let [less, equal, greater] = is_open.map(u8::from);
        let comparison = Comparison(less | equal << 1 | greater << 2);
        attribute.map_or(Ok(cells), |attribute| {
            host.groups.compare_number(world, cells, attribute, comparison, obstacles.threshold)
        })
    };
    let open = narrow(cells, obstacles.layer, obstacles.is_open)?;
    // Any value passes, and a cell with no data has none.
    obstacles.mask.map_or(Ok(open), |mask| narrow(open, mask, [true; 3]))
}
