//! The pictures that agents are drawn with.

use std::sync::{Arc, LazyLock};

use faunarium_base::Source;
use faunarium_core::model::{Picture, SHAPES, Turn};

/// A picture, and how it is used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// It faces right.
    pub picture: Arc<Picture>,
    /// How it follows the way that its agent is going.
    pub turn: Turn,
    /// Whether the picture is multiplied by the agent's colour.
    pub tint: bool,
    /// Whether it is a square from afar, and not a dot.
    pub is_square: bool,
}

impl Figure {
    /// The width in pixels below which it is drawn as a dot.
    pub const SMALLEST: f32 = 11.0;

    /// The built-in shapes, in the order of [`SHAPES`].
    pub fn shapes() -> &'static [Self] {
        static FIGURES: LazyLock<Vec<Figure>> = LazyLock::new(|| {
            SHAPES.map(|(name, turn)| Figure::shape(name, turn).expect("a test draws every shape")).into()
        });
        &FIGURES
    }

    fn shape(name: &str, turn: Turn) -> Option<Self> {
        let file = faunarium_content::ASSETS.get_file(format!("shapes/{name}.svg"))?;
        let picture = Picture::read(&Source::decode(name, file.contents())).ok()?;
        Some(Self { picture: Arc::new(picture), turn, tint: true, is_square: name == "square" })
    }
}
