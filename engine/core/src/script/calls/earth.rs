//! Between the world's places and the earth's.

use std::cell::RefCell;

use super::finite;
use crate::base::{Error, Result};
use crate::formats::crs::{Crs, Projector};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::space::MapFrame;
use crate::world::World;

/// The work of projecting a point, or of measuring over the earth.
const PROJECTING_WORK: usize = 100;

thread_local! {
    /// The last system that was used, with its ways to degrees and back. Those take long to set up.
    static PROJECTORS: RefCell<Option<(Crs, [Projector; 2])>> = const { RefCell::new(None) };
}

lua_calls!(
    fn to_map(
        host: &mut Host,
        world_ref: &mut WorldRef,
        x: f64,
        y: f64,
        z: f64,
        in_degrees: u32,
    ) -> Result<f64> {
        let frame = frame(world_ref.read()?)?;
        let mut point = frame.to_map(finite("a position", x, y, z)?);
        if in_degrees == 1 {
            host.burn(PROJECTING_WORK)?;
            point = with_projectors(frame, |[to_degrees, _]| to_degrees.project(point))??;
        }
        host.shared.out = [point[0], point[1], 0.0, 0.0];
        Ok(1.0)
    }

    /// Gives whether the point is in the world.
    fn from_map(host: &mut Host, world_ref: &mut WorldRef, x: f64, y: f64, in_degrees: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let frame = frame(world)?;
        let mut point = Some(finite("a point on the map", x, y, 0.0)?.truncate().to_array());
        if in_degrees == 1 {
            host.burn(PROJECTING_WORK)?;
            point = with_projectors(frame, |[_, from_degrees]| from_degrees.try_project([x, y]))?;
        }
        let place = point.and_then(|point| frame.place_at(point, world.geometry()));
        host.shared.out = place.unwrap_or_default().extend(0.0).into();
        Ok(place.is_some().into())
    }

    fn metres_between(
        host: &mut Host,
        world_ref: &mut WorldRef,
        x: f64,
        y: f64,
        to_x: f64,
        to_y: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let (frame, geometry) = (frame(world)?, world.geometry());
        let (from, to) = (finite("a position", x, y, 0.0)?, finite("a position", to_x, to_y, 0.0)?);
        host.burn(if frame.is_geographic() { PROJECTING_WORK } else { 0 })?;

        // The short way may go round an edge.
        let period = geometry.period();
        let turn = |axis: usize| match period[axis] {
            period if period.is_finite() => ((to[axis] - from[axis]) / period).round() * period,
            _ => 0.0,
        };
        let to = to - glam::dvec3(turn(0), turn(1), 0.0);
        frame.metres_between(from, to).ok_or_else(no_system)
    }

    fn metres_per_unit(_: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let frame = frame(world_ref.read()?)?;
        let crs = frame.crs.as_ref().ok_or_else(no_system)?;
        frame.metres_per_unit().ok_or_else(|| {
            let cause = if crs.is_geographic() { "is in degrees" } else { "has cells that are not square" };
            Error::new(format!("this world {cause}, so its unit has no one length")).note(
                "use world.metres_between, or give `world` a projected `crs` and a `resolution`, and its layers `resample`",
            )
        })
    }
);

fn frame(world: &World) -> Result<&MapFrame> {
    world.blueprint.map_frame.as_ref().ok_or_else(|| {
        Error::new("this world has no place on the earth")
            .note("read a layer from a GeoTIFF or an ESRI grid, or write `crs`, `corner` and `resolution` under `world`")
    })
}

fn no_system() -> Error {
    Error::new("this world's coordinate system is not known")
        .note("write it under `world`, as in `crs: EPSG:32633`, or put the grid's .prj file beside it")
}

fn with_projectors<T>(frame: &MapFrame, work: impl FnOnce(&[Projector; 2]) -> T) -> Result<T> {
    let crs = frame.crs.as_ref().ok_or_else(no_system)?;
    PROJECTORS.with_borrow_mut(|kept| {
        if let Some((_, projectors)) = kept.as_ref().filter(|(known, _)| known == crs) {
            return Ok(work(projectors));
        }
        let degrees = Crs::wgs84();
        let projectors = [Projector::new(crs, &degrees)?, Projector::new(&degrees, crs)?];
        Ok(work(&kept.insert((crs.clone(), projectors)).1))
    })
}
