//! The sun, and colours as the shaders take them.

use faunarium::model::Landscape;
use glam::Vec3;

use crate::view3d::camera::direction;

const SUN_BEARING: f32 = -0.6;

pub fn sun_direction(landscape: Option<&Landscape>) -> Vec3 {
    direction(
        SUN_BEARING,
        landscape.map_or(50.0, |landscape| landscape.params().sun as f32).min(89.0).to_radians(),
    )
}

pub fn rgba8([red, green, blue]: [f32; 3], last: f32) -> [u8; 4] {
    [red, green, blue, last].map(|part| (part * 255.0 + 0.5) as u8)
}
