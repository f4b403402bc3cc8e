//! What a `display` function puts on the screen.

use super::Color;

/// One thing that a `display` function puts on the screen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of the `screen` function of the same name")]
pub enum Shown {
    /// A line of text.
    Text { label: String, value: Option<String> },
    /// A bar that is full at `most`.
    Gauge { label: String, value: f64, most: f64, color: Option<Color> },
    /// Large, in the middle of the world.
    Banner { title: String, text: Option<String> },
    /// A small bar for each value.
    Bars { label: String, values: Vec<f64>, most: f64, color: Option<Color> },
    /// `facing` is the angle that is drawn upwards.
    Radar { center: [f64; 2], range: f64, facing: f64 },
    /// A mark on the radar, this many points wide.
    Blip { place: [f64; 2], color: Color, size: f64 },
    /// The best scores, which a new one joins.
    Scores { new: Option<f64> },
    /// A sound that goes on for as long as it is shown.
    Loop { sound: usize, volume: f64, pitch: f64 },
}
