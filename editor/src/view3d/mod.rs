//! Draws a 3D world into a texture of its own.
//!
//! Each frame, the `country` and the `herd` list what the `lens` can see, with no GPU, and `gpu` draws
//! those lists. Every position in them is counted from the eye, so nothing jitters far from the origin.

mod country;
mod gpu;
mod herd;
mod lens;
mod models;
mod pose;
mod quality;
mod rig;

use eframe::egui::TextureId;
use faunarium::internal::Raster;

use country::Country;
use gpu::Renderer;
use herd::Herd;
pub use lens::Lens;
pub use pose::{Pose, poses};
pub use quality::Quality;
pub use rig::Rig;

use crate::simulation::Frame;
use crate::view2d::Gpu;

/// One picture to be drawn.
pub struct Shot<'a> {
    pub frame: &'a Frame,
    /// How far the agents have come from the tick before, from 0 to 1.
    pub progress: f32,
    pub lens: Lens,
    pub quality: Quality,
}

pub struct Stage {
    country: Option<Country>,
    herd: Herd,
    renderer: Renderer,
    /// What the texture shows: the frame's serial number, and the rest of its shot.
    shown: Option<(u64, f32, Lens, Quality)>,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Self {
        Self { country: None, herd: Herd::default(), renderer: Renderer::new(gpu), shown: None }
    }

    /// The texture stays the same until the next shot.
    pub fn draw(&mut self, shot: &Shot<'_>) -> TextureId {
        let this = (shot.frame.serial, shot.progress, shot.lens, shot.quality);
        if self.shown.replace(this) != Some(this) {
            let (landscape, detail) = (shot.frame.scene.landscape, shot.quality.detail());
            if self.country.as_ref().map(|country| country.landscape) != landscape {
                self.country = landscape.map(Country::new);
            }
            self.country.iter_mut().for_each(|country| country.survey(&shot.lens, &detail));
            self.herd.survey(shot);
            self.renderer.draw(shot, self.country.as_ref(), &self.herd);
        }
        self.renderer.texture()
    }

    /// The last shot. This waits for the GPU.
    pub fn read_back(&self) -> Option<Raster> {
        self.renderer.read_back()
    }
}
