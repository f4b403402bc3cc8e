//! Angles in radians.

use std::f32::consts::{PI, TAU};

/// The same direction, from -π to π. For a turn, that is the short way round.
pub fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}
