//! Controls for numbers, places, colours, regions, names and lists. Each gives the new value once it is changed.

use eframe::egui::{Button, Ui};
use faunarium::Value;
use faunarium::model::{Region, Space, parse_color};
use serde_json::{Value as Json, json};

use crate::theme;
use crate::widgets::{Constraints, Control, Icon, labelled, picker, text_field, value_editor};

pub const REMOVE: Control = Control::new("Remove", Icon::Close).small();
pub const AXES: [&str; 3] = ["x", "y", "z"];

pub fn number(ui: &mut Ui, name: &str, value: &Json, constraints: Constraints<'_>) -> Option<Json> {
    let value = Value::Number(value.as_f64().unwrap_or(0.0));
    ui.push_id(name, |ui| value_editor(ui, name, &value, constraints, true)).inner
}

/// A number, a truth or a text, as it is.
pub fn plain(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    match value {
        Json::Number(_) => number(ui, name, value, Constraints::NONE),
        Json::Bool(truth) => value_editor(ui, name, &Value::Boolean(*truth), Constraints::NONE, true),
        Json::Array(_) => {
            list(ui, name, value, "value", |items| items.last().cloned().unwrap_or(json!(0)), plain)
        }
        _ => text_field(ui, name, value.as_str().unwrap_or_default()).map(Json::from),
    }
}

/// Numbers side by side, each after its word.
pub fn numbers(
    ui: &mut Ui,
    name: &str,
    value: &Json,
    words: &[&str],
    constraints: Constraints<'_>,
) -> Option<Json> {
    let mut edited = None;
    for (index, (part, word)) in value.as_array()?.iter().zip(words).enumerate() {
        ui.weak(*word);
        if let Some(part) = number(ui, &format!("{name} {word}"), part, constraints) {
            edited.get_or_insert_with(|| value.clone())[index] = part;
        }
    }
    edited
}

/// What is written stays on offer, even if the model does not know it.
pub fn name(ui: &mut Ui, label: &str, value: &Json, mut options: Vec<(String, String)>) -> Option<Json> {
    let mut chosen = value.as_str().unwrap_or_default().to_owned();
    if options.iter().all(|(known, _)| *known != chosen) {
        options.push((chosen.clone(), chosen.clone()));
    }
    picker(ui, label, &mut chosen, options).then(|| chosen.into())
}

pub fn color(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let mut color = value.as_str().and_then(|text| parse_color(text).ok()).unwrap_or_default();
    ui.spacing_mut().interact_size.x = 30.0;
    let is_changed = labelled(ui.color_edit_button_srgb(&mut color), name).changed();
    is_changed.then(|| theme::hex(&color).into())
}

/// A layer's colour, which may let what lies under it show.
fn layer_color(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let text = value.as_str().unwrap_or_default();
    let (solid, opacity) = text.split_at_checked(7).filter(|_| text.starts_with('#')).unwrap_or((text, ""));
    let [red, green, blue] = parse_color(solid).unwrap_or_default();
    let mut color = [red, green, blue, u8::from_str_radix(opacity, 16).unwrap_or(255)];
    ui.spacing_mut().interact_size.x = 30.0;
    let is_changed = labelled(ui.color_edit_button_srgba_unmultiplied(&mut color), name).changed();
    let parts = &color[..if color[3] == 255 { 3 } else { 4 }];
    is_changed.then(|| theme::hex(parts).into())
}

/// A list from the least value to the most, or a map from values to colours.
pub fn colors(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let Some(stops) = value.as_object() else {
        let mut all = items(value);
        let before = all.clone();
        for (index, item) in all.iter_mut().enumerate() {
            *item = layer_color(ui, &format!("{name} {}", index + 1), item).unwrap_or(item.clone());
        }
        if labelled(ui.small_button("+"), &format!("Add to {name}")).clicked() {
            all.push(all.last().cloned().unwrap_or("#5f9e4a".into()));
        }
        if labelled(ui.add_enabled(all.len() > 2, Button::new("−").small()), &format!("Shorten {name}"))
            .clicked()
        {
            all.pop();
        }
        return (all != before).then(|| all.into());
    };
    let pairs = stops.iter().map(|(at, color)| json!([at.parse::<f64>().unwrap_or(0.0), color])).collect();
    let further = |pairs: &[Json]| {
        json!([pairs.last().and_then(|pair| pair[0].as_f64()).unwrap_or(0.0) + 1.0, "#5f9e4a"])
    };
    let edited = list(ui, name, &pairs, "colour", further, |ui, name, pair| {
        let at =
            number(ui, &format!("{name} value"), &pair[0], Constraints::NONE).map(|at| json!([at, pair[1]]));
        layer_color(ui, name, &pair[1]).map(|color| json!([pair[0], color])).or(at)
    })?;
    let stop = |pair: &Json| (faunarium::text::number(pair[0].as_f64().unwrap_or(0.0)), pair[1].clone());
    Some(Json::Object(items(&edited).iter().map(stop).collect()))
}

/// A disc in the middle of the world, or a box.
pub fn usual_region(space: &Space, is_disc: bool) -> Json {
    let scaled = |share: f64| {
        space.size[..space.dimensions()].iter().map(|side| (side * share) as i64).collect::<Json>()
    };
    match is_disc {
        true => {
            json!({ "center": scaled(0.5), "radius": (space.size[0].min(space.size[1]) / 4.0).ceil() as i64 })
        }
        false => json!({ "from": scaled(0.25), "to": scaled(0.75) }),
    }
}

/// A disc, a box, or one of the `named` regions.
pub fn region(ui: &mut Ui, name: &str, value: &Json, space: &Space, named: &[Region]) -> Option<Json> {
    // A truth says whether it is a disc.
    let mut kind = if value.is_string() { value.clone() } else { value.get("center").is_some().into() };
    let plain = [(json!(true), "In a disc".to_owned()), (json!(false), "In a box".to_owned())];
    let named = named.iter().map(|region| (json!(region.name), format!("In {}", region.name)));
    let mut edited = None;
    ui.vertical(|ui| {
        if picker(ui, name, &mut kind, plain.into_iter().chain(named)) {
            edited = Some(kind.as_bool().map_or(kind.clone(), |is_disc| usual_region(space, is_disc)));
        }
        for (key, word) in [("center", "Middle"), ("radius", "Radius"), ("from", "From"), ("to", "To")] {
            let Some(part) = value.get(key) else { continue };
            let name = format!("{name}.{key}");
            let line = ui.horizontal(|ui| {
                ui.label(word);
                match part {
                    Json::Array(_) => numbers(ui, &name, part, &AXES, Constraints::NONE),
                    _ => number(ui, &name, part, Constraints { min: 0.0, ..Constraints::NONE }),
                }
            });
            if let Some(part) = line.inner {
                edited.get_or_insert_with(|| value.clone())[key] = part;
            }
        }
    });
    edited
}

/// One value may stand for a list of one.
pub fn items(value: &Json) -> Vec<Json> {
    value.as_array().cloned().unwrap_or_else(|| vec![value.clone()])
}

/// A line for each item, and a button that adds what `further` gives.
pub fn list(
    ui: &mut Ui,
    name: &str,
    value: &Json,
    noun: &str,
    further: impl Fn(&[Json]) -> Json,
    control: impl Fn(&mut Ui, &str, &Json) -> Option<Json>,
) -> Option<Json> {
    let before = items(value);
    let mut all = Vec::new();
    ui.vertical(|ui| {
        for (index, item) in before.iter().enumerate() {
            let name = format!("{name} {}", index + 1);
            let line = |ui: &mut Ui| {
                let is_removed =
                    before.len() > 1 && labelled(REMOVE.button(ui), &format!("Remove {name}")).clicked();
                let item = control(ui, &name, item).unwrap_or(item.clone());
                all.extend((!is_removed).then_some(item));
            };
            ui.push_id(index, |ui| ui.horizontal_wrapped(line));
        }
        if labelled(ui.small_button(format!("+ Another {noun}")), &format!("Add to {name}")).clicked() {
            all.push(further(&before));
        }
    });
    (all != before).then(|| all.into())
}
