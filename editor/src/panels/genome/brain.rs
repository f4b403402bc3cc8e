//! An organism's brain, drawn as layers of neurons that light up. A click on a neuron edits its weights.

use eframe::egui::{Align2, Color32, Id, Pos2, Rect, Sense, Stroke, TextStyle, Ui, pos2, vec2};
use faunarium::model::{Brain, Species};
use faunarium::{Value, text};
use serde_json::Value as Json;

use crate::context::{AgentDetails, PanelContext};
use crate::panels::inspector::set_field;
use crate::theme;
use crate::widgets::{Constraints, labelled, row, section, value_editor};

const ROW_HEIGHT: f32 = 32.0;
const TALLEST: f32 = 360.0;
const RADIUS: f32 = 9.0;
/// With more, only those that lead to the chosen neuron are drawn.
const MOST_LINKS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
struct Neuron {
    layer: usize,
    index: usize,
}

/// A brain as one organism has it.
struct Network<'a> {
    layers: &'a [Vec<String>],
    weights: Vec<f64>,
    /// Empty until it has thought.
    activity: Vec<f64>,
}

pub fn show_brain(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails, brain: &Brain) {
    let species = &context.view.model.species[agent.species];
    let field = &species.fields[brain.weights];
    let network = Network {
        layers: &brain.layers,
        weights: numbers(&agent.values[brain.weights]),
        activity: brain.activity.map(|list| numbers(&agent.values[list])).unwrap_or_default(),
    };
    if Some(network.weights.len()) != field.domain.length {
        return;
    }
    let id = Id::unique(("chosen neuron", &species.name, &field.name));
    let first_output = Neuron { layer: brain.layers.len() - 1, index: 0 };
    let exists =
        |chosen: &Neuron| brain.layers.get(chosen.layer).is_some_and(|names| chosen.index < names.len());
    let mut chosen = ui.data(|data| data.get_temp(id)).filter(exists).unwrap_or(first_output);

    section(ui, &field.label);
    ui.push_id(id, |ui| network.show(ui, &mut chosen));
    ui.data_mut(|data| data.insert_temp(id, chosen));

    let name = network.name(chosen);
    ui.horizontal_wrapped(|ui| {
        ui.strong(name);
        ui.weak(network.activity(chosen).map_or(String::new(), |level| format!("is at {level:.2}")));
    });
    let sources = brain.layers[chosen.layer - 1].iter().map(String::as_str);
    for (place, source) in (network.bias_of(chosen)..).zip(["bias"].into_iter().chain(sources)) {
        let weight = Value::Number(network.weights[place]);
        let editor = |ui: &mut Ui| {
            let constraints = Constraints::of(&field.domain);
            value_editor(ui, &format!("{name}: {source}"), &weight, constraints, context.is_caught_up)
        };
        if let Some(edited) = ui.push_id((id, place), |ui| row(ui, source, None, editor)).inner {
            set_field(context, agent, field, &with_weight(species, agent, brain, place, edited));
        }
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    match list {
        Value::List(items) => items.iter().map(|item| item.number().unwrap_or(0.0)).collect(),
        _ => Vec::new(),
    }
}

/// The gene with one weight changed. In a diploid one, that is both alleles of its locus, and no others.
fn with_weight(species: &Species, agent: &AgentDetails, brain: &Brain, place: usize, weight: Json) -> Json {
    let (field, copies) =
        species.architecture.diploid_gene(brain.weights).map_or((brain.weights, 1), |gene| (gene.alleles, 2));
    let mut list = agent.values[field].json();
    for item in list.as_array_mut().into_iter().flatten().skip(copies * place).take(copies) {
        item.clone_from(&weight);
    }
    list
}

impl Network<'_> {
    fn name(&self, neuron: Neuron) -> &str {
        &self.layers[neuron.layer][neuron.index]
    }

    fn neurons(&self, layer: usize) -> impl Iterator<Item = Neuron> + use<> {
        (0..self.layers[layer].len()).map(move |index| Neuron { layer, index })
    }

    fn activity(&self, neuron: Neuron) -> Option<f64> {
        let before: usize = self.layers[..neuron.layer].iter().map(Vec::len).sum();
        self.activity.get(before + neuron.index).copied()
    }

    /// Its place among the weights. Those of its sources follow.
    fn bias_of(&self, neuron: Neuron) -> usize {
        let earlier = self.layers[..neuron.layer].windows(2).map(|pair| (pair[0].len() + 1) * pair[1].len());
        earlier.sum::<usize>() + neuron.index * (self.layers[neuron.layer - 1].len() + 1)
    }

    fn show(&self, ui: &mut Ui, chosen: &mut Neuron) {
        let rows = self.layers.iter().map(Vec::len).max().unwrap_or(1) as f32;
        let row_height = ROW_HEIGHT.min(TALLEST / rows);
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), rows * row_height), Sense::hover());
        let radius = RADIUS.min(row_height * 0.4);
        let last = self.layers.len() - 1;

        let margins =
            [0, last].map(|layer| self.name_width(ui, layer).min(area.width() * 0.36) + radius + 6.0);
        let inner = area.with_min_x(area.left() + margins[0]).with_max_x(area.right() - margins[1]);
        let center = |Neuron { layer, index }| {
            let from_middle = index as f32 + 0.5 - self.layers[layer].len() as f32 / 2.0;
            pos2(
                inner.left() + inner.width() * layer as f32 / last as f32,
                area.center().y + from_middle * row_height,
            )
        };

        self.paint_links(ui, *chosen, &center);
        for neuron in (0..=last).flat_map(|layer| self.neurons(layer)) {
            self.show_neuron(ui, neuron, center(neuron), radius, chosen);
        }
        if row_height < 12.0 {
            return;
        }
        let (painter, font) = (ui.painter_at(area), TextStyle::Small.resolve(ui.style()));
        for (layer, anchor, side) in [(0, Align2::RIGHT_CENTER, -1.0), (last, Align2::LEFT_CENTER, 1.0)] {
            for neuron in self.neurons(layer) {
                let beside = center(neuron) + vec2(side * (radius + 5.0), 0.0);
                painter.text(beside, anchor, self.name(neuron), font.clone(), theme::of(ui).text);
            }
        }
    }

    fn name_width(&self, ui: &Ui, layer: usize) -> f32 {
        let font = TextStyle::Small.resolve(ui.style());
        let width = |name: &String| {
            ui.painter().layout_no_wrap(name.clone(), font.clone(), Color32::PLACEHOLDER).size().x
        };
        self.layers[layer].iter().map(width).fold(0.0, f32::max)
    }

    /// A link is as thick as its weight, and as bright as what it carries.
    fn paint_links(&self, ui: &Ui, chosen: Neuron, center: &dyn Fn(Neuron) -> Pos2) {
        let heaviest = self.weights.iter().fold(1.0, |most, weight| weight.abs().max(most));
        let targets = (1..self.layers.len()).flat_map(|layer| self.neurons(layer));
        for target in targets.filter(|&target| self.weights.len() <= MOST_LINKS || target == chosen) {
            let weights = &self.weights[self.bias_of(target) + 1..];
            for (source, &weight) in self.neurons(target.layer - 1).zip(weights) {
                let carried = self.activity(source).map_or(0.5, |level| level.abs().min(1.0)) as f32;
                let color = signed_color(ui, weight).gamma_multiply(0.25 + 0.75 * carried);
                let width = 0.4 + 2.6 * (weight.abs() / heaviest) as f32;
                ui.painter().line_segment([center(source), center(target)], Stroke::new(width, color));
            }
        }
    }

    fn show_neuron(&self, ui: &Ui, neuron: Neuron, center: Pos2, radius: f32, chosen: &mut Neuron) {
        let (palette, name) = (theme::of(ui), self.name(neuron));
        let level = self.activity(neuron).unwrap_or(0.0);
        let sense = if neuron.layer == 0 { Sense::hover() } else { Sense::click() };
        let area = Rect::from_center_size(center, vec2(2.4 * radius, 2.4 * radius));
        let response =
            labelled(ui.interact(area, ui.scope_id().with(neuron), sense), &format!("Neuron {name}"));
        let response = response.on_hover_text(format!("{name}: {}", text::rounded(level)));
        if response.clicked() {
            *chosen = neuron;
        }

        let fill = palette.raised.lerp_to_gamma(signed_color(ui, level), level.abs().min(1.0) as f32);
        ui.painter().circle(center, radius, fill, Stroke::new(1.0, palette.weak));
        if *chosen == neuron || response.has_focus() {
            ui.painter().circle_stroke(center, radius + 2.5, Stroke::new(1.5, palette.strong));
        }
    }
}

/// Blue above zero, and vermilion below.
fn signed_color(ui: &Ui, number: f64) -> Color32 {
    if number < 0.0 { theme::of(ui).error } else { theme::of(ui).accent }
}
