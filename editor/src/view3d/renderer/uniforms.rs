//! What every shader knows about the frame being drawn.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::textures::SHADOW_SIDE;
use crate::view3d::params::DrawParams;
use crate::view3d::scenery::{SHADOW_REACH, Scenery, sun_direction};

/// Every pattern in the shaders repeats within this many metres, so they need the eye's place only within it.
const PERIOD: f64 = 8192.0;

/// `Frame` in common.wgsl, which says what each part holds.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniforms {
    to_clip: Mat4,
    to_shadow: Mat4,
    right: Vec4,
    up: Vec4,
    forward: Vec4,
    sun: Vec4,
    eye: Vec4,
    ranges: Vec4,
}

impl Uniforms {
    pub fn of(params: &DrawParams<'_>, scenery: Option<&Scenery>) -> Self {
        let camera = &params.camera;
        let detail = params.quality.detail();
        let landscape_params = scenery.map(|scenery| scenery.landscape.params());
        let sun = sun_direction(scenery.map(|scenery| &scenery.landscape));
        let altitude = scenery.map_or(0.0, |scenery| scenery.terrain.altitude as f32);
        Self {
            to_clip: camera.matrix(),
            to_shadow: shadow_matrix(params, sun, altitude),
            right: (camera.right * camera.spread().x).extend(u8::from(detail.has_shadows).into()),
            up: (camera.up * camera.spread().y).extend(0.0),
            forward: camera.forward.extend(0.0),
            sun: sun.extend((1.0 - sun.z / 0.42).clamp(0.0, 1.0)),
            eye: camera
                .eye
                .truncate()
                .rem_euclid(glam::DVec2::splat(PERIOD))
                .extend(camera.eye.z)
                .as_vec3()
                .extend(params.frame.seconds(params.progress)),
            ranges: Vec4::new(
                landscape_params.map_or(1e30, |landscape_params| landscape_params.visibility as f32),
                landscape_params.map_or(0.0, |landscape_params| landscape_params.water as f32),
                detail.grass_range,
                altitude,
            ),
        }
    }
}

/// Looks from the sun at the ground ahead. It moves by whole texels, or the shadows' edges would crawl.
fn shadow_matrix(params: &DrawParams<'_>, sun: Vec3, altitude: f32) -> Mat4 {
    let turning = Mat4::look_to_lh(Vec3::ZERO, -sun, Vec3::Z);
    let ahead = params.camera.forward.with_z(0.0) * 0.7 * SHADOW_REACH - Vec3::Z * altitude;
    let seen = |place| turning.as_dmat4().transform_point3(place);
    let texel = f64::from(2.0 * SHADOW_REACH) / f64::from(SHADOW_SIDE);
    let centre = ((seen(params.camera.eye + ahead.as_dvec3()) / texel).round() * texel
        - seen(params.camera.eye))
    .as_vec3();
    let [low, high] = [centre - SHADOW_REACH, centre + SHADOW_REACH];
    Mat4::orthographic_lh(
        low.x,
        high.x,
        low.y,
        high.y,
        centre.z + 3.0 * SHADOW_REACH,
        centre.z - 3.0 * SHADOW_REACH,
    ) * turning
}
