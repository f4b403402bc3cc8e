//! The agents that are in sight, sorted by model.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use faunarium::internal::{Motion, SHAPES};

use super::models::{ModelInstance, ModelKey, motion_of};
use super::params::DrawParams;

/// Widths in pixels. Nobody is drawn smaller than the first, and below the second a model is a few triangles.
const SMALLEST: f32 = 2.6;
const PLAINEST: f32 = 9.0;

#[derive(Default)]
pub struct VisibleAgents(pub BTreeMap<ModelKey, Vec<ModelInstance>>);

impl VisibleAgents {
    pub fn update(&mut self, params: &DrawParams<'_>) {
        let (frame, camera) = (params.frame, &params.camera);
        let (frustum, seconds) = (camera.frustum(), frame.seconds(params.progress));
        self.0.retain(|_, placed| !std::mem::take(placed).is_empty());
        for (id, species) in frame.blueprint.species.iter().enumerate() {
            let mesh = species.look.model.as_ref().and_then(|model| model.mesh.as_ref());
            let range = frame.range_of(id);
            for (sprite, pose) in
                frame.scene.sprites[range.clone()].iter().zip(frame.poses.get(range).unwrap_or_default())
            {
                let offset = camera.offset(pose.place(params.progress));
                let pixel = offset.length() / camera.focal_length();
                let size = sprite.size.max(SMALLEST * pixel);
                if sprite.size == 0.0 || !frustum.meets_ball(offset, size) {
                    continue;
                }
                let shape = Some(usize::from(sprite.figure))
                    .filter(|&shape| shape < SHAPES.len())
                    .unwrap_or(species.look.shape.0);
                let motion = species.look.motion.unwrap_or(if mesh.is_some() {
                    Motion::None
                } else {
                    motion_of(shape)
                });
                let key = match mesh {
                    _ if size < PLAINEST * pixel => {
                        ModelKey::Speck { has_wings: matches!(motion, Motion::Flap | Motion::Flutter) }
                    }
                    Some(mesh) => ModelKey::File(mesh.key),
                    None => ModelKey::Shape(shape),
                };
                let [yaw, pitch, bank] = pose.attitude(params.progress).into();
                let lot = (sprite.id.wrapping_mul(0x9E37_79B9) % 1024) as f32 / 1024.0;
                let cycle = |rate: f32| TAU * (seconds * rate * (0.9 + 0.2 * lot) + lot).fract();
                let (attitude, phase, effort) = match motion {
                    // It beats its wings to climb, and otherwise now and then.
                    Motion::Flap => (
                        [yaw, pitch, bank],
                        cycle(3.0),
                        (0.55 + 3.0 * pitch + 0.9 * cycle(0.23).sin()).clamp(0.0, 1.0),
                    ),
                    Motion::Flutter => ([yaw, 0.4 + 0.3 * pitch, 0.3 * bank], cycle(5.0), 1.0),
                    Motion::Swim => ([yaw, pitch, 0.0], cycle(2.0), 1.0),
                    Motion::None => ([yaw, 0.0, 0.0], 0.0, 0.0),
                };
                let [red, green, blue] = sprite.color;
                let placed = ModelInstance {
                    offset: offset.into(),
                    size,
                    attitude,
                    phase,
                    color: [red, green, blue, 255],
                    motion: motion as u32,
                    effort,
                };
                self.0.entry(key).or_default().push(placed);
            }
        }
    }
}
