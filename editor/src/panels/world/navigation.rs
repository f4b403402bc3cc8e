//! Moving the camera, by mouse, touchpad and keys.

use eframe::egui::{CursorIcon, Event, Key, MouseWheelUnit, PointerButton, Rect, Response, Ui, Vec2, vec2};

use super::hud::HudExtent;
use super::keys::{has_focus, is_bound};
use crate::context::{Camera, PanelContext, Viewport};

pub const SCROLL_PER_DOUBLING: f32 = 140.0;
const POINTS_PER_SECOND: f32 = 600.0;
const RADIANS_PER_POINT: f32 = 0.006;
/// The share of the room, at each side, that is left for a backdrop to be seen in.
const BACKDROP_MARGIN: f32 = 0.07;
const PAN_KEYS: [(Key, Vec2); 4] = [
    (Key::W, vec2(0.0, 1.0)),
    (Key::A, vec2(1.0, 0.0)),
    (Key::S, vec2(0.0, -1.0)),
    (Key::D, vec2(-1.0, 0.0)),
];

#[derive(Default)]
pub struct Navigation {
    /// `None` keeps the whole world in sight, until the user moves the camera.
    camera: Option<Camera>,
    /// What "the whole world" is, and in which run. It only grows, so that roamers do not shake it.
    bounds: Option<(u64, Rect)>,
    pub last: Option<Viewport>,
    is_touchpad: bool,
    /// It only grows too, until the panel is resized.
    hud: HudExtent,
}

impl Navigation {
    pub fn fit(&mut self) {
        self.camera = None;
        self.bounds = None;
    }

    /// What a picture of the world should show: all of it, unless the user has moved the camera.
    pub fn for_pictures(&self) -> Option<Viewport> {
        let Some((_, bounds)) = self.bounds.filter(|_| self.camera.is_none()) else { return self.last };
        let screen =
            Rect::from_min_size(Default::default(), bounds.size() * 1000.0 / bounds.size().max_elem());
        Some(Viewport { screen, camera: Camera::fit(bounds, screen) })
    }

    pub fn keep_clear_of(&mut self, hud: HudExtent, ui: &Ui) {
        let grown = self.hud.grown(hud);
        if std::mem::replace(&mut self.hud, grown) != grown {
            ui.ctx().request_repaint();
        }
    }

    pub fn zoom(&mut self, factor: f32) {
        if let Some(Viewport { screen, camera }) = self.last {
            self.camera.insert(camera).zoom(factor, screen.center(), screen);
        }
    }

    pub fn navigate(
        &mut self,
        ui: &Ui,
        response: &Response,
        context: &mut PanelContext<'_>,
        progress: f32,
        pans_by_dragging: bool,
    ) -> Viewport {
        let screen = response.rect;
        let view = context.view;
        let bounds = self
            .bounds
            .filter(|(run, _)| *run == view.run)
            .map_or(view.frame.bounds, |(_, bounds)| bounds | view.frame.bounds);
        self.bounds = Some((view.run, bounds));
        if self.last.is_some_and(|last| last.screen != screen) {
            self.hud = HudExtent::default();
        }
        let before = self.camera.unwrap_or_else(|| {
            let margin = if view.model.window.backdrop.is_some() { BACKDROP_MARGIN } else { 0.0 };
            let room = self.hud.room(screen, bounds.size());
            let room = room.shrink2(room.size() * margin);
            let mut camera = Camera::fit(bounds, room);
            camera.pan(room.center() - screen.center());
            camera
        });
        let mut camera = before;

        let pan = self.pan_wanted(ui, response, context, pans_by_dragging);
        camera.pan(pan);
        context.state.follows_selection &= pan == Vec2::ZERO;
        if response.dragged_by(PointerButton::Secondary) {
            camera.angle += response.drag_delta().x * RADIANS_PER_POINT;
        }
        self.zoom_and_twist(ui, response, &mut camera);
        let followed = context
            .state
            .query
            .selection
            .iter()
            .filter(|_| context.state.follows_selection)
            .find_map(|&id| view.frame.index_of(id));
        if let Some(index) = followed {
            camera.centre = view.frame.instances[index].place(progress);
        }
        if camera != before {
            self.camera = Some(camera);
        }
        *self.last.insert(Viewport { screen, camera })
    }

    /// The same camera, for a world that is drawn beside the one that it belongs to.
    pub fn navigate_beside(&mut self, ui: &Ui, response: &Response) -> Option<Viewport> {
        let before = self.last?.camera;
        let mut camera = before;
        camera.pan(response.drag_delta());
        self.zoom_and_twist(ui, response, &mut camera);
        if camera != before {
            self.camera = Some(camera);
            ui.ctx().request_repaint();
        }
        Some(Viewport { screen: response.rect, camera: before })
    }

    fn zoom_and_twist(&self, ui: &Ui, response: &Response, camera: &mut Camera) {
        let Some(pointer) = response.hover_pos() else { return };
        let pinch = ui.input(|input| input.zoom_delta());
        let scroll = ui.input(|input| input.smooth_scroll_delta().y);
        let factor = pinch * if self.is_touchpad { 1.0 } else { (scroll / SCROLL_PER_DOUBLING).exp2() };
        if factor != 1.0 {
            camera.zoom(factor, pointer, response.rect);
        }
        camera.angle += ui.input(|input| input.rotation_delta());
    }

    fn pan_wanted(
        &mut self,
        ui: &Ui,
        response: &Response,
        context: &PanelContext<'_>,
        by_dragging: bool,
    ) -> Vec2 {
        let mut pan = Vec2::ZERO;
        if response.dragged_by(PointerButton::Middle)
            || (by_dragging && response.dragged_by(PointerButton::Primary))
        {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            pan += response.drag_delta();
        }
        // A touchpad scrolls by points and pans. A wheel scrolls by lines and zooms.
        let unit = |event: &Event| {
            if let Event::MouseWheel { unit, .. } = event {
                Some(*unit == MouseWheelUnit::Point)
            } else {
                None
            }
        };
        self.is_touchpad = ui.input(|input| input.events.iter().find_map(unit)).unwrap_or(self.is_touchpad);
        if self.is_touchpad && response.hovered() {
            pan += ui.input(|input| input.translation_delta());
        }
        // A backdrop's camera has these keys.
        let keys = PAN_KEYS.into_iter().filter(|_| context.view.model.window.backdrop.is_none());
        for (_, direction) in keys.filter(|&(key, _)| is_key_down(ui, key, context)) {
            pan += direction * POINTS_PER_SECOND * ui.input(|input| input.stable_dt.min(0.1));
        }
        pan
    }
}

/// Whether a key that moves the camera is down, and is not the scenario's. If so, another frame follows.
pub fn is_key_down(ui: &Ui, key: Key, context: &PanelContext<'_>) -> bool {
    let is_down =
        ui.input(|input| (input.key_down(key) || input.key_pressed(key)) && !input.modifiers.command);
    let moves_camera = is_down && has_focus(ui) && !is_bound(&context.view.model, key);
    if moves_camera {
        ui.ctx().request_repaint();
    }
    moves_camera
}
