//! Draws a scene from above: the ground as one quad, and the agents as instances of another.

mod atlas;
mod camera;
mod closeups;
mod edge;
pub mod glide;
mod gpu;
mod ground;
mod sprites;

use std::sync::Arc;

use eframe::egui::Painter;

pub use camera::{Camera, Viewport};
pub use gpu::Gpu;
use ground::Ground;
pub use sprites::Instance;
use sprites::SpriteBatch;

use crate::simulation::Frame;
use crate::widgets::Pictures;

pub struct WorldPainter {
    ground: Ground,
    sprites: SpriteBatch,
    /// The frame that is on the GPU.
    uploaded: Option<Arc<Frame>>,
}

impl WorldPainter {
    pub fn new(gpu: &Gpu) -> Self {
        Self { ground: Ground::new(gpu), sprites: SpriteBatch::new(gpu), uploaded: None }
    }

    /// Whatever is painted between this and [`Self::paint_agents`] lies on the ground.
    pub fn paint_ground(&mut self, painter: &Painter, viewport: Viewport, frame: &Arc<Frame>) {
        if !self.uploaded.replace(frame.clone()).is_some_and(|before| Arc::ptr_eq(&before, frame)) {
            self.sprites.upload(frame);
            self.ground.upload(frame);
        }
        self.ground.paint(painter, viewport);
        edge::paint(painter, viewport, &frame.scene);
    }

    pub fn paint_agents(
        &self,
        painter: &Painter,
        viewport: Viewport,
        progress: f32,
        pictures: &mut Pictures,
    ) {
        self.sprites.paint(painter, viewport, progress);
        if let Some(frame) = &self.uploaded {
            closeups::paint(painter, viewport, frame, progress, pictures);
        }
    }
}
