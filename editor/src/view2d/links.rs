//! The links of networks, as lines between their agents.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke};
use faunarium::render::{NetworkLook, arrowhead};

use crate::context::Viewport;
use crate::gpu::RenderFrame;

/// Of more than so many, an even sample is drawn.
const MOST_DRAWN: usize = 12_000;
/// Of more than so many, an even sample is looked at.
const MOST_CONSIDERED: usize = 100_000;

/// Where the ends of a link are on the screen, and how wide the agent that it leads to is there.
pub struct ScreenLink {
    pub ends: [Pos2; 2],
    pub head_width: Option<f32>,
}

pub fn paint(painter: &Painter, viewport: Viewport, frame: &RenderFrame, progress: f32) {
    for network in &frame.scene.networks {
        paint_network(painter, network, |link| on_screen(viewport, frame, link, progress));
    }
}

/// One line, or two for a link that goes round an edge.
pub fn on_screen(
    viewport: Viewport,
    frame: &RenderFrame,
    link: [u32; 2],
    progress: f32,
) -> impl Iterator<Item = ScreenLink> + use<> {
    let [from, to] = link.map(|end| frame.instances[end as usize].place(progress));
    let width = frame.scene.sprites[link[1] as usize].size * viewport.camera.scale;
    frame.scene.link_lines(from.into(), to.into()).map(move |ends| ScreenLink {
        ends: ends.map(|end| viewport.to_screen(end)),
        head_width: (Pos2::from(ends[1]) == to).then_some(width),
    })
}

pub fn paint_network<Lines: Iterator<Item = ScreenLink>>(
    painter: &Painter,
    network: &NetworkLook,
    lines_of: impl Fn([u32; 2]) -> Lines,
) {
    let considered = network.links.iter().step_by(network.links.len().div_ceil(MOST_CONSIDERED).max(1));
    let is_in_sight =
        |line: &ScreenLink| Rect::from_two_pos(line.ends[0], line.ends[1]).intersects(painter.clip_rect());
    let lines: Vec<ScreenLink> = considered
        .filter(|_| network.opacity > 0.0)
        .flat_map(|&link| lines_of(link))
        .filter(is_in_sight)
        .collect();

    let [red, green, blue] = network.color;
    let color = Color32::from_rgb(red, green, blue).gamma_multiply(network.opacity);
    let drawn = lines.iter().step_by(lines.len().div_ceil(MOST_DRAWN).max(1));
    painter.extend(drawn.flat_map(|line| shapes(line, network.is_directed, color, 1.0)));
}

/// `weight` multiplies the line's width.
pub fn shapes(
    line: &ScreenLink,
    is_directed: bool,
    color: Color32,
    weight: f32,
) -> impl Iterator<Item = Shape> + use<> {
    let width = weight * (line.head_width.unwrap_or(0.0) / 12.0).clamp(1.0, 2.5);
    let head = line
        .head_width
        .filter(|_| is_directed)
        .and_then(|width| arrowhead(line.ends.map(Into::into), width / 2.0, (width / 2.0).clamp(5.0, 12.0)));
    let head = head.map(|corners| Shape::convex_polygon(corners.map(Pos2::from).into(), color, Stroke::NONE));
    [Shape::line_segment(line.ends, (width, color))].into_iter().chain(head)
}
