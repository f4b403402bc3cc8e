//! A control for a value that may be drawn anew for each agent or cell.

use eframe::egui::Ui;
use serde_json::{Value as Json, json};

use super::controls::{items, list, number, numbers, plain};
use crate::widgets::{Constraints, picker};

const FIXED: &str = "";
const KINDS: [(&str, &str); 8] = [
    (FIXED, "The same for all"),
    ("uniform", "Anywhere between"),
    ("integer", "A whole number between"),
    ("normal", "A bell curve"),
    ("exponential", "Exponential"),
    ("chance", "1 by chance, or else 0"),
    ("direction", "Any direction"),
    ("choice", "One of"),
];

pub fn distribution(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let before = KINDS.iter().map(|&(kind, _)| kind).find(|kind| value.get(kind).is_some()).unwrap_or(FIXED);
    let mut kind = before;
    if picker(
        ui,
        &format!("How {name} is drawn"),
        &mut kind,
        KINDS.map(|(kind, words)| (kind, words.to_owned())),
    ) {
        return Some(usual(kind, typical(before, value)));
    } else if kind == FIXED {
        return plain(ui, name, value);
    }

    let given = &value[kind];
    let (any, from_zero) = (Constraints::NONE, Constraints { min: 0.0, ..Constraints::NONE });
    let mut edited = value.clone();
    if given.is_array() {
        ui.end_row();
    }
    edited[kind] = match kind {
        "uniform" => numbers(ui, name, given, &["from", "to"], any),
        "integer" => numbers(ui, name, given, &["from", "to"], Constraints { whole: true, ..any }),
        "normal" => numbers(ui, name, given, &["mean", "spread"], any),
        "choice" => return choices(ui, name, value),
        _ => {
            ui.weak(match kind {
                "chance" => "chance",
                "direction" => "length",
                _ => "mean",
            });
            number(ui, name, given, from_zero)
        }
    }?;
    Some(edited)
}

fn choices(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let weighted =
        |(index, choice): (usize, Json)| json!([choice, value["weights"].get(index).unwrap_or(&json!(1))]);
    let pairs = items(&value["choice"]).into_iter().enumerate().map(weighted).collect();
    let further = |pairs: &[Json]| pairs.last().cloned().unwrap_or(json!([0, 1]));
    let pairs = list(ui, name, &pairs, "choice", further, |ui, name, pair| {
        let choice =
            if pair[0].is_object() { distribution(ui, name, &pair[0]) } else { plain(ui, name, &pair[0]) };
        ui.weak("weight");
        let weight =
            number(ui, &format!("{name} weight"), &pair[1], Constraints { min: 0.0, ..Constraints::NONE });
        choice.map(|choice| json!([choice, pair[1]])).or(weight.map(|weight| json!([pair[0], weight])))
    })?;
    let mut edited = value.clone();
    for (part, key) in ["choice", "weights"].into_iter().enumerate() {
        edited[key] = items(&pairs).iter().map(|pair| pair[part].clone()).collect();
    }
    Some(edited)
}

/// A value of about the size that it gives.
fn typical(kind: &str, value: &Json) -> f64 {
    let given = if kind == FIXED { value } else { &value[kind] };
    let part = if matches!(kind, "uniform" | "integer") { 1 } else { 0 };
    given.as_f64().or(given[part].as_f64()).unwrap_or(1.0)
}

fn usual(kind: &str, typical: f64) -> Json {
    let written = |number: f64| faunarium::Value::Number(number).json();
    let size = if typical > 0.0 { typical } else { 1.0 };
    match kind {
        FIXED => written(typical),
        "uniform" | "choice" => json!({ kind: [0, written(size)] }),
        "integer" => json!({ kind: [0, written(size.ceil())] }),
        "normal" => json!({ kind: [written(typical), written(size / 10.0)] }),
        "chance" => json!({ kind: 0.5 }),
        _ => json!({ kind: written(size) }),
    }
}
