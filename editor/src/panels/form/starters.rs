//! What a key starts with when it is added, so that the scenario works at once.

use faunarium::model::Model;
use serde_json::{Value as Json, json};

use super::controls::usual_region;
use super::names;
use super::phases::usual_phases;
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

const USUAL_START: &str = "2020-01-01";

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
        [.., "region"] | ["metrics", _, "in"] if let Some(named) = model.regions.first() => json!(named.name),
        [.., "region"] | ["metrics", _, "in"] | ["regions", _] => usual_region(space, true),
        ["regions"] => json!({ "middle": usual_region(space, true) }),
        ["calendar"] => json!({ "start": USUAL_START, "tick": "1 day" }),
        ["calendar", "start"] => USUAL_START.into(),
        ["calendar", "tick"] => "1 day".into(),
        ["world", "crs" | "corner" | "resolution"] => place_on_earth(model, key),
        ["phases"] => json!(usual_phases(model)),
        ["networks"] => json!({ "links": { "random": { "degree": 2 } } }),
        ["networks", _, generator] if let Some(start) = generator_start(generator) => start,
        ["networks", _, "random", "chance"] => json!(0.01),
        ["metrics", _, "bins"] => json!({ "from": 0, "to": 10, "count": 10 }),
        // They depend on what the file holds.
        [.., "crs" | "layer" | "field" | "sheet"] | ["layers" | "regions" | "species", _, "where"] => {
            return None;
        }
        ["layers", _, "series"] => json!({}),
        ["tables", _, "skip"] => json!(0),
        ["tables", _, "no_data"] => json!(-9999),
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

/// Where a map has put the world already, or else somewhere in the Alps.
fn place_on_earth(model: &Model, key: &str) -> Json {
    let space = &model.space;
    let number = |number: f64| faunarium::Value::Number((number * 1e8).round() / 1e8).json();
    let Some(frame) = &model.map_frame else {
        return json!({ "crs": "EPSG:32632", "corner": [500_000, 5_000_000], "resolution": 100 })[key]
            .clone();
    };
    let [x, y, _] = space.place_of((space.rows - 1) * space.columns);
    let centre = frame.to_map([x, y, 0.0]);
    let next = frame.to_map([x + space.cell_size, y - space.cell_size, 0.0]);
    let sides = [0, 1].map(|axis| next[axis] - centre[axis]);
    match key {
        "crs" => frame.system().unwrap_or_else(|| "EPSG:32632".into()).into(),
        "corner" => json!([0, 1].map(|axis| number(centre[axis] - sides[axis] / 2.0))),
        _ if number(sides[0]) == number(sides[1]) => number(sides[0]),
        _ => json!(sides.map(number)),
    }
}

/// For those that need numbers.
fn generator_start(name: &str) -> Option<Json> {
    Some(match name {
        "random" | "regular" => json!({ "degree": 2 }),
        "small_world" => json!({ "neighbors": 4, "rewire": 0.1 }),
        "scale_free" => json!({ "links": 2 }),
        "nearby" => json!({ "radius": 2 }),
        "blocks" => json!({ "by": "species", "within": 0.05, "between": 0.005 }),
        _ => return None,
    })
}
