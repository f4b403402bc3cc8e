//! How each agent stands at the tick before and at this one. This is done on the simulation's thread.

use std::f32::consts::{PI, TAU};

use faunarium::internal::Scene;
use glam::{DVec3, FloatExt, Vec3};

use crate::simulation::Frame;

/// After a longer gap, the earlier frame says nothing of how an agent is turning.
const LONGEST_GAP: u64 = 30;
/// Radians of bank for each radian a second of turn.
const BANKING: f32 = 0.95;
const STEEPEST_BANK: f32 = 1.0;
/// The share of the way to a new bank that is gone in a tick.
const EASING: f32 = 0.2;

/// Each pair holds the value at the start of a glide, and at its end.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    place: [DVec3; 2],
    /// Yaw, pitch and bank.
    attitude: [Vec3; 2],
}

impl Pose {
    pub fn place(&self, progress: f32) -> DVec3 {
        self.place[0].lerp(self.place[1], progress.into())
    }

    pub fn attitude(&self, progress: f32) -> Vec3 {
        self.attitude[0].lerp(self.attitude[1], progress)
    }
}

/// One for each of the scene's whereabouts.
pub fn poses(scene: &Scene, tick: u64, ticks_per_second: f32, before: Option<&Frame>) -> Vec<Pose> {
    let before = before
        .and_then(|frame| Some((frame, tick.checked_sub(frame.tick).filter(|&gap| gap <= LONGEST_GAP)?)));
    let longest_step = f64::from(scene.extent[0].min(scene.extent[1])) / 4.0;
    let pose = |(sprite, now): (&faunarium::internal::Sprite, &faunarium::internal::Whereabouts)| {
        let was =
            before.and_then(|(frame, gap)| Some((*frame.poses.get(frame.index_of(sprite.id)?)?, gap as f32)));
        let from = was
            .map(|(was, _)| was.place[1])
            .filter(|from| from.distance(now.place) < longest_step)
            .unwrap_or(now.place);
        let old = was.map(|(was, _)| was.attitude[1].with_x((was.attitude[1].x + PI).rem_euclid(TAU) - PI));
        let mut attitude = old.unwrap_or(Vec3::X * (sprite.id % 44) as f32);
        if let Some(way) = now.velocity.try_normalize().or((now.place - from).as_vec3().try_normalize()) {
            let turn = (way.truncate().to_angle() - attitude.x + PI).rem_euclid(TAU) - PI;
            (attitude.x, attitude.y) = (attitude.x + turn, way.z.clamp(-1.0, 1.0).asin());
            if let Some((_, gap)) = was.filter(|&(_, gap)| gap > 0.0) {
                let bank = (BANKING * turn * ticks_per_second / gap).clamp(-STEEPEST_BANK, STEEPEST_BANK);
                attitude.z = attitude.z.lerp(bank, (EASING * gap).min(1.0));
            }
        }
        Pose { place: [from, now.place], attitude: [old.unwrap_or(attitude), attitude] }
    };
    scene.sprites.iter().zip(&scene.whereabouts).map(pose).collect()
}
