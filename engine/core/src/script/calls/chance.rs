//! Draws from the stream of the present turn.

use crate::base::Result;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

// Each reads the world first, so that a script cannot draw while it loads.

lua_calls!(
    #[inline]
    fn random_unit(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        world_ref.read().map(|_| host.stream.unit())
    }

    /// Tells whether anything has been drawn between two calls.
    fn peek_random(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        Ok(host.stream.clone().unit())
    }

    fn random_below(host: &mut Host, world_ref: &mut WorldRef, count: f64) -> Result<f64> {
        world_ref.read().map(|_| host.stream.below(count as usize) as f64)
    }

    fn random_normal(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        world_ref.read().map(|_| host.stream.normal())
    }

    fn random_direction(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let direction = host.stream.direction(world_ref.read()?.geometry().dimensions());
        host.return_vector(direction);
        Ok(0.0)
    }

    fn random_place(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let place = super::relocation::random_place(host, world_ref.read()?)?;
        host.return_vector(place);
        Ok(0.0)
    }

    fn random_step(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let step = world_ref.read()?.geometry().random_step(&mut host.stream);
        host.return_vector(step);
        Ok(0.0)
    }
);
