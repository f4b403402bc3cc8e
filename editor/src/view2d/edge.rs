//! The world's edge: a solid line is a wall, a dashed one wraps, and an open world has none.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};
use faunarium::model::{Edges, SpaceKind};
use faunarium::render::Scene;

use crate::context::Viewport;

const COLOR: Color32 = Color32::from_rgb(0x6b, 0x77, 0x86);
const GAP: f32 = 4.0;

pub fn paint(painter: &Painter, viewport: Viewport, scene: &Scene) {
    let Viewport { screen, camera } = viewport;
    let frame = Rect::from_min_max(Pos2::ZERO, scene.extent.into()).expand(GAP / camera.scale);
    // Close up, the whole edge would be a million dashes, nearly all out of sight.
    let frame = frame.intersect(Rect::from_center_size(
        camera.centre,
        [screen.size().length() / camera.scale * 1.05; 2].into(),
    ));
    if scene.space == SpaceKind::None || !frame.is_positive() {
        return;
    }
    let corners = [frame.left_top(), frame.right_top(), frame.right_bottom(), frame.left_bottom()];
    let corners = corners.map(|corner| viewport.to_screen(corner));
    match scene.edges {
        Edges::Wall => drop(painter.add(Shape::closed_line(corners.into(), Stroke::new(2.0, COLOR)))),
        Edges::Wrap => painter.extend(Shape::dashed_line(
            &[&corners[..], &corners[..1]].concat(),
            Stroke::new(1.0, COLOR),
            5.0,
            5.0,
        )),
        _ => {}
    }
}
