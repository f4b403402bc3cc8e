//! The records of a list or a map, each with a row for every part.

use eframe::egui::{CollapsingHeader, Ui};
use faunarium::model::Field;
use faunarium::yaml::flow;
use faunarium::{Command, Value, text};
use serde_json::Value as Json;

use crate::context::{Change, PanelContext};
use crate::widgets::{Constraints, hint, row, value_editor};

/// Those of a longer list start folded.
const MOST_UNFOLDED: usize = 3;
const MOST_SHOWN: usize = 50;

/// One item of a list or a map.
struct Item<'a> {
    /// As a command names it.
    key: String,
    title: String,
    value: &'a Value,
}

pub fn holds_records(value: &Value) -> bool {
    let is_record = |item: &Value| matches!(item, Value::Map(_));
    match value {
        Value::List(items) => items.iter().any(is_record),
        Value::Map(entries) => entries.iter().any(|(_, item)| is_record(item)),
        _ => false,
    }
}

pub fn count(value: &Value) -> usize {
    match value {
        Value::List(items) => items.len(),
        Value::Map(entries) => entries.len(),
        _ => 0,
    }
}

fn items(value: &Value) -> Vec<Item<'_>> {
    let item = |key: &Value, value| Item {
        key: match key {
            Value::Text(text) => Json::from(text.as_str()).to_string(),
            other => brief(other),
        },
        title: brief(key),
        value,
    };
    match value {
        Value::List(items) => (1..)
            .zip(items)
            .take(MOST_SHOWN)
            .map(|(place, value)| item(&Value::Number(f64::from(place)), value))
            .collect(),
        Value::Map(entries) => entries.iter().take(MOST_SHOWN).map(|(key, value)| item(key, value)).collect(),
        _ => Vec::new(),
    }
}

fn brief(value: &Value) -> String {
    match value {
        Value::Agent(id) => format!("#{id}"),
        other => other.to_string(),
    }
}

/// A record on one line.
fn summary(value: &Value) -> String {
    match value {
        Value::Number(number) => text::rounded(*number),
        Value::Vec(parts) => {
            let shown = parts[..if parts[2] == 0.0 { 2 } else { 3 }].iter().map(|&part| text::rounded(part));
            format!("({})", shown.collect::<Vec<_>>().join(", "))
        }
        Value::Map(parts) => parts
            .iter()
            .map(|(name, part)| format!("{name} {}", summary(part)))
            .collect::<Vec<_>>()
            .join(", "),
        other => brief(other),
    }
}

pub fn show_records(ui: &mut Ui, context: &mut PanelContext<'_>, id: u64, field: &Field, value: &Value) {
    let total = count(value);
    ui.indent(&field.name, |ui| {
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Truncate);
        for item in items(value) {
            let title = format!("{}: {}", item.title, summary(item.value));
            let Value::Map(parts) = item.value else {
                ui.label(title);
                continue;
            };
            let header = CollapsingHeader::new(title).id_salt((&field.name, &item.key));
            header.default_open(total <= MOST_UNFOLDED).show(ui, |ui| {
                for (name, part) in parts {
                    let path = format!("{}[{}].{name}", field.name, item.key);
                    ui.push_id(&path, |ui| show_part(ui, context, id, &path, &name.to_string(), part));
                }
            });
        }
        if total > MOST_SHOWN {
            hint(ui, &format!("and {} more", text::grouped((total - MOST_SHOWN) as u64)));
        }
    });
}

fn show_part(ui: &mut Ui, context: &mut PanelContext<'_>, id: u64, path: &str, name: &str, part: &Value) {
    if let &Value::Agent(other) = part {
        if row(ui, name, None, |ui| ui.link(brief(part)).clicked()) {
            context.state.select(vec![other]);
        }
        return;
    }
    let constraints = Constraints { dimensions: context.view.model.space.dimensions(), ..Constraints::NONE };
    let editor = |ui: &mut Ui| value_editor(ui, path, part, constraints, context.is_caught_up);
    let edited = ui.add_enabled_ui(!context.state.is_for_class, |ui| row(ui, name, None, editor)).inner;
    if let Some(edited) = edited {
        let command = Command::Edit { id, field: path.to_owned(), value: flow(&edited) };
        context.edit(format!("Set {path}"), Change::World(vec![command]));
    }
}
