//! What a `display` function puts on the screen.

use super::Color;

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    Text {
        label: String,
        value: Option<String>,
    },
    Gauge {
        label: String,
        value: f64,
        most: f64,
        color: Option<Color>,
    },
    /// Large, in the middle of the world.
    Banner {
        title: String,
        text: Option<String>,
    },
}
