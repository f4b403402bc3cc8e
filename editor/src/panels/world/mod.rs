//! The world itself, with its camera, its tools, and what is laid over it.

mod deep;
mod gestures;
mod keys;
mod meters;
mod notices;
mod overlay;
mod screen;
mod steering;
mod toolbar;
mod tools;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Pos2, Response, Role, Sense, Ui, WidgetInfo};

use super::{Bench, Panel};
use crate::audio::Ear;
use crate::simulation::{Frame, View};
use crate::theme;
use crate::view2d::{Camera, Gpu, Viewport, WorldPainter};
use crate::widgets::Photograph;
use deep::Deep;
use keys::KeyState;
use steering::Steering;
use toolbar::Framing;
use tools::Tools;

/// Ticks that come faster than this look smooth already.
const SHORTEST_GLIDE: Duration = Duration::from_millis(25);
const LONGEST_GLIDE: Duration = Duration::from_millis(400);
const SINGLE_STEP_GLIDE: Duration = Duration::from_millis(200);

pub struct World {
    painter: Option<WorldPainter>,
    steering: Steering,
    deep: Deep,
    tools: Tools,
    photograph: Photograph,
    keys: KeyState,
    /// The frame on show, when it arrived on egui's clock, and how long its agents take to get there.
    glide: Option<(Arc<Frame>, f64, Duration)>,
}

impl World {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self {
            painter: gpu.map(WorldPainter::new),
            steering: Steering::default(),
            deep: Deep::new(gpu),
            tools: Tools::default(),
            photograph: Photograph::default(),
            keys: KeyState::default(),
            glide: None,
        }
    }

    pub fn screen_point(&self, point: [f32; 2]) -> Option<Pos2> {
        self.steering.last.map(|viewport| viewport.to_screen(point))
    }

    pub fn screen_place(&self, place: [f64; 3]) -> Option<Pos2> {
        Some(self.deep.last?.to_screen(place.into())?.0)
    }

    fn show_flat(&mut self, ui: &Ui, response: &Response, bench: &mut Bench<'_>, progress: f32) {
        let viewport =
            self.steering.steer(ui, response, bench, progress, self.tools.pans_by_dragging(ui, bench));
        let (painter, camera) = (ui.painter_at(response.rect), viewport.camera);
        bench.desk.viewport = self.steering.for_pictures();
        bench.desk.ear = Ear {
            place: bench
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
        self.painter.iter_mut().for_each(|world| world.paint_ground(&painter, viewport, &bench.view.frame));
        overlay::paint_under(&painter, viewport, bench, progress);
        self.painter
            .iter()
            .for_each(|world| world.paint_agents(&painter, viewport, progress, &mut bench.desk.pictures));
        overlay::paint_over(&painter, viewport, bench, progress);
        self.tools.work(ui, response, viewport, bench);
    }

    /// Hands the scenario's own keys to the simulation.
    pub fn take_keys(&mut self, ui: &Ui, bench: &mut Bench<'_>) {
        self.keys.take(ui, bench);
    }

    /// How far the agents have come from the tick before, from 0 to 1.
    fn progress(&mut self, ui: &Ui, view: &View) -> f32 {
        let now = ui.input(|input| input.time);
        if !self.glide.as_ref().is_some_and(|(frame, ..)| Arc::ptr_eq(frame, &view.frame)) {
            let time = match (view.frame.follows_on, view.playing) {
                (true, true) if view.speed.period() >= SHORTEST_GLIDE => {
                    view.speed.period().min(LONGEST_GLIDE)
                }
                (true, false) => SINGLE_STEP_GLIDE,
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
    fn show(&mut self, ui: &mut Ui, bench: &mut Bench<'_>) {
        match (toolbar::show(ui, bench, &mut self.tools), bench.desk.is_deep(bench.view)) {
            (Some(Framing::Fit), true) => self.deep.fit(),
            (Some(Framing::Fit), false) => self.steering.fit(),
            (Some(Framing::Zoom(factor)), true) => self.deep.zoom(factor),
            (Some(Framing::Zoom(factor)), false) => self.steering.zoom(factor),
            (None, _) => {}
        }
        let screen = ui.available_rect_before_wrap();
        let (painter, response) =
            (ui.painter_at(screen), ui.allocate_rect(screen, Sense::CLICK | Sense::DRAG));
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The world"));
        painter.rect_filled(screen, 0.0, theme::of(ui).backdrop);
        if bench.desk.is_world_hidden {
            return screen::show_hidden(ui, screen, bench.view);
        }
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        }
        let progress = self.progress(ui, bench.view);
        gestures::take_shortcuts(ui, bench);
        if bench.desk.is_deep(bench.view) {
            bench.desk.viewport =
                Some(Viewport { screen, camera: Camera::fit(bench.view.frame.bounds, screen) });
            self.deep.show(ui, &response, bench, progress, self.tools.brush);
        } else {
            self.show_flat(ui, &response, bench, progress);
        }
        self.steering.keep_clear_of(screen::show(ui, screen, bench), ui);
        std::mem::take(&mut bench.desk.wants_photograph).then(|| self.photograph.ask());
        if let Some(contents) = self.photograph.develop(ui, screen) {
            bench.offer_file("Save the picture", ".png", contents);
        }
        notices::show(ui, screen, bench);
    }
}
