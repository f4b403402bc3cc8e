//! The world itself, with its camera, its tools, and what is laid over it.

mod gestures;
mod hud;
mod keys;
mod meters;
mod navigation;
mod notices;
mod overlay;
mod toolbar;
mod tools;
mod world3d;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Pos2, Response, Role, Sense, Ui, WidgetInfo};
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
    view2d: Option<View2d>,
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
            view2d: gpu.map(View2d::new),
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
        self.tools.handle_pointer(ui, response, viewport, context);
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
        let screen = ui.available_rect_before_wrap();
        let painter = ui.painter_at(screen);
        let response = ui.allocate_rect(screen, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The world"));
        painter.rect_filled(screen, 0.0, theme::of(ui).backdrop);
        if context.state.is_world_hidden {
            return hud::show_hidden(ui, screen, context.view);
        }
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
        let progress = self.progress(ui, context.view);
        gestures::handle_shortcuts(ui, context);
        if context.state.shows_3d(context.view) {
            context.state.viewport =
                Some(Viewport { screen, camera: Camera::fit(context.view.frame.bounds, screen) });
            self.world3d.show(ui, &response, context, progress, self.tools.brush);
        } else {
            self.show_2d(ui, &response, context, progress);
        }
        self.navigation.keep_clear_of(hud::show(ui, screen, context), ui);
        if std::mem::take(&mut context.state.screenshot_requested) {
            self.screenshot.request();
        }
        if let Some(contents) = self.screenshot.poll(ui, screen) {
            context.offer_file("Save the picture", ".png", contents);
        }
        notices::show(ui, screen, context);
    }
}
