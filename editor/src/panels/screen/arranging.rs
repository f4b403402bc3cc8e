//! Picking and ordering what a class sees, and the tools that it may use.

use eframe::egui::{Frame, Label, RichText, ScrollArea, Sides, Ui};
use faunarium::Value;
use faunarium::model::{ClassTool, Model, ScreenItem, ScreenPart};
use serde_json::{Value as Json, json};

use super::items::{count_end, round_end, usual_label};
use crate::context::{Action, Change, PanelContext};
use crate::panels::labels::param_label;
use crate::theme;
use crate::widgets::{
    Constraints, Control, Icon, caption, hint, labelled, row, section, text_field, value_editor,
};

const KINDS: [(&str, &str); 6] = [
    ("text", "Text"),
    ("slider", "Slider"),
    ("switch", "Switch"),
    ("button", "Button"),
    ("readout", "Readout"),
    ("plot", "Plot"),
];
const TOOLS: [(ClassTool, &str, &str); 8] = [
    (ClassTool::Select, "select", "Look at an organism"),
    (ClassTool::Move, "move", "Move organisms"),
    (ClassTool::Spawn, "spawn", "Add organisms"),
    (ClassTool::Erase, "erase", "Remove organisms"),
    (ClassTool::Paint, "paint", "Paint layers"),
    (ClassTool::Link, "link", "Link organisms"),
    (ClassTool::Rewind, "rewind", "Go back in time"),
    (ClassTool::Editor, "editor", "Open the whole editor"),
];

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let tree = context.state.documents.tree();
    let Ok(tree) = &*tree else {
        return hint(ui, "The screen can be arranged once the scenario's text is mended.");
    };
    let written = tree["window"]["screen"].as_array().cloned().unwrap_or_default();

    caption(ui, "Add to the screen");
    for kinds in KINDS.chunks(3) {
        ui.columns(3, |cells| {
            for (ui, &(kind, name)) in cells.iter_mut().zip(kinds) {
                show_adder(ui, context, kind, name, &written);
            }
        });
    }
    ui.add_space(4.0);
    for (index, item) in written.iter().enumerate() {
        let frame =
            Frame::new().stroke((1.0, theme::of(ui).rule)).corner_radius(theme::RADIUS).inner_margin(8);
        ui.push_id(index, |ui| frame.show(ui, |ui| show_item(ui, context, &written, index, item)));
    }

    section(ui, "A class may");
    let allowed = &context.view.model.window.tools;
    for (tool, _, words) in TOOLS {
        if ui.checkbox(&mut allowed.contains(&tool), words).changed() {
            let kept = TOOLS.iter().filter(|(other, ..)| allowed.contains(other) != (*other == tool));
            context.edit(
                "Set the class's tools",
                Change::at(&["window", "tools"], Some(kept.map(|tool| tool.1).collect())),
            );
        }
    }
}

/// What an item of this kind could be for, each with what the scenario would hold.
fn offers(model: &Model, kind: &str) -> Vec<(String, Json)> {
    let metrics = || {
        model
            .metrics
            .iter()
            .zip(&model.metric_labels)
            .map(|(name, (label, _))| (label.clone(), json!({ kind: name })))
    };
    let params = |is_slider: bool| {
        let suits = model.all_params().filter(move |param| {
            (param.default.number().is_some() && param.domain.choices.is_empty()) == is_slider
        });
        suits.map(|param| {
            let mut item = json!({ kind: param.path });
            if let Some(start) =
                param.default.number().filter(|_| param.domain.max.is_infinite() && kind == "slider")
            {
                item["max"] = Value::Number(round_end(start.abs())).json();
            }
            (param_label(model, param), item)
        })
    };
    match kind {
        "slider" => {
            let counts = model.species.iter().enumerate().map(|(id, species)| {
                let max = count_end(species) as u64;
                let item = json!({ kind: format!("species.{}.count", species.name), "max": max });
                (usual_label(model, &ScreenPart::Count(id, [None; 2])), item)
            });
            counts.chain(params(true)).collect()
        }
        "switch" => params(false).collect(),
        "button" => {
            model.functions.iter().map(|name| (name.replace('_', " "), json!({ kind: name }))).collect()
        }
        "plot" if model.species.len() > 1 => {
            let counts = json!({ kind: model.metrics[..model.species.len()], "label": "Population" });
            [("All head counts".to_owned(), counts)].into_iter().chain(metrics()).collect()
        }
        _ => metrics().collect(),
    }
}

fn show_adder(ui: &mut Ui, context: &mut PanelContext<'_>, kind: &str, name: &str, written: &[Json]) {
    let mut added = None;
    let button = if kind == "text" {
        let button = ui.button(format!("+ {name}"));
        added = button.clicked().then(|| json!({ kind: "Press Play, and watch what happens." }));
        button
    } else {
        let menu = ui.menu_button(format!("+ {name}"), |ui| {
            let offers = offers(&context.view.model, kind);
            if offers.is_empty() {
                show_lack(ui, context, kind);
            }
            ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                added = offers
                    .into_iter()
                    .filter(|(label, _)| ui.button(label).clicked())
                    .last()
                    .map(|(_, item)| item);
            });
        });
        menu.response
    };
    labelled(button, &format!("Add a {kind} to the screen"));
    if let Some(item) = added {
        // A list that is on one line is written anew, so that it gets a line for each item as it grows.
        let is_on_lines =
            context.state.documents.scenario().text.lines().any(|line| line.trim_end().ends_with("screen:"));
        let change = match is_on_lines && !written.is_empty() {
            true => Change::at(&["window", "screen", &written.len().to_string()], Some(item)),
            false => Change::at(&["window", "screen"], Some([written, &[item]].concat().into())),
        };
        context.edit(format!("Add a {kind} to the screen"), change);
    }
}

fn show_lack(ui: &mut Ui, context: &mut PanelContext<'_>, kind: &str) {
    ui.set_width(240.0);
    match kind {
        "switch" => {
            hint(ui, "A switch sets a parameter that is true or false, or has choices. This model has none.")
        }
        "button" => {
            hint(ui, "A button calls one of the `functions` of the rules script. This model has none.");
            if context.state.documents.tree().as_ref().as_ref().is_ok_and(|tree| tree["rules"].is_null())
                && ui.button("Add rules").clicked()
            {
                context.actions.extend([Action::NewRules, Action::Reveal(crate::context::Pane::Scripts)]);
            }
        }
        _ => hint(ui, "Add a species first, in Build."),
    }
}

fn show_item(ui: &mut Ui, context: &mut PanelContext<'_>, written: &[Json], index: usize, item: &Json) {
    let model = &context.view.model;
    let (kind, name) = KINDS.into_iter().find(|(kind, _)| item.get(kind).is_some()).unwrap_or(KINDS[0]);
    let read: Option<&ScreenItem> = model.window.screen.iter().find(|read| read.index == index);
    let subject = read.map_or("not in the model".to_owned(), |read| usual_label(model, &read.part));
    let title = if kind == "text" { name.to_owned() } else { format!("{name}: {subject}") };
    let path = |index: usize| vec!["window".to_owned(), "screen".to_owned(), index.to_string()];

    ui.spacing_mut().item_spacing = [2.0, 3.0].into();
    let heading = |ui: &mut Ui| ui.add(Label::new(RichText::new(&title).strong()).truncate());
    let (_, edits) = Sides::new().shrink_left().show(ui, heading, |ui| {
        let mut button = |icon, verb: &'static str, is_enabled| {
            let button =
                ui.add_enabled_ui(is_enabled, |ui| Control::new(verb, icon).small().button(ui)).inner;
            labelled(button, &format!("{verb}: item {}", index + 1)).clicked()
        };
        let swap = |other: usize| {
            vec![(path(index), Some(written[other].clone())), (path(other), Some(item.clone()))]
        };
        let removal = button(Icon::Close, "Remove", true).then(|| vec![(path(index), None)]);
        let down = button(Icon::Down, "Move down", index + 1 < written.len()).then(|| swap(index + 1));
        let up = button(Icon::Up, "Move up", index > 0).then(|| swap(index - 1));
        removal.or(down).or(up)
    });
    if let Some(edits) = edits {
        context.edit("Arrange the screen", Change::Scenario(edits));
    }

    let mut set = |key: &str, value: Option<Json>| {
        context.actions.push(Action::Edit(
            format!("Set the {key}"),
            Change::Scenario(vec![([path(index), vec![key.into()]].concat(), value)]),
        ))
    };
    let key = if kind == "text" { "text" } else { "label" };
    let field = |ui: &mut Ui| {
        text_field(ui, &format!("The {key} of item {}", index + 1), item[key].as_str().unwrap_or_default())
    };
    if let Some(text) = if kind == "text" { field(ui) } else { row(ui, "Called", None, field) } {
        set(key, (!text.is_empty() || kind == "text").then(|| text.into()));
    }
    let (Some(ScreenPart::Param(_, ends) | ScreenPart::Count(_, ends)), "slider") =
        (read.map(|read| &read.part), kind)
    else {
        return;
    };
    let declared = model
        .all_params()
        .find(|param| item[kind] == param.path)
        .map(|param| [param.domain.min, param.domain.max]);
    for (side, (key, words)) in [("min", "From"), ("max", "To")].into_iter().enumerate() {
        let usual =
            declared.map(|ends| ends[side]).filter(|end| end.is_finite()).unwrap_or([0.0, 100.0][side]);
        let end = Value::Number(ends[side].unwrap_or(usual));
        let name = format!("The {key} of item {}", index + 1);
        if let Some(end) =
            row(ui, words, None, |ui| value_editor(ui, &name, &end, Constraints::NONE, context.is_caught_up))
        {
            set(key, Some(end));
        }
    }
}
