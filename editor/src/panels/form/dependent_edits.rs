//! What else must change with a value, for the scenario to stay whole.

use serde_json::{Value as Json, json};

use crate::context::Edits;

/// A metric has just one of these.
const MEASURES: [&str; 16] = [
    "count",
    "sum",
    "mean",
    "min",
    "max",
    "quantile",
    "variance",
    "histogram",
    "network",
    "frequency",
    "heterozygosity",
    "expected_heterozygosity",
    "inbreeding",
    "fst",
    "state",
    "call",
];
/// A network starts from just one of these.
const NETWORK_STARTS: [&str; 12] = [
    "random",
    "small_world",
    "scale_free",
    "regular",
    "ring",
    "lattice",
    "tree",
    "star",
    "complete",
    "nearby",
    "blocks",
    "file",
];
/// A world that is larger than this is not painted by hand.
const MAX_CELLS: f64 = 1e6;

/// The edits that set a value, or with none, remove it.
pub fn with_dependents(tree: &Json, path: &[&str], value: Option<Json>) -> Edits {
    let mut edits = value.as_ref().map(|value| dependent_edits(tree, path, value)).unwrap_or_default();
    edits.push((owned(path), value));
    edits
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|&key| key.to_owned()).collect()
}

fn dependent_edits(tree: &Json, path: &[&str], value: &Json) -> Edits {
    let Some((key, above)) = path.split_last() else { return Edits::new() };
    let siblings = above.iter().fold(tree, |tree, key| &tree[key]);
    let sibling = |key: &str, value| (owned(&[above, &[key]].concat()), value);
    let without = |rivals: &[&str]| -> Edits {
        let present = rivals.iter().filter(|rival| *rival != key && siblings.get(rival).is_some());
        present.map(|rival| sibling(rival, None)).collect()
    };
    let with = |key: &str, value: Json| siblings.get(key).is_none().then(|| sibling(key, Some(value)));
    match path {
        ["metrics", _, "histogram"] => {
            let bins = with("bins", json!({ "from": 0, "to": 10, "count": 10 }));
            without(&[&MEASURES[..], &["share"]].concat()).into_iter().chain(bins).collect()
        }
        ["metrics", _, measure] if MEASURES.contains(measure) => {
            without(&[&MEASURES[..], &["bins"]].concat())
        }
        ["networks", _, start] if NETWORK_STARTS.contains(start) => without(&NETWORK_STARTS),
        ["networks", _, "random", _] => without(&["degree", "chance"]),
        ["regions", _, "file"] => without(&["from", "to", "center", "radius"]),
        // With no map to say where the world lies, each of these needs the others.
        ["world", "crs" | "corner" | "resolution"] if !names_a_map(tree) => {
            let needed = [("corner", json!([500_000, 5_000_000])), ("resolution", json!(100))];
            needed
                .into_iter()
                .filter(|(other, _)| other != key)
                .filter_map(|(key, value)| with(key, value))
                .collect()
        }
        // A painted layer is cut to the new size, or filled out with its edge.
        ["world", "size"] => {
            let cell = tree["world"]["cell_size"].as_f64().unwrap_or(1.0);
            let [columns, rows] = [0, 1].map(|axis| (value[axis].as_f64().unwrap_or(0.0) / cell).ceil());
            let layers = tree["layers"].as_object().into_iter().flatten();
            let painted = layers.filter(|(_, layer)| {
                layer["values"].is_array() && columns.min(rows) >= 1.0 && columns * rows <= MAX_CELLS
            });
            let refitted =
                |old: &Json| resized(old, rows).iter().map(|row| json!(resized(row, columns))).collect();
            painted
                .map(|(name, layer)| (owned(&["layers", name, "values"]), Some(refitted(&layer["values"]))))
                .collect()
        }
        _ => Vec::new(),
    }
}

fn names_a_map(tree: &Json) -> bool {
    let mut entries = ["layers", "regions"].iter().filter_map(|section| tree[section].as_object()).flatten();
    entries.any(|(_, entry)| entry.get("file").or(entry.get("series")).is_some())
}

fn resized(list: &Json, length: f64) -> Vec<Json> {
    let mut items = list.as_array().cloned().unwrap_or_default();
    items.resize(length as usize, items.last().cloned().unwrap_or_default());
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_painted_layer_follows_the_size_and_a_measure_replaces_the_last() {
        let tree = json!({ "layers": { "a": { "values": [[1, 2], [3, 4]] }, "b": {} }, "metrics": { "m": { "count": "x" } } });
        let only = |path: &[&str], value| match &dependent_edits(&tree, path, &value)[..] {
            [(path, value)] => (path.join("."), value.clone()),
            others => panic!("{others:?}"),
        };
        assert_eq!(
            only(&["world", "size"], json!([3, 1])),
            ("layers.a.values".into(), Some(json!([[1, 2, 2]])))
        );
        assert_eq!(only(&["metrics", "m", "mean"], json!("x.age")), ("metrics.m.count".into(), None));
    }
}
