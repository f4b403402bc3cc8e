//! What to draw, and one way to draw it that needs no GPU.
#![warn(missing_docs, unnameable_types)]

mod animation;
mod axis;
mod color;
mod landscape;
mod page;
mod raster;
mod scene;

pub use animation::Animation;
pub use axis::axis_step;
pub use color::{PALETTE, USUAL_SCALE};
pub use page::{Choice, Page, PageOptions};
pub use raster::{Frame, Framing, Rasteriser};
pub use scene::{
    ColorKey, Figure, LayerImage, NetworkLook, Outline, Pose, Projection, Scene, SpeciesLook, Sprite,
    arrowhead,
};
