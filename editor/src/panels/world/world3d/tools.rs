//! What the pointer does to a 3D world.

use eframe::egui::{PointerButton, Pos2, Response, Ui, Vec2};
use faunarium::Command;
use faunarium::model::Edges;
use faunarium::yaml::flow;
use glam::DVec3;

use super::viewport::Viewport3d;
use crate::context::{Change, PanelContext, Tool, View};
use crate::gpu::RenderFrame;
use crate::panels::world::gestures::{
    paint_brush, pick_into_selection, select_all, selection_box, spawn_commands,
};
use crate::panels::world::tools::{PICK_RADIUS, Tools};

/// Points that the pointer goes between one spawn and the next.
const SPACING: f32 = 18.0;
/// How far above the ground a thing is put, where the pointer meets that.
const CLEARANCE: f64 = 2.0;

#[derive(Default)]
pub struct Tools3d {
    /// Where the drag under way last did something.
    last: Option<Pos2>,
    /// How far ahead the agent that was taken hold of is, and each that moves, with its offset from the pointer.
    held: Option<(f32, Vec<(u64, DVec3)>)>,
}

/// An agent as it lies on the screen.
struct Projected {
    /// Its place among the sprites.
    index: usize,
    point: Pos2,
    depth: f32,
    radius: f32,
}

fn project_agents(frame: &RenderFrame, viewport: Viewport3d) -> impl Iterator<Item = Projected> {
    let drawn = frame.scene.sprites.iter().zip(&frame.poses).enumerate();
    drawn.filter(|(_, (sprite, _))| sprite.size > 0.0).filter_map(move |(index, (sprite, pose))| {
        let (point, depth, scale) = viewport.to_screen(pose.place(viewport.progress))?;
        Some(Projected { index, point, depth, radius: sprite.size * scale / 2.0 })
    })
}

/// Of those that the pointer is on, the nearest to the eye. With none, the nearest to the pointer.
fn pick(frame: &RenderFrame, viewport: Viewport3d, at: Pos2) -> Option<Projected> {
    let miss = |agent: &Projected| (agent.point.distance(at) - agent.radius).max(0.0);
    project_agents(frame, viewport)
        .filter(|agent| agent.point.distance(at) <= agent.radius.max(PICK_RADIUS))
        .min_by(|a, b| miss(a).total_cmp(&miss(b)).then(a.depth.total_cmp(&b.depth)))
}

/// The place under the pointer at a depth, or on the ground if that comes first, within the world.
fn place_at(view: &View, viewport: Viewport3d, at: Pos2, depth: f32) -> [f64; 3] {
    let along = (1..=200u8).map(|step| viewport.to_world(at, depth * f32::from(step) / 200.0));
    let landed = view.frame.scene.landscape.and_then(|landscape| {
        let mut grounded = along.map(|place| (place, landscape.ground(place.truncate().into())));
        grounded
            .find(|(place, ground)| place.z < *ground)
            .map(|(place, ground)| place.with_z(ground + CLEARANCE))
    });
    let place = landed.unwrap_or(viewport.to_world(at, depth));
    let space = &view.model.space;
    if space.edges == Edges::Open {
        place
    } else {
        place.clamp(DVec3::ZERO, DVec3::from(space.size) * (1.0 - 1e-9))
    }
    .into()
}

impl Tools3d {
    pub fn turns_by_dragging(&self, ui: &Ui, context: &PanelContext<'_>) -> bool {
        match context.state.tool {
            Tool::Select => !ui.input(|input| input.modifiers.shift),
            Tool::Move => self.last.is_some() && self.held.is_none(),
            Tool::Spawn | Tool::Erase | Tool::Link => false,
            Tool::Paint => true,
        }
    }

    /// `depth` is how far ahead the camera is looking.
    pub fn handle_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        viewport: Viewport3d,
        depth: f32,
        shared: &mut Tools,
        context: &mut PanelContext<'_>,
    ) {
        let brush = shared.brush;
        let is_down = ui.input(|input| input.pointer.primary_down());
        let is_pressed = response.is_pointer_button_down_on() && is_down || response.clicked();
        let radius = PICK_RADIUS * brush as f32;
        match (context.state.tool, response.interact_pointer_pos().or(response.hover_pos())) {
            (Tool::Select, Some(at)) => select(ui, response, viewport, at, context),
            (Tool::Move, Some(at)) if is_pressed => self.drag(viewport, at, context),
            (Tool::Link, at) => {
                let frame = &*context.view.frame;
                let picked = at
                    .and_then(|at| pick(frame, viewport, at))
                    .map(|agent| frame.scene.sprites[agent.index].id);
                shared.linking.handle_pointer((ui, response), picked, context, |index| {
                    let (centre, _, scale) =
                        viewport.to_screen(frame.poses[index].place(viewport.progress))?;
                    Some((centre, frame.scene.sprites[index].size * scale))
                });
            }
            (Tool::Spawn, Some(at)) => {
                paint_brush(ui, response.rect, at, radius);
                if is_pressed && self.advance(at, SPACING.max(radius)) {
                    spawn(viewport, at, depth, brush, context);
                }
            }
            (Tool::Erase, Some(at)) => {
                paint_brush(ui, response.rect, at, radius);
                if is_pressed && self.advance(at, 1.0) {
                    erase(viewport, at, brush, context);
                }
            }
            _ => {}
        }
        if !is_down {
            *self = Self::default();
        }
    }

    /// Says whether the pointer has gone far enough for the brush to act again.
    fn advance(&mut self, at: Pos2, spacing: f32) -> bool {
        let is_due = self.last.is_none_or(|last| last.distance(at) > spacing);
        if is_due {
            self.last = Some(at);
        }
        is_due
    }

    fn drag(&mut self, viewport: Viewport3d, at: Pos2, context: &mut PanelContext<'_>) {
        let frame = &context.view.frame;
        if self.last.is_none() {
            self.last = Some(at);
            let Some(Projected { index, depth, .. }) = pick(frame, viewport, at) else { return };
            if !context.state.query.selection.contains(&frame.scene.sprites[index].id) {
                context.state.select(vec![frame.scene.sprites[index].id]);
            }
            let offset = |&id: &u64| {
                Some((id, frame.poses[frame.index_of(id)?].place(1.0) - viewport.to_world(at, depth)))
            };
            self.held = Some((depth, context.state.query.selection.iter().filter_map(offset).collect()));
        }
        // One move at a time, or a slow tick would leave a queue of them.
        if let Some((depth, held)) =
            self.held.as_ref().filter(|_| self.last != Some(at) && context.is_caught_up)
        {
            self.last = Some(at);
            let to = DVec3::from(place_at(context.view, viewport, at, *depth));
            let command = |&(id, offset): &(u64, DVec3)| Command::Edit {
                id,
                field: "pos".into(),
                value: flow(&(to + offset).to_array().into()),
            };
            context.edit("Move", Change::World(held.iter().map(command).collect()));
        }
    }
}

fn select(ui: &Ui, response: &Response, viewport: Viewport3d, at: Pos2, context: &mut PanelContext<'_>) {
    let frame = &*context.view.frame;
    let sprite = |agent: Projected| &frame.scene.sprites[agent.index];
    if let Some(area) = selection_box(ui, response, at) {
        let inside = project_agents(frame, viewport).filter(|agent| area.contains(agent.point));
        select_all(context, inside.map(sprite));
    } else if response.clicked_by(PointerButton::Primary) {
        pick_into_selection(ui, context, pick(frame, viewport, at).map(sprite));
    }
}

fn spawn(viewport: Viewport3d, at: Pos2, depth: f32, brush: u32, context: &mut PanelContext<'_>) {
    // A sunflower's spiral fills the brush evenly.
    let radius = PICK_RADIUS * brush as f32;
    let spot = |n: u32| at + Vec2::angled(2.4 * n as f32) * radius * (n as f32 / brush as f32).sqrt();
    let places = (0..brush).map(|n| place_at(context.view, viewport, spot(n), depth));
    if let Some((label, commands)) = spawn_commands(context, places) {
        context.edit(label, Change::World(commands));
    }
}

fn erase(viewport: Viewport3d, at: Pos2, brush: u32, context: &mut PanelContext<'_>) {
    let frame = &*context.view.frame;
    let radius = PICK_RADIUS * brush as f32;
    let covered =
        project_agents(frame, viewport).filter(|agent| brush > 1 && agent.point.distance(at) <= radius);
    let kill = |agent: Projected| Command::Kill { id: frame.scene.sprites[agent.index].id };
    let commands: Vec<_> = covered.chain(pick(frame, viewport, at)).map(kill).collect();
    if !commands.is_empty() {
        context.edit("Erase", Change::World(commands));
    }
}
