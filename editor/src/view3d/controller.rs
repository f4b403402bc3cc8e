//! The chase, orbit and free cameras.

use faunarium::model::{CameraKind, Model};
use glam::{DVec3, Vec2, Vec3};

use super::camera::{PerspectiveCamera, direction};
use crate::gpu::{RenderFrame, wrap_angle};

const STEEPEST: f32 = 1.55;
/// The chase camera closes this share of the angle to its agent's heading in a second, over and over.
const CHASE_RATE: f32 = 3.5;
/// The eye keeps this far above the ground.
const HEADROOM: f64 = 1.6;

pub struct CameraController {
    pub kind: CameraKind,
    /// What it looks at, from `distance` away.
    target: DVec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
    /// The heading of the agent that is chased, as far as the camera has caught up with it.
    heading: Option<f32>,
    /// Whether it still keeps with the species that the scenario names.
    follows: bool,
    /// Whether another frame would move it.
    pub is_moving: bool,
}

impl CameraController {
    pub fn new(kind: CameraKind, model: &Model) -> Self {
        let size = DVec3::from(model.space.size);
        let is_outdoors = model.landscape.is_some();
        // The scenario's distance suits its own camera: one for a whole flock would lose a single bird.
        let is_chase = kind == CameraKind::Chase;
        let preferred =
            model.window.distance.filter(|_| is_chase == (model.window.camera == CameraKind::Chase));
        let largest =
            model.species.iter().map(|species| species.look.size.unwrap_or(1.0)).fold(0.1, f64::max);
        let distance = preferred.unwrap_or(if is_chase { 8.0 * largest } else { 1.15 * size.length() });
        let (yaw, pitch) = match kind {
            CameraKind::Chase => (0.0, -0.2),
            _ if is_outdoors => (-0.85, 0.15),
            _ => (-1.15, -0.45),
        };
        Self {
            kind,
            target: size / 2.0,
            distance: distance as f32,
            yaw,
            pitch,
            heading: None,
            follows: true,
            is_moving: false,
        }
    }

    /// The view stays where it is, unless it is to chase.
    pub fn switch_to(&mut self, kind: CameraKind, model: &Model) {
        if kind == CameraKind::Chase {
            *self = Self { target: self.target, ..Self::new(kind, model) };
        } else {
            self.kind = kind;
            self.yaw += self.heading.take().unwrap_or(0.0);
            self.follows = true;
        }
    }

    fn forward(&self) -> Vec3 {
        direction(self.yaw + self.heading.unwrap_or(0.0), self.pitch)
    }

    /// A free camera turns on the spot, and the others about their target.
    pub fn turn(&mut self, radians: Vec2) {
        let before = self.forward();
        self.yaw += radians.x;
        self.pitch = (self.pitch - radians.y).clamp(-STEEPEST, STEEPEST);
        if self.kind == CameraKind::Free {
            self.target += ((self.forward() - before) * self.distance).as_dvec3();
        }
    }

    pub fn zoom(&mut self, factor: f32) {
        match self.kind {
            CameraKind::Free => self.target += (self.forward() * self.distance * factor.ln()).as_dvec3(),
            _ => self.distance = (self.distance / factor).clamp(1e-3, 1e7),
        }
    }

    /// Moves it, and lets go of what it followed.
    pub fn slide(&mut self, offset: Vec3) {
        if self.kind == CameraKind::Chase {
            self.kind = CameraKind::Free;
            self.yaw += self.heading.take().unwrap_or(0.0);
        }
        self.target += offset.as_dvec3();
        self.follows = false;
    }

    /// `chosen` is the place among the sprites of an agent to keep with, in place of the species that the scenario names.
    pub fn aim(
        &mut self,
        frame: &RenderFrame,
        progress: f32,
        model: &Model,
        chosen: Option<usize>,
        seconds: f32,
    ) {
        let own = model.window.follow.filter(|_| self.follows).map(|species| frame.range_of(species));
        let anyone = (self.kind == CameraKind::Chase).then_some(0..1);
        let poses =
            chosen.map(|index| index..index + 1).or(own).or(anyone).and_then(|range| frame.poses.get(range));
        self.is_moving = false;
        match (self.kind, poses.unwrap_or_default()) {
            (CameraKind::Chase, [first, ..]) => {
                let wanted = first.attitude(progress).x;
                let heading = self.heading.get_or_insert(wanted);
                let turn = wrap_angle(wanted - *heading);
                *heading += turn * (1.0 - (-CHASE_RATE * seconds).exp());
                self.is_moving = turn.abs() > 2e-3;
                self.target = first.place(progress) + DVec3::Z * f64::from(0.08 * self.distance);
            }
            (CameraKind::Orbit, all @ [_, ..]) => {
                self.target = all.iter().map(|pose| pose.place(progress)).sum::<DVec3>() / all.len() as f64;
            }
            _ => {}
        }
    }

    pub fn camera(&mut self, frame: &RenderFrame, size: Vec2) -> PerspectiveCamera {
        let mut eye = (self.target - (self.forward() * self.distance).as_dvec3())
            .clamp(DVec3::splat(-1e12), DVec3::splat(1e12));
        let lift = frame
            .scene
            .landscape
            .map_or(0.0, |landscape| (landscape.ground(eye.truncate().into()) + HEADROOM - eye.z).max(0.0));
        eye.z += lift;
        if self.kind == CameraKind::Free {
            self.target.z += lift;
        }
        let offset = (self.target - eye).as_vec3();
        let camera = PerspectiveCamera::new(
            eye,
            self.yaw + self.heading.unwrap_or(0.0),
            offset.z.atan2(offset.truncate().length()),
            size,
        );
        PerspectiveCamera { near: camera.near.min(self.distance / 50.0), ..camera }
    }
}
