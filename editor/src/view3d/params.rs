//! What to draw, and from where.

use super::camera::PerspectiveCamera;
use crate::gpu::{Quality, RenderFrame};

/// One picture to be drawn.
pub struct DrawParams<'a> {
    pub frame: &'a RenderFrame,
    /// How far the agents have come from the tick before, from 0 to 1.
    pub progress: f32,
    pub camera: PerspectiveCamera,
    pub quality: Quality,
}
