//! Agents that the atlas cannot serve: too large on the screen, or with a figure that it has no room for.
//! Each is drawn from its picture at its own size.

use eframe::egui::emath::Rot2;
use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2, pos2};
use faunarium::model::Turn;

use super::atlas;
use crate::context::Viewport;
use crate::gpu::{RenderFrame, TextureCache};
use crate::theme;

/// `ALL_PICTURE` in sprites.wgsl: the width in points from which no dot is drawn.
const ALL_PICTURE: f32 = 12.0;

pub fn paint(
    painter: &Painter,
    viewport: Viewport,
    frame: &RenderFrame,
    progress: f32,
    textures: &mut TextureCache,
) {
    let scale = viewport.camera.scale;
    let density = painter.pixels_per_point();
    // A little under the shader's limits, so that rounding leaves nobody out.
    let is_single = |figure: usize, size: f32| {
        let width = size * scale;
        width * density > atlas::SIDE as f32 - 0.5
            || (figure >= atlas::CAPACITY && width > ALL_PICTURE - 0.01)
    };
    if !frame.largest.iter().enumerate().any(|(figure, &size)| is_single(figure, size)) {
        return;
    }
    let agents = frame.instances.iter().zip(&frame.scene.sprites);
    for (instance, sprite) in agents.filter(|(_, sprite)| is_single(sprite.figure.into(), sprite.size)) {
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
