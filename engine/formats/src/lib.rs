//! The formats of users' files, each read and written in one place.

mod columns;
pub mod crs;
pub mod dates;
mod delimited;
pub mod frame;
pub mod graph;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod raster;
mod table;
pub mod vector;
mod whole_rows;
#[cfg(feature = "parquet")]
mod write_table;
pub mod yaml;

pub use columns::{Cell, CellType, Column};
use faunarium_base as base;
pub use table::Table;
pub use whole_rows::WholeRows;
#[cfg(feature = "parquet")]
pub use write_table::write_table;
