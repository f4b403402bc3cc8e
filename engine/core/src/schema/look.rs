//! How a species is drawn.

use std::sync::{Arc, LazyLock};

use super::{Color, Mesh, Motion, Picture};
use crate::base::{Error, Result, Site, Source};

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

/// A picture, and how it is used.
#[derive(Clone, Debug)]
pub struct Figure {
    pub picture: Arc<Picture>,
    pub turn: Turn,
    /// Whether the picture is multiplied by the agent's colour.
    pub tint: bool,
    /// Whether it is a square from afar, and not a dot.
    pub is_square: bool,
}

/// One of the built-in figures, by its place in [`SHAPES`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(pub usize);

macro_rules! shapes {
    ($($name:literal $turn:ident,)*) => {
        [$(($name, Turn::$turn, include_str!(concat!("../../../assets/shapes/", $name, ".svg"))),)*]
    };
}

pub const SHAPES: [(&str, Turn, &str); 13] = shapes![
    "circle" None, "square" None, "triangle" Rotate, "diamond" None, "star" None, "sheep" Flip,
    "wolf" Flip, "bird" Rotate, "fish" Rotate, "bug" Rotate, "plant" None, "person" Flip,
    "butterfly" Rotate,
];

impl Shape {
    pub(crate) fn parse(name: &str) -> Result<Self> {
        SHAPES.iter().position(|shape| shape.0 == name).map(Self).ok_or_else(|| {
            Error::new(format!("there is no shape `{name}`, so a circle is drawn"))
                .suggest(name, SHAPES.map(|shape| shape.0))
        })
    }

    /// Every shape, in order.
    pub fn figures() -> &'static [Figure] {
        static FIGURES: LazyLock<Vec<Figure>> = LazyLock::new(|| {
            let figure = |(name, turn, text): (&str, Turn, &str)| {
                let picture = Picture::read(&Source { name: name.into(), text: text.into() });
                let picture = Arc::new(picture.expect("a test draws every built-in shape"));
                Figure { picture, turn, tint: true, is_square: name == "square" }
            };
            SHAPES.map(figure).into()
        });
        &FIGURES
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
    /// The scale on which a `color` function's number is read.
    pub colors: Vec<Color>,
    pub size: Option<f64>,
    pub varying: Varying,
}
