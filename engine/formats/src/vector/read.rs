//! Choosing the reader for a vector file.

use std::path::Path;

use super::feature::Vector;
use super::{from_geojson, from_geopackage, from_shapefile};
use crate::base::{Error, FARTHEST, Result, file_kind};

const EXTENSIONS: [&str; 6] = ["geojson", "json", "geojsonl", "geojsons", "shp", "gpkg"];

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file's name says that it holds shapes.
pub fn is_vector(name: &str) -> bool {
    EXTENSIONS.contains(&extension(name).as_str())
}

/// `layer` picks one of a GeoPackage's. `companion` gives the file with the same name and another extension.
pub fn read(
    name: &str,
    bytes: Vec<u8>,
    layer: Option<&str>,
    companion: &mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Vector> {
    let vector = match extension(name).as_str() {
        "gpkg" => from_geopackage::read(name, bytes, layer)?,
        _ if layer.is_some() => {
            return Err(
                Error::new(format!("`{name}` has only one layer")).note("`layer` goes with a GeoPackage")
            );
        }
        "shp" => from_shapefile::read(name, &bytes, companion)?,
        _ if is_vector(name) && file_kind::of_binary(name, &bytes).is_none() => {
            from_geojson::read(name, &bytes)?
        }
        _ => return Err(foreign(name, &bytes, "GeoJSON, a shapefile or a GeoPackage")),
    };

    let is_sound = |point: [f64; 2]| point.iter().all(|part| part.abs() <= FARTHEST);
    match vector.features.iter().find(|feature| !feature.shape.vertices().all(is_sound)) {
        Some(feature) => Err(Error::new(format!(
            "feature {} of `{name}` has a coordinate that is no place",
            feature.number
        ))),
        None => Ok(vector),
    }
}

fn foreign(name: &str, bytes: &[u8], wanted: &str) -> Error {
    let error = match file_kind::of(name, bytes) {
        Some(kind) => file_kind::mismatch(name, kind, wanted),
        None => Error::new(format!("`{name}` is not {wanted}")),
    };
    error.note("name a .geojson, .shp or .gpkg file; QGIS and ogr2ogr convert to those")
}
