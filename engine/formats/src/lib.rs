//! The formats of users' files, each read and written in one place.

#[cfg(feature = "parquet")]
pub mod parquet;
pub mod raster;
mod table;
pub mod yaml;

use faunarium_base as base;
pub use table::Table;
