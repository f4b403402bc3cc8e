//! Lines that are laid over a 3D world: its bounds, and the selection's rings, trails and sight.

use eframe::egui::{Color32, Painter, Stroke};
use glam::DVec3;

use super::viewport::Viewport3d;
use crate::context::{PanelContext, View};
use crate::panels::world::overlay::{MAX_RINGS, paint_involved, paint_ring, paint_trail_step, sight_radius};
use crate::view2d::links::{self, ScreenLink};

const FLOOR_LINES: u8 = 10;

/// The part of a line that lies before the eye.
fn on_screen(viewport: Viewport3d, ends: [DVec3; 2]) -> Option<[eframe::egui::Pos2; 2]> {
    let camera = &viewport.camera;
    let [a, b] = ends.map(|end| f64::from(camera.offset(end).dot(camera.forward) - 2.0 * camera.near));
    let crossing = ends[0].lerp(ends[1], a / (a - b));
    let end = |depth: f64, end: DVec3| Some(viewport.to_screen(if depth < 0.0 { crossing } else { end })?.0);
    Some([end(a, ends[0])?, end(b, ends[1])?]).filter(|_| a.max(b) > 0.0)
}

/// The box that the world fills, with a grid on its floor.
pub fn paint_bounds(painter: &Painter, viewport: Viewport3d, view: &View) {
    let size = DVec3::from(view.model.space.size);
    let line = |ends: [DVec3; 2], opacity: u8| {
        if let Some(ends) = on_screen(viewport, ends.map(|end| end * size)) {
            painter.line_segment(ends, (1.0, Color32::from_white_alpha(opacity)));
        }
    };
    for share in (1..FLOOR_LINES).map(|line| f64::from(line) / f64::from(FLOOR_LINES)) {
        line([DVec3::X * share, DVec3::X * share + DVec3::Y], 22);
        line([DVec3::Y * share, DVec3::Y * share + DVec3::X], 22);
    }
    for edge in 0..12 {
        let [along, first, second] = [0, 1, 2].map(|turn| DVec3::AXES[(edge / 4 + turn) % 3]);
        let start = first * (edge % 2) as f64 + second * (edge / 2 % 2) as f64;
        line([start, start + along], 70);
    }
}

/// They lie over the agents, since nothing here knows what hides what.
pub fn paint_links(painter: &Painter, viewport: Viewport3d, view: &View) {
    for network in &view.frame.scene.networks {
        links::paint_network(painter, network, |link| {
            let ends = link.map(|end| view.frame.poses[end as usize].place(viewport.progress));
            let scale = viewport.to_screen(ends[1]).map(|(.., scale)| scale);
            let head_width = scale.map(|scale| view.frame.scene.sprites[link[1] as usize].size * scale);
            on_screen(viewport, ends).map(|ends| ScreenLink { ends, head_width }).into_iter()
        });
    }
}

pub fn paint_selection(painter: &Painter, viewport: Viewport3d, context: &PanelContext<'_>) {
    let view = context.view;
    let frame = &context.view.frame;
    paint_involved(painter, context, |index| {
        let (centre, _, scale) = viewport.to_screen(frame.poses[index].place(viewport.progress))?;
        Some((centre, frame.scene.sprites[index].size * scale))
    });
    let longest_step = DVec3::from(view.model.space.size).max_element() / 4.0;
    for trail in view.inspection.trails.iter().filter(|_| !context.state.query.selection.is_empty()) {
        let steps = trail
            .windows(2)
            .take(trail.len().saturating_sub(2))
            .map(|ends| [ends[0], ends[1]].map(DVec3::from));
        for (index, ends) in steps.enumerate().filter(|(_, ends)| ends[0].distance(ends[1]) < longest_step) {
            if let Some(ends) = on_screen(viewport, ends) {
                paint_trail_step(painter, ends, (index + 1) as f32 / trail.len() as f32);
            }
        }
    }
    for (id, index) in
        context.state.query.selection.iter().take(MAX_RINGS).filter_map(|&id| Some((id, frame.index_of(id)?)))
    {
        let place = frame.poses[index].place(viewport.progress);
        let Some((centre, _, scale)) = viewport.to_screen(place) else { continue };
        paint_ring(painter, centre, frame.scene.sprites[index].size * scale);
        let radius = view
            .inspection
            .agent
            .as_ref()
            .filter(|agent| agent.id == id)
            .and_then(|agent| sight_radius(view, agent));
        let around = |step: u8, radius: f64| {
            place
                + (glam::DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 64.0) * radius)
                    .extend(0.0)
        };
        for ends in
            (0..64).filter_map(|step| on_screen(viewport, [around(step, radius?), around(step + 1, radius?)]))
        {
            painter.line_segment(ends, Stroke::new(1.0, Color32::from_white_alpha(150)));
        }
    }
}
