//! The row above the world: the tools, the options of the one in hand, and the camera's buttons.

use eframe::egui::{Align, DragValue, Frame, Key, Label, Layout, Margin, RichText, Ui};
use faunarium::model::{CameraKind, ClassTool};
use faunarium::render::LayerImage;

use super::tools::Tools;
use crate::context::{PanelContext, Tool};
use crate::widgets::{Control, Icon, labelled, picker, species_picker, take_shortcut};

const TOOLS: [(Tool, ClassTool, Control); 6] = [
    (Tool::Select, ClassTool::Select, Control::new("Select", Icon::Pointer).key(Key::Num1)),
    (Tool::Move, ClassTool::Move, Control::new("Move", Icon::Move).key(Key::Num2)),
    (Tool::Spawn, ClassTool::Spawn, Control::new("Spawn", Icon::Spawn).key(Key::Num3)),
    (Tool::Erase, ClassTool::Erase, Control::new("Erase", Icon::Eraser).key(Key::Num4)),
    (Tool::Paint, ClassTool::Paint, Control::new("Paint", Icon::Brush).key(Key::Num5)),
    (Tool::Link, ClassTool::Link, Control::new("Link", Icon::Link).key(Key::Num6)),
];
const ZOOM_IN: Control = Control::new("Zoom in", Icon::Plus).key(Key::Plus).repeating();
const ZOOM_OUT: Control = Control::new("Zoom out", Icon::Minus).key(Key::Minus).repeating();
const FIT: Control = Control::new("Fit the world", Icon::Fit).key(Key::Num0);
const FOLLOW: Control = Control::new("Follow the selection", Icon::Follow).key(Key::F);
const ZOOM_PER_PRESS: f32 = 1.5;

/// What the camera's buttons ask for.
pub enum CameraRequest {
    Fit,
    Zoom(f32),
}

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>, tools: &mut Tools) -> Option<CameraRequest> {
    let mut request = None;
    Frame::new().inner_margin(Margin::symmetric(8, 5)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (tool, permission, control) in TOOLS {
                // The first is also how the camera is moved.
                if tool != Tool::Select && !context.allows(permission) {
                    continue;
                }
                if tool == Tool::Link && context.view.model.networks.is_empty() {
                    continue;
                }
                let is_of_use = tool != Tool::Paint
                    || !(context.view.frame.scene.layers.is_empty() || context.state.shows_3d(context.view));
                if ui.add_enabled_ui(is_of_use, |ui| control.on(context.state.tool == tool).show(ui)).inner {
                    context.state.tool = tool;
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                request = show_camera_buttons(ui, context);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.set_clip_rect(ui.max_rect().expand2([0.0, 4.0].into()).intersect(ui.clip_rect()));
                    ui.add_space(8.0);
                    ui.spacing_mut().item_spacing.x = 5.0;
                    show_options(ui, context, tools);
                });
            });
        });
    });
    ui.add_space(-ui.spacing().item_spacing.y);
    request
}

/// Laid out from the right.
fn show_camera_buttons(ui: &mut Ui, context: &mut PanelContext<'_>) -> Option<CameraRequest> {
    let mut request = None;
    let can_follow = !context.state.query.selection.is_empty();
    context.state.follows_selection ^= ui
        .add_enabled_ui(can_follow, |ui| FOLLOW.on(can_follow && context.state.follows_selection).show(ui))
        .inner;
    if FIT.show(ui) {
        context.state.follows_selection = false;
        request = Some(CameraRequest::Fit);
    }
    for (control, factor) in [(ZOOM_IN, ZOOM_PER_PRESS), (ZOOM_OUT, 1.0 / ZOOM_PER_PRESS)] {
        request = control.show(ui).then_some(CameraRequest::Zoom(factor)).or(request);
    }
    let model = &context.view.model;
    if model.space.dimensions() == 3 {
        let kinds = &[CameraKind::Chase, CameraKind::Orbit, CameraKind::Free, CameraKind::Above]
            [..4 - usize::from(model.landscape.is_some())];
        let mut kind = context.state.camera(context.view);
        let mut is_changed =
            picker(ui, "Camera (key: C)", &mut kind, kinds.iter().map(|&kind| (kind, format!("{kind:?}"))));
        if take_shortcut(ui, eframe::egui::KeyboardShortcut::new(Default::default(), Key::C), false) {
            kind = kinds[(kind as usize + 1) % kinds.len()];
            is_changed = true;
        }
        if is_changed {
            context.state.camera = Some(kind);
            context.state.follows_selection = kind != CameraKind::Free && can_follow;
        }
    }
    request
}

fn show_options(ui: &mut Ui, context: &mut PanelContext<'_>, tools: &mut Tools) {
    match context.state.tool {
        Tool::Select if !context.allows(ClassTool::Select) => return advice(ui, "Drag to move the view"),
        Tool::Select if context.state.shows_3d(context.view) => {
            return advice(ui, "Click to inspect, drag to look around");
        }
        Tool::Select => return advice(ui, "Click to inspect, drag to pan, Shift-drag to select many"),
        Tool::Move => return advice(ui, "Drag an organism, or the selection, to another place"),
        Tool::Link => {
            let networks = &context.view.model.networks;
            tools.linking.network = tools.linking.network.min(networks.len().saturating_sub(1));
            let labels = networks.iter().map(|network| network.label.clone());
            picker(ui, "Network to link in", &mut tools.linking.network, labels.enumerate());
            return advice(ui, "Drag from one organism to another to link them, or to unlink them");
        }
        Tool::Erase => {}
        Tool::Spawn => show_spawn_options(ui, context),
        Tool::Paint => show_paint_options(ui, &context.view.frame.scene.layers, tools),
    }

    let brush = DragValue::new(&mut tools.brush).range(1..=25).speed(0.1).prefix("brush ");
    let field = ui.add(brush).on_hover_text("The brush's width, in cells or bodies. Drag this to change it.");
    labelled(field, "Brush width");
}

fn advice(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().weak()).truncate());
}

fn show_spawn_options(ui: &mut Ui, context: &mut PanelContext<'_>) {
    species_picker(ui, context, "Species to spawn");
    let state = &mut *context.state;
    if !state.genomes.is_empty() {
        let stored =
            state.genomes.iter().enumerate().map(|(index, genome)| (Some(index), genome.name.clone()));
        let options = [(None, "standard".to_owned())].into_iter().chain(stored);
        picker(ui, "Genome to spawn", &mut state.genome, options);
    }
}

fn show_paint_options(ui: &mut Ui, layers: &[LayerImage], tools: &mut Tools) {
    tools.layer = tools.layer.min(layers.len().saturating_sub(1));
    let names = layers.iter().map(|layer| layer.name.clone());
    if picker(ui, "Layer to paint", &mut tools.layer, names.enumerate()) {
        tools.value = None;
    }

    let Some(layer) = layers.get(tools.layer) else { return };
    let value = tools.value.get_or_insert(if layer.high > layer.low { layer.high } else { 1.0 });
    let speed = (layer.high - layer.low).max(1.0) / 100.0;
    let field = ui.add(DragValue::new(value).speed(speed).max_decimals(3).prefix("to "));
    labelled(field, "Value to paint");
}
