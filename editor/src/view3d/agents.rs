//! The agents that are in sight, sorted by mesh.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use faunarium::model::{Motion, SHAPES};
use glam::Vec3;

use super::meshes::{MeshInstance, MeshKey, motion_of};
use super::params::DrawParams;

/// Widths in pixels. Nobody is drawn smaller than the first, and below the second a mesh is a few triangles.
const SMALLEST: f32 = 2.6;
const PLAINEST: f32 = 9.0;

#[derive(Default)]
pub struct VisibleAgents(pub BTreeMap<MeshKey, Vec<MeshInstance>>);

impl VisibleAgents {
    pub fn update(&mut self, params: &DrawParams<'_>) {
        let frame = params.frame;
        let camera = &params.camera;
        let frustum = camera.frustum();
        let seconds = frame.seconds(params.progress);
        self.0.retain(|_, instances| !std::mem::take(instances).is_empty());

        for (id, species) in frame.model.species.iter().enumerate() {
            let mesh = species.look.mesh.as_ref();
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
                    .unwrap_or(species.look.shape);
                let motion = species.look.motion.unwrap_or(if mesh.is_some() {
                    Motion::None
                } else {
                    motion_of(shape)
                });
                let key = match mesh {
                    _ if size < PLAINEST * pixel => {
                        MeshKey::Distant { has_wings: matches!(motion, Motion::Flap | Motion::Flutter) }
                    }
                    Some(mesh) => MeshKey::File(mesh.key),
                    None => MeshKey::Shape(shape),
                };

                let Animation { attitude, phase, effort } =
                    Animation::of(motion, pose.attitude(params.progress), sprite.id, seconds);
                let [red, green, blue] = sprite.color;
                let instance = MeshInstance {
                    offset: offset.into(),
                    size,
                    attitude,
                    phase,
                    color: [red, green, blue, 255],
                    motion: motion as u32,
                    effort,
                };
                self.0.entry(key).or_default().push(instance);
            }
        }
    }
}

/// How an agent is posed at one moment. The fields are those of `MeshInstance`.
struct Animation {
    attitude: [f32; 3],
    phase: f32,
    effort: f32,
}

impl Animation {
    fn of(motion: Motion, attitude: Vec3, id: u64, seconds: f32) -> Self {
        let [yaw, pitch, bank] = attitude.into();
        // Each agent keeps its own time, so that a flock does not beat as one.
        let jitter = (id.wrapping_mul(0x9E37_79B9) % 1024) as f32 / 1024.0;
        let cycle = |rate: f32| TAU * (seconds * rate * (0.9 + 0.2 * jitter) + jitter).fract();
        match motion {
            Motion::Flap => {
                // It beats its wings to climb, and otherwise now and then.
                let effort = (0.55 + 3.0 * pitch + 0.9 * cycle(0.23).sin()).clamp(0.0, 1.0);
                Self { attitude: [yaw, pitch, bank], phase: cycle(3.0), effort }
            }
            Motion::Flutter => {
                Self { attitude: [yaw, 0.4 + 0.3 * pitch, 0.3 * bank], phase: cycle(5.0), effort: 1.0 }
            }
            Motion::Swim => Self { attitude: [yaw, pitch, 0.0], phase: cycle(2.0), effort: 1.0 },
            _ => Self { attitude: [yaw, 0.0, 0.0], phase: 0.0, effort: 0.0 },
        }
    }
}
