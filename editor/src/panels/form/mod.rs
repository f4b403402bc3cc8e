//! A form for any part of a scenario. It follows the file's schema, so it knows every key.

mod choices;
mod conditions;
mod controls;
mod dependent_edits;
mod distribution;
mod edges;
mod founders;
mod genes;
mod names;
mod phases;
mod schema;
mod starters;
mod suiting;
#[cfg(test)]
mod tests;
mod values;
mod words;

use controls::REMOVE;
use dependent_edits::with_dependents;
use eframe::egui::collapsing_header::{CollapsingState, paint_default_icon};
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Align, Button, Id, Key, Label, Layout, PopupCloseBehavior, Response, RichText, ScrollArea, Sense,
    TextEdit, Ui,
};
pub use genes::{gene_path, show_standard_genes};
pub use names::quantities;
use schema::SchemaNode;
use serde_json::{Value as Json, json};
use starters::starter;
use suiting::suits;
use values::Entry;
use words::words;

use super::parameters::{show_param, show_species_params};
use crate::context::{Action, Change, Pane, PanelContext, Part, PathPurpose, Question};
use crate::widgets::{hint, labelled, row, text_field};

const MAX_ITEMS: usize = 30;
/// More keys than this are offered in two columns.
const LONGEST_LIST: usize = 14;
/// They are set with the Paint tool, on the class's screen, or by Faunarium itself.
const SET_ELSEWHERE: [&str; 4] = ["values", "screen", "tools", "format"];

pub struct ScenarioForm<'a, 'b> {
    pub context: &'a mut PanelContext<'b>,
    pub blank: &'a mut Option<Vec<String>>,
}

/// Opens the section at a path, and those that it lies in.
pub fn open_section(ui: &Ui, path: &[&str]) {
    for depth in 1..=path.len() {
        let mut state =
            CollapsingState::load_with_default_open(ui.ctx(), Id::unique(("form", &path[..depth])), true);
        state.set_open(true);
        state.store(ui.ctx());
    }
}

/// The label and the help of a key of a map. One that the user has named keeps its name.
fn words_in(parent: &SchemaNode, path: &[&str]) -> (String, &'static str) {
    let key = path[path.len() - 1];
    let is_fixed = parent.keys().contains(&key) || matches!(path, [.., "agents", _, "at"]);
    if is_fixed { words(path, parent.key(key).help) } else { (key.to_owned(), "") }
}

impl ScenarioForm<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui, tree: &Json) {
        ui.spacing_mut().item_spacing = [5.0, 4.0].into();
        self.show_map(ui, &[], tree, &SchemaNode::root());
    }

    fn set(&mut self, path: &[&str], value: Option<Json>) {
        let verb = if value.is_some() { "Set" } else { "Remove" };
        let tree = self.context.state.documents.tree();
        let edits = with_dependents(tree.as_ref().as_ref().unwrap_or(&Json::Null), path, value);
        self.context.edit(format!("{verb} {}", path.join(".")), Change::Scenario(edits));
    }

    fn show_map(&mut self, ui: &mut Ui, path: &[&str], value: &Json, schema: &SchemaNode) {
        let model = &self.context.view.model;
        let species = if let ["species", name] = path { model.species_named(name) } else { None };
        // A species' parameters and genes are all on show, with their ranges, whether or not the file sets them.
        let is_declared = |key: &str| species.is_some() && ["params", "genes"].contains(&key);
        for (key, inner) in value.as_object().into_iter().flatten().filter(|(key, _)| !is_declared(key)) {
            let path = [path, &[key]].concat();
            let entry = Entry { model, path: &path, value: inner, schema: &schema.key(key) };
            ui.push_id(key, |ui| self.show_entry(ui, entry, words_in(schema, &path)));
        }
        if let Some(blank) = self.blank.clone().filter(|blank| blank[..blank.len() - 1] == *path) {
            self.show_blank(ui, &blank.iter().map(String::as_str).collect::<Vec<_>>(), schema);
        }
        if let Some((id, declared)) = species.map(|id| (id, &model.species[id])) {
            if !declared.params.is_empty() {
                ui.collapsing("Its sliders", |ui| show_species_params(ui, self.context, id));
            }
            if declared.has_genes() {
                ui.collapsing("Its founders' genes", |ui| show_standard_genes(ui, self.context, id));
            }
        }

        let fixed = schema.keys().into_iter().filter(|key| !is_declared(key) && !SET_ELSEWHERE.contains(key));
        let mut offered: Vec<String> = fixed.map(str::to_owned).chain(names::for_keys(model, path)).collect();
        if path == ["species"] {
            offered.clone_from(&self.context.view.sources.offered_species);
        }
        offered.retain(|key| value.get(key).is_none() && suits(model, path, value, key));
        if let ["tables", name] = path
            && ui.small_button("Look at its rows").clicked()
        {
            self.context.state.table = (*name).to_owned();
            self.context.actions.push(Action::Reveal(Pane::Tables));
        }
        if path == ["tables"] {
            if ui.add(adder("+ Another table")).clicked() {
                self.add_key(path, schema);
            }
        } else if !offered.is_empty() || (schema.is_named() && part_at(path).is_none()) {
            self.show_adder(ui, path, &offered, schema);
        }
    }

    fn show_adder(&mut self, ui: &mut Ui, path: &[&str], offered: &[String], schema: &SchemaNode) {
        let mut added = None;
        let text = match path {
            [] => "+ More settings",
            ["species"] => "+ A species from the library",
            _ => "+ More",
        };
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::from_button(adder(text)).config(config).ui(ui, |ui| {
            if schema.is_named() && offered.is_empty() {
                added = ask_for_name(ui);
            }
            ui.set_min_width(170.0);
            let is_long = offered.len() > LONGEST_LIST;
            if is_long {
                ui.set_width(380.0);
            }
            let mut show_list = |ui: &mut Ui, keys: &[String]| {
                for key in keys {
                    let (label, help) = words_in(schema, &[path, &[key]].concat());
                    if with_help(ui.button(label), help).clicked() {
                        added = Some(key.clone());
                    }
                }
            };
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| match is_long {
                true => ui.columns_const(|[one, other]| {
                    let (left, right) = offered.split_at(offered.len().div_ceil(2));
                    show_list(one, left);
                    show_list(other, right);
                }),
                false => show_list(ui, offered),
            });
            if added.is_some() {
                ui.close();
            }
        });
        labelled(
            button,
            &format!("Add to {}", if path.is_empty() { "the scenario".into() } else { path.join(".") }),
        );

        if let Some(key) = added {
            open_section(ui, &[path, &[&key]].concat());
            self.add_key(&[path, &[&key]].concat(), &schema.key(&key));
        }
    }

    /// Gives it a value to start from, or else a blank to fill in.
    fn add_key(&mut self, path: &[&str], schema: &SchemaNode) {
        let model = &self.context.view.model;
        match path {
            ["species", key] => match key
                .rsplit_once('/')
                .filter(|(_, name)| model.species_named(name).is_none())
            {
                Some((_, name)) => self.set(&["species", name], Some(json!({ "script": key, "count": 10 }))),
                None => self.set(path, Some(json!({ "count": 10 }))),
            },
            ["tables"] => self.context.actions.push(Action::Ask(Question::Path(PathPurpose::AddData))),
            ["rules"] => self.context.actions.push(Action::NewRules),
            _ if let Some(part) = part_at(path) => {
                self.context.actions.push(Action::Ask(Question::New(part)))
            }
            _ => match starter(model, path, schema, &self.context.state.species) {
                Some(value) => self.set(path, Some(value)),
                None => *self.blank = Some(path.iter().map(|&key| key.to_owned()).collect()),
            },
        }
    }

    fn show_blank(&mut self, ui: &mut Ui, path: &[&str], parent: &SchemaNode) {
        let (label, help) = words_in(parent, path);
        let (typed, is_removed) =
            removable(ui, path, |ui| row(ui, &label, None, |ui| text_field(ui, &path.join("."), "")));
        show_help(ui, help);
        if is_removed || typed.is_some() {
            *self.blank = None;
        }
        if let Some(typed) = typed {
            self.set(path, Some(typed.into()));
        }
    }

    fn show_entry(&mut self, ui: &mut Ui, entry: Entry<'_>, (label, help): (String, &str)) {
        let Entry { model, path, value, schema } = entry;
        let is_map = value.is_object() || (value.is_null() && schema.is_map());
        let is_for_class = matches!(path, ["window", "screen" | "tools"]);
        if !is_for_class && !entry.is_wide() && (is_map || entry.is_list_of_maps()) {
            return self.show_section(ui, entry, (label, help));
        }
        let param = model.params.iter().find(
            |param| matches!(path, ["params", name] | ["params", name, "value"] if *name == param.name),
        );
        let (edited, is_removed) = removable(ui, path, |ui| {
            if let Some(param) = param {
                show_param(ui, self.context, param);
            } else if is_for_class {
                if row(ui, &label, None, |ui| ui.button("Arrange…").clicked()) {
                    self.context.actions.push(Action::Reveal(Pane::Screen));
                }
            } else if entry.is_wide() {
                ui.horizontal(|ui| ui.label(&label));
            } else {
                return row(ui, &label, None, |ui| entry.edit(ui));
            }
            None
        });
        let is_below = param.is_none() && !is_for_class && entry.is_wide();
        let edited = if is_below { ui.horizontal_wrapped(|ui| entry.edit(ui)).inner } else { edited };
        show_help(ui, help);
        if edited.is_some() || is_removed {
            self.set(path, edited);
        }
    }

    fn show_section(&mut self, ui: &mut Ui, entry: Entry<'_>, (label, help): (String, &str)) {
        let Entry { path, value, schema, .. } = entry;
        let is_open = path.len() == 1 && !["window", "metrics"].contains(&path[0]);
        let mut state =
            CollapsingState::load_with_default_open(ui.ctx(), Id::unique(("form", path)), is_open);
        let (title, is_removed) = removable(ui, path, |ui| {
            let text = RichText::new(&label).strong().size(if path.len() == 1 { 14.5 } else { 13.5 });
            let title = ui.horizontal(|ui| {
                state.show_toggle_button(ui, paint_default_icon);
                ui.add(Label::new(text).truncate().sense(Sense::CLICK))
            });
            with_help(title.inner, help)
        });
        if title.clicked() {
            state.toggle(ui);
        }
        if is_removed {
            self.set(path, None);
        }
        state.show_body_indented(&title, ui, |ui| match value.as_array() {
            Some(items) => self.show_list(ui, path, items, schema),
            None => self.show_map(ui, path, value, schema),
        });
    }

    fn show_list(&mut self, ui: &mut Ui, path: &[&str], items: &[Json], schema: &SchemaNode) {
        let model = &self.context.view.model;
        let noun = words::in_words(path[path.len() - 1].trim_end_matches('s'));
        for (index, item) in items.iter().enumerate().take(MAX_ITEMS) {
            let number = index.to_string();
            let words = (format!("{noun} {}", index + 1), "");
            let entry =
                Entry { model, path: &[path, &[&number]].concat(), value: item, schema: &schema.item() };
            ui.push_id(index, |ui| self.show_section(ui, entry, words));
        }
        if items.len() > MAX_ITEMS {
            hint(ui, &format!("{} more are in the text.", items.len() - MAX_ITEMS));
        }
        if part_at(path).is_none()
            && labelled(ui.add(adder("+ Another")), &format!("Add to {}", path.join("."))).clicked()
        {
            let number = items.len().to_string();
            let path = [path, &[&number]].concat();
            open_section(ui, &path);
            self.add_key(&path, &schema.item());
        }
    }
}

/// What a section holds, if that has a dialog of its own.
fn part_at(path: &[&str]) -> Option<Part> {
    match path {
        ["species"] => Some(Part::Species),
        ["layers"] => Some(Part::Layer),
        ["params"] => Some(Part::Slider),
        ["metrics"] => Some(Part::Plot),
        ["events"] => Some(Part::Event),
        _ => None,
    }
}

fn adder(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).small().weak()).frame_when_inactive(false)
}

fn with_help(response: Response, help: &str) -> Response {
    if help.is_empty() { response } else { response.on_hover_text(help) }
}

fn show_help(ui: &mut Ui, help: &str) {
    if !help.is_empty() {
        ui.add_space(-2.0);
        ui.add(Label::new(RichText::new(help.replace('`', "")).size(11.0).weak()).truncate());
        ui.add_space(2.0);
    }
}

/// A row with a cross at its end. Also says whether that was clicked.
fn removable<T>(ui: &mut Ui, path: &[&str], contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let size = [ui.available_width(), ui.spacing().interact_size.y];
    let row = ui.allocate_ui_with_layout(size.into(), Layout::right_to_left(Align::Min), |ui| {
        // The cross shows only near the pointer, or it would be the most striking thing on every row.
        let is_near = ui.rect_contains_pointer(ui.max_rect());
        let has_focus = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        let opacity = ui.opacity();
        ui.set_opacity(if is_near || has_focus { opacity } else { 0.25 * opacity });
        let is_removed = labelled(REMOVE.button(ui), &format!("Remove {}", path.join("."))).clicked();
        ui.set_opacity(opacity);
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
