//! What the pointer does to the world.

use std::collections::HashSet;

use eframe::egui::{CursorIcon, Id, Popup, Pos2, Response, ScrollArea, SetOpenCommand, Ui, Vec2, vec2};
use faunarium::Command;
use faunarium::internal::{Click, Scene, SpaceKind, Sprite, flow};

use super::gestures::{paint_brush, pick_into_selection, select_all, selection_box, spawn_commands};
use crate::context::{Change, PanelContext, Tool, Viewport};
use crate::widgets::caption;

/// Points around the pointer within which even a speck is picked.
pub const REACH: f32 = 7.0;
const MAX_PAINTED: f32 = 200.0;

pub struct Tools {
    /// In cells, or in a continuous world, in bodies.
    pub brush: u32,
    pub layer: usize,
    pub value: Option<f64>,
    stroke: Option<Stroke>,
    /// Where the menu of species was opened.
    menu_place: Option<[f64; 3]>,
}

/// What the drag under way has done so far.
struct Stroke {
    last: Pos2,
    /// The agents erased, cells painted or spots filled.
    done: HashSet<(i64, i64)>,
    /// The agents that are being moved, each with its way from the pointer.
    held: Vec<(u64, Vec2)>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { brush: 1, layer: 0, value: None, stroke: None, menu_place: None }
    }
}

fn pick(scene: &Scene, viewport: Viewport, at: Pos2) -> Option<&Sprite> {
    let reach = |sprite: &Sprite| (sprite.size / 2.0).max(REACH / viewport.camera.scale);
    let near = scene.sprites.iter().map(|sprite| (at.distance_sq(sprite.position.into()), sprite));
    near.filter(|(distance, sprite)| *distance <= reach(sprite) * reach(sprite))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, sprite)| sprite)
}

impl Tools {
    pub fn pans_by_dragging(&self, ui: &Ui, context: &PanelContext<'_>) -> bool {
        match context.state.tool {
            Tool::Select => !ui.input(|input| input.modifiers.shift),
            Tool::Move => self.stroke.as_ref().is_some_and(|stroke| stroke.held.is_empty()),
            _ => false,
        }
    }

    pub fn handle_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        viewport: Viewport,
        context: &mut PanelContext<'_>,
    ) {
        let pointer = response
            .interact_pointer_pos()
            .or(response.hover_pos())
            .map(|pointer| viewport.to_world(pointer));
        let is_pressed = (response.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.primary_down()))
            || response.clicked();
        let mut opens_menu = response.secondary_clicked();
        match (context.state.tool, pointer) {
            (Tool::Select, Some(at)) => opens_menu |= select(ui, response, viewport, at, context),
            (Tool::Move, Some(at)) if is_pressed => self.drag(viewport, at, context),
            (Tool::Move, Some(at)) if pick(&context.view.frame.scene, viewport, at).is_some() => {
                ui.ctx().set_cursor_icon(CursorIcon::Grab)
            }
            (Tool::Spawn | Tool::Erase | Tool::Paint, Some(at)) => {
                paint_brush(
                    ui,
                    viewport.screen,
                    viewport.to_screen(at),
                    (self.radius(context) * viewport.camera.scale).max(REACH),
                );
                is_pressed.then(|| self.brush(viewport, at, context));
            }
            _ => {}
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.stroke = None;
        }
        if opens_menu {
            self.menu_place = pointer.and_then(|at| context.view.frame.scene.projection.place(at.into()));
        }
        self.show_menu(response, opens_menu && self.menu_place.is_some(), context);
    }

    /// The width of a cell, or of a body, in the world.
    fn grain(context: &PanelContext<'_>) -> f32 {
        let scene = &context.view.frame.scene;
        let body = context.species().and_then(|id| scene.species.get(id)).map_or(1.0, |look| look.size);
        match (scene.space, context.state.tool) {
            (SpaceKind::Grid | SpaceKind::Hex, _) => 1.0,
            (_, Tool::Paint) => scene.cell_size.max(scene.extent[0].max(scene.extent[1]) / MAX_PAINTED),
            _ => body.max(1e-6),
        }
    }

    fn radius(&self, context: &PanelContext<'_>) -> f32 {
        self.brush as f32 * Self::grain(context) / 2.0
    }

    fn brush(&mut self, viewport: Viewport, to: Pos2, context: &mut PanelContext<'_>) {
        let (scene, tool, grain, radius) =
            (&context.view.frame.scene, context.state.tool, Self::grain(context), self.radius(context));
        let stroke =
            self.stroke.get_or_insert_with(|| Stroke { last: to, done: HashSet::new(), held: Vec::new() });
        let from = std::mem::replace(&mut stroke.last, to);
        // A quick drag leaves no gaps.
        let steps = (from.distance(to) / (radius * 0.8)).ceil().clamp(1.0, 200.0) as u32;
        let centres: Vec<Pos2> = (1..=steps).map(|step| from.lerp(to, step as f32 / steps as f32)).collect();
        let mut is_new = |key: (i64, i64)| stroke.done.insert(key);
        let (label, commands): (_, Vec<Command>) = if tool == Tool::Erase {
            let is_under = |sprite: &&Sprite| {
                self.brush > 1
                    && centres.iter().any(|centre| centre.distance(sprite.position.into()) <= radius)
            };
            let under = scene
                .sprites
                .iter()
                .filter(is_under)
                .chain(centres.iter().filter_map(|&centre| pick(scene, viewport, centre)));
            (
                "Erase".to_owned(),
                under
                    .filter(|sprite| is_new((sprite.id as i64, 0)))
                    .map(|sprite| Command::Kill { id: sprite.id })
                    .collect(),
            )
        } else {
            let is_by_cell = tool == Tool::Paint || matches!(scene.space, SpaceKind::Grid | SpaceKind::Hex);
            let pitch = if is_by_cell { scene.cell_size.min(grain) / 2.0 } else { grain * 1.2 };
            let reach = if self.brush == 1 && (grain <= scene.cell_size || !is_by_cell) {
                0
            } else {
                (radius / pitch).min(200.0) as i32
            };
            let disc = || {
                (-reach..=reach)
                    .flat_map(move |y| (-reach..=reach).map(move |x| vec2(x as f32, y as f32) * pitch))
                    .filter(move |way| way.length() <= radius - grain * 0.25)
            };
            let spots = centres.iter().flat_map(|&centre| disc().map(move |way| centre + way));
            let key = |spot: Pos2| match is_by_cell {
                true => scene.projection.cell(spot.into()).map(|cell| (cell.into(), 0)),
                false => Some(((spot.x / pitch).floor() as i64, (spot.y / pitch).floor() as i64)),
            };
            let places = spots
                .filter(|&spot| key(spot).is_some_and(&mut is_new))
                .filter_map(|spot| scene.projection.place(spot.into()));
            match scene.layers.get(self.layer).filter(|_| tool == Tool::Paint) {
                Some(layer) => (
                    format!("Paint {}", layer.name),
                    places
                        .map(|at| Command::Paint {
                            layer: layer.name.clone(),
                            at,
                            value: self.value.unwrap_or(layer.high),
                        })
                        .collect(),
                ),
                None => spawn_commands(context, places).filter(|_| tool == Tool::Spawn).unwrap_or_default(),
            }
        };
        if !commands.is_empty() {
            context.edit(label, Change::World(commands));
        }
    }

    fn drag(&mut self, viewport: Viewport, at: Pos2, context: &mut PanelContext<'_>) {
        let frame = &context.view.frame;
        let stroke = self.stroke.get_or_insert_with(|| {
            let picked = pick(&frame.scene, viewport, at).map(|sprite| sprite.id);
            if let Some(id) = picked.filter(|id| !context.state.query.selection.contains(id)) {
                context.state.select(vec![id]);
            }
            let selected = context.state.query.selection.iter().filter(|_| picked.is_some());
            let held =
                selected.filter_map(|&id| Some((id, Pos2::from(frame.sprite(id)?.position) - at))).collect();
            Stroke { last: at, done: HashSet::new(), held }
        });
        // One move at a time, or a slow tick would leave a queue of them.
        if stroke.last == at || !context.is_caught_up {
            return;
        }
        stroke.last = at;

        let command = |&(id, way): &(u64, Vec2)| {
            let [x, y, z] = frame.scene.projection.place((at + way).into())?;
            let height = frame.poses.get(frame.index_of(id)?).map(|pose| pose.place(1.0).z);
            Some(Command::Edit { id, field: "pos".into(), value: flow(&[x, y, height.unwrap_or(z)].into()) })
        };
        let commands: Vec<Command> = stroke.held.iter().filter_map(command).collect();
        if !commands.is_empty() {
            context.edit("Move", Change::World(commands));
        }
    }

    fn show_menu(&self, response: &Response, opens: bool, context: &mut PanelContext<'_>) {
        let open = opens.then_some(SetOpenCommand::Bool(true));
        Popup::context_menu(response).id(Id::unique("add here")).open_memory(open).show(|ui| {
            caption(ui, "Add here");
            let scene = &context.view.frame.scene;
            ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                for (id, look) in scene.species.iter().enumerate() {
                    let row = ui.horizontal(|ui| {
                        (
                            context.state.textures.portrait(ui, scene, id, 22.0),
                            ui.button(format!("Add {}", look.name)),
                        )
                    });
                    if row.inner.1.clicked() {
                        context.edit(
                            format!("Spawn {}", look.name),
                            Change::World(vec![Command::Spawn {
                                species: look.name.clone(),
                                at: self.menu_place,
                            }]),
                        );
                    }
                }
            });
        });
    }
}

/// Says whether the click asks for the menu of species.
fn select(
    ui: &Ui,
    response: &Response,
    viewport: Viewport,
    at: Pos2,
    context: &mut PanelContext<'_>,
) -> bool {
    let scene = &context.view.frame.scene;
    if let Some(area) = selection_box(ui, response, viewport.to_screen(at)) {
        select_all(
            context,
            scene.sprites.iter().filter(|sprite| area.contains(viewport.to_screen(sprite.position))),
        );
    }
    if !response.clicked() {
        return false;
    }
    let picked = pick(scene, viewport, at);
    pick_into_selection(ui, context, picked);
    let has_cells = !scene.layers.is_empty() || matches!(scene.space, SpaceKind::Grid | SpaceKind::Hex);
    context.state.query.cell =
        scene.projection.cell(at.into()).filter(|_| has_cells && context.state.query.selection.is_empty());
    picked.is_none() && context.view.model.window.click == Click::Spawn
}
