//! Controls for what depends on a field's choices: its start, and a colour that follows it.

use eframe::egui::Ui;
use faunarium::model::{Field, Model};
use serde_json::{Value as Json, json};

use super::controls::{color, items, number};
use super::distribution::distribution;
use super::names::{choices_of, is_category};
use crate::widgets::{Constraints, picker};

pub fn choice_in_words(choice: &Json) -> String {
    choice.as_str().map_or_else(|| choice.to_string(), str::to_owned)
}

/// One choice for all, or a mix with a weight for each.
pub fn start_among_choices(ui: &mut Ui, label: &str, value: &Json, field: &Field) -> Option<Json> {
    let choices = choices_of(field);
    let place_of = |given: &Json| {
        let by_value = || field.domain.choices.iter().position(|choice| choice.json() == *given);
        choices.iter().position(|choice| choice == given).or_else(by_value)
    };
    let mixed: Option<Vec<usize>> =
        value.get("choice").and_then(|mix| items(mix).iter().map(place_of).collect());
    if value.is_object() && mixed.is_none() {
        return distribution(ui, label, value);
    }

    let before = if mixed.is_some() { Some(choices.len()) } else { place_of(value) };
    let mut chosen = before;
    let options = choices.iter().map(choice_in_words).chain(["A mix".to_owned()]);
    if picker(ui, label, &mut chosen, options.enumerate().map(|(place, words)| (Some(place), words))) {
        return Some(choices.get(chosen?).cloned().unwrap_or_else(|| json!({ "choice": choices })));
    }

    let mut weights = vec![0.0; choices.len()];
    for (index, place) in mixed?.into_iter().enumerate() {
        weights[place] += value["weights"][index].as_f64().unwrap_or(1.0);
    }
    let weights = edit_weights(ui, label, &choices, &weights)?;
    Some(json!({ "choice": choices, "weights": weights }))
}

fn edit_weights(ui: &mut Ui, label: &str, choices: &[Json], weights: &[f64]) -> Option<Vec<Json>> {
    let before: Vec<Json> = weights.iter().map(|&weight| faunarium::Value::Number(weight).json()).collect();
    let mut all = before.clone();
    for (choice, weight) in choices.iter().map(choice_in_words).zip(&mut all) {
        ui.end_row();
        let constraints = Constraints { min: 0.0, ..Constraints::NONE };
        if let Some(edited) = number(ui, &format!("{label} weight of {choice}"), weight, constraints) {
            *weight = edited;
        }
        ui.weak(choice);
    }
    (all != before).then_some(all)
}

/// One colour, or one for each choice of a field.
pub fn look_color(ui: &mut Ui, label: &str, value: &Json, model: &Model, species: &str) -> Option<Json> {
    let fields = model.species_named(species).into_iter().flat_map(|id| &model.species[id].fields);
    let fields: Vec<&Field> = fields.filter(|field| is_category(field)).collect();
    let mut followed = fields.iter().map(|field| field.name.as_str()).find(|name| value == name);
    if !fields.is_empty() {
        let by_field = fields.iter().map(|field| (Some(field.name.as_str()), format!("By {}", field.label)));
        let options = [(None, "One colour".to_owned())].into_iter().chain(by_field);
        if picker(ui, &format!("What {label} follows"), &mut followed, options) {
            return Some(followed.unwrap_or("#e69f00").into());
        }
    }
    followed.is_none().then(|| color(ui, label, value))?
}
