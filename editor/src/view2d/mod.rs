//! Draws a scene from above: the ground as one quad, and the agents as instances of another.

mod camera;
mod edge;
mod glide;
mod gpu;
mod ground;
mod sprites;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Painter, Pos2, Rect};
use faunarium::internal::{Edges, Scene};

pub use camera::{Camera, Viewport};
pub use gpu::Gpu;
use ground::Ground;
pub use sprites::{Instance, SpriteBatch};

use crate::simulation::View;

/// Ticks that come faster than this look smooth already.
const SHORTEST_GLIDE: Duration = Duration::from_millis(25);
const SINGLE_STEP_GLIDE: Duration = Duration::from_millis(200);

pub struct WorldPainter {
    ground: Ground,
    sprites: SpriteBatch,
    shown: Option<Shown>,
}

/// The scene that is on the GPU.
struct Shown {
    scene: Arc<Scene>,
    run: u64,
    tick: u64,
    instances: Vec<Instance>,
    /// On egui's clock, in seconds.
    arrived: f64,
    glide: Duration,
}

impl WorldPainter {
    pub fn new(gpu: &Gpu) -> Self {
        Self { ground: Ground::new(gpu), sprites: SpriteBatch::new(gpu), shown: None }
    }

    pub fn paint(&mut self, painter: &Painter, viewport: Viewport, view: &View) {
        let now = painter.ctx().input(|input| input.time);
        let shown = match self.shown.take() {
            Some(shown) if Arc::ptr_eq(&shown.scene, &view.scene) => shown,
            before => self.upload(view, before, now),
        };
        let elapsed = now - shown.arrived;
        let mut progress = 1.0;
        if elapsed < shown.glide.as_secs_f64() {
            progress = (elapsed / shown.glide.as_secs_f64()) as f32;
            painter.ctx().request_repaint();
        }
        self.shown = Some(shown);

        self.ground.paint(painter, viewport);
        edge::paint(painter, viewport, &view.scene);
        self.sprites.paint(painter, viewport, progress);
    }

    fn upload(&mut self, view: &View, before: Option<Shown>, now: f64) -> Shown {
        let before = before.filter(|before| before.run == view.run);
        let is_next_tick = before.as_ref().is_some_and(|b| b.tick + 1 == view.tick);
        let glide = match (is_next_tick, view.playing) {
            (true, true) if view.speed.period() >= SHORTEST_GLIDE => view.speed.period(),
            (true, false) => SINGLE_STEP_GLIDE,
            _ => Duration::ZERO,
        };
        let before = before.as_ref().map(|b| (&*b.scene, &b.instances[..]));
        let instances = glide::instances(&view.scene, before);
        self.sprites.upload(&instances);
        self.ground.upload(&view.scene);
        Shown {
            scene: Arc::clone(&view.scene),
            run: view.run,
            tick: view.tick,
            instances,
            arrived: now,
            glide,
        }
    }
}

/// The world's extent and, if its edges are open, the agents that have left it.
pub fn bounds(scene: &Scene) -> Rect {
    let mut bounds = Rect::from_min_max(Pos2::ZERO, scene.extent.into());
    if scene.edges == Edges::Open {
        let positions = scene.sprites.iter().map(|s| Pos2::from(s.position));
        for position in positions.filter(|position| position.is_finite()) {
            bounds.extend_with(position);
        }
    }
    bounds
}
