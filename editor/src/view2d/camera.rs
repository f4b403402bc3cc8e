//! Which part of the world is on the screen.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Pos2, Rect, Vec2};

/// Points left clear around a fitted world.
const MARGIN: f32 = 18.0;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The place in the world that is in the middle of the screen.
    centre: Pos2,
    /// Points on the screen to a unit of the world.
    scale: f32,
    /// The scale that showed the whole world, which sets the limits of zoom.
    fitted_scale: f32,
}

/// A rectangle of the screen and the rectangle of the world that fills it.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub screen: Rect,
    pub world: Rect,
}

impl Camera {
    pub fn fit(world: Rect, screen: Rect) -> Self {
        let room = (screen.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(1.0));
        let scale = (room / world.size().max(Vec2::splat(1e-6))).min_elem();
        Self { centre: world.center(), scale, fitted_scale: scale }
    }

    /// Moves the world with a pointer that was dragged this far.
    pub fn pan(&mut self, drag: Vec2) {
        self.centre -= drag / self.scale;
    }

    /// Magnifies the world, keeping whatever is under `pointer` there.
    pub fn zoom(&mut self, factor: f32, pointer: Pos2, screen: Rect) {
        let from_centre = pointer - screen.center();
        let held = self.centre + from_centre / self.scale;
        let closest = (self.fitted_scale * 50.0).max(400.0);
        self.scale = (self.scale * factor).clamp(self.fitted_scale / 8.0, closest);
        self.centre = held - from_centre / self.scale;
    }

    pub fn viewport(&self, screen: Rect) -> Viewport {
        let world = Rect::from_center_size(self.centre, screen.size() / self.scale);
        Viewport::new(screen, world)
    }
}

impl Viewport {
    pub fn new(screen: Rect, world: Rect) -> Self {
        Self { screen, world }
    }

    pub fn world_to_screen(&self) -> RectTransform {
        RectTransform::from_to(self.world, self.screen)
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{pos2, vec2};

    use super::*;

    const SCREEN: Rect = Rect::from_min_max(pos2(200.0, 50.0), pos2(1000.0, 650.0));
    const WORLD: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(100.0, 40.0));

    fn under(camera: &Camera, pointer: Pos2) -> Pos2 {
        camera.viewport(SCREEN).world_to_screen().inverse() * pointer
    }

    #[test]
    fn a_fitted_world_is_centred_and_fills_the_tighter_direction() {
        let transform = Camera::fit(WORLD, SCREEN).viewport(SCREEN).world_to_screen();
        let drawn = transform.transform_rect(WORLD);
        assert!(drawn.center().distance(SCREEN.center()) < 0.01);
        assert!((drawn.width() - (SCREEN.width() - 2.0 * MARGIN)).abs() < 0.01);
        assert!((drawn.aspect_ratio() - WORLD.aspect_ratio()).abs() < 0.001);
    }

    #[test]
    fn zoom_keeps_the_point_under_the_pointer_even_at_its_limits() {
        let mut camera = Camera::fit(WORLD, SCREEN);
        let pointer = pos2(310.0, 420.0);
        let held = under(&camera, pointer);
        for factor in [2.0, 0.3, 1e9, 1e-9, 7.0] {
            let before = camera.scale;
            camera.zoom(factor, pointer, SCREEN);
            assert_eq!(camera.scale > before, factor > 1.0);
            assert!(under(&camera, pointer).distance(held) < 0.001, "{factor}");
        }
    }

    #[test]
    fn the_world_follows_a_drag() {
        let mut camera = Camera::fit(WORLD, SCREEN);
        let (start, drag) = (pos2(500.0, 300.0), vec2(-120.0, 45.0));
        let held = under(&camera, start);
        camera.pan(drag);
        assert!(under(&camera, start + drag).distance(held) < 0.001);
    }

    #[test]
    fn a_screen_with_no_room_gives_a_usable_scale() {
        let camera = Camera::fit(WORLD, Rect::ZERO);
        assert!(camera.scale > 0.0 && camera.scale.is_finite());
    }
}
