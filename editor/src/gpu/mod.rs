//! What the 2D and 3D views share: the device, and each tick's scene made ready for it.

mod angle;
mod device;
mod frame;
mod pose;
mod quality;
mod sprite_instance;
mod texture_cache;

pub use angle::wrap_angle;
pub use device::Gpu;
pub use frame::RenderFrame;
pub use quality::{Detail, Quality};
pub use sprite_instance::SpriteInstance;
pub use texture_cache::TextureCache;
