//! What the pictures and colours in the world mean.

use eframe::egui::{
    Align, Color32, Label, Layout, Role, Sense, Shape, TextStyle, Ui, UiBuilder, Vec2, WidgetInfo,
};
use faunarium::model::{ClassTool, Color, Look};
use faunarium::render::{ColorKey, Scene, USUAL_SCALE};
use faunarium::text;

use crate::context::{Action, Legend, Panel, PanelContext, Part, Question, Tool};
use crate::theme;
use crate::widgets::{color_scale, hint, page, picker, row, section};

#[derive(Default)]
pub struct Species;

impl Panel for Species {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        page(ui, |ui| {
            show_species(ui, context);
            if ui.button("New species…").clicked() {
                context.actions.push(Action::Ask(Question::New(Part::Species)));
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

pub fn show_species(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let scene = &context.view.frame.scene;
    let palette = theme::of(ui);
    if scene.species.is_empty() {
        hint(ui, "This scenario has no species yet.");
    }
    let side = if scene.species.len() > 6 { 22.0 } else { 32.0 };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (id, (look, declared)) in scene.species.iter().zip(&context.view.model.species).enumerate() {
            let backing = ui.painter().add(Shape::Noop);
            let (rect, response) =
                ui.allocate_exact_size([ui.available_width(), side + 2.0].into(), Sense::click());
            let mut row =
                ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)));
            row.strong(text::grouped(look.count as u64));
            row.with_layout(Layout::left_to_right(Align::Center), |ui| {
                context.state.textures.portrait(ui, scene, id, side);
                ui.add(Label::new(&declared.label).truncate());
            });
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Spawn {}", look.name)));
            let is_in_hand = context.state.tool == Tool::Spawn && context.species() == Some(id);
            if is_in_hand || response.hovered() {
                let fill = if is_in_hand { ui.visuals().selection.bg_fill } else { palette.raised };
                ui.painter().set(backing, Shape::rect_filled(rect.expand2(Vec2::X * 5.0), 4, fill));
            }
            if response.on_hover_text("Click, and then click in the world to spawn one").clicked() {
                context.state.choose_species(look.name.clone());
                let may_spawn = !is_in_hand && context.allows(ClassTool::Spawn);
                context.state.tool = if may_spawn { Tool::Spawn } else { Tool::Select };
            }
            if context.state.query.color_by.is_none() {
                show_legend(ui, &declared.look, context.view.legends[id].as_ref());
            }
        }
    });
}

/// What the colours mean that a species' own function gives it.
fn show_legend(ui: &mut Ui, look: &Look, found: Option<&Legend>) {
    let painted = |colors: &[Color]| colors.iter().copied().map(theme::color).collect::<Vec<_>>();
    match found {
        _ if !look.legend.is_empty() => show_key(ui, &look.legend),
        Some(Legend::Entries(entries)) => show_key(ui, entries),
        Some(Legend::Scale { field, colors, low, high }) => {
            ui.small(field);
            color_scale(ui, &painted(colors), *low, *high);
        }
        None if look.has_color_function && look.colors.len() > 1 => {
            color_scale(ui, &painted(&look.colors), 0.0, 1.0)
        }
        None => return,
    }
    ui.add_space(4.0);
}

fn show_key(ui: &mut Ui, entries: &[(String, Color)]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 17.0;
        for (name, color) in entries {
            let font = TextStyle::Small.resolve(ui.style());
            let text = ui.painter().layout_no_wrap(name.clone(), font, theme::of(ui).text);
            let (rect, response) = ui.allocate_exact_size(text.size() + Vec2::X * 15.0, Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Colour of {name}")));
            let outline = (1.0, theme::of(ui).hovered);
            ui.painter().circle(rect.left_center() + Vec2::X * 5.5, 5.0, theme::color(*color), outline);
            ui.painter().galley(rect.min + Vec2::X * 15.0, text, Color32::PLACEHOLDER);
        }
    });
}

fn show_coloring(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let fields = context.view.model.species.iter().flat_map(|species| &species.fields);
    let common = [("age", "age"), ("generation", "generation"), ("species", "species"), ("vel", "velocity")];
    let fields: std::collections::BTreeMap<&str, &str> =
        fields.map(|field| (field.name.as_str(), field.label.as_str())).chain(common).collect();
    let options = [(None, "their look".to_owned())]
        .into_iter()
        .chain(fields.into_iter().map(|(name, label)| (Some(name.to_owned()), label.to_owned())));
    row(ui, "Colour by", None, |ui| {
        picker(ui, "Colour the agents by", &mut context.state.query.color_by, options)
    });
    match &context.view.frame.color_key {
        Some(ColorKey::Scale { low, high }) => color_scale(ui, &USUAL_SCALE.map(theme::color), *low, *high),
        Some(ColorKey::Values(values)) => show_key(ui, values),
        None => {}
    }
}
