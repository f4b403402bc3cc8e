//! Between places in a 3D world and points on the screen.

use eframe::egui::{Pos2, Rect};
use glam::{DVec3, Vec2};

use crate::view3d::PerspectiveCamera;

/// A camera, and the rectangle of the screen that it fills.
#[derive(Clone, Copy)]
pub struct Viewport3d {
    pub screen: Rect,
    pub camera: PerspectiveCamera,
    pub progress: f32,
}

impl Viewport3d {
    fn density(&self) -> f32 {
        self.camera.size.x / self.screen.width()
    }

    /// Where a place is on the screen, how far ahead it is, and the points to a unit there.
    pub fn to_screen(self, place: DVec3) -> Option<(Pos2, f32, f32)> {
        let (pixel, depth) = self.camera.project(place)?;
        Some((
            self.screen.min + eframe::egui::vec2(pixel.x, pixel.y) / self.density(),
            depth,
            self.camera.focal_length() / depth / self.density(),
        ))
    }

    pub fn to_world(self, point: Pos2, depth: f32) -> DVec3 {
        self.camera.unproject(Vec2::from(<[f32; 2]>::from(point - self.screen.min)) * self.density(), depth)
    }
}
