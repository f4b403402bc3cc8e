//! Species' pictures as egui's textures.

use std::collections::HashMap;

use eframe::egui::{
    Color32, ColorImage, Context, Pos2, Rect, Response, Sense, TextureHandle, TextureId, TextureOptions, Ui,
    Vec2, pos2,
};
use faunarium::model::{Color, Picture};
use faunarium::render::{Scene, Sprite};

use crate::theme;

const LONGEST_SIDE: u32 = 2048;
const MAX_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct TextureCache(HashMap<(u64, u32), (TextureHandle, u64)>);

impl TextureCache {
    pub fn texture(&mut self, ctx: &Context, picture: &Picture, side: u32) -> TextureId {
        let side = side.clamp(1, LONGEST_SIDE);
        let now = ctx.cumulative_pass_nr();
        if !self.0.contains_key(&(picture.key, side))
            && self.0.values().map(|(texture, _)| texture.byte_size()).sum::<usize>() > MAX_BYTES
        {
            self.0.retain(|_, (_, used)| *used + 1 >= now);
        }
        let (texture, used) = self.0.entry((picture.key, side)).or_insert_with(|| {
            let image = ColorImage::from_rgba_premultiplied([side as usize; 2], &picture.rgba(side));
            (ctx.load_texture("picture", image, TextureOptions::LINEAR), now)
        });
        *used = now;
        texture.id()
    }

    /// A species as the world draws it.
    pub fn portrait(&mut self, ui: &mut Ui, scene: &Scene, species: usize, side: f32) -> Response {
        let look = scene.species.get(species).map(|look| (look.figure, look.color));
        self.show_figure(ui, scene, look, side)
    }

    /// The same for one agent, which may have a colour and a picture of its own.
    pub fn own_portrait(&mut self, ui: &mut Ui, scene: &Scene, sprite: &Sprite, side: f32) -> Response {
        self.show_figure(ui, scene, Some((sprite.figure, sprite.color)), side)
    }

    fn show_figure(&mut self, ui: &mut Ui, scene: &Scene, look: Option<(u16, Color)>, side: f32) -> Response {
        let (tile, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        if let Some((figure, color)) = look.filter(|_| ui.is_rect_visible(tile)) {
            let figure = &scene.figures[usize::from(figure)];
            let texture =
                self.texture(ui.ctx(), &figure.picture, (side * ui.pixels_per_point()).round() as u32);
            let tint = if figure.tint { theme::line_color(color, true) } else { Color32::WHITE };
            ui.painter().image(texture, tile, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);
        }
        response
    }
}
