//! What a sweep varies. It becomes the text of an experiment's file.

use eframe::egui::{DragValue, Ui};
use faunarium::Value;
use faunarium::model::{Param, Species};
use faunarium::yaml::flow;
use serde_json::{Value as Json, json};

use crate::context::View;
use crate::panels::labels::setting_label;
use crate::widgets::{Control, Icon, hint, labelled, picker, row};

/// About this many rows of each run's series.
const SERIES_ROWS: u64 = 50;

#[derive(Clone, Copy, PartialEq)]
enum Sampling {
    Grid,
    Latin,
    Sobol,
}

struct Factor {
    path: String,
    /// Every one is tried. With none, it is a number.
    choices: Vec<Json>,
    ends: [f64; 2],
    steps: u64,
    is_whole: bool,
}

pub struct SweepForm {
    factors: Vec<Factor>,
    sampling: Sampling,
    samples: u64,
    replicates: u64,
    ticks: u64,
}

impl Default for SweepForm {
    fn default() -> Self {
        Self { factors: Vec::new(), sampling: Sampling::Grid, samples: 64, replicates: 5, ticks: 100 }
    }
}

impl Factor {
    fn number(path: String, value: f64, [min, max]: [f64; 2], is_whole: bool) -> Self {
        let ends = if (max - min).is_finite() {
            [min, max]
        } else {
            [(value / 2.0).min(value * 1.5).max(min), (value * 1.5).max(value / 2.0).max(1e-9).min(max)]
        };
        Self {
            path,
            choices: Vec::new(),
            ends: ends.map(|end| if is_whole { end.ceil() } else { end }),
            steps: 5,
            is_whole,
        }
    }

    /// Each parameter, rate and head count, around what it is now.
    fn offered(view: &View) -> Vec<Self> {
        let params = view.model.all_params().filter_map(|param| Self::of_param(param, view.value_of(param)));
        params.chain(view.model.species.iter().map(Self::of_count)).collect()
    }

    /// None unless it is a number or has choices.
    fn of_param(param: &Param, value: &Value) -> Option<Self> {
        let domain = &param.domain;
        let choices: Vec<Json> = match value {
            Value::Boolean(_) => vec![false.into(), true.into()],
            _ if domain.labels.is_empty() => domain.choices.iter().map(Value::json).collect(),
            _ => domain.labels.iter().map(|label| label.as_str().into()).collect(),
        };
        let number = value.number().or((!choices.is_empty()).then_some(0.0))?;
        // A layer's `regrow` may be negative, but seldom is.
        let min = if param.path.starts_with("layers.") { 0.0 } else { domain.min };
        Some(Self { choices, ..Self::number(param.path.clone(), number, [min, domain.max], false) })
    }

    fn of_count(species: &Species) -> Self {
        let path = format!("species.{}.count", species.name);
        Self::number(path, species.count as f64, [0.0, f64::INFINITY], true)
    }

    fn as_json(&self, sampling: Sampling) -> Json {
        let [from, to] = self.ends.map(|end| Value::Number(end).json());
        let step =
            |step: u64| self.ends[0] + (self.ends[1] - self.ends[0]) * step as f64 / (self.steps - 1) as f64;
        match sampling {
            _ if !self.choices.is_empty() => self.choices.clone().into(),
            Sampling::Grid if self.is_whole => {
                (0..self.steps).map(|index| step(index).round() as u64).collect()
            }
            Sampling::Grid => json!({ "from": from, "to": to, "count": self.steps }),
            Sampling::Latin | Sampling::Sobol => json!({ "from": from, "to": to }),
        }
    }

    /// Says whether it is to be removed.
    fn show(&mut self, ui: &mut Ui, view: &View, sampling: Sampling) -> bool {
        let heading = ui.horizontal(|ui| {
            let is_removed = Control::new("Do not vary it", Icon::Close).small().show(ui);
            ui.add(eframe::egui::Label::new(setting_label(&view.model, &self.path)).truncate());
            is_removed
        });
        ui.horizontal_wrapped(|ui| {
            ui.add_space(28.0);
            if !self.choices.is_empty() {
                return hint(ui, &flow(&self.choices.clone().into()));
            }
            let speed = (self.ends[1] - self.ends[0]).abs().max(1e-3) / 100.0;
            for (end, name) in self.ends.iter_mut().zip(["from", "to"]) {
                let field = DragValue::new(end)
                    .speed(speed)
                    .max_decimals(if self.is_whole { 0 } else { 6 })
                    .prefix(format!("{name} "));
                add_number(ui, &format!("{} {name}", self.path), field);
            }
            if sampling == Sampling::Grid {
                add_number(
                    ui,
                    &format!("{} values", self.path),
                    DragValue::new(&mut self.steps).range(2..=1000).speed(0.1).suffix(" values"),
                );
            }
        });
        heading.inner
    }
}

fn add_number(ui: &mut Ui, label: &str, field: DragValue<'_>) {
    labelled(ui.add(field.update_while_editing(false)), label);
}

impl SweepForm {
    fn sampled_factors(&self) -> u64 {
        self.factors
            .iter()
            .filter(|factor| factor.choices.is_empty() && self.sampling != Sampling::Grid)
            .count() as u64
    }

    pub fn runs(&self) -> u64 {
        let levels = |factor: &Factor| {
            if !factor.choices.is_empty() {
                factor.choices.len() as u64
            } else if self.sampling == Sampling::Grid {
                factor.steps
            } else {
                1
            }
        };
        let sampled = if self.sampled_factors() == 0 {
            1
        } else {
            self.samples * if self.sampling == Sampling::Sobol { self.sampled_factors() + 2 } else { 1 }
        };
        self.factors.iter().map(levels).fold(sampled * self.replicates, u64::saturating_mul)
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View) {
        if self.factors.is_empty() {
            hint(ui, "Run this model many times over, and see what a value does to it.");
        }
        self.factors.retain_mut(|factor| !factor.show(ui, view, self.sampling));
        ui.menu_button("Vary a value…", |ui| {
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
            eframe::egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                let unused = Factor::offered(view)
                    .into_iter()
                    .filter(|offered| self.factors.iter().all(|factor| factor.path != offered.path));
                let is_chosen = |offered: &Factor| {
                    labelled(ui.button(setting_label(&view.model, &offered.path)), &offered.path).clicked()
                };
                let chosen: Vec<Factor> = unused.filter(is_chosen).collect();
                self.factors.extend(chosen);
            });
        });
        let samplings = [
            (Sampling::Grid, "Every combination"),
            (Sampling::Latin, "Latin hypercube"),
            (Sampling::Sobol, "Sobol indices"),
        ];
        row(ui, "Design", None, |ui| {
            picker(
                ui,
                "Design",
                &mut self.sampling,
                samplings.map(|(sampling, name)| (sampling, name.to_owned())),
            )
        });
        let numbers = [
            ("Samples", &mut self.samples, 2..=65_536),
            ("Replicates", &mut self.replicates, 1..=100_000),
            ("Ticks", &mut self.ticks, 1..=100_000_000),
        ];
        for (name, value, range) in numbers.into_iter().skip(usize::from(self.sampling == Sampling::Grid)) {
            row(ui, name, None, |ui| add_number(ui, name, DragValue::new(value).range(range).speed(0.3)));
        }
    }

    /// What the user has set while running holds in every run too. Events come in their own time.
    pub fn as_text(&self, scenario: &str, view: &View) -> String {
        let section = |name: &str, entries: Vec<(&str, Json)>| {
            let lines: String = entries
                .iter()
                .map(|(path, value)| format!("  {}: {}\n", flow(&(*path).into()), flow(value)))
                .collect();
            if lines.is_empty() { lines } else { format!("{name}:\n{lines}") }
        };
        let is_varied = |path: &str| self.factors.iter().any(|factor| factor.path == path);
        let edited = view.edited_params.iter().filter(|path| !is_varied(path));
        let edits = edited.filter_map(|path| view.params.get_key_value(path));
        let sample = (self.sampled_factors() > 0)
            .then(|| (if self.sampling == Sampling::Sobol { "sobol" } else { "latin" }, self.samples.into()));
        [
            format!(
                "scenario: {}\nticks: {}\nreplicates: {}\nseries: {}\n",
                flow(&scenario.into()),
                self.ticks,
                self.replicates,
                self.ticks.div_ceil(SERIES_ROWS)
            ),
            section("set", edits.map(|(path, value)| (path.as_str(), value.json())).collect()),
            section(
                "vary",
                self.factors
                    .iter()
                    .map(|factor| (factor.path.as_str(), factor.as_json(self.sampling)))
                    .collect(),
            ),
            section("sample", sample.into_iter().collect()),
        ]
        .concat()
    }
}
