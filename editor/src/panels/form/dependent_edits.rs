//! What else must change with a value, for the scenario to stay whole.

use serde_json::{Value as Json, json};

/// A metric has just one of these.
const MEASURES: [&str; 13] = [
    "count",
    "sum",
    "mean",
    "min",
    "max",
    "quantile",
    "frequency",
    "heterozygosity",
    "expected_heterozygosity",
    "inbreeding",
    "fst",
    "state",
    "call",
];
/// A world that is larger than this is not painted by hand.
const MAX_CELLS: f64 = 1e6;

pub fn dependent_edits(tree: &Json, path: &[&str], value: &Json) -> Vec<(Vec<String>, Option<Json>)> {
    let owned = |path: &[&str]| path.iter().map(|&key| key.to_owned()).collect();
    match path {
        ["metrics", metric, measure] if MEASURES.contains(measure) => {
            let others = MEASURES
                .iter()
                .filter(|other| *other != measure && tree["metrics"][metric].get(other).is_some());
            others.map(|other| (owned(&["metrics", metric, other]), None)).collect()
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
