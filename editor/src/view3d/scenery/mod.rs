//! The part of a landscape that is in sight: made when it is first seen, and forgotten soon after it is not.

mod cache;
mod forest;
mod grass;
mod light;
mod square;
mod terrain;
#[cfg(test)]
mod tests;
mod visible;

pub use forest::SHADOW_REACH;
pub use grass::Tuft;
pub use light::sun_direction;
pub use terrain::{TerrainVertex, tile_indices};
pub use visible::Scenery;
