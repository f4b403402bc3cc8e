//! Agents that are too large on the screen for the atlas. Each is drawn from its picture at that size.

use eframe::egui::emath::Rot2;
use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, pos2};
use faunarium::model::Turn;

use super::atlas;
use crate::context::Viewport;
use crate::gpu::{RenderFrame, TextureCache};
use crate::theme;

pub fn paint(
    painter: &Painter,
    viewport: Viewport,
    frame: &RenderFrame,
    progress: f32,
    textures: &mut TextureCache,
) {
    let scale = viewport.camera.scale;
    let density = painter.pixels_per_point();
    // A little under the shader's limit, so that rounding leaves nobody out.
    let is_large = |size: f32| size * scale * density > atlas::SIDE as f32 - 0.5;
    if !frame.largest.iter().any(|&size| is_large(size)) {
        return;
    }
    for (instance, sprite) in
        frame.instances.iter().zip(&frame.scene.sprites).filter(|(_, sprite)| is_large(sprite.size))
    {
        let centre = viewport.to_screen(instance.place(progress));
        let width = sprite.size * scale;
        if !viewport.screen.expand(width * 0.75).contains(centre) {
            continue;
        }
        let figure = &frame.scene.figures[usize::from(sprite.figure)];
        let angle = instance.angle[1] + viewport.camera.angle;
        let is_mirrored = figure.turn == Turn::Flip && angle.cos() < 0.0;
        let whole = if is_mirrored {
            Rect::from_min_max(pos2(1.0, 0.0), pos2(0.0, 1.0))
        } else {
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0))
        };
        let mut mesh = Mesh::with_texture(textures.texture(
            painter.ctx(),
            &figure.picture,
            ((width * density) as u32).next_power_of_two(),
        ));
        let tint = if figure.tint { theme::color(sprite.color) } else { Color32::WHITE };
        mesh.add_rect_with_uv(Rect::from_center_size(centre, Vec2::splat(width)), whole, tint);
        if figure.turn == Turn::Rotate {
            mesh.rotate(Rot2::from_angle(angle), centre);
        }
        painter.add(mesh);
    }
}
