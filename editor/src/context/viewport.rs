//! Which part of the world is on the screen.

use eframe::egui::emath::Rot2;
use eframe::egui::{Pos2, Rect, Vec2};
use faunarium::render::Framing;

/// Points left clear around a fitted world.
const MARGIN: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The place in the world that is in the middle of the screen.
    pub centre: Pos2,
    /// Points on the screen to a unit of the world.
    pub scale: f32,
    /// Radians that the world is turned clockwise.
    pub angle: f32,
    /// The scale that showed the whole world, which sets the limits of zoom.
    fitted_scale: f32,
}

/// A camera, and the rectangle of the screen that it fills.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub screen: Rect,
    pub camera: Camera,
}

impl Camera {
    pub fn fit(world: Rect, screen: Rect) -> Self {
        let room = (screen.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(1.0));
        let scale = (room / world.size().max(Vec2::splat(1e-6))).min_elem();
        Self { centre: world.center(), scale, angle: 0.0, fitted_scale: scale }
    }

    /// An offset on the screen, as an offset in the world.
    fn unproject(&self, offset: Vec2) -> Vec2 {
        Rot2::from_angle(-self.angle) * offset / self.scale
    }

    /// Moves the world with a pointer that was dragged this far.
    pub fn pan(&mut self, drag: Vec2) {
        self.centre -= self.unproject(drag);
    }

    /// Magnifies the world, keeping whatever is under `pointer` there.
    pub fn zoom(&mut self, factor: f32, pointer: Pos2, screen: Rect) {
        let from_centre = pointer - screen.center();
        let held = self.centre + self.unproject(from_centre);
        let closest = (self.fitted_scale * 50.0).max(400.0_f32.min(self.fitted_scale * 400.0));
        self.scale = (self.scale * factor).clamp(self.fitted_scale / 8.0, closest);
        self.centre = held - self.unproject(from_centre);
    }
}

impl Viewport {
    pub fn to_screen(self, place: impl Into<Pos2>) -> Pos2 {
        self.screen.center()
            + Rot2::from_angle(self.camera.angle) * (place.into() - self.camera.centre) * self.camera.scale
    }

    pub fn to_world(self, point: Pos2) -> Pos2 {
        self.camera.centre + self.camera.unproject(point - self.screen.center())
    }

    /// The same view, for a picture with this longer side.
    pub fn framing(self, side: u32) -> Framing {
        let magnification = side as f32 / self.screen.size().max_elem();
        let size = (self.screen.size() * magnification).round().max(Vec2::splat(1.0));
        let Camera { centre, scale, angle, .. } = self.camera;
        Framing {
            size: [size.x as u32, size.y as u32],
            center: centre.into(),
            scale: scale * magnification,
            angle,
        }
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{pos2, vec2};

    use super::*;

    const SCREEN: Rect = Rect::from_min_max(pos2(200.0, 50.0), pos2(1000.0, 650.0));
    const WORLD: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(100.0, 40.0));

    fn under(camera: Camera, pointer: Pos2) -> Pos2 {
        Viewport { screen: SCREEN, camera }.to_world(pointer)
    }

    fn turned() -> Camera {
        Camera { angle: 0.7, ..Camera::fit(WORLD, SCREEN) }
    }

    #[test]
    fn a_fitted_world_is_centred_and_fills_the_tighter_direction() {
        let viewport = Viewport { screen: SCREEN, camera: Camera::fit(WORLD, SCREEN) };
        let drawn = Rect::from_min_max(viewport.to_screen(WORLD.min), viewport.to_screen(WORLD.max));
        assert!(drawn.center().distance(SCREEN.center()) < 0.01);
        assert!((drawn.width() - (SCREEN.width() - 2.0 * MARGIN)).abs() < 0.01);
    }

    #[test]
    fn zoom_keeps_the_point_under_the_pointer_even_at_its_limits() {
        let mut camera = turned();
        let pointer = pos2(310.0, 420.0);
        let held = under(camera, pointer);
        for factor in [2.0, 0.3, 1e9, 1e-9, 7.0] {
            let before = camera.scale;
            camera.zoom(factor, pointer, SCREEN);
            assert_eq!(camera.scale > before, factor > 1.0);
            assert!(under(camera, pointer).distance(held) < 0.001, "{factor}");
        }
    }

    #[test]
    fn a_turned_world_follows_a_drag() {
        let mut camera = turned();
        let start = pos2(500.0, 300.0);
        let drag = vec2(-120.0, 45.0);
        let held = under(camera, start);
        camera.pan(drag);
        assert!(Viewport { screen: SCREEN, camera }.to_screen(held).distance(start + drag) < 0.01);
    }

    #[test]
    fn a_screen_with_no_room_gives_a_usable_scale() {
        let camera = Camera::fit(WORLD, Rect::ZERO);
        assert!(camera.scale > 0.0 && camera.scale.is_finite());
    }
}
