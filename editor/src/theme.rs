//! Colours, type and spacing, for a dark theme and a light one.

use eframe::egui::style::{HandleShape, ScrollStyle};
use eframe::egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Stroke, Style, TextStyle, Theme, Ui,
    vec2,
};
use faunarium::model::Color;

pub const RADIUS: u8 = 6;
pub const SECTION_GAP: f32 = 14.0;
pub const MARGIN: i8 = 12;
/// For the line of descent that the user has marked.
pub const MARKED: Color = [255, 90, 200];
const SPARE_COLORS: usize = 12;

/// The accent is blue and errors are vermilion, which colour-blind eyes keep apart.
pub struct Palette {
    pub backdrop: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub rule: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// For what is written on the accent.
    pub on_accent: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// For code: keywords, text, numbers and the API's names.
    pub code: [Color32; 4],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const DARK: Palette = Palette {
    backdrop: rgb(0x0f1216),
    panel: rgb(0x181c22),
    raised: rgb(0x272d37),
    hovered: rgb(0x363f4c),
    rule: rgb(0x2a3039),
    strong: rgb(0xf5f7fa),
    text: rgb(0xd8dde4),
    weak: rgb(0x9ba5b2),
    accent: rgb(0x6bb8ee),
    on_accent: rgb(0x0f1216),
    warning: rgb(0xf0be62),
    error: rgb(0xff8a6b),
    code: [rgb(0xd9a0e8), rgb(0x8fd6a8), rgb(0xf0be62), rgb(0x6bb8ee)],
};

const LIGHT: Palette = Palette {
    backdrop: rgb(0xe4e7ec),
    panel: rgb(0xfafbfc),
    raised: rgb(0xe8ebf0),
    hovered: rgb(0xd3d9e2),
    rule: rgb(0xd9dde4),
    strong: rgb(0x0b0e12),
    text: rgb(0x1c222a),
    weak: rgb(0x535d6b),
    accent: rgb(0x0b6cb3),
    on_accent: rgb(0xffffff),
    warning: rgb(0x8f5d00),
    error: rgb(0xbd3b00),
    code: [rgb(0x8a2fa8), rgb(0x0a6e4c), rgb(0x9a5200), rgb(0x0b6cb3)],
};

pub fn of(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn install(ctx: &Context) {
    // The font of code has the arrows that a trace is written with.
    let mut fonts = FontDefinitions::default();
    let of_code = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().push(of_code);
    ctx.set_fonts(fonts);

    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            set_type(style);
            set_colors(style, palette);
            style.spacing.item_spacing = vec2(8.0, 6.0);
            style.spacing.button_padding = vec2(8.0, 3.0);
            style.spacing.interact_size = vec2(44.0, 22.0);
            style.spacing.slider_rail_height = 4.0;
            style.spacing.indent = 14.0;
            // A bar that always shows says that there is more to see.
            style.spacing.scroll = ScrollStyle {
                floating_width: 4.0,
                floating_allocated_width: 0.0,
                dormant_background_opacity: 0.0,
                dormant_handle_opacity: 0.3,
                active_background_opacity: 0.0,
                active_handle_opacity: 0.45,
                ..ScrollStyle::floating()
            };
            style.interaction.selectable_labels = false;
            // A blinking cursor would keep an idle window drawing.
            style.visuals.text_cursor.blink = false;
        });
    }
}

fn set_type(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Heading, FontId::proportional(20.0)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]);
}

fn set_colors(style: &mut Style, palette: &Palette) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.hovered);
    visuals.extreme_bg_color = if visuals.dark_mode { palette.backdrop } else { Color32::WHITE };
    visuals.text_edit_bg_color = Some(if visuals.dark_mode { palette.backdrop } else { palette.raised });
    visuals.faint_bg_color = palette.raised.gamma_multiply(0.45);
    visuals.code_bg_color = palette.raised;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.38);
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.indent_has_left_vline = true;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = palette.text;
    widgets.noninteractive.bg_stroke.color = palette.rule;
    widgets.inactive.fg_stroke.color = palette.text;
    widgets.inactive.bg_fill = palette.hovered;
    widgets.inactive.weak_bg_fill = palette.raised;
    for lit in [&mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
        lit.bg_fill = palette.hovered;
        lit.weak_bg_fill = palette.hovered;
        lit.fg_stroke.color = palette.strong;
    }
    for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
        widget.corner_radius = CornerRadius::same(4);
    }
}

pub fn color([red, green, blue]: Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// As a scenario writes a colour. A fourth part is its opacity.
pub fn hex(parts: &[u8]) -> String {
    parts.iter().fold("#".to_owned(), |text, part| format!("{text}{part:02x}"))
}

/// For lines that have no colour of their own. The first few are the easiest to tell apart.
pub fn nth_color(line: usize) -> faunarium::model::Color {
    const FURTHER: [Color; 5] =
        [[140, 100, 230], [160, 200, 60], [230, 60, 130], [140, 90, 50], [90, 230, 210]];
    match line % SPARE_COLORS {
        first @ 0..7 => faunarium::render::PALETTE[[1, 0, 2, 4, 3, 5, 6][first]],
        further => FURTHER[further - 7],
    }
}

/// Colours for lines that share a plot. One keeps its own, unless that is a grey or is close to an earlier one.
pub fn distinct_colors(own: &[Option<Color>]) -> Vec<Color> {
    const LEAST_DISTANCE: u32 = 135;
    let is_grey =
        |color: &Color| color.iter().max().zip(color.iter().min()).is_some_and(|(high, low)| high - low < 40);
    let distance = |color: &Color, taken: &[Option<Color>]| {
        let between =
            |other: &Color| (0..3).map(|part| u32::from(color[part].abs_diff(other[part]))).sum::<u32>();
        taken.iter().flatten().map(between).fold(LEAST_DISTANCE, u32::min)
    };
    let mut chosen = Vec::new();
    for color in own {
        chosen.push(color.filter(|color| !is_grey(color) && distance(color, &chosen) == LEAST_DISTANCE));
    }
    for line in 0..chosen.len() {
        // The first spare that is far enough from all, or else the furthest.
        let spare = (0..SPARE_COLORS).rev().map(nth_color).max_by_key(|color| distance(color, &chosen));
        chosen[line] = chosen[line].or(spare);
    }
    chosen.into_iter().flatten().collect()
}

/// A species' colour, made lighter or darker if a thin line of it would be lost on the panels.
pub fn line_color(species: Color, dark_mode: bool) -> Color32 {
    const LIMIT: f32 = 0.55;
    if !dark_mode {
        let gain = (LIMIT / color(species).intensity()).min(1.0);
        return color(species.map(|channel| (f32::from(channel) * gain) as u8));
    }
    // Turning it up keeps its hue, so that comes first. White makes up what is still lacking.
    let strongest = f32::from(species.into_iter().max().unwrap_or(0).max(1));
    let gain = (LIMIT / color(species).intensity()).clamp(1.0, 255.0 / strongest);
    let color = color(species.map(|channel| (f32::from(channel) * gain) as u8));
    let lack = (LIMIT - color.intensity()).max(0.0);
    color.lerp_to_gamma(Color32::WHITE, lack / (1.0 - LIMIT + lack))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_stands_out_from_the_panels_of_either_theme() {
        assert_eq!(line_color([244, 241, 232], true), color([244, 241, 232]));
        assert!(line_color([244, 241, 232], false).intensity() < 0.56);
        for dark in [[0, 0, 0], [58, 58, 68], [0, 0, 255]] {
            assert!(line_color(dark, true).intensity() > 0.54, "{dark:?}");
        }
    }

    #[test]
    fn two_greys_and_two_greens_become_four_colours() {
        let green = [60, 160, 70];
        let colors =
            distinct_colors(&[Some([244, 241, 232]), Some([58, 58, 68]), Some(green), Some([70, 165, 60])]);
        assert_eq!(colors[2], green);
        for (index, color) in colors.iter().enumerate() {
            assert!(color.iter().max().unwrap() - color.iter().min().unwrap() > 60, "{color:?} is a grey");
            assert!(
                colors[..index].iter().all(|other| (0..3).any(|part| other[part].abs_diff(color[part]) > 50))
            );
        }
    }

    /// WCAG 2's least contrast for ordinary text is 4.5.
    #[test]
    fn all_text_has_enough_contrast() {
        let luminance = |color: Color32| {
            let [red, green, blue, _] = eframe::egui::Rgba::from(color).to_array();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        };
        for palette in [&DARK, &LIGHT] {
            let inks = [palette.text, palette.weak, palette.accent, palette.warning, palette.error];
            let pairs = inks.into_iter().chain(palette.code).map(|ink| (ink, palette.panel));
            for (ink, paper) in pairs.chain([(palette.on_accent, palette.accent)]) {
                let ratio = luminance(ink) / luminance(paper);
                assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink:?} on {paper:?}");
            }
        }
    }
}
