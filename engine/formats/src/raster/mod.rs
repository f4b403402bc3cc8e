//! Rasters: ESRI ASCII grids, CSV tables and PNG.

mod from_csv;
mod from_esri;
mod from_png;
mod georeference;
mod read;
mod write;

pub use georeference::Georeference;
pub use read::{ReadOptions, read};
pub use write::{EXTENSIONS, write};

/// What marks no data in an ESRI grid that does not say.
const USUAL_NO_DATA: f64 = -9999.0;

/// The cells that a file holds, row by row from the north-west. NaN is no data.
#[derive(Clone, Debug, Default)]
pub struct Raster {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<f64>,
    pub georeference: Option<Georeference>,
    /// How an ESRI grid marks no data.
    pub no_data: Option<f64>,
}

/// Cells with no data are equal too.
impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        let bits = |value: &f64| value.to_bits();
        (self.columns, &self.georeference) == (other.columns, &other.georeference)
            && self.no_data.iter().map(bits).eq(other.no_data.iter().map(bits))
            && self.cells.iter().map(bits).eq(other.cells.iter().map(bits))
    }
}
