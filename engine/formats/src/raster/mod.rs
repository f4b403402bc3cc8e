//! Rasters: GeoTIFF, ESRI ASCII grids, CSV tables and PNG.

mod from_csv;
mod from_esri;
mod from_png;
mod georeference;
mod geotiff;
mod grid;
mod read;
mod resample;
pub mod sidecars;
mod write;

pub use georeference::Georeference;
pub use grid::Grid;
pub use read::{ReadOptions, read, read_bands};
pub use resample::{Resampling, lies_outside, resample};
pub use write::{EXTENSIONS, write};

use crate::crs::Crs;

/// What marks no data in an ESRI grid that does not say.
const USUAL_NO_DATA: f64 = -9999.0;

/// The cells that a file holds, row by row from the north-west. NaN is no data.
#[derive(Clone, Debug, Default)]
pub struct Raster {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<f64>,
    pub georeference: Option<Georeference>,
    pub crs: Option<Crs>,
    /// How its file marks no data.
    pub no_data: Option<f64>,
    /// How many its file has, if that is a GeoTIFF.
    pub bands: Option<usize>,
    /// Whether its file has a palette, which says that the numbers only name classes.
    pub has_classes: bool,
}

impl Raster {
    /// Whether no cell has data.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_nan())
    }

    /// None if it lies nowhere in particular.
    pub fn grid(&self) -> Option<Grid> {
        let place = self.georeference.as_ref()?;
        Some(Grid {
            crs: self.crs.clone(),
            north_west: place.north_west(self.rows),
            cell_size: place.cell_size(),
            extent: [self.columns, self.rows],
        })
    }
}

/// Cells with no data are equal too.
impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        let bits = |value: &f64| value.to_bits();
        (self.columns, &self.georeference, &self.crs) == (other.columns, &other.georeference, &other.crs)
            && self.no_data.iter().map(bits).eq(other.no_data.iter().map(bits))
            && self.cells.iter().map(bits).eq(other.cells.iter().map(bits))
    }
}
