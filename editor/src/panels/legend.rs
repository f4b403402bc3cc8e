//! What the shapes and colours in the world mean.

use eframe::egui::{Color32, Mesh, Rect, RichText, Sense, Sides, Ui, Vec2, vec2};
use faunarium::internal::{LayerImage, Scene};

use super::Panel;
use crate::simulation::{Request, View};
use crate::view2d::{Gpu, Instance, SpriteBatch, Viewport};
use crate::widgets::{caption, name_and_value};
use crate::{format, theme};

const PORTRAIT: f32 = 36.0;

pub struct Legend {
    portraits: Option<SpriteBatch>,
}

impl Legend {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self { portraits: gpu.map(SpriteBatch::new) }
    }

    fn show_species(&mut self, ui: &mut Ui, scene: &Scene) {
        // Each stands on the world's own ground, against which its colours were chosen.
        let ground = scene.layers.first().map_or(theme::BARE_GROUND, |layer| {
            let [low, high] = layer.colors.map(theme::color);
            low.lerp_to_gamma(high, 0.8)
        });
        let mut portraits = Vec::new();
        for look in &scene.species {
            ui.horizontal(|ui| {
                ui.spacing_mut().interact_size.y = PORTRAIT;
                let (tile, _) = ui.allocate_exact_size(Vec2::splat(PORTRAIT), Sense::hover());
                ui.painter().rect_filled(tile, theme::RADIUS, ground);
                portraits.push(Instance::still(look, tile.center(), PORTRAIT - 6.0));
                name_and_value(ui, &look.name, &format::count(look.count as u64));
            });
        }
        // The world's own shader draws these, so the legend cannot differ from the world.
        if let Some(batch) = &mut self.portraits {
            let area = ui.clip_rect();
            batch.upload(&portraits);
            batch.paint(ui.painter(), Viewport::new(area, area), 1.0);
        }
    }
}

impl Panel for Legend {
    fn show(&mut self, ui: &mut Ui, view: &View, _requests: &mut Vec<Request>) {
        caption(ui, "Species");
        if view.scene.species.is_empty() {
            ui.weak("This scenario has none.");
        }
        self.show_species(ui, &view.scene);

        if !view.scene.layers.is_empty() {
            ui.add_space(theme::SECTION_GAP);
            caption(ui, "Layers");
        }
        for (index, layer) in view.scene.layers.iter().enumerate() {
            show_scale(ui, layer, index > 0);
        }
    }
}

fn show_scale(ui: &mut Ui, layer: &LayerImage, is_overlay: bool) {
    let [low, high] = layer.colors.map(theme::color);
    let low = if is_overlay { theme::RAISED } else { low };
    ui.label(&layer.name);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
        paint_gradient(ui, bar, low, high);
        let end = |value| RichText::new(format::measure(value)).small().weak();
        Sides::new().show(ui, |ui| ui.label(end(layer.low)), |ui| ui.label(end(layer.high)));
    });
}

fn paint_gradient(ui: &Ui, bar: Rect, left: Color32, right: Color32) {
    let radius = bar.height() / 2.0;
    let middle = bar.shrink2(vec2(radius, 0.0));
    let mut mesh = Mesh::default();
    mesh.colored_vertex(middle.left_top(), left);
    mesh.colored_vertex(middle.left_bottom(), left);
    mesh.colored_vertex(middle.right_top(), right);
    mesh.colored_vertex(middle.right_bottom(), right);
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);

    let painter = ui.painter();
    painter.circle_filled(middle.left_center(), radius, left);
    painter.circle_filled(middle.right_center(), radius, right);
    painter.add(mesh);
}
