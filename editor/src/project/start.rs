//! Whether the scenario's start has been changed since the run began, so that only a restart would show it.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

const OF_SCENARIO: [&str; 4] = ["world", "map", "landscape", "seed"];
const OF_SPECIES: [&str; 12] = [
    "count",
    "region",
    "density",
    "file",
    "layer",
    "where",
    "crs",
    "coordinates",
    "state",
    "genes",
    "genome",
    "agents",
];
const OF_LAYER: [&str; 7] = ["initial", "values", "file", "header", "row_names", "no_data", "legend"];
const OF_LAYER_MAP: [&str; 6] = ["band", "resample", "field", "layer", "where", "crs"];

/// What only set-up reads, as it stood when each part joined the run.
#[derive(Default)]
pub struct UsedStart(BTreeMap<(&'static str, String), Json>);

impl UsedStart {
    /// A species or a layer that is new is set up by a reload, so it is taken as it stands.
    pub fn differs_from(&mut self, tree: &Json) -> bool {
        let picked = |from: &Json, keys: &[&str]| keys.iter().map(|&key| from[key].clone()).collect::<Json>();
        let mut parts = BTreeMap::from(OF_SCENARIO.map(|key| ((key, String::new()), tree[key].clone())));
        for (section, keys) in
            [("species", &OF_SPECIES[..]), ("layers", &[&OF_LAYER[..], &OF_LAYER_MAP].concat())]
        {
            let named = tree[section].as_object().into_iter().flatten();
            parts.extend(named.map(|(name, part)| ((section, name.clone()), picked(part, keys))));
        }
        self.0.retain(|key, _| parts.contains_key(key));
        let mut differs = false;
        for (key, part) in parts {
            differs |= *self.0.entry(key).or_insert_with(|| part.clone()) != part;
        }
        differs
    }

    pub fn is_unknown(&self) -> bool {
        self.0.is_empty()
    }

    /// The scenario's seed, if that is among what has changed.
    pub fn new_seed(&self, tree: &Json) -> Option<u64> {
        tree["seed"].as_u64().filter(|&seed| self.0.get(&("seed", String::new())) != Some(&json!(seed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_needs_a_restart_but_a_rate_or_a_new_species_does_not() {
        let tree = |count, regrow, bee: Json| json!({ "species": { "ant": { "count": count }, "bee": bee }, "layers": { "moss": { "regrow": regrow } } });
        let mut start = UsedStart::default();
        assert!(!start.differs_from(&json!({ "species": { "ant": { "count": 5 } } })));
        assert!(!start.differs_from(&tree(5, 1, json!({ "count": 3 }))));
        assert!(!start.differs_from(&tree(5, 2, json!({ "count": 3, "label": "Bees" }))));
        assert!(start.differs_from(&tree(6, 2, json!({ "count": 3 }))));
        assert!(start.differs_from(&tree(5, 2, json!({ "count": 4 }))));
        assert!(!start.differs_from(&tree(5, 2, json!({ "count": 3 }))));
    }
}
