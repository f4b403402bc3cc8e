//! Reading a layer, and writing it as a map.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::State;
use crate::base::{Error, Result};
use crate::formats::raster::{self, Georeference, Raster};

impl<'a> State<'a> {
    /// Every cell of a layer, row by row from the north-west. NaN is no data.
    pub fn layer(self, name: &str) -> Result<Cow<'a, [f64]>> {
        Ok(Cow::Borrowed(&self.world.layers[self.layer_index(name)?]))
    }

    /// What a file of a layer would hold. The name's extension decides the format: `.tif`, `.asc`, `.csv` or `.png`.
    pub fn export_layer(self, name: &str, file: &Path) -> Result<Vec<u8>> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !raster::EXTENSIONS.contains(&extension.as_str()) {
            return Err(Error::new(format!("a layer cannot be written as `{}`", file.display()))
                .note("end its name with .tif, .asc, .csv or .png"));
        }
        let index = self.layer_index(name)?;
        let layer = &self.world.blueprint.layers[index];
        let raster = self.raster(index);

        let black = if layer.min.is_finite() { layer.min } else { 0.0 };
        let white = if layer.max.is_finite() { layer.max } else { 1.0 };
        if extension == "png" && raster.cells.iter().any(|&value| value < black || value > white) {
            return Err(Error::new(format!("the layer `{name}` has values that a PNG cannot hold"))
                .note("give it a `min` and a `max`, or write .tif, .asc or .csv"));
        }
        raster::write(&raster, &extension, [black, white])
    }

    /// The files that go beside a layer's, each with what it holds: an ESRI grid's `.prj`, or a PNG's `.aux.xml`.
    pub fn export_layer_sidecars(self, file: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let frame = self.world.blueprint.map_frame.as_ref();
        frame.map_or_else(Vec::new, |frame| raster::sidecars::write(&frame.grid(), file))
    }

    fn layer_index(self, name: &str) -> Result<usize> {
        let blueprint = &self.world.blueprint;
        blueprint.layer_named(name).ok_or_else(|| blueprint.no_attribute(name, None))
    }

    /// It lies on the earth where the layer's own file did, or else where the world does.
    fn raster(self, index: usize) -> Raster {
        let (geometry, blueprint) = (self.world.geometry(), &self.world.blueprint);
        let rows = geometry.lattice.rows as usize;
        let original = blueprint.layers[index].grid.as_ref();
        let others = blueprint.layers.iter().filter_map(|layer| layer.grid.as_ref());

        // A map's own header is kept, since a corner that is worked out again may differ in its last digit.
        let of_map = original.into_iter().chain(others).find_map(|map| map.own_place().cloned());
        let frame = blueprint.map_frame.as_ref();
        let of_world =
            frame.map(|frame| Georeference::from_north_west(frame.north_west, frame.cell_size, rows));
        Raster {
            columns: geometry.lattice.columns as usize,
            rows,
            cells: self.world.layers[index].clone(),
            georeference: of_map.or(of_world).or(Some(Georeference::at_origin(geometry.cell_size))),
            crs: frame.and_then(|frame| frame.crs.clone()),
            no_data: original.and_then(|map| map.raster.no_data),
            bands: original.and_then(|map| map.raster.bands),
            has_classes: false,
        }
    }
}
