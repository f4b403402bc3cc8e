//! A 3D world, seen from within.

mod overlay;
mod tools;
mod viewport;

use eframe::egui::{Color32, Key, Painter, PointerButton, Pos2, Rect, Response, Ui, pos2};
use faunarium::model::CameraKind;
use glam::{Vec2, Vec3};
use viewport::Viewport3d;

use super::cursor::is_entered;
use super::gestures::spawn_commands;
use super::navigation::{SCROLL_PER_DOUBLING, is_key_down};
use super::tools::Tools;
use crate::audio::Listener;
use crate::context::{Change, PanelContext, Tool};
use crate::gpu::{Gpu, RenderFrame};
use crate::theme;
use crate::view3d::{CameraController, DrawParams, View3d};

const RADIANS_PER_POINT: f32 = 0.005;
/// The keys move the camera by this many times its distance in a second.
const PACE: f32 = 1.2;

pub struct World3d {
    gpu: Option<Gpu>,
    /// For the world, and each future beside it. They are made when first needed, since most worlds are flat.
    views: Vec<View3d>,
    controller: Option<CameraController>,
    tools: tools::Tools3d,
    pub last: Option<Viewport3d>,
}

impl World3d {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self { gpu: gpu.cloned(), views: Vec::new(), controller: None, tools: Default::default(), last: None }
    }

    pub fn fit(&mut self) {
        self.controller = None;
    }

    pub fn zoom(&mut self, factor: f32) {
        if let Some(controller) = &mut self.controller {
            controller.zoom(factor);
        }
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        context: &mut PanelContext<'_>,
        progress: f32,
        shared_tools: &mut Tools,
    ) {
        let view = context.view;
        let screen = response.rect;
        let wanted = context.state.camera(context.view);
        let controller = self.controller.get_or_insert_with(|| CameraController::new(wanted, &view.model));
        if controller.kind != wanted {
            controller.switch_to(wanted, &view.model);
        }
        let seconds = ui.input(|input| input.stable_dt).min(0.25);
        navigate(ui, response, controller, context, self.tools.turns_by_dragging(ui, context), seconds);
        let selection = context.state.query.selection.iter().filter(|_| context.state.follows_selection);
        controller.aim(
            &view.frame,
            progress,
            &view.model,
            { selection }.find_map(|&id| view.frame.index_of(id)),
            seconds,
        );
        if controller.is_moving {
            ui.ctx().request_repaint();
        }

        let camera = controller
            .camera(&view.frame, Vec2::new(screen.width(), screen.height()) * ui.pixels_per_point());
        let viewport = *self.last.insert(Viewport3d { screen, camera, progress });
        let painter = ui.painter_at(screen);
        let distance = controller.distance;
        context.state.listener = Listener { place: camera.eye, right: camera.right, reach: 1.2 * distance };
        self.paint(&painter, viewport, 0, &view.frame, context);
        overlay::paint_links(&painter, viewport, view);
        overlay::paint_selection(&painter, viewport, context);
        self.tools.handle_pointer(ui, response, viewport, distance, shared_tools, context);
        // With no cursor to aim by, one is placed where the camera looks.
        if is_entered(ui) && context.state.tool == Tool::Spawn {
            let place = view.model.space.place((camera.eye + (camera.forward * distance).as_dvec3()).into());
            if let Some((label, commands)) = spawn_commands(context, place.into_iter()) {
                context.edit(label, Change::World(commands));
            }
        }
    }

    /// Another future, through the same camera.
    pub fn show_other(
        &mut self,
        ui: &Ui,
        response: &Response,
        index: usize,
        frame: &RenderFrame,
        progress: f32,
        context: &PanelContext<'_>,
    ) {
        let (Some(last), Some(controller)) = (self.last, &mut self.controller) else { return };
        controller.turn(Vec2::new(response.drag_delta().x, response.drag_delta().y) * RADIANS_PER_POINT);
        let viewport = Viewport3d { screen: response.rect, progress, ..last };
        self.paint(&ui.painter_at(response.rect), viewport, index + 1, frame, context);
    }

    fn paint(
        &mut self,
        painter: &Painter,
        viewport: Viewport3d,
        index: usize,
        frame: &RenderFrame,
        context: &PanelContext<'_>,
    ) {
        let Viewport3d { screen, camera, progress } = viewport;
        if frame.scene.landscape.is_none() {
            painter.rect_filled(screen, 0.0, frame.scene.ground.map_or(theme::DARK.panel, theme::color));
            overlay::paint_bounds(painter, viewport, context.view);
        }
        let Some(gpu) = &self.gpu else { return };
        while self.views.len() <= index {
            self.views.push(View3d::new(gpu));
        }
        let params =
            DrawParams { frame, progress, camera, quality: context.state.quality.unwrap_or(gpu.quality) };
        let texture = self.views[index].draw(&params);
        painter.image(texture, screen, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
}

fn navigate(
    ui: &Ui,
    response: &Response,
    controller: &mut CameraController,
    context: &mut PanelContext<'_>,
    turns_by_dragging: bool,
    seconds: f32,
) {
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    if response.dragged_by(PointerButton::Secondary)
        || (turns_by_dragging && response.dragged_by(PointerButton::Primary))
    {
        controller.turn(drag * RADIANS_PER_POINT);
    }
    if response.hovered() {
        controller.zoom(ui.input(|input| {
            input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_DOUBLING).exp2()
        }));
    }
    let camera =
        controller.camera(&context.view.frame, Vec2::new(response.rect.width(), response.rect.height()));
    let onward =
        if controller.kind == CameraKind::Free { camera.forward } else { camera.right.cross(Vec3::Z) };
    let keys = [
        (Key::W, onward),
        (Key::S, -onward),
        (Key::D, camera.right),
        (Key::A, -camera.right),
        (Key::E, Vec3::Z),
        (Key::Q, -Vec3::Z),
    ];
    let mut movement = keys
        .into_iter()
        .filter(|&(key, _)| is_key_down(ui, key, context))
        .map(|(_, movement)| movement)
        .sum::<Vec3>()
        * PACE
        * seconds;
    if response.dragged_by(PointerButton::Middle) {
        movement += (camera.up * drag.y - camera.right * drag.x) / camera.focal_length();
    }
    if movement != Vec3::ZERO {
        controller.slide(movement * controller.distance);
        context.state.follows_selection = false;
        context.state.camera = Some(controller.kind);
    }
}
