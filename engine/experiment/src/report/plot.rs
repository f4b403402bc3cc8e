//! The axes of an SVG plot, and the marks that go between them.

use faunarium_base::words::{self, escaped};
use faunarium_render::{PALETTE, axis_step};

const SIZE: [f64; 2] = [520.0, 290.0];
/// The edges of the plotting area.
const LEFT: f64 = 62.0;
const RIGHT: f64 = 506.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 240.0;
pub const WIDTH: f64 = RIGHT - LEFT;
/// Beyond this, the span of an axis could overflow.
const LARGEST_DRAWN: f64 = 1e300;
pub const MOST_POINTS: usize = 500;

/// Blue and vermilion come first, and yellow, which is faint on white, last.
pub fn color(curve: usize) -> String {
    words::hex_color(PALETTE[[6, 3, 2, 4, 0, 1, 5][curve % PALETTE.len()]])
}

/// The least and the greatest, or else a note that says why they cannot be drawn.
pub fn extent(values: impl Iterator<Item = f64>) -> Result<[f64; 2], String> {
    let mut extent = Err("<p class=\"note\">No run has a value for this.</p>".to_owned());
    for value in values {
        if value.is_nan() || value.abs() > LARGEST_DRAWN {
            return Err("<p class=\"note\">These numbers are too large to draw.</p>".into());
        }
        extent = Ok(extent.map_or([value; 2], |[low, high]: [f64; 2]| [low.min(value), high.max(value)]));
    }
    extent
}

/// With a margin at each end.
pub fn padded([first, last]: [f64; 2]) -> [f64; 2] {
    let margin = (last - first).max(1e-9) * 0.03;
    [first - margin, last + margin]
}

/// Round numbers that cover a span.
fn marks([low, high]: [f64; 2]) -> Vec<f64> {
    let (low, high) = if high - low > 1e-12 * high.abs() {
        (low, high)
    } else {
        (low - low.abs().max(1.0) / 10.0, high + high.abs().max(1.0) / 10.0)
    };
    let step = axis_step((high - low) / 6.5);
    ((low / step + 1e-9).floor() as i64..=(high / step - 1e-9).ceil() as i64)
        .take(12)
        .map(|mark| mark as f64 * step)
        .collect()
}

/// Marks that are close together get the digits that tell them apart.
fn labelled(marks: Vec<f64>) -> Vec<(f64, String)> {
    let step = marks.get(1).map_or(1.0, |second| second - marks[0]);
    let are_alike = marks.windows(2).any(|pair| words::rounded(pair[0]) == words::rounded(pair[1]));
    let places = (-(step * 1.01).log10().floor()).max(0.0) as usize;
    let label = |mark: f64| if are_alike { format!("{mark:.places$}") } else { words::rounded(mark) };
    marks.into_iter().map(|mark| (mark, label(mark))).collect()
}

/// As much of a name's end as fits, since a path's end says most.
pub fn ending(name: &str, room: usize) -> String {
    let excess = name.chars().count().saturating_sub(room);
    if excess == 0 {
        name.to_owned()
    } else {
        ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect()
    }
}

/// No more than are worth drawing, with the first and the last.
pub fn thinned<T>(points: &[T]) -> Vec<&T> {
    let stride = points.len() / MOST_POINTS + 1;
    let is_shown = |place: &usize| place.is_multiple_of(stride) || place + 1 == points.len();
    (0..points.len()).filter(is_shown).map(|place| &points[place]).collect()
}

pub struct Plot {
    svg: String,
    along: [f64; 2],
    up: [f64; 2],
}

impl Plot {
    /// `up` is widened to round numbers, which get grid lines. `label` is for those who cannot see it.
    pub fn new(label: &str, along: [f64; 2], up: [f64; 2]) -> Self {
        let marks = marks(up);
        let [width, height] = SIZE;
        let svg =
            format!("<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\">", escaped(label));
        let mut plot = Self { svg, along, up: [marks[0], marks[marks.len() - 1]] };
        for (mark, text) in labelled(marks) {
            let y = plot.y(mark);
            plot.add(&format!("<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>"));
            plot.add(&format!(
                "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{text}</text>",
                LEFT - 8.0,
                y + 4.0
            ));
        }
        plot
    }

    pub fn x(&self, place: f64) -> f64 {
        LEFT + WIDTH * (place - self.along[0]) / (self.along[1] - self.along[0])
    }

    pub fn y(&self, value: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * (value - self.up[0]) / (self.up[1] - self.up[0])
    }

    pub fn add(&mut self, markup: &str) {
        self.svg += markup;
    }

    /// Round places along it, with their numbers.
    pub fn numbered_places(&self) -> Vec<(f64, String)> {
        let [first, last] = self.along;
        labelled(marks(self.along)).into_iter().filter(|(mark, _)| (first..=last).contains(mark)).collect()
    }

    pub fn label_along(&mut self, axis: &str, places: Vec<(f64, String)>) {
        for (place, text) in places {
            let (x, y) = (self.x(place), BOTTOM + 19.0);
            self.add(&format!(
                "<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"middle\">{}</text>",
                escaped(&text)
            ));
        }
        let (x, y) = ((LEFT + RIGHT) / 2.0, BOTTOM + 42.0);
        let axis = escaped(&ending(axis, 64));
        self.add(&format!("<text class=\"axis\" x=\"{x}\" y=\"{y}\" text-anchor=\"middle\">{axis}</text>"));
    }

    fn corners(&self, points: impl Iterator<Item = [f64; 2]>) -> String {
        points.map(|[place, value]| format!("{:.1},{:.1} ", self.x(place), self.y(value))).collect()
    }

    /// Each point is a place, a middle, a low end and a high end.
    pub fn band(&mut self, points: &[&[f64; 4]], color: &str) {
        let edge = |part: usize| points.iter().map(move |point| [point[0], point[part]]);
        let corners = self.corners(edge(2).chain(edge(3).rev()));
        self.add(&format!("<polygon fill=\"{color}\" fill-opacity=\".16\" points=\"{corners}\"/>"));
    }

    /// `stroke` holds its attributes.
    pub fn line(&mut self, points: impl Iterator<Item = [f64; 2]>, stroke: &str) {
        self.add(&format!("<polyline fill=\"none\" {stroke} points=\"{}\"/>", self.corners(points)));
    }

    /// From the bottom to the top.
    pub fn upright(&mut self, place: f64, stroke: &str) {
        self.line(self.up.map(|value| [place, value]).into_iter(), stroke);
    }

    pub fn finish(self) -> String {
        self.svg + "</svg>"
    }
}
