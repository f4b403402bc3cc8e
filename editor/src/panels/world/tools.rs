//! What the pointer does to the world.

use std::collections::HashSet;

use eframe::egui::{CursorIcon, Id, Popup, Pos2, Response, ScrollArea, SetOpenCommand, Ui, Vec2, vec2};
use faunarium::Command;
use faunarium::model::{ClassTool, Click, SpaceKind};
use faunarium::render::{Scene, Sprite};
use faunarium::yaml::flow;

use super::gestures::{paint_brush, pick_into_selection, select_all, selection_box, spawn_commands};
use super::linking::Linking;
use crate::context::{Change, PanelContext, Tool, Viewport};
use crate::widgets::caption;

/// Points around the pointer within which even a speck is picked.
pub const PICK_RADIUS: f32 = 7.0;
const MAX_PAINTED: f32 = 200.0;

pub struct Tools {
    /// In cells, or in a continuous world, in bodies.
    pub brush: u32,
    pub layer: usize,
    pub value: Option<f64>,
    pub linking: Linking,
    drag_state: Option<Drag>,
    /// Where the menu of species was opened.
    menu_place: Option<[f64; 3]>,
}

/// What the drag under way has done so far.
struct Drag {
    last: Pos2,
    /// The agents erased, cells painted or spots filled.
    done: HashSet<(i64, i64)>,
    /// The agents that are being moved, each with its offset from the pointer.
    held: Vec<(u64, Vec2)>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            brush: 1,
            layer: 0,
            value: None,
            linking: Linking::default(),
            drag_state: None,
            menu_place: None,
        }
    }
}

fn pick(scene: &Scene, viewport: Viewport, at: Pos2) -> Option<&Sprite> {
    let reach = |sprite: &Sprite| (sprite.size / 2.0).max(PICK_RADIUS / viewport.camera.scale);
    let near = scene.sprites.iter().map(|sprite| (at.distance_sq(sprite.position.into()), sprite));
    near.filter(|(distance, sprite)| *distance <= reach(sprite) * reach(sprite))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, sprite)| sprite)
}

/// Points from just after `from` up to `to`, so close that a quick drag leaves no gaps.
fn centres_along(from: Pos2, to: Pos2, radius: f32) -> Vec<Pos2> {
    let steps = (from.distance(to) / (radius * 0.8)).ceil().clamp(1.0, 200.0) as u32;
    (1..=steps).map(|step| from.lerp(to, step as f32 / steps as f32)).collect()
}

/// What the brush has passed over since the last frame.
struct BrushStroke {
    centres: Vec<Pos2>,
    /// In cells or bodies, each `unit` wide.
    width: u32,
    unit: f32,
    radius: f32,
}

impl BrushStroke {
    /// The agents under it that are not in `done`. They are added to that.
    fn new_agents(&self, scene: &Scene, viewport: Viewport, done: &mut HashSet<(i64, i64)>) -> Vec<u64> {
        let is_covered = |sprite: &&Sprite| {
            self.width > 1
                && self.centres.iter().any(|centre| centre.distance(sprite.position.into()) <= self.radius)
        };
        let covered = scene.sprites.iter().filter(is_covered);
        let picked = self.centres.iter().filter_map(|&centre| pick(scene, viewport, centre));
        covered.chain(picked).map(|sprite| sprite.id).filter(|&id| done.insert((id as i64, 0))).collect()
    }

    /// A place in each cell under it, or in each spot the size of a body, that is not in `done`.
    fn new_places(&self, scene: &Scene, by_cell: bool, done: &mut HashSet<(i64, i64)>) -> Vec<[f64; 3]> {
        let spacing = if by_cell { scene.cell_size.min(self.unit) / 2.0 } else { self.unit * 1.2 };
        let is_one_spot = self.width == 1 && (self.unit <= scene.cell_size || !by_cell);
        let steps = if is_one_spot { 0 } else { (self.radius / spacing).min(200.0) as i32 };
        let disc: Vec<Vec2> = (-steps..=steps)
            .flat_map(|y| (-steps..=steps).map(move |x| vec2(x as f32, y as f32) * spacing))
            .filter(|offset| offset.length() <= self.radius - self.unit * 0.25)
            .collect();

        let key = |spot: Pos2| match by_cell {
            true => scene.projection.cell(spot.into()).map(|cell| (cell as i64, 0)),
            false => Some(((spot.x / spacing).floor() as i64, (spot.y / spacing).floor() as i64)),
        };
        let spots = self.centres.iter().flat_map(|&centre| disc.iter().map(move |&offset| centre + offset));
        spots
            .filter(|&spot| key(spot).is_some_and(|key| done.insert(key)))
            .filter_map(|spot| scene.projection.place(spot.into()))
            .collect()
    }
}

impl Tools {
    pub fn pans_by_dragging(&self, ui: &Ui, context: &PanelContext<'_>) -> bool {
        match context.state.tool {
            Tool::Select => !ui.input(|input| input.modifiers.shift),
            Tool::Move => self.drag_state.as_ref().is_some_and(|drag_state| drag_state.held.is_empty()),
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
            (Tool::Link, at) => {
                let scene = &context.view.frame.scene;
                let picked = at.and_then(|at| pick(scene, viewport, at)).map(|sprite| sprite.id);
                self.linking.handle_pointer((ui, response), picked, context, |index| {
                    let sprite = &scene.sprites[index];
                    Some((viewport.to_screen(sprite.position), sprite.size * viewport.camera.scale))
                });
            }
            (Tool::Spawn | Tool::Erase | Tool::Paint, Some(at)) => {
                paint_brush(
                    ui,
                    viewport.screen,
                    viewport.to_screen(at),
                    (self.radius(context) * viewport.camera.scale).max(PICK_RADIUS),
                );
                if is_pressed {
                    self.brush(viewport, at, context);
                }
            }
            _ => {}
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.drag_state = None;
        }
        opens_menu &= context.allows(ClassTool::Spawn);
        if opens_menu {
            self.menu_place = pointer.and_then(|at| context.view.frame.scene.projection.place(at.into()));
        }
        self.show_menu(response, opens_menu && self.menu_place.is_some(), context);
    }

    /// What a click would do there, for the keyboard. Move takes the selection there.
    pub fn use_at(&mut self, ui: &Ui, at: Pos2, viewport: Viewport, context: &mut PanelContext<'_>) {
        let frame = &context.view.frame;
        match context.state.tool {
            Tool::Select => drop(select_at(ui, viewport, at, context)),
            Tool::Move => {
                let selected = || context.state.query.selection.iter().filter_map(|&id| frame.sprite(id));
                let Some(first) = selected().next().map(|sprite| Pos2::from(sprite.position)) else { return };
                let held =
                    selected().map(|sprite| (sprite.id, Pos2::from(sprite.position) - first)).collect();
                self.drag_state = Some(Drag { last: first, done: HashSet::new(), held });
                self.drag(viewport, at, context);
            }
            Tool::Link => {
                self.linking.pick(pick(&frame.scene, viewport, at).map(|sprite| sprite.id), context)
            }
            Tool::Spawn | Tool::Erase | Tool::Paint => self.brush(viewport, at, context),
        }
        self.drag_state = None;
    }

    /// The width of a cell, or of a body, in the world.
    fn brush_unit(context: &PanelContext<'_>) -> f32 {
        let scene = &context.view.frame.scene;
        let body = context.species().and_then(|id| scene.species.get(id)).map_or(1.0, |look| look.size);
        match (scene.space, context.state.tool) {
            (SpaceKind::Grid | SpaceKind::Hex, _) => 1.0,
            (_, Tool::Paint) => scene.cell_size.max(scene.extent[0].max(scene.extent[1]) / MAX_PAINTED),
            _ => body.max(1e-6),
        }
    }

    fn radius(&self, context: &PanelContext<'_>) -> f32 {
        self.brush as f32 * Self::brush_unit(context) / 2.0
    }

    fn brush(&mut self, viewport: Viewport, to: Pos2, context: &mut PanelContext<'_>) {
        let scene = &context.view.frame.scene;
        let tool = context.state.tool;
        let radius = self.radius(context);
        let drag =
            self.drag_state.get_or_insert_with(|| Drag { last: to, done: HashSet::new(), held: Vec::new() });
        let from = std::mem::replace(&mut drag.last, to);
        let stroke = BrushStroke {
            centres: centres_along(from, to, radius),
            width: self.brush,
            unit: Self::brush_unit(context),
            radius,
        };

        let (label, commands) = match (tool, scene.layers.get(self.layer)) {
            (Tool::Erase, _) => {
                let ids = stroke.new_agents(scene, viewport, &mut drag.done);
                ("Erase".to_owned(), ids.into_iter().map(|id| Command::Kill { id }).collect())
            }
            (Tool::Paint, Some(layer)) => {
                let value = self.value.unwrap_or(layer.high);
                let paint = |at| Command::Paint { layer: layer.name.clone(), at, value };
                let places = stroke.new_places(scene, true, &mut drag.done);
                (format!("Paint {}", layer.name), places.into_iter().map(paint).collect())
            }
            (Tool::Spawn, _) => {
                let is_board = matches!(scene.space, SpaceKind::Grid | SpaceKind::Hex);
                let places = stroke.new_places(scene, is_board, &mut drag.done);
                spawn_commands(context, places.into_iter()).unwrap_or_default()
            }
            _ => return,
        };
        if !commands.is_empty() {
            context.edit(label, Change::World(commands));
        }
    }

    fn drag(&mut self, viewport: Viewport, at: Pos2, context: &mut PanelContext<'_>) {
        let frame = &context.view.frame;
        let drag_state = self.drag_state.get_or_insert_with(|| {
            let picked = pick(&frame.scene, viewport, at).map(|sprite| sprite.id);
            if let Some(id) = picked.filter(|id| !context.state.query.selection.contains(id)) {
                context.state.select(vec![id]);
            }
            let selected = context.state.query.selection.iter().filter(|_| picked.is_some());
            let held =
                selected.filter_map(|&id| Some((id, Pos2::from(frame.sprite(id)?.position) - at))).collect();
            Drag { last: at, done: HashSet::new(), held }
        });
        // One move at a time, or a slow tick would leave a queue of them.
        if drag_state.last == at || !context.is_caught_up {
            return;
        }
        drag_state.last = at;

        let command = |&(id, offset): &(u64, Vec2)| {
            let [x, y, z] = frame.scene.projection.place((at + offset).into())?;
            let height = frame.poses.get(frame.index_of(id)?).map(|pose| pose.place(1.0).z);
            Some(Command::Edit { id, field: "pos".into(), value: flow(&[x, y, height.unwrap_or(z)].into()) })
        };
        let commands: Vec<Command> = drag_state.held.iter().filter_map(command).collect();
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
                            ui.button(format!("Add {}", context.view.model.species[id].label)),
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
    response.clicked() && select_at(ui, viewport, at, context)
}

fn select_at(ui: &Ui, viewport: Viewport, at: Pos2, context: &mut PanelContext<'_>) -> bool {
    let scene = &context.view.frame.scene;
    let picked = pick(scene, viewport, at);
    pick_into_selection(ui, context, picked);
    let has_cells = !scene.layers.is_empty() || matches!(scene.space, SpaceKind::Grid | SpaceKind::Hex);
    context.state.query.cell = scene.projection.cell(at.into()).filter(|_| {
        has_cells && context.state.query.selection.is_empty() && context.allows(ClassTool::Select)
    });
    picked.is_none() && context.view.model.window.click == Click::Spawn
}
