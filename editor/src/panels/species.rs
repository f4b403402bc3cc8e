//! What the pictures and colours in the world mean.

use eframe::egui::{Align, Color32, Label, Layout, Role, Sense, Shape, Ui, UiBuilder, Vec2, WidgetInfo};
use faunarium::render::{ColorKey, Scene, USUAL_SCALE};
use faunarium::text;

use crate::context::{Action, Panel, PanelContext, Question, Tool};
use crate::theme;
use crate::widgets::{color_scale, hint, page, picker, row, section};

#[derive(Default)]
pub struct Species;

impl Panel for Species {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        page(ui, |ui| {
            show_species(ui, context);
            if ui.button("New species…").clicked() {
                context.actions.push(Action::Ask(Question::NewSpecies));
            }
            ui.add_space(2.0);
            show_coloring(ui, context);
            let scene = &context.view.frame.scene;
            let ground = theme::color(scene.ground.unwrap_or(Scene::BARE_GROUND));
            for layer in scene.layers.iter().filter(|layer| layer.visible) {
                section(ui, &layer.name);
                let colors = layer.palette.map(|[red, green, blue, opacity]| {
                    ground.blend(Color32::from_rgba_unmultiplied(red, green, blue, opacity))
                });
                color_scale(ui, &colors, layer.low, layer.high);
            }
        });
    }
}

fn show_species(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let scene = &context.view.frame.scene;
    let palette = theme::of(ui);
    if scene.species.is_empty() {
        hint(ui, "This scenario has no species yet.");
    }
    let side = if scene.species.len() > 6 { 22.0 } else { 32.0 };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (id, look) in scene.species.iter().enumerate() {
            let backing = ui.painter().add(Shape::Noop);
            let (rect, response) =
                ui.allocate_exact_size([ui.available_width(), side + 2.0].into(), Sense::click());
            let mut row =
                ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)));
            row.strong(text::grouped(look.count as u64));
            row.with_layout(Layout::left_to_right(Align::Center), |ui| {
                context.state.textures.portrait(ui, scene, id, side);
                ui.add(Label::new(&look.name).truncate());
            });
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Spawn {}", look.name)));
            let is_in_hand = context.state.tool == Tool::Spawn && context.species() == Some(id);
            if is_in_hand || response.hovered() {
                let fill = if is_in_hand { ui.visuals().selection.bg_fill } else { palette.raised };
                ui.painter().set(backing, Shape::rect_filled(rect.expand2(Vec2::X * 5.0), 4, fill));
            }
            if response.on_hover_text("Click, and then click in the world to spawn one").clicked() {
                context.state.choose_species(look.name.clone());
                context.state.tool = if is_in_hand { Tool::Select } else { Tool::Spawn };
            }
        }
    });
}

fn show_coloring(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let fields = context.view.model.species.iter().flat_map(|species| &species.fields);
    let fields: std::collections::BTreeSet<&str> =
        fields.map(|field| field.name.as_str()).chain(["age", "generation", "species", "vel"]).collect();
    let options = [(None, "their look".to_owned())]
        .into_iter()
        .chain(fields.into_iter().map(|name| (Some(name.to_owned()), name.to_owned())));
    row(ui, "Colour by", None, |ui| {
        picker(ui, "Colour the agents by", &mut context.state.query.color_by, options)
    });
    match &context.view.frame.color_key {
        Some(ColorKey::Scale { low, high }) => color_scale(ui, &USUAL_SCALE.map(theme::color), *low, *high),
        Some(ColorKey::Values(values)) => {
            for (value, color) in values {
                ui.horizontal(|ui| {
                    let (dot, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
                    ui.painter().circle_filled(dot.center(), 5.5, theme::color(*color));
                    ui.add(Label::new(value).truncate());
                });
            }
        }
        None => {}
    }
}
