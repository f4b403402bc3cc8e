//! GeoTIFF. The `tiff` crate writes it. In reading, it only decompresses: it refuses palettes, odd widths of sample
//! and sparse files, and would hold a whole image beside our copy.

mod decompress;
mod directory;
mod geo_keys;
mod image;
mod lzw;
mod read;
mod samples;
mod write;

pub use read::{is_tiff, read};
pub use write::write;
