//! A new slider or gene. So that it does something at once, it scales one of a species' parameters.

use eframe::egui::Ui;
use faunarium::model::Species;
use serde_json::json;

use super::form::{PartForm, Subject, free_name, keys};
use super::script_edits::{scaled, with_gene};
use crate::context::{Action, Change};
use crate::widgets::{hint, picker, row};

pub struct ScalingForm {
    is_gene: bool,
    species: String,
    /// The parameter that it scales.
    param: Option<String>,
}

/// Those that its script reads as `p.NAME`, in the script's order.
fn scalable(subject: &Subject<'_>, species: &Species) -> Vec<(Option<String>, String)> {
    let Some(script) = subject.documents.script_of(&species.name) else { return Vec::new() };
    let mut params: Vec<_> = species.params.iter().filter(|param| param.default.number().is_some()).collect();
    params.retain(|param| {
        param.domain.choices.is_empty() && scaled(&script.text, &param.name, "1") != script.text
    });
    params.sort_by_key(|param| script.text.find(&format!("{} =", param.name)));
    params.into_iter().map(|param| (Some(param.name.clone()), param.label.clone())).collect()
}

impl ScalingForm {
    pub fn new(subject: &Subject<'_>, is_gene: bool) -> Self {
        let all = &subject.model.species;
        let suits = |species: &&Species| !scalable(subject, species).is_empty();
        // A slider and a gene then start on different ends of a food chain.
        let species = if is_gene { all.iter().find(suits) } else { all.iter().rfind(suits) }.or(all.first());
        let param = species.and_then(|species| scalable(subject, species).into_iter().next()?.0);
        Self { is_gene, species: species.map(|species| species.name.clone()).unwrap_or_default(), param }
    }

    fn is_taken(&self, name: &str, subject: &Subject<'_>) -> bool {
        const OF_EVERY_AGENT: [&str; 11] =
            ["id", "species", "age", "generation", "alive", "pos", "x", "y", "z", "vel", "cell"];
        let species = subject.model.species_named(&self.species).map(|id| &subject.model.species[id]);
        match species.filter(|_| self.is_gene) {
            Some(species) => {
                OF_EVERY_AGENT.contains(&name) || species.fields.iter().any(|field| field.name == name)
            }
            None => subject.tree["params"].get(name).is_some(),
        }
    }
}

impl PartForm for ScalingForm {
    fn usual_name(&self, subject: &Subject<'_>) -> Option<String> {
        let ending = if self.is_gene { "gene" } else { "factor" };
        let stem = self.param.as_ref().map_or(format!("new_{ending}"), |param| format!("{param}_{ending}"));
        Some(free_name(&stem, |name| self.is_taken(name, subject)))
    }

    fn show(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let model = subject.model;
        let Some(id) = model.species_named(&self.species) else { return };
        let all = model.species.iter().map(|species| (species.name.clone(), species.label.clone()));
        let is_changed =
            row(ui, "Acts on", None, |ui| picker(ui, "The species that it acts on", &mut self.species, all));
        let species = &model.species[model.species_named(&self.species).unwrap_or(id)];
        let mut params = scalable(subject, species);
        params.push((None, "Nothing yet: I will use it in code".into()));
        if is_changed {
            self.param.clone_from(&params[0].0);
        }
        row(ui, "Multiplies its", None, |ui| picker(ui, "What it multiplies", &mut self.param, params));
        let owner = if self.is_gene { "me" } else { "world.params" };
        hint(ui, &format!("It starts at 1, and runs from 0 to 2. Scripts read it as `{owner}.NAME`."));
    }

    fn make(&self, name: &str, subject: &Subject<'_>) -> Result<(Action, Vec<String>), String> {
        if self.is_taken(name, subject) {
            return Err("That name is taken.".into());
        }
        let documents = subject.documents;
        let script = documents.script_of(&self.species);
        let mut texts = Vec::new();
        let factor = format!("{}.{name}", if self.is_gene { "me" } else { "world.params" });
        let code = script.map(|script| match &self.param {
            Some(param) => (script.key().to_owned(), scaled(&script.text, param, &factor)),
            None => (script.key().to_owned(), script.text.clone()),
        });
        if self.is_gene {
            let (key, code) = code.ok_or("Add a species first.")?;
            let code =
                with_gene(&code, name).ok_or("Its script is made by a library. Add the gene in Code.")?;
            texts.push((key, code));
        } else {
            let slider = json!({ "value": 1, "min": 0, "max": 2 });
            texts.push((
                documents.scenario().key().to_owned(),
                documents.edited(&[(keys(&["params", name]), Some(slider))])?,
            ));
            texts.extend(code.filter(|_| self.param.is_some()));
        }
        let section = if self.is_gene { keys(&["species", &self.species]) } else { keys(&["params", name]) };
        Ok((Action::Edit(format!("Add {name}"), Change::Texts { texts, is_applied: true }), section))
    }
}
