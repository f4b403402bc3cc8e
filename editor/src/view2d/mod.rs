//! Draws a scene from above: the ground as one quad, and the agents as instances of another.

mod atlas;
mod edge;
mod ground;
pub mod links;
mod outlines;
mod quads;
mod single_sprites;
mod sprites;

use std::sync::Arc;

use eframe::egui::Painter;
use ground::Ground;
use sprites::SpriteBatch;

use crate::context::Viewport;
use crate::gpu::{Gpu, RenderFrame, TextureCache};

pub struct View2d {
    ground: Ground,
    sprites: SpriteBatch,
    /// The frame that is on the GPU.
    uploaded: Option<Arc<RenderFrame>>,
}

impl View2d {
    pub fn new(gpu: &Gpu) -> Self {
        Self { ground: Ground::new(gpu), sprites: SpriteBatch::new(gpu), uploaded: None }
    }

    /// Whatever is painted between this and [`Self::paint_agents`] lies on the ground.
    pub fn paint_ground(&mut self, painter: &Painter, viewport: Viewport, frame: &Arc<RenderFrame>) {
        if !self.uploaded.replace(frame.clone()).is_some_and(|before| Arc::ptr_eq(&before, frame)) {
            self.sprites.upload(frame);
            self.ground.upload(frame);
        }
        self.ground.paint(painter, viewport);
        edge::paint(painter, viewport, &frame.scene);
        outlines::paint(painter, viewport, &frame.scene);
    }

    pub fn paint_agents(
        &self,
        painter: &Painter,
        viewport: Viewport,
        progress: f32,
        textures: &mut TextureCache,
    ) {
        self.uploaded.iter().for_each(|frame| links::paint(painter, viewport, frame, progress));
        self.sprites.paint(painter, viewport, progress);
        if let Some(frame) = &self.uploaded {
            single_sprites::paint(painter, viewport, frame, progress, textures);
        }
    }
}
