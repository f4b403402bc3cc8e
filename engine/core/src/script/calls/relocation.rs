//! Taking an agent to a point, as far as the world's rules allow. Every kind of move ends here.

use glam::IVec2;

use crate::base::{Result, Row, SpeciesId, Vec3};
use crate::script::ffi::WorldRef;
use crate::script::host::Host;
use crate::space::{Occupants, Trip, board_coordinates};
use crate::world::{Header, World};

/// The cause of death of those who leave by an edge that absorbs.
const ABSORBED: &str = "edge";

/// Moves in a straight line as far as the rules allow, and says whether that was all the way.
#[inline(always)]
pub fn try_move(host: &mut Host, world_ref: &mut WorldRef, row: Row, to: Vec3) -> Result<bool> {
    let world = world_ref.read()?;
    if world.has_move_rules() {
        return travel(host, world_ref, row, to).map(|trip| trip.is_complete());
    }
    let geometry = world.geometry();
    let header = host.header(world, row);
    let (place, inside) = geometry.confine(to);
    if header.alive == 0 || (geometry.is_board() && !inside) {
        return Ok(false);
    }
    if place != header.position {
        if !world.has_room(place) && place != world.agents.position(row) {
            return Ok(false);
        }
        set_position(host, world_ref, row, place)?;
    }
    Ok(inside)
}

/// The same for a world with move rules.
#[cold]
#[inline(never)]
pub fn travel(host: &mut Host, world_ref: &mut WorldRef, row: Row, to: Vec3) -> Result<Trip> {
    let world = world_ref.read()?;
    let (geometry, from) = (world.geometry(), host.header(world, row).position);
    if world.obstacles().is_some() {
        host.burn(2 * geometry.cells_along(to - from))?;
    }
    let trip = geometry.travel(world.obstacles(), from, to);
    finish(host, world_ref, row, trip)
}

/// A move in a world with move rules that passes over whatever lies between.
#[cold]
#[inline(never)]
pub fn jump(host: &mut Host, world_ref: &mut WorldRef, row: Row, to: Vec3) -> Result<bool> {
    let world = world_ref.read()?;
    let trip = world.geometry().travel(None, host.header(world, row).position, to);
    if !trip.is_absorbed && world.is_obstacle(trip.place) {
        return Ok(false);
    }
    finish(host, world_ref, row, trip).map(|trip| trip.is_complete())
}

/// Goes the short way to a point in a continuous world with move rules, and ends exactly on it.
#[cold]
#[inline(never)]
pub fn arrive(host: &mut Host, world_ref: &mut WorldRef, row: Row, point: Vec3) -> Result<bool> {
    let world = world_ref.read()?;
    let geometry = world.geometry();
    let place = geometry.place(point);
    let to = geometry.unfolded(host.header(world, row).position, geometry.wrapped(point));
    let has_arrived = travel(host, world_ref, row, to)?.is_complete();
    match place.filter(|&place| has_arrived && place != to) {
        // Going round an edge rounds a little.
        Some(place) => jump(host, world_ref, row, place),
        None => Ok(has_arrived),
    }
}

/// Takes a random step on a board with move rules. A step over an edge that reflects or absorbs is one of them.
#[cold]
#[inline(never)]
pub fn wander_on_board(host: &mut Host, world_ref: &mut WorldRef, row: Row) -> Result<bool> {
    let world = world_ref.read()?;
    let &Header { position: from, species, .. } = host.header(world, row);
    let (lattice, at) = (&world.geometry().lattice, board_coordinates(from));
    let directions = lattice.directions(at);
    let possible = |step: &IVec2| possible_step(world, species.into(), from, *step);

    // On a narrower torus two directions can lead to one cell, which would double its chance.
    let first_try =
        host.shared.stream.pick(directions).filter(|_| lattice.has_distinct_neighbors()).and_then(possible);
    let trip = first_try.or_else(|| {
        let mut trips: Vec<Trip> = Vec::new();
        for trip in directions.iter().filter_map(possible) {
            let is_same = |other: &Trip| other.place == trip.place && !other.reflected.any();
            if trip.is_absorbed || trip.reflected.any() || !trips.iter().any(is_same) {
                trips.push(trip);
            }
        }
        host.shared.stream.pick(&trips).copied()
    });
    trip.map_or(Ok(false), |trip| finish(host, world_ref, row, trip).map(|trip| trip.is_complete()))
}

fn possible_step(world: &World, species: SpeciesId, from: Vec3, step: IVec2) -> Option<Trip> {
    let trip = world.geometry().travel(world.obstacles(), from, from + step.as_dvec2().extend(0.0));
    let is_possible = match trip.place == from {
        true => trip.is_absorbed || trip.reflected.any(),
        false => world.has_room_for(species, trip.place),
    };
    is_possible.then_some(trip)
}

/// Carries out a trip if there is room at its end, and gives what came of it.
fn finish(host: &mut Host, world_ref: &mut WorldRef, row: Row, trip: Trip) -> Result<Trip> {
    let world = world_ref.read()?;
    let &Header { position, velocity, species, alive, .. } = host.header(world, row);
    if alive == 0 {
        return Ok(Trip::refused(position));
    }
    if trip.place != position {
        // In a simultaneous step, the world still has it where it began.
        let is_back = trip.place == world.agents.position(row);
        if !is_back && world.geometry().is_board() && !world.has_room_for(species.into(), trip.place) {
            return Ok(Trip::refused(position));
        }
        set_position(host, world_ref, row, trip.place)?;
    }
    if trip.reflected.any() {
        header_mut(host, world_ref, row)?.velocity = trip.bounced(velocity);
    }
    if trip.is_absorbed {
        absorb(host, world_ref, row)?;
    }
    Ok(trip)
}

fn absorb(host: &mut Host, world_ref: &mut WorldRef, row: Row) -> Result<()> {
    if row == host.shared.buffered_row {
        header_mut(host, world_ref, row)?.alive = 0;
        host.write_buffer.deaths.push((row, ABSORBED.into()));
    } else {
        world_ref.write("move an agent that is not its own")?.kill(row, ABSORBED.as_bytes());
    }
    Ok(())
}

/// Where a spawned agent appears, in a world with move rules.
#[inline(never)]
pub fn spawning_place(
    host: &mut Host,
    world: &World,
    species: u32,
    at: Option<Vec3>,
) -> Result<Option<Vec3>> {
    let mut work = 0;
    let place = match at {
        Some(at) => world.room_for(species as usize, at),
        None => world.random_room_for(species as usize, &mut host.shared.stream, &mut work),
    };
    host.burn(work).map(|()| place)
}

/// Any place, and not one in an obstacle unless all are.
pub fn random_place(host: &mut Host, world: &World) -> Result<Vec3> {
    let mut work = 0;
    let place = world.random_open_place(&mut host.shared.stream, &mut work);
    host.burn(work).map(|()| place.unwrap_or(Vec3::ZERO))
}

#[inline(always)]
pub fn set_position(host: &mut Host, world_ref: &mut WorldRef, row: Row, place: Vec3) -> Result<()> {
    if row != host.shared.buffered_row {
        world_ref.write("move an agent that is not its own")?.relocate(row, place);
        host.groups.note_move(row);
    } else {
        header_mut(host, world_ref, row)?.position = place;
    }
    Ok(())
}

#[inline]
pub fn header_mut<'a>(host: &'a mut Host, world_ref: &'a mut WorldRef, row: Row) -> Result<&'a mut Header> {
    if row != host.shared.buffered_row {
        let world = world_ref.write("move an agent that is not its own")?;
        host.groups.note_move(row);
        return Ok(world.agents.header_mut(row));
    }
    let (store, copy) = host.write_buffer.open_row_mut();
    Ok(store.header_mut(copy))
}
