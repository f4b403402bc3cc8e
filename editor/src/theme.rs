//! Colours, type and spacing.

use eframe::egui::style::HandleShape;
use eframe::egui::{Color32, Context, FontId, Stroke, Style, TextStyle, Theme, vec2};
use faunarium::internal::Color;

pub const BACKDROP: Color32 = Color32::from_rgb(0x0f, 0x12, 0x16);
pub const PANEL: Color32 = Color32::from_rgb(0x18, 0x1c, 0x22);
pub const RAISED: Color32 = Color32::from_rgb(0x25, 0x2b, 0x34);
pub const HOVERED: Color32 = Color32::from_rgb(0x33, 0x3b, 0x47);
pub const RULE: Color32 = Color32::from_rgb(0x2a, 0x30, 0x39);
/// The ground of a world that has no layers.
pub const BARE_GROUND: Color32 = Color32::from_rgb(0x22, 0x2b, 0x36);

pub const STRONG_TEXT: Color32 = Color32::from_rgb(0xf5, 0xf7, 0xfa);
pub const TEXT: Color32 = Color32::from_rgb(0xd8, 0xdd, 0xe4);
pub const WEAK_TEXT: Color32 = Color32::from_rgb(0x9b, 0xa5, 0xb2);

pub const ACCENT: Color32 = Color32::from_rgb(0x7c, 0xc9, 0x7f);
pub const WARNING: Color32 = Color32::from_rgb(0xf0, 0xbe, 0x62);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x83, 0x78);
/// The line of a metric that has no colour of its own.
pub const METRIC: Color32 = Color32::from_rgb(0x6f, 0xb7, 0xe8);

pub const RADIUS: u8 = 6;
pub const SECTION_GAP: f32 = 18.0;

pub fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        set_type(style);
        set_colors(style);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.slider_width = 120.0;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
    });
}

fn set_type(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(18.0)),
        (TextStyle::Body, FontId::proportional(14.0)),
        (TextStyle::Button, FontId::proportional(14.0)),
        (TextStyle::Small, FontId::proportional(12.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]);
}

fn set_colors(style: &mut Style) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = BACKDROP;
    visuals.weak_text_color = Some(WEAK_TEXT);
    visuals.selection.bg_fill = ACCENT.gamma_multiply(0.6);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = RULE;
    widgets.inactive.fg_stroke.color = TEXT;
    widgets.inactive.bg_fill = HOVERED;
    widgets.inactive.weak_bg_fill = RAISED;
    widgets.hovered.weak_bg_fill = HOVERED;
    widgets.active.fg_stroke.color = STRONG_TEXT;
}

pub fn color([red, green, blue]: Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A species' colour, lightened if a thin line of it would be lost on the dark panels.
pub fn line_color(species: Color) -> Color32 {
    const DIMMEST: f32 = 0.55;
    // Turning it up keeps its hue, so that comes first. White makes up what is still lacking.
    let strongest = f32::from(species.into_iter().max().unwrap_or(0).max(1));
    let gain = (DIMMEST / color(species).intensity()).clamp(1.0, 255.0 / strongest);
    let color = color(species.map(|channel| (f32::from(channel) * gain) as u8));
    let lack = (DIMMEST - color.intensity()).max(0.0);
    color.lerp_to_gamma(Color32::WHITE, lack / (1.0 - DIMMEST + lack))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dark_lines_are_lightened() {
        assert_eq!(line_color([244, 241, 232]), color([244, 241, 232]));
        for dark in [[0, 0, 0], [58, 58, 68], [0, 0, 255]] {
            assert!(line_color(dark).intensity() > 0.54, "{dark:?}");
        }
    }
}
