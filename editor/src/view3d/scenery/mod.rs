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

pub use forest::{Forest, SHADOW_REACH};
pub use grass::{Grass, Tuft};
pub use light::sun_direction;
pub use terrain::{Terrain, TerrainVertex, tile_indices};
pub use visible::Scenery;
