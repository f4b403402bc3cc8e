//! Draws a 3D world into a texture of its own.
//!
//! Each frame, the `scenery` and the `agents` list what the `camera` can see, with no GPU, and the `renderer` draws
//! those lists. Every position in them is counted from the eye, so nothing jitters far from the origin.

mod agents;
mod camera;
mod controller;
mod meshes;
mod params;
mod renderer;
mod scenery;

use agents::VisibleAgents;
pub use camera::PerspectiveCamera;
pub use controller::CameraController;
use eframe::egui::TextureId;
use faunarium::render::Frame;
pub use params::DrawParams;
use renderer::Renderer;
use scenery::Scenery;

use crate::gpu::{Gpu, Quality};

pub struct View3d {
    scenery: Option<Scenery>,
    agents: VisibleAgents,
    renderer: Renderer,
    /// What the texture shows: the frame's serial number, and the rest of its `DrawParams`.
    shown: Option<(u64, f32, PerspectiveCamera, Quality)>,
}

impl View3d {
    pub fn new(gpu: &Gpu) -> Self {
        Self { scenery: None, agents: VisibleAgents::default(), renderer: Renderer::new(gpu), shown: None }
    }

    /// The texture stays the same until the next call.
    pub fn draw(&mut self, params: &DrawParams<'_>) -> TextureId {
        let this = (params.frame.serial, params.progress, params.camera, params.quality);
        if self.shown.replace(this) != Some(this) {
            let landscape = params.frame.scene.landscape;
            let detail = params.quality.detail();
            if self.scenery.as_ref().map(|scenery| scenery.landscape) != landscape {
                self.scenery = landscape.map(Scenery::new);
            }
            if let Some(scenery) = &mut self.scenery {
                scenery.update(&params.camera, &detail);
            }
            self.agents.update(params);
            self.renderer.draw(params, self.scenery.as_ref(), &self.agents);
        }
        self.renderer.texture()
    }

    /// The last picture. This waits for the GPU.
    pub fn read_back(&self) -> Option<Frame> {
        self.renderer.read_back()
    }
}
