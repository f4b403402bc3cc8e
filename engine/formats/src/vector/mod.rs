//! Vectors: GeoJSON, Shapefile and GeoPackage.

mod burn;
mod dbase;
mod feature;
mod from_geojson;
mod from_geopackage;
mod from_shapefile;
mod polygon_index;
mod read;
mod shape;
mod wkb;

pub use burn::Canvas;
pub use feature::{Feature, System, Vector};
pub use from_geopackage::layer_names;
pub use polygon_index::PolygonIndex;
pub use read::{is_vector, read};
pub use shape::{Point, Shape, bounds};
