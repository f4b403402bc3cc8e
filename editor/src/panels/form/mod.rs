//! A form for any part of a scenario. It follows the file's schema, so it knows every key.

mod dependent_edits;
mod schema;

use dependent_edits::dependent_edits;
use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Align, Button, Id, Key, Label, Layout, PopupCloseBehavior, RichText, ScrollArea, Sense, TextEdit, Ui,
};
use faunarium::Value;
use faunarium::model::parse_color;
use faunarium::yaml::flow;
use schema::SchemaNode;
use serde_json::{Value as Json, json};

use super::genome::show_standard_genes;
use super::parameters::{show_param, show_species_params};
use crate::context::{Action, Change, PanelContext, Question};
use crate::widgets::{Constraints, Control, Icon, hint, parse_typed, picker, row, text_field, value_editor};

const REMOVE: Control = Control::new("Remove", Icon::Close).small();
const MAX_ITEMS: usize = 30;
const LONGEST_TEXT: usize = 2000;

pub struct ScenarioForm<'a, 'b> {
    pub context: &'a mut PanelContext<'b>,
    pub blank: &'a mut Option<Vec<String>>,
}

impl ScenarioForm<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui, tree: &Json) {
        ui.spacing_mut().item_spacing.y = 4.0;
        self.show_map(ui, &[], tree, &SchemaNode::root());
    }

    fn set(&mut self, path: &[&str], value: Option<Json>) {
        let verb = if value.is_some() { "Set" } else { "Remove" };
        let tree = self.context.state.documents.tree();
        let mut edits = tree
            .as_ref()
            .as_ref()
            .ok()
            .zip(value.as_ref())
            .map(|(tree, value)| dependent_edits(tree, path, value))
            .unwrap_or_default();
        edits.push((path.iter().map(|&key| key.to_owned()).collect(), value));
        self.context.edit(format!("{verb} {}", path.join(".")), Change::Scenario(edits));
    }

    fn show_map(&mut self, ui: &mut Ui, path: &[&str], value: &Json, schema: &SchemaNode) {
        let species = match path {
            ["species", name] => self.context.view.model.species_named(name),
            _ => None,
        };
        // A species' parameters and genes are all on show, with their ranges, whether or not the file sets them.
        let is_declared = |key: &str| species.is_some() && ["params", "genes"].contains(&key);
        for (key, inner) in value.as_object().into_iter().flatten().filter(|(key, _)| !is_declared(key)) {
            self.show_entry(ui, &[path, &[key]].concat(), inner, &schema.key(key));
        }
        if let Some(blank) = self.blank.clone().filter(|blank| blank[..blank.len() - 1] == *path) {
            self.show_blank(ui, &blank.iter().map(String::as_str).collect::<Vec<_>>(), schema);
        }
        if let Some((id, declared)) = species.map(|id| (id, &self.context.view.model.species[id])) {
            if !declared.params.is_empty() {
                ui.collapsing("params", |ui| show_species_params(ui, self.context, id));
            }
            if declared.has_genes() {
                ui.collapsing("genes", |ui| show_standard_genes(ui, self.context, id));
            }
        }
        let absent = schema
            .keys()
            .into_iter()
            .filter(|key| value.get(key).is_none() && !is_declared(key))
            .map(str::to_owned);
        let offered: Vec<String> =
            absent.chain(self.suggestions(path).into_iter().filter(|key| value.get(key).is_none())).collect();
        if schema.is_named() || !offered.is_empty() {
            self.show_adder(ui, path, &offered, schema);
        }
    }

    /// Names that the model knows, for a map whose keys the user names.
    fn suggestions(&self, path: &[&str]) -> Vec<String> {
        let model = &self.context.view.model;
        let fields = |name: &str| {
            model
                .species_named(name)
                .into_iter()
                .flat_map(|id| &model.species[id].fields)
                .map(|field| field.name.clone())
        };
        match path {
            ["species"] => self.context.view.sources.offered_species.clone(),
            ["species", name, "state"] | ["events", _, "spawn", name, "state"] => {
                fields(name).chain(["vel".into()]).collect()
            }
            ["species", name, "agents", _] => ["at".into()].into_iter().chain(fields(name)).collect(),
            ["events", _, "spawn" | "kill"] => {
                model.species.iter().map(|species| species.name.clone()).collect()
            }
            ["events", _, "set"] => model.all_params().map(|param| param.path.clone()).collect(),
            _ => Vec::new(),
        }
    }

    fn show_adder(&mut self, ui: &mut Ui, path: &[&str], offered: &[String], schema: &SchemaNode) {
        let mut added = None;
        let text = RichText::new(if path.is_empty() {
            "+ Add a section or setting".to_owned()
        } else {
            format!("+ Add to {}", title_of(path))
        });
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let button = Button::new(text.small().weak()).frame_when_inactive(false);
        MenuButton::from_button(button).config(config).ui(ui, |ui| {
            if path == ["species"] && ui.button("New species…").clicked() {
                self.context.actions.push(Action::Ask(Question::NewSpecies));
                ui.close();
            } else if schema.is_named() && path != ["species"] {
                added = ask_for_name(ui);
            }
            ui.set_min_width(150.0);
            ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
                for key in offered {
                    let mut button = ui.button(key);
                    if let Some(help) = schema.key(key).help {
                        button = button.on_hover_text(help);
                    }
                    if button.clicked() {
                        added = Some(key.clone());
                    }
                }
            });
            if added.is_some() {
                ui.close();
            }
        });

        let Some(key) = added else { return };
        open_section(ui, &[path, &[&key]].concat());
        self.add_key(path, key, schema);
    }

    /// Gives it a value to start from, or else a blank to fill in.
    fn add_key(&mut self, path: &[&str], key: String, schema: &SchemaNode) {
        match (path, key.rsplit_once('/')) {
            (["species"], Some((_, name))) if self.context.view.model.species_named(name).is_none() => {
                self.set(&["species", name], Some(json!({ "script": key, "count": 10 })));
            }
            (["species"], _) => self.set(&["species", &key], Some(json!({ "count": 10 }))),
            (["layers"], _) => self.set(&["layers", &key], Some(json!({ "initial": 0, "max": 1 }))),
            (["params"], _) => self.set(&["params", &key], Some(json!({ "value": 0.5, "min": 0, "max": 1 }))),
            (["metrics"], _) => {
                self.set(&["metrics", &key], Some(json!({ "count": self.context.state.species })))
            }
            _ => match schema
                .key(&key)
                .starter(if schema.is_named() { "" } else { &key }, &self.context.state.species)
            {
                Some(value) => self.set(&[path, &[&key]].concat(), Some(value)),
                None => *self.blank = Some(path.iter().map(|&key| key.to_owned()).chain([key]).collect()),
            },
        }
    }

    fn show_blank(&mut self, ui: &mut Ui, path: &[&str], parent: &SchemaNode) {
        let key = path[path.len() - 1];
        let help = parent.key(key).help;
        let (typed, is_removed) =
            removable(ui, |ui| row(ui, key, help, |ui| text_field(ui, &path.join("."), "")));
        if let Some(help) = help {
            hint(ui, help);
        }
        if is_removed || typed.is_some() {
            *self.blank = None;
        }
        if let Some(typed) = typed {
            self.set(path, Some(parse_typed(&typed)));
        }
    }

    fn show_entry(&mut self, ui: &mut Ui, path: &[&str], value: &Json, schema: &SchemaNode) {
        let key = path[path.len() - 1];
        let is_list_of_maps =
            value.as_array().is_some_and(|items| schema.item().is_map() && items.iter().all(Json::is_object));
        let is_distribution = schema.keys().contains(&"uniform");
        if is_list_of_maps || (value.is_object() && !is_distribution) || (value.is_null() && schema.is_map())
        {
            return self.show_section(ui, path, value, schema);
        }
        let ((), is_removed) = removable(ui, |ui| {
            let params = &self.context.view.model.params;
            let param = params.iter().find(|param| path.get(1) == Some(&param.name.as_str()));
            match (path, param) {
                (["params", _] | ["params", _, "value"], Some(param)) => show_param(ui, self.context, param),
                _ => {
                    let edited = row(ui, key, schema.help, |ui| {
                        edit_plain(ui, &path.join("."), value, schema, self.context.is_caught_up)
                    });
                    if let Some(edited) = edited {
                        self.set(path, Some(edited));
                    }
                }
            }
        });
        if is_removed {
            self.set(path, None);
        }
    }

    fn show_section(&mut self, ui: &mut Ui, path: &[&str], value: &Json, schema: &SchemaNode) {
        let id = Id::unique(("form", path));
        let key = path[path.len() - 1];
        let mut state = CollapsingState::load_with_default_open(
            ui.ctx(),
            id,
            path.len() == 1 && !["window", "metrics"].contains(&key),
        );
        let (title, is_removed) = removable(ui, |ui| {
            let title = ui.horizontal(|ui| {
                state.show_toggle_button(ui, eframe::egui::collapsing_header::paint_default_icon);
                let count = value.as_array().map(|items| format!(" ({})", items.len())).unwrap_or_default();
                ui.add(
                    Label::new(RichText::new(format!("{}{count}", title_of(path))).strong())
                        .truncate()
                        .sense(Sense::CLICK),
                )
            });
            schema.help.into_iter().fold(title.inner, |title, help| title.on_hover_text(help))
        });
        if title.clicked() {
            state.toggle(ui);
        }
        if is_removed {
            self.set(path, None);
        }
        state.show_body_indented(&title, ui, |ui| {
            let Some(items) = value.as_array() else { return self.show_map(ui, path, value, schema) };
            self.show_list(ui, path, items, schema);
        });
    }

    fn show_list(&mut self, ui: &mut Ui, path: &[&str], items: &[Json], schema: &SchemaNode) {
        for (index, item) in items.iter().enumerate().take(MAX_ITEMS) {
            self.show_section(ui, &[path, &[&index.to_string()]].concat(), item, &schema.item());
        }
        if items.len() > MAX_ITEMS {
            hint(ui, &format!("{} more are in the text.", items.len() - MAX_ITEMS));
        }

        let key = path[path.len() - 1];
        let text = RichText::new(format!("+ Add to {key}")).small().weak();
        if ui.add(Button::new(text).frame_when_inactive(false)).clicked() {
            let number = items.len().to_string();
            let item_path = [path, &[&number]].concat();
            open_section(ui, &item_path);
            self.set(&item_path, Some(SchemaNode::new_item(key, &self.context.state.species)));
        }
    }
}

/// A section's key, or for an item of a list, something like "event 1".
fn title_of(path: &[&str]) -> String {
    match (path, path[path.len() - 1].parse::<usize>()) {
        ([.., list @ ("events" | "agents"), _], Ok(index)) => {
            format!("{} {}", list.trim_end_matches('s'), index + 1)
        }
        _ => path[path.len() - 1].to_owned(),
    }
}

fn open_section(ui: &Ui, path: &[&str]) {
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), Id::unique(("form", path)), true);
    state.set_open(true);
    state.store(ui.ctx());
}

/// A row with a cross at its end. Also says whether that was clicked.
fn removable<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let size = [ui.available_width(), ui.spacing().interact_size.y];
    let row = ui.allocate_ui_with_layout(size.into(), Layout::right_to_left(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let is_removed = REMOVE.show(ui);
        (ui.with_layout(Layout::top_down(Align::Min), contents).inner, is_removed)
    });
    row.inner
}

fn ask_for_name(ui: &mut Ui) -> Option<String> {
    let id = ui.scope_id().with("name");
    let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let field = ui.add(TextEdit::singleline(&mut name).hint_text("A name, then Enter").desired_width(180.0));
    let is_entered =
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !name.trim().is_empty();
    if !is_entered && ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    ui.data_mut(|data| data.insert_temp(id, if is_entered { String::new() } else { name.clone() }));
    is_entered.then(|| name.trim().to_owned())
}

fn edit_plain(
    ui: &mut Ui,
    name: &str,
    value: &Json,
    schema: &SchemaNode,
    is_caught_up: bool,
) -> Option<Json> {
    let choices = schema.choices();
    match value {
        Json::String(text) if !choices.is_empty() => {
            let mut chosen = text.as_str();
            picker(ui, name, &mut chosen, choices.into_iter().map(|choice| (choice, choice.to_owned())))
                .then(|| chosen.into())
        }
        Json::Bool(truth) => value_editor(ui, name, &Value::Boolean(*truth), Constraints::NONE, is_caught_up),
        // Where a distribution may stand too, or every digit counts, a number is typed as text.
        Json::Number(number) if !schema.allows("object") && !name.ends_with("seed") => {
            let whole = schema.allows("integer");
            value_editor(
                ui,
                name,
                &Value::Number(number.as_f64()?),
                Constraints { whole, min: if whole { 0.0 } else { f64::NEG_INFINITY }, ..Constraints::NONE },
                is_caught_up,
            )
        }
        Json::String(text) => {
            let mut color =
                parse_color(text).ok().filter(|_| name.ends_with("color") || name.ends_with("ground"));
            let is_picked = color.as_mut().is_some_and(|color| ui.color_edit_button_srgb(color).changed());
            let typed = text_field(ui, name, text)
                .map(|typed| if schema.allows("number") { parse_typed(&typed) } else { typed.into() });
            color
                .filter(|_| is_picked)
                .map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}").into())
                .or(typed)
        }
        Json::Array(rows)
            if rows.iter().map(|row| row.as_array().map_or(1, Vec::len)).sum::<usize>() * 3
                > LONGEST_TEXT =>
        {
            ui.weak(format!("{} rows", rows.len()));
            None
        }
        other => text_field(ui, name, &if other.is_null() { String::new() } else { flow(other) })
            .map(|typed| parse_typed(&typed)),
    }
}
