//! The outlines of the scenario's regions.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape};
use faunarium::render::Scene;

use crate::context::Viewport;
use crate::theme;

/// Under each line, so that it shows on a layer of its own colour.
const SHADOW: Color32 = Color32::from_black_alpha(110);
/// Vertices that are closer than this on the screen are drawn as one.
const FINEST_STEP: f32 = 1.5;

pub fn paint(painter: &Painter, viewport: Viewport, scene: &Scene) {
    for outline in &scene.outlines {
        let sides = outline.lines.iter().flat_map(|line| sides_on_screen(line, viewport));
        let is_in_sight =
            |ends: &[Pos2; 2]| Rect::from_two_pos(ends[0], ends[1]).intersects(painter.clip_rect());
        let sides: Vec<[Pos2; 2]> = sides.filter(is_in_sight).collect();
        for stroke in [(3.25, SHADOW), (1.5, theme::color(outline.color))] {
            painter.extend(sides.iter().map(|&ends| Shape::line_segment(ends, stroke)));
        }
    }
}

fn sides_on_screen(line: &[[f32; 2]], viewport: Viewport) -> impl Iterator<Item = [Pos2; 2]> {
    let mut points = line.iter().map(move |&point| viewport.to_screen(point)).enumerate();
    let mut from = points.next().map_or(Pos2::ZERO, |(_, point)| point);
    points.filter_map(move |(index, to)| {
        let is_drawn = from.distance_sq(to) >= FINEST_STEP.powi(2) || index + 1 == line.len();
        is_drawn.then(|| [std::mem::replace(&mut from, to), to])
    })
}
