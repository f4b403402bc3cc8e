//! How each agent stands at the tick before and at this one. This is done on the simulation's thread.

use faunarium::render::Scene;
use glam::{DVec3, FloatExt, Vec3};

use super::angle::wrap_angle;
use super::sprite_instance::sprite_index;

/// After a longer gap, the earlier frame says nothing of how an agent is turning.
const LONGEST_GAP: u64 = 30;
/// Radians of bank for each radian a second of turn.
const BANKING: f32 = 0.95;
const STEEPEST_BANK: f32 = 1.0;
/// The share of the way to a new bank that is gone in a tick.
const EASING: f32 = 0.2;

/// Each pair holds the value at the start of a transition, and at its end.
#[derive(Clone, Copy, Debug)]
pub struct InterpolatedPose {
    place: [DVec3; 2],
    /// Yaw, pitch and bank.
    attitude: [Vec3; 2],
}

impl InterpolatedPose {
    pub fn place(&self, progress: f32) -> DVec3 {
        self.place[0].lerp(self.place[1], progress.into())
    }

    pub fn attitude(&self, progress: f32) -> Vec3 {
        self.attitude[0].lerp(self.attitude[1], progress)
    }
}

/// The frame that was shown last.
#[derive(Clone, Copy)]
pub struct Previous<'a> {
    scene: &'a Scene,
    poses: &'a [InterpolatedPose],
    ticks_ago: f32,
}

impl<'a> Previous<'a> {
    /// None if it is too long before `now` to be of use, or after it.
    pub fn new(scene: &'a Scene, poses: &'a [InterpolatedPose], tick: u64, now: u64) -> Option<Self> {
        let gap = now.checked_sub(tick).filter(|&gap| gap <= LONGEST_GAP)?;
        Some(Self { scene, poses, ticks_ago: gap as f32 })
    }

    fn pose_of(self, id: u64) -> Option<InterpolatedPose> {
        self.poses.get(sprite_index(self.scene, id)?).copied()
    }
}

/// One for each of the sprites of a 3D scene.
pub fn poses(scene: &Scene, ticks_per_second: f32, previous: Option<Previous<'_>>) -> Vec<InterpolatedPose> {
    let longest_step = f64::from(scene.extent[0].min(scene.extent[1])) / 4.0;
    let gap = previous.map_or(0.0, |previous| previous.ticks_ago);
    let mut poses = Vec::with_capacity(scene.poses.len());
    for (sprite, now) in scene.sprites.iter().zip(&scene.poses) {
        let place = DVec3::from(now.place);
        let velocity = Vec3::from(now.velocity);
        let was = previous.and_then(|previous| previous.pose_of(sprite.id));
        let from = was.map(|was| was.place[1]).filter(|from| from.distance(place) < longest_step);
        let from = from.unwrap_or(place);
        let old = was.map(|was| was.attitude[1].with_x(wrap_angle(was.attitude[1].x)));

        let mut attitude = old.unwrap_or(Vec3::X * (sprite.id % 44) as f32);
        if let Some(direction) = velocity.try_normalize().or((place - from).as_vec3().try_normalize()) {
            let turn = wrap_angle(direction.truncate().to_angle() - attitude.x);
            attitude.x += turn;
            attitude.y = direction.z.clamp(-1.0, 1.0).asin();
            if was.is_some() && gap > 0.0 {
                let bank = (BANKING * turn * ticks_per_second / gap).clamp(-STEEPEST_BANK, STEEPEST_BANK);
                attitude.z = attitude.z.lerp(bank, (EASING * gap).min(1.0));
            }
        }
        poses.push(InterpolatedPose { place: [from, place], attitude: [old.unwrap_or(attitude), attitude] });
    }
    poses
}
