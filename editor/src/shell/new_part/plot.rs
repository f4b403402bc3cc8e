//! A new metric, which is plotted at once.

use eframe::egui::Ui;
use serde_json::json;

use super::form::{PartForm, Subject, free_name, keys};
use crate::context::{Action, Change};
use crate::panels::quantities;
use crate::widgets::{picker, row};

const MEASURES: [(&str, &str); 4] =
    [("mean", "Mean"), ("sum", "Total"), ("min", "Least"), ("max", "Greatest")];

pub struct PlotForm {
    measure: (&'static str, &'static str),
    /// As the scenario names it, and in words.
    quantity: Option<(String, String)>,
}

impl PlotForm {
    pub fn new(subject: &Subject<'_>) -> Self {
        let metrics = || subject.tree["metrics"].as_object().into_iter().flat_map(|all| all.values());
        let is_plotted = |(name, _): &(String, String)| metrics().any(|metric| metric["mean"] == *name);
        Self { measure: MEASURES[0], quantity: quantities(subject.model).into_iter().min_by_key(is_plotted) }
    }
}

impl PartForm for PlotForm {
    fn usual_name(&self, _: &Subject<'_>) -> Option<String> {
        None
    }

    fn show(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let measures = MEASURES.map(|measure| (measure, measure.1.to_owned()));
        row(ui, "Measure", None, |ui| picker(ui, "What is measured", &mut self.measure, measures));
        let options =
            quantities(subject.model).into_iter().map(|quantity| (Some(quantity.clone()), quantity.1));
        row(ui, "Of", None, |ui| picker(ui, "What it is measured of", &mut self.quantity, options));
    }

    fn make(&self, _: &str, subject: &Subject<'_>) -> Result<(Action, Vec<String>), String> {
        let (quantity, words) = self.quantity.as_ref().ok_or("Add a species or a layer first.")?;
        let (key, measure) = self.measure;
        let name = free_name(&format!("{key}_{}", quantity.replace('.', "_")), |name| subject.uses(name));
        let metric = json!({ key: quantity, "label": format!("{measure} {words}") });
        let edit = Action::Edit(format!("Add {name}"), Change::at(&["metrics", &name], Some(metric)));
        Ok((edit, keys(&["metrics", &name])))
    }
}
