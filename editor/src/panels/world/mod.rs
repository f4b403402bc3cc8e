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

use crate::audio::Listener;
use crate::context::{Camera, Panel, PanelContext, View, Viewport};
use crate::gpu::{Gpu, RenderFrame};
use crate::theme;
use crate::view2d::View2d;
use crate::widgets::Screenshot;
use keys::KeyState;
use navigation::Navigation;
use toolbar::CameraRequest;
use tools::Tools;
use world3d::World3d;

/// Ticks that come faster than this look smooth already.
const SHORTEST_TRANSITION: Duration = Duration::from_millis(25);
const LONGEST_TRANSITION: Duration = Duration::from_millis(400);
const SINGLE_STEP_TRANSITION: Duration = Duration::from_millis(200);

pub struct World {
    painter: Option<View2d>,
    navigation: Navigation,
    world3d: World3d,
    tools: Tools,
    screenshot: Screenshot,
    keys: KeyState,
    /// The frame on show, when it arrived on egui's clock, and how long its agents take to get there.
    glide: Option<(Arc<RenderFrame>, f64, Duration)>,
}

impl World {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self {
            painter: gpu.map(View2d::new),
            navigation: Navigation::default(),
            world3d: World3d::new(gpu),
            tools: Tools::default(),
            screenshot: Screenshot::default(),
            keys: KeyState::default(),
            glide: None,
        }
    }

    pub fn screen_point(&self, point: [f32; 2]) -> Option<Pos2> {
        self.navigation.last.map(|viewport| viewport.to_screen(point))
    }

    pub fn screen_place(&self, place: [f64; 3]) -> Option<Pos2> {
        Some(self.world3d.last?.to_screen(place.into())?.0)
    }

    fn show_2d(&mut self, ui: &Ui, response: &Response, context: &mut PanelContext<'_>, progress: f32) {
        let viewport = self.navigation.navigate(
            ui,
            response,
            context,
            progress,
            self.tools.pans_by_dragging(ui, context),
        );
        let (painter, camera) = (ui.painter_at(response.rect), viewport.camera);
        context.state.viewport = self.navigation.for_pictures();
        context.state.listener = Listener {
            place: context
                .view
                .frame
                .scene
                .projection
                .place(camera.centre.into())
                .unwrap_or([camera.centre.x.into(), camera.centre.y.into(), 0.0])
                .into(),
            right: glam::Vec2::from_angle(-camera.angle).extend(0.0),
            reach: response.rect.width() / 2.0 / camera.scale,
        };
        self.painter.iter_mut().for_each(|world| world.paint_ground(&painter, viewport, &context.view.frame));
        overlay::paint_under(&painter, viewport, context, progress);
        self.painter
            .iter()
            .for_each(|world| world.paint_agents(&painter, viewport, progress, &mut context.state.textures));
        overlay::paint_over(&painter, viewport, context, progress);
        self.tools.handle_pointer(ui, response, viewport, context);
    }

    /// Hands the scenario's own keys to the simulation.
    pub fn take_keys(&mut self, ui: &Ui, context: &mut PanelContext<'_>) {
        self.keys.take(ui, context);
    }

    /// How far the agents have come from the tick before, from 0 to 1.
    fn progress(&mut self, ui: &Ui, view: &View) -> f32 {
        let now = ui.input(|input| input.time);
        if !self.glide.as_ref().is_some_and(|(frame, ..)| Arc::ptr_eq(frame, &view.frame)) {
            let time = match (view.frame.follows_on, view.playing) {
                (true, true) if view.speed.period() >= SHORTEST_TRANSITION => {
                    view.speed.period().min(LONGEST_TRANSITION)
                }
                (true, false) => SINGLE_STEP_TRANSITION,
                _ => Duration::ZERO,
            };
            self.glide = Some((view.frame.clone(), now, time));
        }
        let gliding = self.glide.as_ref().filter(|(_, since, time)| now - since < time.as_secs_f64());
        gliding
            .inspect(|_| ui.ctx().request_repaint())
            .map_or(1.0, |(_, since, time)| ((now - since) / time.as_secs_f64()) as f32)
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
        let (painter, response) =
            (ui.painter_at(screen), ui.allocate_rect(screen, Sense::CLICK | Sense::DRAG));
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The world"));
        painter.rect_filled(screen, 0.0, theme::of(ui).backdrop);
        if context.state.is_world_hidden {
            return hud::show_hidden(ui, screen, context.view);
        }
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
        let progress = self.progress(ui, context.view);
        gestures::take_shortcuts(ui, context);
        if context.state.shows_3d(context.view) {
            context.state.viewport =
                Some(Viewport { screen, camera: Camera::fit(context.view.frame.bounds, screen) });
            self.world3d.show(ui, &response, context, progress, self.tools.brush);
        } else {
            self.show_2d(ui, &response, context, progress);
        }
        self.navigation.keep_clear_of(hud::show(ui, screen, context), ui);
        std::mem::take(&mut context.state.screenshot_requested).then(|| self.screenshot.request());
        if let Some(contents) = self.screenshot.poll(ui, screen) {
            context.offer_file("Save the picture", ".png", contents);
        }
        notices::show(ui, screen, context);
    }
}
