//! What the pointer does to a 3D world.

use eframe::egui::{PointerButton, Pos2, Response, Ui};
use faunarium::Command;
use faunarium::internal::{Edges, flow};
use glam::DVec3;

use super::viewport::Viewport3d;
use crate::context::{Change, PanelContext, Tool, View};
use crate::gpu::RenderFrame;
use crate::panels::world::gestures::{
    paint_brush, pick_into_selection, select_all, selection_box, spawn_commands,
};
use crate::panels::world::tools::REACH;

/// Points that the pointer goes between one spawn and the next.
const SPACING: f32 = 18.0;
/// How far above the ground a thing is put, where the pointer meets that.
const CLEARANCE: f64 = 2.0;

#[derive(Default)]
pub struct Tools {
    /// Where the drag under way last did something.
    last: Option<Pos2>,
    /// How far ahead the agent that was taken hold of is, and each that moves, with its way from the pointer.
    held: Option<(f32, Vec<(u64, DVec3)>)>,
}

/// Each agent that is in view: its place among the sprites, its point on the screen, its depth and its radius there.
fn seen(frame: &RenderFrame, viewport: Viewport3d) -> impl Iterator<Item = (usize, Pos2, f32, f32)> {
    frame
        .poses
        .iter()
        .zip(&frame.scene.sprites)
        .enumerate()
        .filter(|(_, (_, sprite))| sprite.size > 0.0)
        .filter_map(move |(index, (pose, sprite))| {
            let (point, depth, scale) = viewport.to_screen(pose.place(viewport.progress))?;
            Some((index, point, depth, sprite.size * scale / 2.0))
        })
}

/// Of those that the pointer is on, the nearest to the eye. With none, the nearest to the pointer.
fn pick(frame: &RenderFrame, viewport: Viewport3d, at: Pos2) -> Option<(usize, f32)> {
    let near = seen(frame, viewport).filter(|&(_, point, _, radius)| point.distance(at) <= radius.max(REACH));
    let rank = |&(_, point, depth, radius): &(usize, Pos2, f32, f32)| {
        ((point.distance(at) - radius).max(0.0).to_bits(), depth.to_bits())
    };
    near.min_by_key(rank).map(|(index, _, depth, _)| (index, depth))
}

/// The place under the pointer at a depth, or on the ground if that comes first, within the world.
fn place_at(view: &View, viewport: Viewport3d, at: Pos2, depth: f32) -> [f64; 3] {
    let along = (1..=200u8).map(|step| viewport.to_world(at, depth * f32::from(step) / 200.0));
    let landed = view.frame.scene.landscape.and_then(|landscape| {
        let mut grounded = along.map(|place| (place, landscape.ground(place.truncate())));
        grounded
            .find(|(place, ground)| place.z < *ground)
            .map(|(place, ground)| place.with_z(ground + CLEARANCE))
    });
    let (place, geometry) = (landed.unwrap_or(viewport.to_world(at, depth)), &view.model.blueprint.geometry);
    if geometry.edges == Edges::Open { place } else { place.clamp(DVec3::ZERO, geometry.size * (1.0 - 1e-9)) }
        .into()
}

impl Tools {
    pub fn turns_by_dragging(&self, ui: &Ui, context: &PanelContext<'_>) -> bool {
        match context.state.tool {
            Tool::Select => !ui.input(|input| input.modifiers.shift),
            Tool::Move => self.last.is_some() && self.held.is_none(),
            Tool::Spawn | Tool::Erase => false,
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
        brush: u32,
        context: &mut PanelContext<'_>,
    ) {
        let (view, frame) = (context.view, &*context.view.frame);
        let is_down = ui.input(|input| input.pointer.primary_down());
        let is_pressed = response.is_pointer_button_down_on() && is_down || response.clicked();
        let radius = REACH * brush as f32;
        match (context.state.tool, response.interact_pointer_pos().or(response.hover_pos())) {
            (Tool::Select, Some(at)) => {
                if let Some(area) = selection_box(ui, response, at) {
                    select_all(
                        context,
                        seen(frame, viewport)
                            .filter(|(_, point, ..)| area.contains(*point))
                            .map(|(index, ..)| &frame.scene.sprites[index]),
                    );
                } else if response.clicked_by(PointerButton::Primary) {
                    pick_into_selection(
                        ui,
                        context,
                        pick(frame, viewport, at).map(|(index, _)| &frame.scene.sprites[index]),
                    );
                }
            }
            (Tool::Move, Some(at)) if is_pressed => self.drag(viewport, at, context),
            (tool @ (Tool::Spawn | Tool::Erase), Some(at)) => {
                paint_brush(ui, response.rect, at, radius);
                let is_due = is_pressed
                    && self.last.is_none_or(|last| {
                        last.distance(at) > if tool == Tool::Spawn { SPACING.max(radius) } else { 1.0 }
                    });
                self.last = if is_due { Some(at) } else { self.last };
                if is_due && tool == Tool::Spawn {
                    // A sunflower's spiral fills the brush evenly.
                    let spots = (0..brush).map(|n| {
                        at + eframe::egui::Vec2::angled(2.4 * n as f32)
                            * radius
                            * (n as f32 / brush as f32).sqrt()
                    });
                    spawn_commands(context, spots.map(|spot| place_at(view, viewport, spot, depth)))
                        .into_iter()
                        .for_each(|(label, commands)| context.edit(label, Change::World(commands)));
                } else if is_due {
                    let under = seen(frame, viewport)
                        .filter(|(_, point, ..)| brush > 1 && point.distance(at) <= radius)
                        .map(|(index, ..)| index);
                    let kills: Vec<_> = under
                        .chain(pick(frame, viewport, at).map(|(index, _)| index))
                        .map(|index| Command::Kill { id: frame.scene.sprites[index].id })
                        .collect();
                    (!kills.is_empty()).then(|| context.edit("Erase", Change::World(kills)));
                }
            }
            _ => {}
        }
        if !is_down {
            *self = Self::default();
        }
    }

    fn drag(&mut self, viewport: Viewport3d, at: Pos2, context: &mut PanelContext<'_>) {
        let frame = &context.view.frame;
        if self.last.is_none() {
            self.last = Some(at);
            let Some((index, depth)) = pick(frame, viewport, at) else { return };
            if !context.state.query.selection.contains(&frame.scene.sprites[index].id) {
                context.state.select(vec![frame.scene.sprites[index].id]);
            }
            let way = |&id: &u64| {
                Some((id, frame.poses[frame.index_of(id)?].place(1.0) - viewport.to_world(at, depth)))
            };
            self.held = Some((depth, context.state.query.selection.iter().filter_map(way).collect()));
        }
        // One move at a time, or a slow tick would leave a queue of them.
        if let Some((depth, held)) =
            self.held.as_ref().filter(|_| self.last != Some(at) && context.is_caught_up)
        {
            self.last = Some(at);
            let to = DVec3::from(place_at(context.view, viewport, at, *depth));
            let command = |&(id, way): &(u64, DVec3)| Command::Edit {
                id,
                field: "pos".into(),
                value: flow(&(to + way).to_array().into()),
            };
            context.edit("Move", Change::World(held.iter().map(command).collect()));
        }
    }
}
