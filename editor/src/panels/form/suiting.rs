//! Which keys the form offers. One that could only be a mistake where it would stand is left out.

use faunarium::model::{Model, SpaceKind};
use faunarium::project::{DataFile, DataKind};
use serde_json::Value as Json;

use super::names;

/// `siblings` is the map at `path`, which `key` would join.
pub fn suits(model: &Model, path: &[&str], siblings: &Json, key: &str) -> bool {
    let file = siblings["file"].as_str();
    let kind = file.and_then(|file| DataFile::at(file.as_ref())).map(|data| data.kind());
    let has_shapes = kind == Some(DataKind::Shapes);
    let has = |key: &str| siblings.get(key).is_some();
    let has_space = model.space.kind != SpaceKind::None;
    let is_possible = match (path, key) {
        ([], "regions") | (["world"], "crs" | "corner" | "resolution") => has_space,
        (["networks", _], "nearby") | (["metrics", _], "in") | (["species", _], "region") => has_space,
        (["layers" | "regions" | "species", _], "layer" | "where" | "field") => has_shapes,
        (["layers" | "regions" | "species", _], "crs") | (["layers", _], "no_data" | "legend") => has("file"),
        (["layers", _], "band" | "resample" | "classes" | "header" | "row_names" | "every") => {
            has("file") && !has_shapes
        }
        (["species", _], "coordinates") => has("file") && !has_shapes,
        (["layers", _], "repeat") => has("series") || has("every"),
        (["layers", _], "series") => !has_shapes,
        (["regions", _], "from" | "to" | "center" | "radius") => false,
        (["networks", _], "header" | "key") => has("file"),
        (["metrics", _], "bins") => has("histogram"),
        (["tables", _], "set") => has("time") && model.all_params().next().is_some(),
        (["tables", _], "sheet") => file.is_some_and(|file| file.contains(".xls") || file.ends_with(".ods")),
        _ => true,
    };
    is_possible && names::for_value(model, &[path, &[key]].concat()).is_none_or(|names| !names.is_empty())
}
