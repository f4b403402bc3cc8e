//! What a sweep varies. It becomes the text of an experiment's file.

use eframe::egui::{DragValue, Ui};
use faunarium::internal::{Param, Setting, Value, flow};
use serde_json::{Value as Json, json};

use crate::context::View;
use crate::widgets::{Control, Icon, hint, picker, row};

/// About this many rows of each run's series.
const SERIES_ROWS: u64 = 50;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Grid,
    Latin,
    Sobol,
}

struct Varied {
    path: String,
    /// Every one is tried. With none, it is a number.
    choices: Vec<Json>,
    ends: [f64; 2],
    steps: u64,
    is_whole: bool,
}

pub struct Form {
    varied: Vec<Varied>,
    kind: Kind,
    samples: u64,
    replicates: u64,
    ticks: u64,
}

impl Default for Form {
    fn default() -> Self {
        Self { varied: Vec::new(), kind: Kind::Grid, samples: 64, replicates: 5, ticks: 100 }
    }
}

impl Varied {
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
        let blueprint = &view.model.blueprint;
        let setting = |(path, setting): (String, Setting)| {
            let rate = Param {
                min: 0.0,
                max: if matches!(setting, Setting::Regrow(_)) { f64::INFINITY } else { 1.0 },
                ..Param::new("", Value::Nil)
            };
            let param = match setting {
                Setting::World(index) => &blueprint.params[index],
                Setting::Species(species, index) => &blueprint.species[species].params[index],
                _ => &rate,
            };
            let value = view.settings.get(setting);
            let choices: Vec<Json> = match (&value, param.labels.is_empty()) {
                (Value::Boolean(_), _) => vec![false.into(), true.into()],
                (_, true) => param.choices.iter().map(Value::json).collect(),
                (_, false) => param.labels.iter().map(|label| label.as_str().into()).collect(),
            };
            let number = value.number().or((!choices.is_empty()).then_some(0.0))?;
            Some(Self { choices, ..Self::number(path, number, [param.min, param.max], false) })
        };
        let count = |(species, placement): (&faunarium::internal::Species, usize)| {
            Self::number(
                format!("species.{}.count", species.name),
                placement as f64,
                [0.0, f64::INFINITY],
                true,
            )
        };
        let counts = blueprint
            .species
            .iter()
            .zip(blueprint.placements.iter().map(|placement| placement.count))
            .map(count);
        Setting::all(blueprint).into_iter().filter_map(setting).chain(counts).collect()
    }

    fn as_json(&self, kind: Kind) -> Json {
        let [from, to] = self.ends.map(|end| Value::Number(end).json());
        let step =
            |step: u64| self.ends[0] + (self.ends[1] - self.ends[0]) * step as f64 / (self.steps - 1) as f64;
        match kind {
            _ if !self.choices.is_empty() => self.choices.clone().into(),
            Kind::Grid if self.is_whole => (0..self.steps).map(|index| step(index).round() as u64).collect(),
            Kind::Grid => json!({ "from": from, "to": to, "count": self.steps }),
            Kind::Latin | Kind::Sobol => json!({ "from": from, "to": to }),
        }
    }

    /// Says whether it is to be removed.
    fn show(&mut self, ui: &mut Ui, kind: Kind) -> bool {
        let is_removed = ui
            .horizontal(|ui| {
                (
                    Control::new("Do not vary it", Icon::Close).small().show(ui),
                    ui.add(eframe::egui::Label::new(&self.path).truncate()),
                )
                    .0
            })
            .inner;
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
                labelled(ui, &format!("{} {name}", self.path), field);
            }
            (kind == Kind::Grid).then(|| {
                labelled(
                    ui,
                    &format!("{} values", self.path),
                    DragValue::new(&mut self.steps).range(2..=1000).speed(0.1).suffix(" values"),
                )
            });
        });
        is_removed
    }
}

fn labelled(ui: &mut Ui, label: &str, field: DragValue<'_>) {
    let id = ui.add(field.update_while_editing(false)).id;
    ui.ctx().accesskit_node_builder(id, |node| node.set_label(label));
}

impl Form {
    fn spans(&self) -> u64 {
        self.varied.iter().filter(|varied| varied.choices.is_empty() && self.kind != Kind::Grid).count()
            as u64
    }

    pub fn runs(&self) -> u64 {
        let levels = |varied: &Varied| {
            if !varied.choices.is_empty() {
                varied.choices.len() as u64
            } else if self.kind == Kind::Grid {
                varied.steps
            } else {
                1
            }
        };
        let sampled = if self.spans() == 0 {
            1
        } else {
            self.samples * if self.kind == Kind::Sobol { self.spans() + 2 } else { 1 }
        };
        self.varied.iter().map(levels).fold(sampled * self.replicates, u64::saturating_mul)
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View) {
        if self.varied.is_empty() {
            hint(ui, "Run this model many times over, and see what a value does to it.");
        }
        self.varied.retain_mut(|varied| !varied.show(ui, self.kind));
        ui.menu_button("Vary a value…", |ui| {
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
            eframe::egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                let unused = Varied::offered(view)
                    .into_iter()
                    .filter(|offered| self.varied.iter().all(|varied| varied.path != offered.path));
                let chosen: Vec<Varied> =
                    unused.filter(|offered| ui.button(&offered.path).clicked()).collect();
                self.varied.extend(chosen);
            });
        });
        let kinds = [
            (Kind::Grid, "Every combination"),
            (Kind::Latin, "Latin hypercube"),
            (Kind::Sobol, "Sobol indices"),
        ];
        row(ui, "Design", None, |ui| {
            picker(ui, "Design", &mut self.kind, kinds.map(|(kind, name)| (kind, name.to_owned())))
        });
        let numbers = [
            ("Samples", &mut self.samples, 2..=65_536),
            ("Replicates", &mut self.replicates, 1..=100_000),
            ("Ticks", &mut self.ticks, 1..=100_000_000),
        ];
        for (name, value, range) in numbers.into_iter().skip(usize::from(self.kind == Kind::Grid)) {
            row(ui, name, None, |ui| labelled(ui, name, DragValue::new(value).range(range).speed(0.3)));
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
        let edits = view.settings.edits.iter().filter(|(path, value)| {
            self.varied.iter().all(|varied| varied.path != **path)
                && !view.model.blueprint.has_event_that_sets(path, value)
        });
        let sample = (self.spans() > 0)
            .then(|| (if self.kind == Kind::Sobol { "sobol" } else { "latin" }, self.samples.into()));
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
                self.varied.iter().map(|varied| (varied.path.as_str(), varied.as_json(self.kind))).collect(),
            ),
            section("sample", sample.into_iter().collect()),
        ]
        .concat()
    }
}
