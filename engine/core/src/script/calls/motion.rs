//! Moving, and measuring the way.

use glam::IVec2;

use super::finite;
use super::relocation::{arrive, header_mut, jump, set_position, travel, try_move, wander_on_board};
use crate::base::{Error, Result, Row, Vec3};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::script::shared::Mode;
use crate::space::{Edges, Geometry, SearchResult, SpaceKind, board_coordinates};
use crate::world::Header;

lua_calls!(
    #[inline]
    fn move_by(host: &mut Host, world_ref: &mut WorldRef, row: Row, x: f64, y: f64, z: f64) -> Result<f64> {
        if host.shared.mode == Mode::ReadWrite
            && !world_ref.read()?.has_move_rules()
            && let Some(step) = whole_step(world_ref.read()?.geometry(), x, y, z)
        {
            host.groups.note_move(row);
            return Ok(world_ref.write("move")?.step_by(row, step).into());
        }
        move_by_any(host, world_ref, row, x, y, z)
    }

    fn move_to(host: &mut Host, world_ref: &mut WorldRef, row: Row, x: f64, y: f64, z: f64) -> Result<f64> {
        let to = finite("a position", x, y, z)?;
        if world_ref.read()?.has_move_rules() {
            return jump(host, world_ref, row, to).map(f64::from);
        }
        try_move(host, world_ref, row, to).map(f64::from)
    }

    fn swap_places(host: &mut Host, world_ref: &mut WorldRef, row: Row, other: Row) -> Result<f64> {
        [row, other].into_iter().for_each(|row| host.groups.note_move(row));
        Ok(world_ref.write("swap places")?.swap([row, other]).into())
    }

    /// Moves towards a place if `sign` is 1, and away from it if -1. A board goes step by step.
    fn move_along(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        x: f64,
        y: f64,
        z: f64,
        sign: f64,
        length: f64,
    ) -> Result<f64> {
        let geometry = *world_ref.read()?.geometry();
        let target = finite("a position", x, y, z)?;
        let steps = if geometry.is_board() { length as usize } else { 1 };

        let mut moved = false;
        for _ in 0..steps {
            host.burn(8)?;
            let from = host.header(world_ref.read()?, row).position;
            let way = way_to(&geometry, from, target);
            if way.distance_squared == 0.0 {
                break;
            }
            let to = if geometry.is_board() {
                geometry.displaced(from, geometry.step_along(way.offset * sign))
            } else if sign > 0.0 && length >= way.distance_squared.sqrt() {
                if world_ref.read()?.has_move_rules() {
                    return arrive(host, world_ref, row, target).map(f64::from);
                }
                target
            } else {
                from + way.offset * (sign * length.min(super::FARTHEST) / way.distance_squared.sqrt())
            };
            if !try_move(host, world_ref, row, to)? {
                return Ok(0.0);
            }
            moved = true;
        }
        Ok(moved.into())
    }

    #[inline]
    fn wander(host: &mut Host, world_ref: &mut WorldRef, row: Row) -> Result<f64> {
        let world = world_ref.read()?;
        if host.shared.mode == Mode::ReadWrite && world.geometry().is_board() && !world.has_move_rules() {
            host.groups.note_move(row);
            return Ok(world_ref.write("move")?.wander(row, &mut host.shared.stream).into());
        }
        wander_elsewhere(host, world_ref, row)
    }

    /// One time step of Newton's law, within the body's limits.
    fn steer(host: &mut Host, world_ref: &mut WorldRef, row: Row, x: f64, y: f64, z: f64) -> Result<f64> {
        let world = world_ref.read()?;
        let geometry = world.geometry();
        let header = *host.header(world, row);
        if geometry.kind != SpaceKind::Continuous {
            return Err(Error::new("`steer` needs a continuous world")
                .note("on a board, use me:move_towards or me:move_away"));
        }
        if header.alive == 0 {
            return Ok(0.0);
        }

        let body = world.blueprint.species[usize::from(header.species)].body;
        let time_step = world.blueprint.time_step;
        let flat = if geometry.dimensions() == 3 { Vec3::ONE } else { Vec3::ONE.with_z(0.0) };
        let force = (finite("a force", x, y, z)? * flat).clamp_length_max(body.max_force);
        let velocity =
            (header.velocity * flat + force * (time_step / body.mass)).clamp_length_max(body.max_speed);

        let [x, y, z] = (header.position + velocity * time_step).to_array();
        let to = finite("a position", x, y, z)?;
        if world.has_move_rules() {
            return steer_by_the_rules(host, world_ref, row, to, velocity);
        }
        let (place, inside) = geometry.confine(to);
        // A wall takes the part of the velocity that went into it.
        let velocity = if inside { velocity } else { Vec3::select(place.cmpeq(to), velocity, Vec3::ZERO) };
        set_position(host, world_ref, row, place)?;
        header_mut(host, world_ref, row)?.velocity = velocity;
        Ok(inside.into())
    }

    /// The distance from an agent to a place, with the offset.
    #[inline]
    fn distance_to(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let way = way_to(world.geometry(), host.header(world, row).position, finite("a position", x, y, z)?);
        host.return_vector(way.offset);
        Ok(way.distance_squared.sqrt())
    }

    /// One step of a board, or else one unit, towards a place.
    #[inline]
    fn direction_to(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let geometry = world.geometry();
        let from = host.header(world, row).position;
        let offset = way_to(geometry, from, finite("a position", x, y, z)?).offset;
        host.return_vector(if geometry.is_board() {
            geometry.step_along(offset)
        } else {
            offset.normalize_or_zero()
        });
        Ok(0.0)
    }
);

/// The commonest move on a grid, which needs no rounding.
#[inline(always)]
pub(super) fn whole_step(geometry: &Geometry, x: f64, y: f64, z: f64) -> Option<IVec2> {
    let step = board_coordinates(Vec3::new(x, y, 0.0));
    // Cut to 16 bits, a long step is no longer the same.
    let short = IVec2::new((step.x as i16).into(), (step.y as i16).into());
    // One test of the bits, without the signs, serves all three.
    let left_over = (x - f64::from(short.x)).to_bits() | (y - f64::from(short.y)).to_bits() | z.to_bits();
    (geometry.kind == SpaceKind::Grid && left_over << 1 == 0).then_some(short)
}

#[inline(never)]
fn move_by_any(host: &mut Host, world_ref: &mut WorldRef, row: Row, x: f64, y: f64, z: f64) -> Result<f64> {
    let world = world_ref.read()?;
    let to = world.geometry().displaced(host.header(world, row).position, finite("a move", x, y, z)?);
    try_move(host, world_ref, row, to).map(f64::from)
}

#[inline(never)]
fn wander_elsewhere(host: &mut Host, world_ref: &mut WorldRef, row: Row) -> Result<f64> {
    let world = world_ref.read()?;
    let geometry = world.geometry();
    let &Header { position, alive, .. } = host.header(world, row);
    if !geometry.is_board() {
        let to = position + host.shared.stream.direction(geometry.dimensions());
        return try_move(host, world_ref, row, to).map(f64::from);
    }
    if world.has_move_rules() {
        return wander_on_board(host, world_ref, row).map(f64::from);
    }
    match world.random_neighbor_with_room(position, &mut host.shared.stream) {
        Some(place) if alive != 0 => set_position(host, world_ref, row, place).map(|()| 1.0),
        _ => Ok(0.0),
    }
}

#[cold]
#[inline(never)]
fn steer_by_the_rules(
    host: &mut Host,
    world_ref: &mut WorldRef,
    row: Row,
    to: Vec3,
    velocity: Vec3,
) -> Result<f64> {
    let trip = travel(host, world_ref, row, to)?;
    header_mut(host, world_ref, row)?.velocity =
        Vec3::select(trip.stopped, Vec3::ZERO, trip.bounced(velocity));
    Ok(trip.is_complete().into())
}

#[inline(always)]
pub(super) fn way_to(geometry: &Geometry, from: Vec3, point: Vec3) -> SearchResult {
    let (place, is_inside) = geometry.confine(point);
    geometry.way(from, if is_inside { place } else { beyond_the_walls(geometry, point) }, 0)
}

#[inline(always)]
fn beyond_the_walls(geometry: &Geometry, point: Vec3) -> Vec3 {
    let point = match geometry.is_board() {
        true => point.round().clamp(Vec3::splat(-1e8), Vec3::splat(1e8)),
        false if geometry.dimensions() == 2 => point.with_z(0.0),
        false => point,
    };
    if geometry.edges == Edges::Mixed { geometry.wrapped(point) } else { point }
}
