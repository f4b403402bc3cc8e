//! A new species: how it looks, and what it lives on.

use eframe::egui::{DragValue, Ui};
use faunarium::model::{Color, SHAPES, SpaceKind};

use super::form::{PartForm, Subject, free_name, keys};
use crate::context::Action;
use crate::theme;
use crate::widgets::{labelled, picker, row};

#[derive(Clone, PartialEq)]
enum Diet {
    Nothing,
    Light,
    Layer(String),
    Species(String),
}

pub struct SpeciesForm {
    diet: Diet,
    /// With none, it goes by the diet and the name.
    shape: Option<&'static str>,
    color: Color,
    count: u32,
}

/// It eats what nothing eats yet, so that species after species make a food chain.
fn usual_diet(subject: &Subject<'_>) -> Diet {
    let is_named = |name: &String| {
        subject
            .documents
            .all
            .iter()
            .any(|document| document.is_lua() && document.text.contains(&format!("\"{name}\"")))
    };
    let layer = subject.model.layers.iter().map(|layer| &layer.name).rfind(|name| !is_named(name));
    let prey = subject.model.species.iter().map(|species| &species.name).rfind(|name| !is_named(name));
    match subject.model.space.kind {
        SpaceKind::None => Diet::Nothing,
        _ => layer.cloned().map(Diet::Layer).or(prey.cloned().map(Diet::Species)).unwrap_or(Diet::Nothing),
    }
}

impl SpeciesForm {
    pub fn new(subject: &Subject<'_>) -> Self {
        let taken: Vec<Option<Color>> =
            subject.model.species.iter().map(|species| species.look.color).collect();
        // Blue, the first, is kept for a second species.
        let wanted = [taken, vec![Some(theme::nth_color(1))]].concat();
        let color = theme::distinct_colors(&wanted).pop().unwrap_or_default();
        Self { diet: usual_diet(subject), shape: None, color, count: 20 }
    }

    fn shape(&self, name: &str) -> &'static str {
        let by_diet = match self.diet {
            Diet::Light => "plant",
            Diet::Species(_) => "wolf",
            Diet::Nothing | Diet::Layer(_) => "bug",
        };
        self.shape
            .or(SHAPES.into_iter().map(|(shape, _)| shape).find(|shape| name.contains(shape)))
            .unwrap_or(by_diet)
    }
}

impl PartForm for SpeciesForm {
    fn usual_name(&self, subject: &Subject<'_>) -> Option<String> {
        let stem = match self.diet {
            Diet::Nothing => "beetle",
            Diet::Light => "weed",
            Diet::Layer(_) => "grazer",
            Diet::Species(_) => "hunter",
        };
        Some(free_name(stem, |name| subject.uses(name)))
    }

    fn show(&mut self, ui: &mut Ui, subject: &Subject<'_>) {
        let model = subject.model;
        let layers = model
            .layers
            .iter()
            .map(|layer| (Diet::Layer(layer.name.clone()), format!("Grazes on {}", layer.name)));
        let prey = model
            .species
            .iter()
            .map(|species| (Diet::Species(species.name.clone()), format!("Hunts {}", species.label)));
        let with_space = [(Diet::Light, "Grows as a plant".into())].into_iter().chain(layers).chain(prey);
        let diets = [(Diet::Nothing, "Wanders, and needs no food".into())].into_iter();
        let diets = diets.chain(with_space.filter(|_| model.space.kind != SpaceKind::None));
        row(ui, "How it lives", None, |ui| picker(ui, "How it lives", &mut self.diet, diets));

        row(ui, "Looks", None, |ui| {
            let shapes = [(None, "To suit it".to_owned())]
                .into_iter()
                .chain(SHAPES.map(|(shape, _)| (Some(shape), shape.to_owned())));
            picker(ui, "Its shape", &mut self.shape, shapes);
            labelled(ui.color_edit_button_srgb(&mut self.color), "Its colour");
        });
        row(ui, "At the start", None, |ui| {
            labelled(ui.add(DragValue::new(&mut self.count).range(0..=100_000)), "How many")
        });
    }

    fn make(&self, name: &str, subject: &Subject<'_>) -> Result<(Action, Vec<String>), String> {
        subject.require_unused(name)?;
        let (template, food) = match &self.diet {
            Diet::Nothing => (include_str!("scripts/wanderer.lua"), ""),
            Diet::Light => (include_str!("scripts/plant.lua"), ""),
            Diet::Layer(food) => (include_str!("scripts/grazer.lua"), food.as_str()),
            Diet::Species(food) => (include_str!("scripts/hunter.lua"), food.as_str()),
        };
        // The user's own words go in last, so that none is taken for a blank.
        let script = template.replace("circle", self.shape(name)).replace("COLOR", &theme::hex(&self.color));
        let food = food.escape_debug().to_string();
        let script =
            script.split("NAME").map(|part| part.replace("FOOD", &food)).collect::<Vec<_>>().join(name);
        Ok((
            Action::NewSpecies { name: name.to_owned(), script, count: self.count },
            keys(&["species", name]),
        ))
    }
}
