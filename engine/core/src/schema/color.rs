//! Colours, and scales of them.

use crate::base::{Error, Result};

/// Red, green and blue in sRGB.
pub type Color = [u8; 3];
/// The same with opacity, not premultiplied.
pub type Rgba = [u8; 4];

/// A scale that stays in order for colour-blind eyes and in grey: five stops of viridis.
pub const USUAL_SCALE: [Color; 5] =
    [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

pub fn parse_rgba(text: &str) -> Result<Rgba> {
    csscolorparser::parse(text).map(|color| color.to_rgba8()).map_err(|_| {
        Error::new(format!("`{text}` is not a colour"))
            .note("write it as \"#f4f1e8\", or by a name such as \"tomato\"")
    })
}

pub fn parse_color(text: &str) -> Result<Color> {
    parse_rgba(text).map(|[red, green, blue, _]| [red, green, blue])
}

/// The colour `share` of the way from one to another.
pub fn blend<const N: usize>(from: [u8; N], to: [u8; N], share: f64) -> [u8; N] {
    std::array::from_fn(|part| {
        (f64::from(from[part]) * (1.0 - share) + f64::from(to[part]) * share + 0.5) as u8
    })
}

/// The colour at `share`, from 0 to 1, of a scale whose stops are evenly spaced.
pub fn on_scale<const N: usize>(stops: &[[u8; N]], share: f64) -> [u8; N] {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let first = place as usize;
    blend(stops[first], stops[(first + 1).min(stops.len() - 1)], place - first as f64)
}
