//! Every field of the selected agent or cell, live and editable.

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use faunarium::model::{ClassTool, Field, FieldType, SpaceKind};
use faunarium::yaml::flow;
use faunarium::{Command, Value, text};

use super::{records, ties};
use crate::context::{Action, AgentDetails, Change, Pane, Panel, PanelContext, Relative, Request, with_unit};
use crate::widgets::{
    Constraints, Control, Icon, hint, labelled, page, primary_button, row, section, value_editor,
};

const MAX_EVENTS: usize = 8;
const LAST_CHANGE: Control =
    Control::new("Go to the tick and line that last changed it", Icon::History).small();

#[derive(Default)]
pub struct Inspector;

impl Panel for Inspector {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let inspection = &context.view.inspection;
        let subject = context.state.query.selection.first().copied();
        page(ui, |ui| match (&inspection.agent, subject, context.state.query.cell) {
            (Some(agent), Some(_), _) => {
                ui.push_id(agent.id, |ui| show_agent(ui, context, agent));
                ui.push_id(("ties", agent.id), |ui| ties::show(ui, context, agent));
                show_life(ui, context, agent.id);
            }
            (None, Some(id), _) => {
                let own = inspection.kinship.as_ref().map(|kinship| &kinship.own);
                ui.label(RichText::new(own.map_or(format!("#{id}"), name_of)).size(16.0).strong());
                hint(
                    ui,
                    &own.and_then(fate)
                        .map_or("It is not alive at this tick.".to_owned(), |fate| format!("It {fate}.")),
                );
                show_questions(ui, context, id, "Why did it die?");
                show_life(ui, context, id);
            }
            (_, None, Some(cell)) => show_cell(ui, context, cell),
            (_, None, None) => {
                hint(ui, "Click an organism or a cell in the world to see and change all about it.")
            }
        });
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        context.state.query.selection.is_empty() && context.state.query.cell.is_none()
    }
}

/// What can be asked about an agent. A class sees no code, and so no trace.
fn show_questions(ui: &mut Ui, context: &mut PanelContext<'_>, id: u64, why: &str) {
    ui.horizontal_wrapped(|ui| {
        let help = "Go back to its last turn, and see each line that ran";
        if !context.state.is_for_class && primary_button(ui, why).on_hover_text(help).clicked() {
            context.request(Request::Explain(id));
            context.actions.push(Action::Reveal(Pane::Trace));
        }
        let marked = &mut context.state.query.marked;
        let is_marked = *marked == Some(id);
        let button = ui.button(if is_marked { "Unmark its line" } else { "Mark its line" });
        if button.on_hover_text("Ring its descendants in the world, and plot their share").clicked() {
            *marked = (!is_marked).then_some(id);
        }
    });
}

/// A row that edits a field, and leads to its last change. A class can only read it.
fn traced_row<T>(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    (agent, field): (u64, &str),
    contents: impl FnOnce(&mut Ui) -> T,
) -> T {
    if context.state.is_for_class {
        let readable = |ui: &mut Ui| {
            ui.set_opacity(0.8);
            contents(ui)
        };
        return ui.add_enabled_ui(false, readable).inner;
    }
    let size = [ui.available_width(), ui.spacing().interact_size.y];
    let row = ui.allocate_ui_with_layout(size.into(), Layout::right_to_left(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if labelled(LAST_CHANGE.button(ui), &format!("Last change to {field}")).clicked() {
            context.request(Request::FindChange { agent, field: field.to_owned() });
        }
        ui.with_layout(Layout::top_down(Align::Min), contents).inner
    });
    row.inner
}

/// A field's row. A list whose items have names takes a row for each, under its own name.
pub fn field_row<T>(ui: &mut Ui, field: &Field, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let label = with_unit(&field.label, field.unit.as_deref());
    if field.item_names.is_empty() {
        return row(ui, &label, field.doc.as_deref(), contents);
    }
    ui.label(label).on_hover_text(field.doc.as_ref().unwrap_or(&field.name));
    ui.indent(&field.name, contents).inner
}

/// Sets a field in all the selected that are of this agent's species.
pub fn show_field(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    agent: &AgentDetails,
    field: &Field,
    value: &Value,
) {
    if let Some(number) =
        value.number().filter(|_| context.view.model.species[agent.species].is_blended(field))
    {
        let label = with_unit(&field.label, field.unit.as_deref());
        return drop(row(ui, &label, field.doc.as_deref(), |ui| ui.label(text::rounded(number))));
    }
    if records::holds_records(value) {
        let size = text::counted(records::count(value) as u64, "item");
        traced_row(ui, context, (agent.id, &field.name), |ui| field_row(ui, field, |ui| ui.weak(size)));
        return records::show_records(ui, context, agent.id, field, value);
    }
    let is_caught_up = context.is_caught_up;
    let mut constraints =
        Constraints { dimensions: context.view.model.space.dimensions(), ..Constraints::of_field(field) };
    if matches!(field.kind, FieldType::List | FieldType::Map) {
        // They are for its items.
        constraints.choices = &[];
    }
    let edited = traced_row(ui, context, (agent.id, &field.name), |ui| {
        field_row(ui, field, |ui| value_editor(ui, &field.name, value, constraints, is_caught_up))
    });
    if let Some(edited) = edited {
        set_field(context, agent, field, &edited);
    }
}

pub fn set_field(
    context: &mut PanelContext<'_>,
    agent: &AgentDetails,
    field: &Field,
    edited: &serde_json::Value,
) {
    let is_alike = |id: &&u64| {
        context.view.frame.sprite(**id).is_some_and(|sprite| usize::from(sprite.species) == agent.species)
    };
    let command = |&id| Command::Edit { id, field: field.name.clone(), value: flow(edited) };
    let commands = context.state.query.selection.iter().filter(is_alike).map(command).collect();
    context.edit(format!("Set {}", field.name), Change::World(commands));
}

/// The selected agent's picture and name, and how many more there are.
pub fn show_heading(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails) {
    let frame = &context.view.frame;
    let name = &context.view.model.species[agent.species].label;
    let is_alike =
        |id: &&u64| frame.sprite(**id).is_some_and(|sprite| usize::from(sprite.species) == agent.species);
    let others = context.state.query.selection.iter().filter(is_alike).count().saturating_sub(1);
    ui.horizontal(|ui| {
        match frame.sprite(agent.id) {
            Some(sprite) => context.state.textures.own_portrait(ui, &frame.scene, sprite, 34.0),
            None => context.state.textures.portrait(ui, &frame.scene, agent.species, 34.0),
        };
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(RichText::new(format!("{name} #{}", agent.id)).size(16.0).strong()).truncate());
            let detail = match others {
                0 => format!("Age {}, generation {}", text::grouped(agent.age), agent.generation),
                _ => format!("Edits also go to {}", text::counted(others as u64, "other")),
            };
            ui.add(Label::new(RichText::new(detail).small().weak()).truncate());
        });
    });
}

fn show_agent(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails) {
    let model = &context.view.model;
    let is_caught_up = context.is_caught_up;
    show_heading(ui, context, agent);
    show_questions(ui, context, agent.id, "Why did it do that?");
    let fields = || model.species[agent.species].fields.iter().zip(&agent.values);
    for (field, value) in fields().filter(|(field, _)| !field.is_gene) {
        show_field(ui, context, agent, field, value);
    }
    for (name, label, parts) in [("pos", "place", agent.position), ("vel", "velocity", agent.velocity)]
        .into_iter()
        .filter(|_| model.space.kind != SpaceKind::None)
    {
        let value =
            Value::List(parts[..model.space.dimensions()].iter().map(|&part| Value::Number(part)).collect());
        let editor = |ui: &mut Ui| value_editor(ui, name, &value, Constraints::NONE, is_caught_up);
        if let Some(edited) = traced_row(ui, context, (agent.id, name), |ui| row(ui, label, None, editor)) {
            context.edit(
                format!("Set {name}"),
                Change::World(vec![Command::Edit { id: agent.id, field: name.into(), value: flow(&edited) }]),
            );
        }
    }
    if model.species[agent.species].has_genes() {
        section(ui, "Genes");
        for (field, value) in fields().filter(|(field, _)| field.is_gene && !field.holds_alleles) {
            show_field(ui, context, agent, field, value);
        }
    }
    show_further_buttons(ui, context, agent);
}

fn show_further_buttons(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails) {
    let scene = &context.view.frame.scene;
    let has_genome = context.view.model.species[agent.species].has_genes() && !context.state.is_for_class;
    if !has_genome && scene.layers.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        if has_genome && ui.button("Genome…").on_hover_text("Clone, save or standardise it").clicked() {
            context.actions.push(Action::Reveal(Pane::Genome));
        }
        if !scene.layers.is_empty() && ui.button("Its cell").clicked() {
            context.state.select(Vec::new());
            context.state.query.cell = scene.projection.cell(scene.projection.point(agent.position));
        }
    });
}

fn name_of(relative: &Relative) -> String {
    format!("{} #{}", relative.species, relative.id).trim_start().to_owned()
}

fn fate(relative: &Relative) -> Option<String> {
    relative.death.as_ref().map(|(tick, cause)| format!("died at tick {} ({cause})", text::grouped(*tick)))
}

fn show_life(ui: &mut Ui, context: &mut PanelContext<'_>, id: u64) {
    if let Some(kinship) = context.view.inspection.kinship.as_ref().filter(|kinship| kinship.own.id == id) {
        section(ui, "Family");
        let origin = if kinship.parents.is_empty() { "Appeared" } else { "Born" };
        ui.label(format!(
            "{origin} at tick {}. Offspring: {}",
            text::grouped(kinship.born),
            text::grouped(kinship.offspring.into())
        ));
        for (title, relatives) in [("Parents", &kinship.parents), ("Children", &kinship.children)]
            .into_iter()
            .filter(|(_, all)| !all.is_empty())
        {
            ui.horizontal_wrapped(|ui| {
                ui.weak(title);
                for relative in relatives {
                    let text = RichText::new(format!("#{}", relative.id));
                    let link = ui.link(if relative.death.is_some() { text.strikethrough() } else { text });
                    if link
                        .on_hover_text(format!(
                            "{} {}",
                            name_of(relative),
                            fate(relative).unwrap_or_default()
                        ))
                        .clicked()
                    {
                        context.state.select(vec![relative.id]);
                    }
                }
            });
        }
    }
    let events: Vec<_> =
        context.view.log.iter().rev().filter(|entry| entry.agents.contains(&id)).take(MAX_EVENTS).collect();
    if !events.is_empty() {
        section(ui, "Recent events");
        for entry in events {
            ui.label(format!("{}: {}", text::grouped(entry.tick), entry.text));
        }
    }
}

fn show_cell(ui: &mut Ui, context: &mut PanelContext<'_>, cell: usize) {
    let scene = &context.view.frame.scene;
    let layers = &context.view.model.layers;
    let at = scene.projection.cell_place(cell);
    ui.label(
        RichText::new(format!("Cell ({}, {})", text::rounded(at[0]), text::rounded(at[1])))
            .size(16.0)
            .strong(),
    );
    if layers.is_empty() {
        hint(ui, "This world has no layers, so a cell holds nothing.");
    }
    for (layer, &value) in layers.iter().zip(&context.view.inspection.cell_values) {
        if value.is_nan() || !context.allows(ClassTool::Paint) {
            let text = if value.is_nan() { "no data".to_owned() } else { text::rounded(value) };
            row(ui, &layer.name, None, |ui| ui.weak(text));
            continue;
        }
        let constraints = Constraints {
            // A slider needs both its ends.
            min: if layer.max.is_finite() && !layer.min.is_finite() { 0.0 } else { layer.min },
            max: layer.max,
            ..Constraints::NONE
        };
        let edited = row(ui, &layer.name, None, |ui| {
            value_editor(ui, &layer.name, &Value::Number(value), constraints, context.is_caught_up)
        });
        if let Some(value) = edited.and_then(|edited| edited.as_f64()) {
            context.edit(
                format!("Set {}", layer.name),
                Change::World(vec![Command::Paint { layer: layer.name.clone(), at, value }]),
            );
        }
    }
}
