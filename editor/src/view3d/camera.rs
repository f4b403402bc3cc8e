//! Where the eye is, and what it can see. With y down and z up, the world is left-handed.

use glam::{DVec3, Mat4, Vec2, Vec3};

/// The tangent of half the angle of view, up and down.
const SPREAD: f32 = 0.46;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PerspectiveCamera {
    pub eye: DVec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// Nothing nearer is drawn.
    pub near: f32,
    /// In pixels.
    pub size: Vec2,
}

/// `yaw` turns from x towards y, and `pitch` lifts.
pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    (Vec2::from_angle(yaw) * pitch.cos()).extend(pitch.sin())
}

impl PerspectiveCamera {
    pub fn new(eye: DVec3, yaw: f32, pitch: f32, size: Vec2) -> Self {
        let forward = direction(yaw, pitch);
        let right = Vec2::from_angle(yaw).perp().extend(0.0);
        Self { eye, right, up: forward.cross(right), forward, near: 0.2, size: size.max(Vec2::ONE) }
    }

    /// The tangents of half the angles of view, across and up.
    pub fn spread(&self) -> Vec2 {
        Vec2::new(SPREAD * self.size.x / self.size.y, SPREAD)
    }

    /// The pixels that one unit covers, from one unit away.
    pub fn focal_length(&self) -> f32 {
        self.size.y / 2.0 / SPREAD
    }

    /// For positions that are counted from the eye. Depth runs from 1 down to 0, which keeps it precise.
    pub fn matrix(&self) -> Mat4 {
        Mat4::perspective_infinite_reverse_lh(2.0 * SPREAD.atan(), self.size.x / self.size.y, self.near)
            * Mat4::look_to_lh(Vec3::ZERO, self.forward, self.up)
    }

    pub fn offset(&self, place: DVec3) -> Vec3 {
        (place - self.eye).as_vec3()
    }

    pub fn frustum(&self) -> Frustum {
        let sides = [(self.right, self.spread().x), (self.up, SPREAD)];
        let inward =
            |side: usize, sign: f32| (self.forward * sides[side].1 + sides[side].0 * sign).normalize();
        Frustum([inward(0, 1.0), inward(0, -1.0), inward(1, 1.0), inward(1, -1.0), self.forward])
    }

    /// The pixel, from the top left, at which a place is seen, and how far ahead it is.
    pub fn project(&self, place: DVec3) -> Option<(Vec2, f32)> {
        let offset = self.offset(place);
        let depth = offset.dot(self.forward);
        let across = Vec2::new(offset.dot(self.right), -offset.dot(self.up)) * self.focal_length() / depth;
        (depth >= self.near).then_some((self.size / 2.0 + across, depth))
    }

    /// The place that is seen at a pixel, this far ahead.
    pub fn unproject(&self, pixel: Vec2, depth: f32) -> DVec3 {
        let across = (pixel - self.size / 2.0) / self.focal_length();
        self.eye + ((self.forward + self.right * across.x - self.up * across.y) * depth).as_dvec3()
    }
}

/// The inward normals of planes through the eye.
pub struct Frustum([Vec3; 5]);

impl Frustum {
    pub fn meets_ball(&self, centre: Vec3, radius: f32) -> bool {
        self.0.iter().all(|plane| plane.dot(centre) >= -radius)
    }

    pub fn meets_box(&self, low: Vec3, high: Vec3) -> bool {
        self.0.iter().all(|plane| plane.dot(Vec3::select(plane.cmpge(Vec3::ZERO), high, low)) >= 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_above_the_world_looks_as_it_does_in_2d_and_the_matrix_agrees() {
        let eye = DVec3::new(1e7, -1e7, 50.0);
        let camera =
            PerspectiveCamera::new(eye, -std::f32::consts::FRAC_PI_2, -1.57, Vec2::new(800.0, 600.0));
        let place = eye + DVec3::new(10.0, 5.0, -50.0);
        let (pixel, depth) = camera.project(place).unwrap();
        assert!(pixel.x > 400.0 && pixel.y > 300.0, "x runs right and y down");
        assert!(camera.unproject(pixel, depth).distance(place) < 1e-4);
        let clip = camera.matrix().project_point3(camera.offset(place)).truncate();
        assert!(((clip * Vec2::new(1.0, -1.0) + 1.0) * camera.size / 2.0).distance(pixel) < 0.01);
    }
}
