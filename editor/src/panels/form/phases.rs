//! The control for the list of a tick's phases.

use eframe::egui::Ui;
use faunarium::model::Model;
use serde_json::{Value as Json, json};

use super::controls::{list, name, number};
use crate::widgets::{Constraints, labelled};

const STEP: &str = "step";

/// Those that the species declare, each once, or else just their step.
pub fn usual_phases(model: &Model) -> Vec<&str> {
    let mut names = Vec::new();
    for phase in model.species.iter().flat_map(|species| &species.phases) {
        if !names.contains(&phase.as_str()) {
            names.push(phase.as_str());
        }
    }
    if names.is_empty() { vec![STEP] } else { names }
}

fn name_of(phase: &Json) -> &Json {
    phase.get("name").unwrap_or(phase)
}

pub fn phases(ui: &mut Ui, label: &str, value: &Json, model: &Model) -> Option<Json> {
    let mut names = usual_phases(model);
    names.extend((!names.contains(&STEP)).then_some(STEP));
    names.extend(model.functions.iter().map(String::as_str));
    let further = |listed: &[Json]| {
        let is_unlisted = |name: &&&str| listed.iter().all(|phase| name_of(phase) != **name);
        json!(names.iter().find(is_unlisted).unwrap_or(&names[0]))
    };
    list(ui, label, value, "phase", further, |ui, label, phase| edit_phase(ui, label, phase, &names, model))
}

fn edit_phase(ui: &mut Ui, label: &str, phase: &Json, names: &[&str], model: &Model) -> Option<Json> {
    let options = names.iter().map(|&name| (name.to_owned(), name.to_owned())).collect();
    let chosen = name(ui, label, name_of(phase), options).unwrap_or_else(|| name_of(phase).clone());

    ui.weak("every");
    let every = phase.get("every").cloned().unwrap_or(json!(1));
    let constraints = Constraints { whole: true, min: 1.0, ..Constraints::NONE };
    let every = ui.scope(|ui| {
        ui.set_max_width(44.0);
        number(ui, &format!("{label} every"), &every, constraints).unwrap_or(every)
    });

    // Each species has its own way of taking its step, and the rules have no turns.
    let has_turns = model.species.iter().flat_map(|species| &species.phases).any(|name| chosen == *name);
    let was_simultaneous = phase["update"] == "simultaneous";
    let mut is_simultaneous = was_simultaneous;
    if has_turns {
        labelled(ui.checkbox(&mut is_simultaneous, "at once"), &format!("{label} all at once"));
    }

    let is_changed = chosen != *name_of(phase)
        || every.inner != *phase.get("every").unwrap_or(&json!(1))
        || is_simultaneous != was_simultaneous;
    is_changed.then(|| written(chosen, every.inner, is_simultaneous && has_turns))
}

/// One with nothing but its name is just that.
fn written(name: Json, every: Json, is_simultaneous: bool) -> Json {
    let mut phase = json!({ "name": name });
    if every != 1 {
        phase["every"] = every;
    }
    if is_simultaneous {
        phase["update"] = "simultaneous".into();
    }
    if phase == json!({ "name": name }) { name } else { phase }
}
