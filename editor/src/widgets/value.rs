//! Editing any value that a field, a gene or a parameter can hold.

use eframe::egui::{
    Color32, DragValue, Id, Label, RichText, Slider, SliderClamping, TextEdit, TextStyle, Ui,
};
use faunarium::model::{Domain, Field};
use faunarium::yaml::flow;
use faunarium::{Source, Value, text, yaml};
use serde_json::Value as Json;

use super::layout::labelled;
use super::picker::picker;

const NUMBER_WIDTH: f32 = 62.0;

/// What a value may be.
#[derive(Clone, Copy)]
pub struct Constraints<'a> {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    pub choices: &'a [Value],
    pub labels: &'a [String],
    /// For a list: a name for each item, or none.
    pub item_names: &'a [String],
    /// For a vec: how many of its parts are always on show.
    pub dimensions: usize,
}

impl<'a> Constraints<'a> {
    pub const NONE: Self = Self {
        min: f64::NEG_INFINITY,
        max: f64::INFINITY,
        whole: false,
        choices: &[],
        labels: &[],
        item_names: &[],
        dimensions: 2,
    };

    pub fn of(domain: &'a Domain) -> Self {
        Self {
            min: domain.min,
            max: domain.max,
            whole: domain.whole,
            choices: &domain.choices,
            labels: &domain.labels,
            item_names: &[],
            dimensions: 2,
        }
    }

    pub fn of_field(field: &'a Field) -> Self {
        Self { item_names: &field.item_names, ..Self::of(&field.domain) }
    }
}

/// Shows a value, and gives a new one as a scenario would hold it. `name` labels it for screen readers.
///
/// Until the simulation `is_caught_up`, it goes on showing what the user chose.
pub fn value_editor(
    ui: &mut Ui,
    name: &str,
    value: &Value,
    constraints: Constraints<'_>,
    is_caught_up: bool,
) -> Option<Json> {
    let id = ui.scope_id().with("chosen");
    let is_settled = is_caught_up && ui.ctx().dragged_id().is_none();
    let chosen = ui.data_mut(|data| {
        if is_settled {
            data.remove::<Value>(id);
        }
        data.get_temp::<Value>(id)
    });
    let edited = match chosen.unwrap_or_else(|| value.clone()) {
        Value::Boolean(mut truth) => {
            labelled(ui.checkbox(&mut truth, ""), name).changed().then_some(Value::Boolean(truth))
        }
        mut value if !constraints.choices.is_empty() => {
            let text = |(index, choice): (usize, &Value)| {
                (choice.clone(), constraints.labels.get(index).cloned().unwrap_or_else(|| choice.to_string()))
            };
            picker(ui, name, &mut value, constraints.choices.iter().enumerate().map(text)).then_some(value)
        }
        Value::Number(number) => number_editor(ui, name, number, constraints).map(Value::Number),
        Value::Vec(parts) => {
            let shown = if parts[2] == 0.0 { constraints.dimensions } else { 3 };
            list_editor(ui, name, &parts.map(Value::Number)[..shown], constraints)
        }
        Value::Text(text) => text_field(ui, name, &text).map(Value::Text),
        Value::List(items)
            if !items.is_empty() && items.iter().all(|item| item.number().is_some()) && items.len() <= 64 =>
        {
            list_editor(ui, name, &items, constraints)
        }
        other => {
            let typed = text_field(ui, name, &flow(&short(other.json())))?;
            let source = Source { name: name.into(), text: typed };
            return Some(yaml::read(&source).unwrap_or(source.text.into()));
        }
    }?;
    ui.data_mut(|data| data.insert_temp(id, edited.clone()));
    let label = constraints
        .choices
        .iter()
        .position(|choice| *choice == edited)
        .and_then(|index| constraints.labels.get(index));
    Some(label.map_or(edited.json(), |label| label.as_str().into()))
}

/// Cuts the numbers of a vec or a list to what is worth reading.
fn short(value: Json) -> Json {
    match value {
        Json::Array(items) => items.into_iter().map(short).collect(),
        Json::Number(number) => Value::Number(significant(number.as_f64().unwrap_or(0.0), 5)).json(),
        other => other,
    }
}

fn significant(number: f64, digits: usize) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.*e}", digits - 1).parse().unwrap_or(number) }
}

fn number_editor(ui: &mut Ui, name: &str, before: f64, constraints: Constraints<'_>) -> Option<f64> {
    let mut number = before;
    let span = constraints.max - constraints.min;
    let room = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let mut is_dragged = false;
    if span.is_finite() && room > 30.0 {
        ui.spacing_mut().slider_width = room.min(260.0);
        let slider = Slider::new(&mut number, constraints.min..=constraints.max)
            .show_value(false)
            .logarithmic(span >= 5000.0 && constraints.min >= 0.0)
            .smallest_positive(1.0)
            .clamping(SliderClamping::Edits);
        is_dragged |= labelled(ui.add(slider), &format!("{name} slider")).changed();
    }
    let field = labelled(
        ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], number_field(&mut number, constraints)),
        name,
    );
    // A range of whole numbers is most likely meant for whole numbers, but typing may say otherwise.
    let looks_whole =
        [constraints.min, constraints.max].iter().all(|end| !end.is_finite() || end.fract() == 0.0)
            && span > 2.0
            && before.fract() == 0.0;
    if constraints.whole || (looks_whole && (is_dragged || field.dragged())) {
        number = number.round();
    } else if is_dragged || field.dragged() {
        number = significant(number, 3).clamp(constraints.min, constraints.max);
    }
    Some(number).filter(|&number| (is_dragged || field.changed()) && number != before && number.is_finite())
}

fn number_field<'a>(number: &'a mut f64, constraints: Constraints<'_>) -> DragValue<'a> {
    let span = constraints.max - constraints.min;
    let speed = if span.is_finite() {
        span / 200.0
    } else if number.fract() == 0.0 {
        (number.abs() / 100.0).max(0.2)
    } else {
        number.abs() / 100.0
    };
    DragValue::new(number)
        .range(constraints.min..=constraints.max)
        .clamp_existing_to_range(false)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|number, _| text::number(significant(number, 4)))
        .custom_parser(|text| text.trim().replace('−', "-").parse().ok())
}

fn list_editor(ui: &mut Ui, name: &str, items: &[Value], constraints: Constraints<'_>) -> Option<Value> {
    if !constraints.item_names.is_empty() {
        return named_items_editor(ui, name, items, constraints);
    }
    let mut edited = None;
    // The parts of a vec stay on one line.
    let least = if items.len() <= 3 { items.len() } else { 1 };
    let per_line = (((ui.available_width() + 3.0) / (NUMBER_WIDTH + 11.0)) as usize).max(least);
    let width = ((ui.available_width() + 3.0) / per_line as f32 - 3.0).min(NUMBER_WIDTH + 8.0);
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = [3.0, 3.0].into();
        for first in (0..items.len()).step_by(per_line) {
            ui.horizontal(|ui| {
                for (index, item) in items.iter().enumerate().skip(first).take(per_line) {
                    let mut number = significant(item.number().unwrap_or(0.0), 3);
                    let label = format!("{name}[{}]", index + 1);
                    let field = {
                        let prefix = if items.len() > 3 { format!("{}: ", index + 1) } else { String::new() };
                        ui.add_sized(
                            [width, 20.0],
                            number_field(&mut number, constraints)
                                .prefix(RichText::new(prefix).small().weak()),
                        )
                    };
                    if labelled(field, &label).on_hover_text(label).changed() {
                        let number = if constraints.whole { number.round() } else { significant(number, 4) };
                        edited.get_or_insert_with(|| items.to_vec())[index] = Value::Number(number);
                    }
                }
            });
        }
    });
    edited.map(Value::List)
}

/// A row for each item, with the sliders in line.
fn named_items_editor(
    ui: &mut Ui,
    name: &str,
    items: &[Value],
    constraints: Constraints<'_>,
) -> Option<Value> {
    let font = TextStyle::Small.resolve(ui.style());
    let width = |text: &String| {
        ui.painter().layout_no_wrap(text.clone(), font.clone(), Color32::PLACEHOLDER).size().x
    };
    let widest =
        constraints.item_names.iter().map(width).fold(0.0, f32::max).min(ui.available_width() - 76.0);
    let mut edited = None;
    for (index, (item, item_name)) in items.iter().zip(constraints.item_names).enumerate() {
        let line = ui.horizontal(|ui| {
            ui.allocate_ui([widest + 1.0, ui.spacing().interact_size.y].into(), |ui| {
                ui.set_min_width(widest + 1.0);
                ui.add(Label::new(RichText::new(item_name).small()).truncate());
            });
            number_editor(ui, &format!("{name}[{}]", index + 1), item.number().unwrap_or(0.0), constraints)
        });
        if let Some(number) = line.inner {
            edited.get_or_insert_with(|| items.to_vec())[index] = Value::Number(number);
        }
    }
    edited.map(Value::List)
}

/// Text that is handed over only when the user has finished with it.
pub fn text_field(ui: &mut Ui, name: &str, text: &str) -> Option<String> {
    let id: Id = ui.scope_id().with(("text", name));
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let editor = if text.contains('\n') {
        TextEdit::multiline(&mut typed).code_editor()
    } else {
        TextEdit::singleline(&mut typed)
    };
    let response = labelled(ui.add(editor.id(id).desired_width(ui.available_width())), name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let was_dropped = ui.input(|input| input.key_pressed(eframe::egui::Key::Escape));
    (typed != text && !was_dropped).then_some(typed)
}
