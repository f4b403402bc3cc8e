//! Turning, and going forward. An agent's heading is the direction of its `vel`.

use std::f64::consts::SQRT_2;

use glam::DVec2;

use super::finite;
use super::motion::way_to;
use super::relocation::{header_mut, try_move};
use crate::base::{FARTHEST, Result, Row, Vec3};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::space::{Edges, Geometry, Tiling};
use crate::world::Header;

lua_calls!(
    fn turn_by(host: &mut Host, world_ref: &mut WorldRef, row: Row, angle: f64) -> Result<f64> {
        let world = world_ref.read()?;
        let ahead = ahead(world.geometry(), host.header(world, row));
        point_along(host, world_ref, row, unit(angle).rotate(ahead.truncate()).extend(ahead.z))
    }

    fn face_angle(host: &mut Host, world_ref: &mut WorldRef, row: Row, angle: f64) -> Result<f64> {
        point_along(host, world_ref, row, unit(angle).extend(0.0))
    }

    fn face_place(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let way = way_to(world.geometry(), host.header(world, row).position, finite("a position", x, y, z)?);
        point_along(host, world_ref, row, way.offset.normalize_or_zero())
    }

    /// Backwards if `length` is negative. A board goes step by step, and may bounce between steps.
    fn forward(host: &mut Host, world_ref: &mut WorldRef, row: Row, length: f64) -> Result<f64> {
        let world = world_ref.read()?;
        // A bounce turns `vel` round, so there must be one.
        if world.geometry().axes.contains(&Edges::Reflect) && host.header(world, row).velocity == Vec3::ZERO {
            point_along(host, world_ref, row, Vec3::X)?;
        }
        let world = world_ref.read()?;
        let header = host.header(world, row);
        if !world.geometry().is_board() {
            let to = header.position + ahead(world.geometry(), header) * length.clamp(-FARTHEST, FARTHEST);
            return try_move(host, world_ref, row, to).map(f64::from);
        }
        for _ in 0..length.abs() as usize {
            host.burn(8)?;
            let world = world_ref.read()?;
            let (geometry, header) = (world.geometry(), host.header(world, row));
            let step = nearest_step(geometry, ahead(geometry, header) * length.signum());
            let to = geometry.displaced(header.position, step);
            if !try_move(host, world_ref, row, to)? {
                return Ok(0.0);
            }
        }
        Ok(host.header(world_ref.read()?, row).alive.into())
    }
);

/// The unit vector that an agent faces along. One that has never turned faces +x.
pub(super) fn ahead(geometry: &Geometry, header: &Header) -> Vec3 {
    let velocity = if geometry.dimensions() == 3 { header.velocity } else { header.velocity.with_z(0.0) };
    velocity.normalize_or(Vec3::X)
}

fn unit(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

/// Keeps the agent's speed, or gives it a speed of 1 if it has none. No direction changes nothing.
fn point_along(host: &mut Host, world_ref: &mut WorldRef, row: Row, direction: Vec3) -> Result<f64> {
    let &Header { velocity, alive, .. } = host.header(world_ref.read()?, row);
    if alive != 0 && direction != Vec3::ZERO {
        let speed = Some(velocity.length().min(FARTHEST)).filter(|&speed| speed > 0.0).unwrap_or(1.0);
        header_mut(host, world_ref, row)?.velocity = direction * speed + Vec3::ZERO;
    }
    Ok(0.0)
}

/// The step of a board that is nearest in angle to a unit vector.
fn nearest_step(geometry: &Geometry, direction: Vec3) -> Vec3 {
    /// The tangent of half the angle between two of eight steps.
    const HALF_WAY: f64 = SQRT_2 - 1.0;
    let is_slight = direction.abs().cmplt(Vec3::splat(HALF_WAY * direction.abs().max_element()));
    match geometry.lattice.tiling {
        Tiling::Square8 => geometry.step_along(Vec3::select(is_slight, Vec3::ZERO, direction)),
        _ => geometry.step_along(direction),
    }
}
