//! Which control suits each value of a scenario.

use eframe::egui::Ui;
use faunarium::model::{Field, Model};
use serde_json::{Value as Json, json};

use super::choices::{look_color, start_among_choices};
use super::conditions::{conditions, order};
use super::controls::{AXES, color, colors, items, list, name, number, numbers, plain, region};
use super::distribution::distribution;
use super::edges::edges;
use super::names;
use super::phases::phases;
use super::schema::SchemaNode;
use super::words::in_words;
use crate::widgets::{Constraints, picker, text_field};

const MAX_LISTED: usize = 24;
const SPANS: [&str; 7] = ["1 minute", "1 hour", "6 hours", "1 day", "1 week", "1 month", "1 year"];

pub struct Entry<'a> {
    pub model: &'a Model,
    pub path: &'a [&'a str],
    pub value: &'a Json,
    pub schema: &'a SchemaNode,
}

impl Entry<'_> {
    fn is_drawn(&self) -> bool {
        self.schema.keys().contains(&"uniform") && (self.value.is_number() || self.value.is_object())
    }

    fn field_with_choices(&self) -> Option<&Field> {
        names::started_field(self.model, self.path).filter(|field| !names::choices_of(field).is_empty())
    }

    /// Whether its control needs a line of its own. A map that has such a control is no section.
    pub fn is_wide(&self) -> bool {
        let is_list = self.value.is_array() && !self.is_list_of_maps();
        let is_known = matches!(
            self.path,
            ["order" | "stop" | "phases"] | ["metrics", _, "where"] | ["layers", _, "colors"]
        );
        is_list || is_known || self.field_with_choices().is_some() || self.is_drawn() || self.is_region()
    }

    /// A named one has keys of its own besides, so it is a section.
    fn is_region(&self) -> bool {
        self.schema.keys().contains(&"center") && self.path[0] != "regions"
    }

    pub fn is_list_of_maps(&self) -> bool {
        self.value
            .as_array()
            .is_some_and(|items| self.schema.item().is_map() && items.iter().all(Json::is_object))
    }

    pub fn edit(&self, ui: &mut Ui) -> Option<Json> {
        let Self { model, path, value, schema } = *self;
        let label = &path.join(".");
        let choices = schema.choices();
        match (path, value) {
            (["world", "size"], Json::Array(_)) => {
                let constraints =
                    Constraints { min: 1.0, whole: model.space.is_board(), ..Constraints::NONE };
                numbers(ui, label, value, &["wide", "high", "deep"], constraints)
            }
            (
                [.., "at" | "vel"] | ["regions", _, "from" | "to" | "center"] | ["world", "corner"],
                Json::Array(_),
            ) => numbers(ui, label, value, &AXES, Constraints::NONE),
            (["phases"], _) => phases(ui, label, value, model),
            (["calendar", "tick"], _) => {
                name(ui, label, value, SPANS.map(|span| (span.into(), span.into())).into())
            }
            // Each is a tick, or with a calendar, a date or a span.
            (["events", _, "at" | "every" | "until"], _) if model.calendar.is_some() => {
                let typed =
                    text_field(ui, label, &value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
                Some(typed.trim().parse::<u64>().map_or_else(|_| typed.trim().into(), Json::from))
            }
            (["species", name, "look", "color"], _) => look_color(ui, label, value, model, name),
            (["window", "ground"] | ["networks" | "regions", _, "color"], _) => color(ui, label, value),
            _ if let Some(field) = self.field_with_choices() => start_among_choices(ui, label, value, field),
            (["layers", _, "colors"], _) => colors(ui, label, value),
            (["order"], _) => order(ui, label, value, model),
            (["window", "plots"], _) => shared_plots(ui, label, value, model),
            (["world", "edges"], _) => edges(ui, label, value, &choices, &model.space),
            (["world", "neighbors"], _) => {
                let mut count = value.as_u64().unwrap_or(8);
                picker(ui, label, &mut count, [4, 8].map(|count| (count, count.to_string())))
                    .then(|| count.into())
            }
            (["events", _, "kill", _], _) => {
                let mut is_all = value == "all";
                let count = (!is_all).then(|| number(ui, label, value, counting())).flatten();
                ui.checkbox(&mut is_all, "all")
                    .changed()
                    .then(|| if is_all { "all".into() } else { json!(10) })
                    .or(count)
            }
            (["events", _, "spawn", _], _) => number(ui, label, value, counting()),
            // Every digit of a seed counts.
            ([.., "seed"], _) => {
                text_field(ui, label, &value.to_string())?.trim().parse::<u64>().ok().map(Json::from)
            }
            _ if let Some(names) = names::for_test(model, path) => {
                conditions(ui, label, value, &names, model)
            }
            (_, Json::String(_)) if let Some(names) = names::for_value(model, path) => {
                name(ui, label, value, names)
            }
            _ if self.is_region() => region(ui, label, value, &model.space, &model.regions),
            _ if self.is_drawn() => distribution(ui, label, value),
            _ if !choices.is_empty() => name(
                ui,
                label,
                value,
                choices.into_iter().map(|choice| (choice.to_owned(), in_words(choice))).collect(),
            ),
            (_, Json::Number(_)) if schema.allows("integer") => number(ui, label, value, counting()),
            (_, Json::Array(rows))
                if rows.len() > MAX_LISTED || rows.iter().any(|row| row.is_array() || row.is_object()) =>
            {
                ui.weak(faunarium::text::counted(rows.len() as u64, "row"));
                None
            }
            _ => plain(ui, label, value),
        }
    }
}

fn counting() -> Constraints<'static> {
    Constraints { whole: true, min: 0.0, ..Constraints::NONE }
}

fn shared_plots(ui: &mut Ui, label: &str, value: &Json, model: &Model) -> Option<Json> {
    let further = |_: &[Json]| model.metrics.first().into_iter().cloned().collect();
    list(ui, label, value, "plot", further, |ui, _, plot| {
        let mut edited = None;
        for (metric, words) in names::metrics(model) {
            let mut members = items(plot);
            let was_in = members.iter().any(|member| *member == metric);
            if ui.selectable_label(was_in, words).clicked() {
                members.retain(|member| *member != metric);
                members.extend((!was_in).then(|| metric.into()));
                edited = Some(members.into());
            }
        }
        edited
    })
}
