//! The keys of `regions`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{PlainOr, Texts};

/// Shapes from a `file`, a box with `from` and `to`, or a disc or ball with `center` and `radius`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NamedRegion {
    /// GeoJSON, a shapefile or a GeoPackage.
    file: Option<String>,
    /// Which layer of a GeoPackage.
    layer: Option<PlainOr<String>>,
    /// Only the features that pass a test of their attributes, such as `owner == state`.
    r#where: Option<Texts>,
    /// The file's coordinate reference system, such as EPSG:32633. Left out: what the file says.
    crs: Option<PlainOr<String>>,
    from: Option<Vec<f64>>,
    to: Option<Vec<f64>>,
    center: Option<Vec<f64>>,
    radius: Option<f64>,
    /// The colour of its outline.
    color: Option<String>,
    /// Whether its outline is drawn. Left out: true.
    visible: Option<bool>,
}
