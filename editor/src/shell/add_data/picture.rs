//! A map's picture, beside its size and its place.

use eframe::egui::{Color32, ColorImage, Image, Rect, Sense, TextureHandle, TextureOptions, Ui, vec2};
use faunarium::model::Table;
use faunarium::project::MapPreview;
use faunarium::render::USUAL_SCALE;
use faunarium::text;

use crate::theme::{self, DARK};
use crate::widgets::{color_scale, row};

const PADDING: f32 = 6.0;

pub fn texture(ui: &Ui, map: &MapPreview) -> TextureHandle {
    let color = |&shade: &f32| match map.cells {
        _ if shade.is_nan() => Color32::TRANSPARENT,
        Some(_) => on_scale(shade),
        None => DARK.accent.gamma_multiply(shade),
    };
    let image = ColorImage::new(map.picture_size, map.shades.iter().map(color).collect());
    ui.ctx().load_texture("map", image, TextureOptions::LINEAR)
}

fn on_scale(shade: f32) -> Color32 {
    let place = shade.clamp(0.0, 1.0) * (USUAL_SCALE.len() - 1) as f32;
    let [below, above] = [place.floor(), place.ceil()].map(|stop| theme::color(USUAL_SCALE[stop as usize]));
    below.lerp_to_gamma(above, place.fract())
}

/// `attributes` are those of shapes.
pub fn show(ui: &mut Ui, map: &MapPreview, texture: &TextureHandle, attributes: Option<&Table>) {
    ui.horizontal_top(|ui| {
        let size = texture.size_vec2();
        let room = vec2(size.max_elem().max(240.0), size.y.max(120.0)) + vec2(2.0, 2.0) * PADDING;
        let (frame, _) = ui.allocate_exact_size(room, Sense::hover());
        ui.painter().rect_filled(frame, theme::RADIUS, DARK.backdrop);
        Image::new(texture).paint_at(ui, Rect::from_center_size(frame.center(), size));
        ui.add_space(8.0);
        ui.vertical(|ui| show_facts(ui, map, attributes));
    });
}

fn show_facts(ui: &mut Ui, map: &MapPreview, attributes: Option<&Table>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut fact = |name: &str, value: String| row(ui, name, None, |ui| drop(ui.strong(value)));
    if let Some([columns, rows]) = map.cells {
        fact("Size", format!("{} × {} cells", text::grouped(columns as u64), text::grouped(rows as u64)));
    }
    if let Some(attributes) = attributes {
        fact("Size", text::counted(attributes.rows as u64, "feature"));
    }
    fact("System", text::printable(map.system.as_deref().unwrap_or("Not known")));
    if let Some([[west, south], [east, north]]) = map.corners {
        if let Some([columns, _]) = map.cells {
            fact("Width of a cell", text::rounded((east - west) / columns as f64));
        }
        // Four figures of the width tell the two edges apart.
        let decimals = (3.0 - (east - west).max(north - south).log10().floor()).clamp(0.0, 6.0) as usize;
        let span = |from: f64, to: f64| format!("{from:.decimals$} to {to:.decimals$}");
        fact("West to east", span(west, east));
        fact("South to north", span(south, north));
    }
    if let Some([low, high]) = map.range {
        ui.add_space(6.0);
        color_scale(ui, &USUAL_SCALE.map(theme::color), low, high);
    }
}
