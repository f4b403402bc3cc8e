//! Colours.

use crate::base::{Error, Result};

/// Red, green and blue in sRGB.
pub type Color = [u8; 3];
/// The same with opacity, not premultiplied.
pub type Rgba = [u8; 4];

pub fn parse_rgba(text: &str) -> Result<Rgba> {
    csscolorparser::parse(text).map(|color| color.to_rgba8()).map_err(|_| {
        Error::new(format!("`{text}` is not a colour"))
            .note("write it as \"#f4f1e8\", or by a name such as \"tomato\"")
    })
}

/// A colour as scenarios and scripts write it: `#f4f1e8`, or a name such as `tomato`.
pub fn parse_color(text: &str) -> Result<Color> {
    parse_rgba(text).map(|[red, green, blue, _]| [red, green, blue])
}
