//! A new event: at a tick, some are added or removed, or a parameter is set.

use eframe::egui::{DragValue, Ui};
use serde_json::{Value as Json, json};

use super::form::{PartForm, Subject, keys};
use crate::context::{Action, Change};
use crate::panels::param_label;
use crate::widgets::{labelled, picker, row};

pub struct EventForm {
    tick: u64,
    repeats: bool,
    /// The event's key, and the species or the parameter under it.
    deed: Option<(&'static str, String)>,
    amount: f64,
}

impl EventForm {
    pub fn new(subject: &Subject<'_>) -> Self {
        let deed = subject.model.species.last().map(|species| ("spawn", species.name.clone()));
        Self { tick: subject.tick / 100 * 100 + 100, repeats: false, deed, amount: 10.0 }
    }
}

impl PartForm for EventForm {
    fn usual_name(&self, _: &Subject<'_>) -> Option<String> {
        None
    }

    fn show(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let model = subject.model;
        row(ui, "At tick", None, |ui| {
            labelled(ui.add(DragValue::new(&mut self.tick).range(1..=u32::MAX)), "Its tick");
            ui.checkbox(&mut self.repeats, "and repeat at that interval");
        });

        let of_species = [("spawn", "Add"), ("kill", "Remove")].into_iter().flat_map(|(key, verb)| {
            model
                .species
                .iter()
                .map(move |species| (Some((key, species.name.clone())), format!("{verb} {}", species.label)))
        });
        let numbers = || {
            model
                .all_params()
                .filter(|param| param.default.number().is_some() && param.domain.choices.is_empty())
        };
        let of_params = numbers()
            .map(|param| (Some(("set", param.path.clone())), format!("Set {}", param_label(model, param))));
        let is_changed = row(ui, "What happens", None, |ui| {
            picker(ui, "What happens", &mut self.deed, of_species.chain(of_params))
        });

        let param = numbers()
            .find(|param| self.deed.as_ref().is_some_and(|deed| *deed == ("set", param.path.clone())));
        if is_changed {
            self.amount = param.and_then(|param| param.default.number()).unwrap_or(10.0);
        }
        let field = DragValue::new(&mut self.amount);
        let (name, field) = match param {
            Some(param) => ("To", field.range(param.domain.min..=param.domain.max).speed(0.01)),
            None => ("How many", field.range(1..=1_000_000).fixed_decimals(0)),
        };
        row(ui, name, None, |ui| labelled(ui.add(field), name));
    }

    fn make(&self, _: &str, subject: &Subject<'_>) -> Result<(Action, Vec<String>), String> {
        let (key, target) = self.deed.as_ref().ok_or("Add a species first, or choose what happens.")?;
        let amount = if *key == "set" { self.amount } else { self.amount.round() };
        let mut event: Json = json!({ "at": self.tick });
        if self.repeats {
            event["every"] = self.tick.into();
        }
        event[key] = json!({ target: faunarium::Value::Number(amount).json() });

        let number = subject.tree["events"].as_array().map_or(0, Vec::len).to_string();
        let change = match subject.tree["events"] {
            Json::Array(_) => Change::at(&["events", &number], Some(event)),
            _ => Change::at(&["events"], Some(json!([event]))),
        };
        Ok((Action::Edit("Add an event".into(), change), keys(&["events", &number, key])))
    }
}
