//! Reading a layer, and writing it as a map.

use std::borrow::Cow;
use std::path::Path;

use super::State;
use crate::base::{Error, Result};
use crate::formats::raster::{self, Georeference, Raster};

impl<'a> State<'a> {
    /// Every cell of a layer, row by row from the north-west. NaN is no data.
    pub fn layer(self, name: &str) -> Result<Cow<'a, [f64]>> {
        Ok(Cow::Borrowed(&self.world.layers[self.layer_index(name)?]))
    }

    /// What a file of a layer would hold. The name's extension decides the format: `.asc`, `.csv` or `.png`.
    pub fn export_layer(self, name: &str, file: &Path) -> Result<Vec<u8>> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !raster::EXTENSIONS.contains(&extension.as_str()) {
            return Err(Error::new(format!("a layer cannot be written as `{}`", file.display()))
                .note("end its name with .asc, .csv or .png"));
        }
        let index = self.layer_index(name)?;
        let layer = &self.world.blueprint.layers[index];
        let raster = self.raster(index);

        let black = if layer.min.is_finite() { layer.min } else { 0.0 };
        let white = if layer.max.is_finite() { layer.max } else { 1.0 };
        if extension == "png" && raster.cells.iter().any(|&value| value < black || value > white) {
            return Err(Error::new(format!("the layer `{name}` has values that a PNG cannot hold"))
                .note("give it a `min` and a `max`, or write .asc or .csv"));
        }
        raster::write(&raster, &extension, [black, white])
    }

    fn layer_index(self, name: &str) -> Result<usize> {
        let blueprint = &self.world.blueprint;
        blueprint.layer_named(name).ok_or_else(|| blueprint.no_attribute(name, None))
    }

    /// It lies on the earth where the layer's own file did, or else where the world's first map does.
    fn raster(self, index: usize) -> Raster {
        let geometry = self.world.geometry();
        let layers = &self.world.blueprint.layers;
        let original = layers[index].grid.as_deref();
        let mut maps = original.into_iter().chain(layers.iter().filter_map(|layer| layer.grid.as_deref()));
        let georeference = maps.find_map(|map| map.georeference.clone());
        Raster {
            columns: geometry.lattice.columns as usize,
            rows: geometry.lattice.rows as usize,
            cells: self.world.layers[index].clone(),
            georeference: georeference.or(Some(Georeference::at_origin(geometry.cell_size))),
            no_data: original.and_then(|raster| raster.no_data),
        }
    }
}
