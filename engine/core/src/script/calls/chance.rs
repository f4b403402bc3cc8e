//! Draws from the stream of the present turn.

use crate::base::Result;
use crate::script::ffi::Link;
use crate::script::host::Host;

// Each reads the link first, so that a script cannot draw while it loads.

#[inline]
pub fn unit(host: &mut Host, link: &mut Link) -> Result<f64> {
    link.read().map(|_| host.stream.unit())
}

pub fn below(host: &mut Host, link: &mut Link, count: f64) -> Result<f64> {
    link.read().map(|_| host.stream.below(count as usize) as f64)
}

pub fn normal(host: &mut Host, link: &mut Link) -> Result<f64> {
    link.read().map(|_| host.stream.normal())
}

pub fn direction(host: &mut Host, link: &mut Link) -> Result<f64> {
    let direction = host.stream.direction(link.read()?.geometry().dimensions());
    host.give_vector(direction);
    Ok(0.0)
}

pub fn random_place(host: &mut Host, link: &mut Link) -> Result<f64> {
    let world = link.read()?;
    let place = world.above_ground(world.geometry().random_place(&mut host.stream));
    host.give_vector(place);
    Ok(0.0)
}

pub fn random_step(host: &mut Host, link: &mut Link) -> Result<f64> {
    let step = link.read()?.geometry().random_step(&mut host.stream);
    host.give_vector(step);
    Ok(0.0)
}
