//! How a species is drawn.

use crate::base::{Error, Result};

/// Red, green and blue in sRGB.
pub type Color = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Diamond,
    Star,
    Sheep,
    Wolf,
    Bird,
    Fish,
    Bug,
    Plant,
    Person,
}

impl Shape {
    pub(crate) const NAMED: [(&str, Self); 12] = [
        ("circle", Self::Circle),
        ("square", Self::Square),
        ("triangle", Self::Triangle),
        ("diamond", Self::Diamond),
        ("star", Self::Star),
        ("sheep", Self::Sheep),
        ("wolf", Self::Wolf),
        ("bird", Self::Bird),
        ("fish", Self::Fish),
        ("bug", Self::Bug),
        ("plant", Self::Plant),
        ("person", Self::Person),
    ];

    pub(crate) fn parse(name: &str) -> Result<Self> {
        let found = Self::NAMED.iter().find(|(known, _)| *known == name);
        found.map(|&(_, shape)| shape).ok_or_else(|| {
            Error::new(format!("there is no shape `{name}`, so a circle is drawn"))
                .suggest(name, Self::NAMED.map(|(name, _)| name))
        })
    }
}

/// What is left out gets a default when the world is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub shape: Option<Shape>,
    pub color: Option<Color>,
    pub size: Option<f64>,
}

pub fn parse_color(text: &str) -> Result<Color> {
    let color = csscolorparser::parse(text).map_err(|_| {
        Error::new(format!("`{text}` is not a colour"))
            .note("write it as \"#f4f1e8\", or by a name such as \"tomato\"")
    })?;
    let [red, green, blue, _] = color.to_rgba8();
    Ok([red, green, blue])
}
