//! Every field of the selected agent or cell, live and editable.

use eframe::egui::{Label, RichText, Ui};
use faunarium::Command;
use faunarium::internal::{Field, SpaceKind, Value, flow, words};

use super::{Bench, Pane, Panel};
use crate::project::{Action, Change};
use crate::simulation::{Card, Relative};
use crate::widgets::{Limits, hint, page, row, section, value_editor};

const MOST_EVENTS: usize = 8;

#[derive(Default)]
pub struct Inspector;

impl Panel for Inspector {
    fn show(&mut self, ui: &mut Ui, bench: &mut Bench<'_>) {
        let (inspection, subject) = (&bench.view.inspection, bench.desk.interest.selection.first().copied());
        page(ui, |ui| match (&inspection.card, subject, bench.desk.interest.cell) {
            (Some(card), Some(_), _) => {
                ui.push_id(card.id, |ui| show_agent(ui, bench, card));
                show_life(ui, bench, card.id);
            }
            (None, Some(id), _) => {
                let own = inspection.kin.as_ref().map(|kin| &kin.own);
                ui.label(RichText::new(own.map_or(format!("#{id}"), name_of)).size(16.0).strong());
                hint(
                    ui,
                    &own.and_then(fate)
                        .map_or("It is not alive at this tick.".to_owned(), |fate| format!("It {fate}.")),
                );
                show_life(ui, bench, id);
            }
            (_, None, Some(cell)) => show_cell(ui, bench, cell),
            (_, None, None) => {
                hint(ui, "Click an organism or a cell in the world to see and change all about it.")
            }
        });
    }
}

/// Sets a field in all the selected that are of the card's species.
pub fn show_field(ui: &mut Ui, bench: &mut Bench<'_>, card: &Card, field: &Field, value: &Value) {
    let edited = row(ui, &field.name, field.doc.as_deref(), |ui| {
        value_editor(ui, &field.name, value, Limits::of_field(field), bench.is_caught_up)
    });
    let Some(edited) = edited else { return };
    let is_alike = |id: &&u64| {
        bench.view.frame.sprite(**id).is_some_and(|sprite| usize::from(sprite.species) == card.species)
    };
    let command = |&id| Command::Edit { id, field: field.name.clone(), value: flow(&edited) };
    let commands = bench.desk.interest.selection.iter().filter(is_alike).map(command).collect();
    bench.edit(format!("Set {}", field.name), Change::World(commands));
}

/// The selected agent's picture and name, and how many more there are.
pub fn show_heading(ui: &mut Ui, bench: &mut Bench<'_>, card: &Card) {
    let (frame, name) = (&bench.view.frame, &bench.view.model.blueprint.species[card.species].name);
    let is_alike =
        |id: &&u64| frame.sprite(**id).is_some_and(|sprite| usize::from(sprite.species) == card.species);
    let others = bench.desk.interest.selection.iter().filter(is_alike).count().saturating_sub(1);
    ui.horizontal(|ui| {
        bench.desk.pictures.portrait(ui, &frame.scene, card.species, 34.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(RichText::new(format!("{name} #{}", card.id)).size(16.0).strong()).truncate());
            let detail = match others {
                0 => format!("Age {}, generation {}", words::grouped(card.age), card.generation),
                _ => format!("Edits also go to {}", words::counted(others as u64, "other")),
            };
            ui.add(Label::new(RichText::new(detail).small().weak()).truncate());
        });
    });
}

fn show_agent(ui: &mut Ui, bench: &mut Bench<'_>, card: &Card) {
    let blueprint = &bench.view.model.blueprint;
    show_heading(ui, bench, card);
    let fields = || blueprint.species[card.species].layout.fields.iter().zip(&card.values);
    fields()
        .filter(|(field, _)| field.gene.is_none())
        .for_each(|(field, value)| show_field(ui, bench, card, field, value));
    for (name, parts) in [("pos", card.position), ("vel", card.velocity)]
        .into_iter()
        .filter(|_| blueprint.geometry.kind != SpaceKind::None)
    {
        let value = Value::List(
            parts[..blueprint.geometry.dimensions()]
                .iter()
                .map(|&part| Value::Number(part))
                .collect::<Vec<_>>()
                .into(),
        );
        if let Some(edited) =
            row(ui, name, None, |ui| value_editor(ui, name, &value, Limits::NONE, bench.is_caught_up))
        {
            bench.edit(
                format!("Set {name}"),
                Change::World(vec![Command::Edit { id: card.id, field: name.into(), value: flow(&edited) }]),
            );
        }
    }
    if blueprint.species[card.species].layout.has_genes {
        section(ui, "Genes");
        fields()
            .filter(|(field, _)| field.gene.is_some())
            .for_each(|(field, value)| show_field(ui, bench, card, field, value));
    }
    ui.horizontal_wrapped(|ui| {
        if blueprint.species[card.species].layout.has_genes
            && ui.button("Genome…").on_hover_text("Clone, save or standardise it").clicked()
        {
            bench.actions.push(Action::Reveal(Pane::Genome));
        }
        let scene = &bench.view.frame.scene;
        if !scene.layers.is_empty() && ui.button("Its cell").clicked() {
            bench.desk.select(Vec::new());
            bench.desk.interest.cell = scene.projection.cell(scene.projection.point(card.position));
        }
    });
}

fn name_of(relative: &Relative) -> String {
    format!("{} #{}", relative.species, relative.id).trim_start().to_owned()
}

fn fate(relative: &Relative) -> Option<String> {
    relative.death.as_ref().map(|(tick, cause)| format!("died at tick {} ({cause})", words::grouped(*tick)))
}

fn show_life(ui: &mut Ui, bench: &mut Bench<'_>, id: u64) {
    if let Some(kin) = bench.view.inspection.kin.as_ref().filter(|kin| kin.own.id == id) {
        section(ui, "Family");
        let origin = if kin.parents.is_empty() { "Appeared" } else { "Born" };
        ui.label(format!(
            "{origin} at tick {}. Offspring: {}",
            words::grouped(kin.born),
            words::grouped(kin.offspring.into())
        ));
        for (title, relatives) in [("Parents", &kin.parents), ("Children", &kin.children)]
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
                        bench.desk.select(vec![relative.id]);
                    }
                }
            });
        }
    }
    let events: Vec<_> =
        bench.view.log.iter().rev().filter(|entry| entry.agents.contains(&id)).take(MOST_EVENTS).collect();
    if !events.is_empty() {
        section(ui, "Recent events");
        events
            .into_iter()
            .for_each(|entry| drop(ui.label(format!("{}: {}", words::grouped(entry.tick), entry.text))));
    }
}

fn show_cell(ui: &mut Ui, bench: &mut Bench<'_>, cell: u32) {
    let (scene, layers) = (&bench.view.frame.scene, &bench.view.model.blueprint.layers);
    let at = scene.projection.cell_place(cell);
    ui.label(
        RichText::new(format!("Cell ({}, {})", words::rounded(at[0]), words::rounded(at[1])))
            .size(16.0)
            .strong(),
    );
    if layers.is_empty() {
        hint(ui, "This world has no layers, so a cell holds nothing.");
    }
    for (layer, &value) in layers.iter().zip(&bench.view.inspection.cell_values) {
        if value.is_nan() {
            row(ui, &layer.name, None, |ui| ui.weak("no data"));
            continue;
        }
        let limits = Limits {
            min: if layer.max.is_finite() { layer.floor() } else { layer.min },
            max: layer.max,
            ..Limits::NONE
        };
        let edited = row(ui, &layer.name, None, |ui| {
            value_editor(ui, &layer.name, &Value::Number(value), limits, bench.is_caught_up)
        });
        if let Some(value) = edited.and_then(|edited| edited.as_f64()) {
            bench.edit(
                format!("Set {}", layer.name),
                Change::World(vec![Command::Paint { layer: layer.name.clone(), at, value }]),
            );
        }
    }
}
