//! Rasters: ESRI ASCII grids, CSV tables and PNG.

mod read;
mod write;

pub use read::read;
pub use write::{EXTENSIONS, write};

/// The cells that a file holds, row by row from the north-west. NaN is no data.
#[derive(Clone, Debug, Default)]
pub struct Raster {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<f64>,
    /// The lines of an ESRI grid's header that say where on the earth it lies.
    pub georeference: Vec<(String, f64)>,
    /// How an ESRI grid marks no data.
    pub no_data: Option<f64>,
}
