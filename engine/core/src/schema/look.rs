//! How a species is drawn.

use std::sync::Arc;

use super::{Color, Mesh, Motion, Picture};
use crate::base::{Error, Result, Site};

/// How a picture follows the way that its agent is going. It is drawn facing right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Turn {
    /// Seen from the side: it is mirrored when it goes left.
    Flip,
    /// Seen from above: it points where it goes.
    Rotate,
    /// It always stands the same way.
    None,
}

/// One of the built-in shapes, by its place in [`SHAPES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(pub usize);

/// Each is drawn from the file of its name in `assets/shapes`.
pub const SHAPES: [(&str, Turn); 13] = [
    ("circle", Turn::None),
    ("square", Turn::None),
    ("triangle", Turn::Rotate),
    ("diamond", Turn::None),
    ("star", Turn::None),
    ("sheep", Turn::Flip),
    ("wolf", Turn::Flip),
    ("bird", Turn::Rotate),
    ("fish", Turn::Rotate),
    ("bug", Turn::Rotate),
    ("plant", Turn::None),
    ("person", Turn::Flip),
    ("butterfly", Turn::Rotate),
];

impl Shape {
    pub fn parse(name: &str) -> Result<Self> {
        SHAPES.iter().position(|shape| shape.0 == name).map(Self).ok_or_else(|| {
            Error::new(format!("there is no shape `{name}`, so a circle is drawn"))
                .suggest(name, SHAPES.map(|shape| shape.0))
        })
    }
}

/// An image that a look names. Its picture is loaded once the scenario has had its say.
#[derive(Clone, Debug)]
pub struct Image {
    pub name: String,
    pub site: Site,
    pub picture: Option<Arc<Picture>>,
}

/// The same for a 3D model.
#[derive(Clone, Debug)]
pub struct ModelName {
    pub name: String,
    pub site: Site,
    pub mesh: Option<Arc<Mesh>>,
}

/// Which parts of a look are functions of the agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Varying {
    pub shape: bool,
    pub image: bool,
    pub color: bool,
    pub size: bool,
}

/// What is left out gets a default when the world is drawn.
#[derive(Clone, Debug, Default)]
pub struct Look {
    pub shape: Shape,
    /// The first takes the shape's place. An `image` function may name any.
    pub images: Vec<Image>,
    pub turn: Option<Turn>,
    pub tint: bool,
    /// It takes the shape's place in 3D.
    pub model: Option<ModelName>,
    pub motion: Option<Motion>,
    pub color: Option<Color>,
    /// The field whose choices give the colour, by its place. The legend then has one for each.
    pub color_field: Option<usize>,
    /// The scale on which a `color` function's number is read.
    pub colors: Vec<Color>,
    /// What the colours of a `color` function mean.
    pub legend: Vec<(String, Color)>,
    pub size: Option<f64>,
    pub varying: Varying,
}
