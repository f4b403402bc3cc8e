//! GeoTIFF. The `tiff` crate only decompresses here, since it refuses palettes, odd widths of sample and sparse files.

mod decompress;
mod directory;
mod geo_keys;
mod image;
mod read;
mod samples;
mod write;

pub use read::{is_tiff, read};
pub use write::write;
