//! The world's edges. A solid line is a wall, a double one reflects, a dashed one wraps, and red dots absorb.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use faunarium::model::{Edges, SpaceKind};
use faunarium::render::Scene;

use crate::context::Viewport;

const COLOR: Color32 = Color32::from_rgb(0x6b, 0x77, 0x86);
const ABSORBING: Color32 = Color32::from_rgb(0xd0, 0x6a, 0x5e);
const GAP: f32 = 4.0;

pub fn paint(painter: &Painter, viewport: Viewport, scene: &Scene) {
    let Viewport { screen, camera } = viewport;
    let world = Rect::from_min_max(Pos2::ZERO, scene.extent.into()).expand(GAP / camera.scale);
    // Close up, the whole edge would be a million dashes, nearly all out of sight.
    let in_sight =
        Rect::from_center_size(camera.centre, [screen.size().length() / camera.scale * 1.05; 2].into());
    // Along an open axis, the other's edges go on for ever.
    let [across, down] = scene.axis_edges;
    let frame = in_sight.intersect(Rect::from_x_y_ranges(
        if across == Edges::Open { in_sight.x_range() } else { world.x_range() },
        if down == Edges::Open { in_sight.y_range() } else { world.y_range() },
    ));
    if scene.space == SpaceKind::None || !frame.is_positive() {
        return;
    }
    let corners = [frame.left_top(), frame.right_top(), frame.right_bottom(), frame.left_bottom()];
    let corners = corners.map(|corner| viewport.to_screen(corner));
    for (side, edges) in [down, across, down, across].into_iter().enumerate() {
        paint_side(painter, [corners[side], corners[(side + 1) % 4]], edges);
    }
}

/// The sides run clockwise.
fn paint_side(painter: &Painter, [from, to]: [Pos2; 2], edges: Edges) {
    let along = (to - from).normalized();
    let outward = Vec2::new(along.y, -along.x);
    // A line that runs on by as much as it stands out meets the next side's at the corner.
    let line = |out: f32, width: f32| {
        let (aside, beyond) = (outward * out, along * (out + width / 2.0));
        painter.line_segment([from + aside - beyond, to + aside + beyond], Stroke::new(width, COLOR));
    };
    match edges {
        Edges::Wall => line(0.0, 2.0),
        Edges::Reflect => [0.0, 3.0].into_iter().for_each(|out| line(out, 1.0)),
        Edges::Wrap => painter.extend(Shape::dashed_line(&[from, to], Stroke::new(1.0, COLOR), 5.0, 5.0)),
        Edges::Absorb => painter.extend(Shape::dotted_line(&[from, to], ABSORBING, 6.0, 1.2)),
        _ => {}
    }
}
