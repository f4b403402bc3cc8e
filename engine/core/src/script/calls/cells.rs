//! Cells and their layers.

use super::motion::whole_step;
use super::{finite, index_or_none};
use crate::base::{Error, Result, Row};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::space::{NOBODY, board_coordinates};
use crate::world::{Layer, World};

lua_calls!(
    #[inline]
    fn take(host: &mut Host, world_ref: &mut WorldRef, row: Row, layer: u32, amount: f64) -> Result<f64> {
        let Some((layer, value)) = value_under(host, world_ref.write("take from a layer")?, row, layer)
        else {
            return Ok(0.0);
        };
        let there = (*value - layer.floor()).max(0.0);
        *value = if amount < there { *value - amount } else { value.min(layer.floor()) };
        Ok(amount.min(there))
    }

    fn deposit(host: &mut Host, world_ref: &mut WorldRef, row: Row, layer: u32, amount: f64) -> Result<f64> {
        let Some((layer, value)) = value_under(host, world_ref.write("add to a layer")?, row, layer) else {
            return Ok(0.0);
        };
        let added = amount.min(layer.max - *value);
        *value = storable(layer, *value + amount)?;
        Ok(added)
    }

    /// Lua has changed a cell while cells are watched.
    fn note_cell_write(host: &mut Host, _: &mut WorldRef, cell: u32) -> Result<f64> {
        host.groups.note_cell_write(cell);
        Ok(0.0)
    }

    fn cell_at(_: &mut Host, world_ref: &mut WorldRef, x: f64, y: f64, z: f64) -> Result<f64> {
        let geometry = world_ref.read()?.geometry();
        let place = geometry.place(finite("a position", x, y, z)?);
        Ok(index_or_none(place.and_then(|place| geometry.cell_at(place))))
    }

    /// The cell that a move by this offset would reach.
    fn cell_beside(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let (geometry, from) = (world.geometry(), host.header(world, row).position);
        if let Some(step) = whole_step(geometry, x, y, z) {
            let to = geometry.lattice.resolve(board_coordinates(from) + step);
            return Ok(index_or_none(to.map(|to| geometry.lattice.cell(to))));
        }
        let to = geometry.displaced(from, finite("an offset", x, y, z)?);
        cell_at(host, world_ref, to.x, to.y, to.z)
    }

    fn cell_place(host: &mut Host, world_ref: &mut WorldRef, cell: u32) -> Result<f64> {
        host.return_vector(world_ref.read()?.geometry().place_of(cell));
        Ok(0.0)
    }

    /// Fails with the reason why Lua may not store this in a layer.
    fn refuse_cell_value(_: &mut Host, world_ref: &mut WorldRef, layer: u32, value: f64) -> Result<f64> {
        storable(&world_ref.write("change a cell")?.blueprint.layers[layer as usize], value)
    }

    /// For a species, or if that is nobody, for one with no capacity of its own.
    fn cell_has_room(_: &mut Host, world_ref: &mut WorldRef, cell: u32, species: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let place = world.geometry().place_of(cell);
        let has_room = match species {
            NOBODY => world.has_room(place) && !world.is_obstacle(place),
            _ => world.has_room_for(species as usize, place),
        };
        Ok(has_room.into())
    }

    /// Gives whether there is a gradient, and that beside it.
    fn gradient(host: &mut Host, world_ref: &mut WorldRef, cell: u32, layer: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let gradient = world.geometry().gradient(&world.layers[layer as usize], cell);
        host.return_vector(gradient.unwrap_or_default().extend(0.0));
        Ok(gradient.is_some().into())
    }

    fn random_vacant_cell(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let world = world_ref.read()?;
        if !world.geometry().is_board() {
            return Err(
                Error::new("`random_vacant_cell` needs a grid or hex world").note("use world.random_place()")
            );
        }
        if world.obstacles().is_none() {
            return Ok(index_or_none(world.random_vacant_cell(&mut host.shared.stream)));
        }
        let mut work = 0;
        let cell = world.random_open_vacant_cell(&mut host.shared.stream, &mut work);
        host.burn(work).map(|()| index_or_none(cell))
    }
);

/// The value under a living agent, to be changed, if it stands on a cell that has data.
#[inline(always)]
fn value_under<'a>(
    host: &mut Host,
    world: &'a mut World,
    row: Row,
    layer: u32,
) -> Option<(&'a Layer, &'a mut f64)> {
    let header = world.agents.header(row);
    let cell = world.geometry().cell_at(header.position).filter(|_| header.alive != 0)?;
    host.groups.note_cell_write(cell);
    host.shared.written_layers[layer as usize] = true;
    Some((&world.blueprint.layers[layer as usize], &mut world.layers[layer as usize][cell as usize]))
        .filter(|(_, value)| !value.is_nan())
}

#[inline(always)]
pub(super) fn storable(layer: &Layer, value: f64) -> Result<f64> {
    match layer.bounded(value) {
        bounded if bounded.abs() <= super::FARTHEST => Ok(bounded),
        _ => Err(endless(layer)),
    }
}

#[cold]
fn endless(layer: &Layer) -> Error {
    Error::new(format!("the layer `{}` cannot hold an endless number", layer.name))
        .note("give it a `min` and a `max` in the scenario, or look for a division by zero")
}
