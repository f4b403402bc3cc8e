//! The world's edge: a solid line is a wall, a dashed one wraps, and an open world has none.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};
use faunarium::internal::{Edges, Scene, SpaceKind};

use super::Viewport;

const COLOR: Color32 = Color32::from_rgb(0x5a, 0x65, 0x73);
const GAP: f32 = 4.0;

pub fn paint(painter: &Painter, viewport: Viewport, scene: &Scene) {
    if scene.space == SpaceKind::None {
        return;
    }
    let world = Rect::from_min_max(Pos2::ZERO, scene.extent.into());
    let frame = viewport.world_to_screen().transform_rect(world).expand(GAP);
    // Close up, the whole edge would be a million dashes, nearly all out of sight.
    let frame = frame.intersect(viewport.screen.expand(GAP));
    if !frame.is_positive() {
        return;
    }
    match scene.edges {
        Edges::Wall => {
            painter.rect_stroke(frame, 3.0, Stroke::new(2.0, COLOR), StrokeKind::Middle);
        }
        Edges::Wrap => {
            let corners = [
                frame.left_top(),
                frame.right_top(),
                frame.right_bottom(),
                frame.left_bottom(),
                frame.left_top(),
            ];
            let stroke = Stroke::new(1.0, COLOR);
            painter.extend(Shape::dashed_line(&corners, stroke, 5.0, 5.0));
        }
        Edges::Open => {}
    }
}
