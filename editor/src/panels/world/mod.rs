//! The world itself, with its camera, its tools, and what is laid over it.

mod backdrop;
mod cursor;
mod gestures;
mod hud;
mod keys;
mod linking;
mod map_guides;
mod meters;
mod navigation;
mod notices;
mod overlay;
mod tiles;
mod toolbar;
mod tools;
mod world3d;

use std::sync::Arc;
use std::time::Duration;

use backdrop::Backdrop;
use cursor::Cursor;
use eframe::egui::{Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use keys::KeyState;
use navigation::Navigation;
use toolbar::CameraRequest;
use tools::Tools;
use world3d::World3d;

use crate::audio::Listener;
use crate::context::{Camera, Panel, PanelContext, View, Viewport};
use crate::gpu::{Gpu, RenderFrame};
use crate::theme;
use crate::view2d::View2d;
use crate::widgets::Screenshot;

/// Ticks that come faster than this look smooth already.
const SHORTEST_TRANSITION: Duration = Duration::from_millis(25);
const LONGEST_TRANSITION: Duration = Duration::from_millis(400);
const SINGLE_STEP_TRANSITION: Duration = Duration::from_millis(200);

pub struct World {
    gpu: Option<Gpu>,
    view2d: Option<View2d>,
    /// For the futures that are shown beside it.
    other_views: Vec<View2d>,
    backdrop: Backdrop,
    cursor: Cursor,
    navigation: Navigation,
    world3d: World3d,
    tools: Tools,
    screenshot: Screenshot,
    keys: KeyState,
    transition: Option<Transition>,
}

/// The agents' way from their places in one frame to those in the next.
struct Transition {
    to: Arc<RenderFrame>,
    /// On egui's clock.
    began: f64,
    seconds: f64,
}

impl Transition {
    fn new(view: &View, now: f64) -> Self {
        let period = view.speed.period();
        let duration = match (view.frame.follows_on, view.playing) {
            (true, true) if period >= SHORTEST_TRANSITION => period.min(LONGEST_TRANSITION),
            (true, false) => SINGLE_STEP_TRANSITION,
            _ => Duration::ZERO,
        };
        Self { to: view.frame.clone(), began: now, seconds: duration.as_secs_f64() }
    }
}

impl World {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self {
            gpu: gpu.cloned(),
            view2d: gpu.map(View2d::new),
            other_views: Vec::new(),
            backdrop: Backdrop::default(),
            cursor: Cursor::default(),
            navigation: Navigation::default(),
            world3d: World3d::new(gpu),
            tools: Tools::default(),
            screenshot: Screenshot::default(),
            keys: KeyState::default(),
            transition: None,
        }
    }

    pub fn screen_point(&self, point: [f32; 2]) -> Option<Pos2> {
        self.navigation.last.map(|viewport| viewport.to_screen(point))
    }

    pub fn screen_place(&self, place: [f64; 3]) -> Option<Pos2> {
        Some(self.world3d.last?.to_screen(place.into())?.0)
    }

    fn show_2d(&mut self, ui: &Ui, response: &Response, context: &mut PanelContext<'_>, progress: f32) {
        let pans_by_dragging = self.tools.pans_by_dragging(ui, context);
        let viewport = self.navigation.navigate(ui, response, context, progress, pans_by_dragging);
        context.state.viewport = self.navigation.for_pictures();
        context.state.listener = listener_above(viewport, &context.view.frame);

        let painter = ui.painter_at(response.rect);
        if let Some(view2d) = &mut self.view2d {
            view2d.paint_ground(&painter, viewport, &context.view.frame);
        }
        overlay::paint_under(&painter, viewport, context, progress);
        if let Some(view2d) = &self.view2d {
            view2d.paint_agents(&painter, viewport, progress, &mut context.state.textures);
        }
        overlay::paint_over(&painter, viewport, context, progress);
        map_guides::show(ui, response, viewport, context.view);
        self.tools.handle_pointer(ui, response, viewport, context);
        if let Some(place) = self.cursor.show(ui, &painter, viewport, context) {
            self.tools.use_at(ui, place, viewport, context);
        }
    }

    /// Draws another future through the same camera, which can be moved from there too.
    fn show_other(
        &mut self,
        ui: &mut Ui,
        screen: Rect,
        index: usize,
        frame: &Arc<RenderFrame>,
        progress: f32,
        context: &mut PanelContext<'_>,
    ) {
        let response = ui.allocate_rect(screen, Sense::DRAG);
        let painter = ui.painter_at(screen);
        let progress = if frame.follows_on && frame.tick == context.view.tick { progress } else { 1.0 };
        self.paint_background(ui, screen, context.view, progress);
        if context.state.shows_3d(context.view) {
            return self.world3d.show_other(ui, &response, index, frame, progress, context);
        }
        let (Some(viewport), Some(gpu)) = (self.navigation.navigate_beside(ui, &response), &self.gpu) else {
            return;
        };
        while self.other_views.len() <= index {
            self.other_views.push(View2d::new(gpu));
        }
        self.other_views[index].paint_ground(&painter, viewport, frame);
        self.other_views[index].paint_agents(&painter, viewport, progress, &mut context.state.textures);
    }

    fn paint_background(&self, ui: &Ui, screen: Rect, view: &View, progress: f32) {
        let painter = ui.painter_at(screen);
        match view.model.window.backdrop {
            Some(_) => self.backdrop.paint(&painter, screen, view.frame.seconds(progress)),
            None => drop(painter.rect_filled(screen, 0.0, theme::of(ui).backdrop)),
        }
    }

    /// Where the backdrop's camera is, and how far it has turned.
    pub fn backdrop_camera(&self) -> ([f32; 3], f32) {
        (self.backdrop.eye.into(), self.backdrop.yaw)
    }

    /// Hands the scenario's own keys to the simulation.
    pub fn handle_keys(&mut self, ui: &Ui, context: &mut PanelContext<'_>) {
        self.keys.take(ui, context);
    }

    /// How far the agents have come from the tick before, from 0 to 1.
    fn progress(&mut self, ui: &Ui, view: &View) -> f32 {
        let now = ui.input(|input| input.time);
        self.transition.take_if(|transition| !Arc::ptr_eq(&transition.to, &view.frame));
        let transition = self.transition.get_or_insert_with(|| Transition::new(view, now));
        let elapsed = now - transition.began;
        if elapsed >= transition.seconds {
            return 1.0;
        }
        ui.ctx().request_repaint();
        (elapsed / transition.seconds) as f32
    }
}

/// Sounds are heard from the middle of the screen.
fn listener_above(viewport: Viewport, frame: &RenderFrame) -> Listener {
    let Camera { centre, angle, scale, .. } = viewport.camera;
    let place = frame.scene.projection.place(centre.into());
    Listener {
        place: place.unwrap_or([centre.x.into(), centre.y.into(), 0.0]).into(),
        right: glam::Vec2::from_angle(-angle).extend(0.0),
        reach: viewport.screen.width() / 2.0 / scale,
    }
}

impl Panel for World {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        match (toolbar::show(ui, context, &mut self.tools), context.state.shows_3d(context.view)) {
            (Some(CameraRequest::Fit), true) => self.world3d.fit(),
            (Some(CameraRequest::Fit), false) => self.navigation.fit(),
            (Some(CameraRequest::Zoom(factor)), true) => self.world3d.zoom(factor),
            (Some(CameraRequest::Zoom(factor)), false) => self.navigation.zoom(factor),
            (None, _) => {}
        }
        let view = context.view;
        context.state.is_world_hidden &=
            !(view.playing && context.is_caught_up && context.actions.is_empty());
        let whole = ui.available_rect_before_wrap();
        let others = view.futures.iter().filter_map(|future| Some((&future.name, future.frame.as_ref()?)));
        let others: Vec<_> = others.filter(|_| !context.state.is_world_hidden).collect();
        let tiles = tiles::split(whole, others.len() + 1, view.frame.bounds.size());
        let screen = if others.is_empty() {
            whole
        } else {
            tiles::show_title(ui, tiles[0], 0, &view.future_name, view.tick)
        };
        let progress = self.progress(ui, view);
        let response = ui.allocate_rect(screen, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The world"));
        if view.model.window.backdrop.is_some() {
            self.backdrop.steer(ui, &response, context);
        }
        self.paint_background(ui, screen, view, progress);
        if context.state.is_world_hidden {
            return hud::show_hidden(ui, screen, context.view);
        }
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
        gestures::handle_shortcuts(ui, context);
        cursor::select_next(ui, context);
        if context.state.shows_3d(context.view) {
            context.state.viewport =
                Some(Viewport { screen, camera: Camera::fit(context.view.frame.bounds, screen) });
            self.world3d.show(ui, &response, context, progress, &mut self.tools);
        } else {
            self.show_2d(ui, &response, context, progress);
        }
        self.navigation.keep_clear_of(hud::show(ui, screen, context), ui);
        for (index, ((name, frame), &tile)) in others.into_iter().zip(&tiles[1..]).enumerate() {
            let screen = tiles::show_title(ui, tile, index + 1, name, frame.tick);
            self.show_other(ui, screen, index, frame, progress, context);
        }
        if std::mem::take(&mut context.state.screenshot_requested) {
            self.screenshot.request();
        }
        if let Some(contents) = self.screenshot.poll(ui, whole) {
            context.offer_file("Save the picture", ".png", contents);
        }
        notices::show(ui, whole, context);
    }
}
