//! What people read for a value that can be set, where it is seen apart from its owner.

use faunarium::model::{Model, Param, Species};

/// With its owner, since two species may each have a `speed`.
pub fn param_label(model: &Model, param: &Param) -> String {
    let holds = |params: &[Param]| params.iter().any(|own| own.path == param.path);
    let species = model.species.iter().find(|species| holds(&species.params)).map(|species| &species.label);
    let layer = model.layers.iter().find(|layer| holds(&layer.params)).map(|layer| &layer.name);
    species.or(layer).map_or(param.label.clone(), |owner| format!("{owner}: {}", param.label))
}

pub fn count_label(species: &Species) -> String {
    format!("{} at the start", species.label)
}

/// For the path of a parameter or of a head count. Any other is left as it is.
pub fn setting_label(model: &Model, path: &str) -> String {
    let param = model.all_params().find(|param| param.path == path);
    let species = model.species.iter().find(|species| path == format!("species.{}.count", species.name));
    param.map(|param| param_label(model, param)).or(species.map(count_label)).unwrap_or(path.to_owned())
}
