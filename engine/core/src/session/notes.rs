//! Telling the user when an edit that was reloaded cannot show.

use crate::scenario::CompiledModel;
use crate::world::{Blueprint, Setting, Settings, World};

/// `world` has been carried over to the new model.
pub fn on_reload(old: &CompiledModel, new: &CompiledModel, world: &World) -> Vec<String> {
    let mut notes = Vec::new();
    for (path, written) in &new.overridden {
        if old.overridden.iter().any(|(same, before)| same == path && before != written) {
            notes.push(format!("the scenario's new `{path}` is hidden by --set"));
        }
    }
    hidden_by_the_scenario(old, new, &mut notes);
    hidden_by_edits(&old.blueprint, world, &mut notes);
    notes.extend(new.warnings.iter().map(|warning| warning.message().to_owned()));
    notes
}

fn hidden_by_the_scenario(old: &CompiledModel, new: &CompiledModel, notes: &mut Vec<String>) {
    for (path, default) in &new.hidden_defaults {
        if old.hidden_defaults.iter().any(|(same, before)| same == path && before != default) {
            let is_set =
                new.overridden.iter().any(|(set, _)| format!("{path}.").starts_with(&format!("{set}.")));
            notes.push(format!(
                "the script's new default for `{path}` is hidden by {}",
                if is_set { "--set" } else { "the scenario" }
            ));
        }
    }
}

fn hidden_by_edits(old: &Blueprint, world: &World, notes: &mut Vec<String>) {
    for (path, edit) in &world.settings.edits {
        let unedited = |blueprint| {
            Setting::named(blueprint, path).ok().map(|setting| Settings::new(blueprint).get(setting))
        };
        if unedited(old) != unedited(&world.blueprint) && unedited(&world.blueprint).as_ref() != Some(edit) {
            notes.push(format!(
                "the new value of `{path}` is hidden by the {edit} that it was set to while running"
            ));
        }
    }
}
