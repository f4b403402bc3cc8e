//! What a key starts with when it is added, so that the scenario works at once.

use faunarium::model::Model;
use serde_json::{Value as Json, json};

use super::controls::usual_region;
use super::names;
use super::schema::SchemaNode;

/// For those whose help does not say what they are when left out.
const NUMBERS: [(&str, f64); 12] = [
    ("ticks", 1000.0),
    ("min", 0.0),
    ("regrow", 0.01),
    ("decay", 0.01),
    ("diffuse", 0.1),
    ("count", 10.0),
    ("every", 100.0),
    ("until", 1000.0),
    ("speed", 10.0),
    ("pause_at", 0.0),
    ("distance", 50.0),
    ("no_data", -9999.0),
];

/// None if the user must type a text first, such as a file's name. `species` is the one in hand.
pub fn starter(model: &Model, path: &[&str], schema: &SchemaNode, species: &str) -> Option<Json> {
    let space = &model.space;
    let key = path[path.len() - 1];
    let field = |species: &str| {
        model.species[model.species_named(species)?].fields.iter().find(|field| field.name == key)
    };
    Some(match path {
        ["events", _, "at"] => json!(100),
        ["events", _, "set", path] => model.all_params().find(|param| param.path == *path)?.default.json(),
        ["events", _, "spawn" | "kill"] => json!({ species: 10 }),
        ["events", _, "spawn" | "kill", _] => json!(10),
        [.., "agents"] => json!([{}]),
        [.., "agents", _] => json!({}),
        [.., "at"] => json!(vec![0; space.dimensions()]),
        [.., "vel"] => json!({ "direction": 1 }),
        [.., species, "state", _] | [.., species, "agents", _, _] if let Some(field) = field(species) => {
            field.default.as_ref().map_or(json!(0), |default| default.json())
        }
        [.., "region"] => usual_region(space, true),
        ["world", "size"] => json!([50, 40]),
        ["map"] => json!({ "rows": ". .\n. .\n" }),
        ["order"] => json!(["species"]),
        ["stop"] => format!("{} == 0", model.metrics.first().map_or("tick", String::as_str)).into(),
        [.., "where"] => "age > 10".into(),
        [.., "color" | "ground"] => "#e69f00".into(),
        [.., "colors"] => json!(["#1e2228", "#5f9e4a"]),
        ["lineage"] => true.into(),
        ["window", "plots"] => json!([model.metrics.first().into_iter().collect::<Vec<_>>()]),
        ["params", name, "choices"] => {
            json!([model.params.iter().find(|param| param.name == *name)?.default.json()])
        }
        ["name"] | [.., "label" | "unit" | "doc"] => return None,
        _ if let Some(names) = names::for_value(model, path) => names.into_iter().next()?.0.into(),
        _ if let Some(&first) = schema.choices().first() => first.into(),
        _ if schema.is_map() => json!({}),
        _ if schema.allows("number") || schema.allows("integer") => {
            let left_out = schema.help.and_then(|help| {
                help.split("Left out: ").nth(1)?.split(", ").next()?.trim_end_matches('.').parse().ok()
            });
            let listed = NUMBERS.iter().find(|(known, _)| *known == key).map(|&(_, number)| number);
            faunarium::Value::Number(left_out.or(listed).unwrap_or(1.0)).json()
        }
        _ if schema.allows("boolean") => true.into(),
        _ => return None,
    })
}
