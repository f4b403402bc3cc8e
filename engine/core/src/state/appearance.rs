//! What a look's functions give.

use crate::schema::{Color, SHAPES};
use crate::script;

/// How one agent differs from its species' [`Look`](crate::model::Look).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// Its own colour.
    pub color: Option<Color>,
    /// A place from 0 to 1 on the look's scale of colours.
    pub shade: Option<f64>,
    /// Its width, in the world's units.
    pub size: Option<f64>,
    /// A place in [`SHAPES`].
    pub shape: Option<usize>,
    /// A place among the look's images.
    pub image: Option<usize>,
}

impl Appearance {
    pub(crate) fn of(script::Appearance { color, shade, size, figure }: script::Appearance) -> Self {
        let shape = figure.filter(|&figure| figure < SHAPES.len());
        let image = figure.and_then(|figure| figure.checked_sub(SHAPES.len()));
        Self { color, shade, size, shape, image }
    }
}
