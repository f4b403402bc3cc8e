//! What marks the selection: rings, trails, how far it sees, and the selected cell.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use faunarium::model::{SpaceKind, Tiling};
use faunarium::render::Scene;

use crate::context::{AgentDetails, PanelContext, View, Viewport};
use crate::theme;
use crate::view2d::links;

/// A field, gene or parameter with one of these names is drawn as the agent's sight.
const SIGHT_NAMES: [&str; 4] = ["sight", "vision", "radius", "range"];
pub const MAX_RINGS: usize = 2000;
const LIT: Color32 = Color32::from_rgb(255, 205, 70);
const SHADOW: Color32 = Color32::from_black_alpha(170);

pub fn paint_under(painter: &Painter, viewport: Viewport, context: &PanelContext<'_>, progress: f32) {
    let view = context.view;
    let scene = &context.view.frame.scene;
    if context.state.query.selection.is_empty() {
        return;
    }
    for trail in &view.inspection.trails {
        let points: Vec<Pos2> = trail.iter().map(|&place| scene.projection.point(place).into()).collect();
        for (index, ends) in
            points.windows(2).enumerate().filter(|(_, ends)| scene.is_a_walk((ends[1] - ends[0]).into()))
        {
            let to = if index + 2 == points.len() { ends[0].lerp(ends[1], progress) } else { ends[1] };
            paint_trail_step(
                painter,
                [ends[0], to].map(|end| viewport.to_screen(end)),
                (index + 1) as f32 / points.len() as f32,
            );
        }
    }
    paint_selected_links(painter, viewport, view, progress);

    let sighted = view
        .inspection
        .agent
        .as_ref()
        .and_then(|agent| Some((sight_radius(view, agent)?, view.frame.index_of(agent.id)?)));
    if let Some((radius, index)) = sighted {
        let centre = view.frame.instances[index].place(progress);
        let corners = sight_outline(view, radius as f32)
            .into_iter()
            .map(|offset| viewport.to_screen(centre + offset))
            .collect();
        painter.add(Shape::convex_polygon(
            corners,
            Color32::from_white_alpha(22),
            Stroke::new(1.0, Color32::from_white_alpha(150)),
        ));
    }
}

fn paint_selected_links(painter: &Painter, viewport: Viewport, view: &View, progress: f32) {
    for link in view.inspection.agent.iter().flat_map(|agent| &agent.links) {
        let [Some(from), Some(to)] = link.ends.map(|id| view.frame.index_of(id)) else { continue };
        let is_directed = view.model.networks[link.network].is_directed;
        let lines = links::on_screen(viewport, &view.frame, [from as u32, to as u32], progress);
        painter.extend(lines.flat_map(|line| links::shapes(&line, is_directed, Color32::WHITE, 1.5)));
    }
}

/// `freshness` runs from 0 for the oldest to 1.
pub fn paint_trail_step(painter: &Painter, ends: [Pos2; 2], freshness: f32) {
    let fade = 0.15 + 0.85 * freshness;
    painter.line_segment(ends, (3.5, SHADOW.gamma_multiply(0.6 * fade)));
    painter.line_segment(ends, (1.75, Color32::WHITE.gamma_multiply(fade)));
}

/// Around an agent that is drawn this wide.
pub fn paint_ring(painter: &Painter, centre: Pos2, width: f32) {
    let radius = (width * 0.6).max(6.0) + 2.0;
    painter.circle_stroke(centre, radius + 1.0, (2.0, SHADOW));
    painter.circle_stroke(centre, radius, (1.75, Color32::WHITE));
}

/// Four corners around the keyboard's cursor.
pub fn paint_cursor(painter: &Painter, centre: Pos2, width: f32) {
    let half = (width / 2.0).max(7.0);
    for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        let points =
            [vec2(0.4, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.4)].map(|point| centre + point * corner * half);
        painter.line(points.into(), (4.0, SHADOW));
        painter.line(points.into(), (2.0, Color32::WHITE));
    }
}

/// Rings the marked line, and lights up the agents of the row that a trace is at.
///
/// `on_screen` gives where the agent at a place among the sprites is drawn, and how wide.
pub fn paint_involved(
    painter: &Painter,
    context: &PanelContext<'_>,
    on_screen: impl Fn(usize) -> Option<(Pos2, f32)>,
) {
    let view = context.view;
    let placed = |id: &u64| on_screen(view.frame.index_of(*id)?);
    for (centre, width) in
        view.marked_line.iter().flat_map(|line| &line.members).take(MAX_RINGS).filter_map(placed)
    {
        painter.circle_stroke(centre, (width * 0.6).max(3.0), (1.5, theme::color(theme::MARKED)));
    }
    let Some((turn, row)) = context.state.turn(view) else { return };
    let own = placed(&turn.trace.agent);
    for (centre, width) in turn.agents(row).iter().take(MAX_RINGS).filter_map(placed) {
        let radius = (width * 0.6).max(6.0) + 2.0;
        if let Some((from, _)) = own.filter(|(from, _)| from.distance(centre) > 2.0 * radius) {
            let way = (centre - from).normalized() * radius;
            painter.line_segment([from + way, centre - way], (1.25, LIT.gamma_multiply(0.8)));
        }
        painter.circle_stroke(centre, radius + 1.0, (2.5, SHADOW));
        painter.circle(centre, radius, LIT.gamma_multiply(0.2), (2.25, LIT));
    }
}

fn cell_outline(scene: &Scene, viewport: Viewport, cell: usize) -> Vec<Pos2> {
    let centre = Pos2::from(scene.projection.point(scene.projection.cell_place(cell)));
    let offsets = match scene.space {
        SpaceKind::Hex => polygon(6, 1.0 / 3.0_f32.sqrt(), 0.5),
        _ => polygon(4, scene.cell_size / 2.0_f32.sqrt(), 0.5),
    };
    offsets.into_iter().map(|offset| viewport.to_screen(centre + offset)).collect()
}

pub fn paint_over(painter: &Painter, viewport: Viewport, context: &PanelContext<'_>, progress: f32) {
    let frame = &context.view.frame;
    let step = context.state.turn(context.view).and_then(|(turn, row)| turn.step(row));
    for &cell in step.iter().flat_map(|step| &step.cells).take(MAX_RINGS) {
        painter.add(Shape::convex_polygon(
            cell_outline(&frame.scene, viewport, cell),
            LIT.gamma_multiply(0.25),
            (1.25, LIT),
        ));
    }
    paint_involved(painter, context, |index| {
        let centre = viewport.to_screen(frame.instances[index].place(progress));
        Some((centre, frame.scene.sprites[index].size * viewport.camera.scale))
    });
    for index in context.state.query.selection.iter().take(MAX_RINGS).filter_map(|&id| frame.index_of(id)) {
        let centre = viewport.to_screen(frame.instances[index].place(progress));
        paint_ring(painter, centre, frame.scene.sprites[index].size * viewport.camera.scale);
    }
    if let Some(cell) = context.state.query.cell {
        let corners = cell_outline(&frame.scene, viewport, cell);
        painter.add(Shape::closed_line(corners.clone(), (3.5, SHADOW)));
        painter.add(Shape::closed_line(corners, (1.75, Color32::WHITE)));
    }
}

pub fn sight_radius(view: &View, agent: &AgentDetails) -> Option<f64> {
    let model = &view.model;
    let species = &model.species[agent.species];
    let named = |name: &&str| {
        let field = species.fields.iter().position(|field| field.name == *name);
        let param = species.params.iter().chain(&model.params).find(|param| param.name == *name);
        let own = field.map(|index| &agent.values[index]);
        own.or(param.map(|param| view.value_of(param)))?.number()
    };
    SIGHT_NAMES
        .iter()
        .find_map(named)
        .filter(|radius| (0.0..1e9).contains(radius) && model.space.kind != SpaceKind::None)
}

/// The corners of what lies within a radius. On a board that counts steps.
fn sight_outline(view: &View, radius: f32) -> Vec<Vec2> {
    let space = &view.model.space;
    let steps = radius.floor() + 0.5;
    match space.tiling {
        _ if !space.is_board() => polygon(64, radius, 0.0),
        Tiling::Square8 => polygon(4, steps * 2.0_f32.sqrt(), 0.5),
        Tiling::Square4 => polygon(4, steps, 0.0),
        Tiling::Hex => polygon(6, steps, 0.0),
        _ => polygon(64, radius, 0.0),
    }
}

/// `turn` is the share of one side by which the first corner is past the right.
fn polygon(corners: u8, radius: f32, turn: f32) -> Vec<Vec2> {
    let angle = |corner: u8| (f32::from(corner) + turn) * std::f32::consts::TAU / f32::from(corners);
    (0..corners).map(|corner| vec2(angle(corner).cos(), angle(corner).sin()) * radius).collect()
}
