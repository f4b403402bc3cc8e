//! The colours of the cells.

use faunarium_base::Result;
use faunarium_core::model::{Color, Coloring, Layer, Rgba};
use faunarium_core::state::State;

use super::Scene;
use crate::color::{blend, on_scale};

const BARE: Rgba = [30, 34, 40, 255];
const PALETTE: [Rgba; 4] =
    [[95, 158, 74, 255], [70, 140, 220, 255], [225, 120, 60, 255], [190, 110, 200, 255]];

/// A layer as it is drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerImage {
    /// The layer's own.
    pub name: String,
    /// Each cell, row by row, from 0 for `low` to 255 for `high`.
    pub shades: Vec<u8>,
    /// The cells that have no data, which are not drawn.
    pub blanks: Vec<u32>,
    /// The value of the first shade.
    pub low: f64,
    /// That of the last.
    pub high: f64,
    /// The colour of each shade.
    pub palette: Box<[Rgba; 256]>,
    /// Whether it is drawn.
    pub visible: bool,
}

impl LayerImage {
    pub(super) fn of(state: State<'_>, index: usize, layer: &Layer) -> Result<Self> {
        let values = state.layer(&layer.name)?;
        let low = if layer.min.is_finite() {
            layer.min
        } else {
            values.iter().copied().fold(if layer.has_file { f64::MAX } else { 0.0 }, f64::min)
        };
        let high = if layer.max.is_finite() { layer.max } else { values.iter().copied().fold(low, f64::max) };
        let scale = if high > low { 255.0 / (high - low) } else { 0.0 };
        let usual = [BARE, PALETTE[index % PALETTE.len()]];
        let color = |shade: usize| {
            let share = shade as f64 / 255.0;
            let even = match &layer.coloring {
                Coloring::Stops(stops) => return between_stops(stops, low + (high - low) * share),
                Coloring::Even(colors) => colors,
                _ => &usual[..],
            };
            match *even {
                // Over another layer, a plain scale is a wash of its strongest colour.
                [_, [red, green, blue, _]] if index > 0 => [red, green, blue, shade as u8],
                _ => on_scale(even, share),
            }
        };
        let cells = (0..).zip(values.iter()).take(if layer.has_file { usize::MAX } else { 0 });
        Ok(Self {
            name: layer.name.clone(),
            shades: values.iter().map(|value| ((value - low) * scale + 0.5) as u8).collect(),
            blanks: cells.filter(|(_, value)| value.is_nan()).map(|(cell, _)| cell).collect(),
            low,
            high,
            palette: Box::new(std::array::from_fn(color)),
            visible: layer.visible,
        })
    }
}

fn between_stops(stops: &[(f64, Rgba)], value: f64) -> Rgba {
    let above = stops.partition_point(|&(stop, _)| stop < value).min(stops.len() - 1);
    let ((from, first), (to, second)) = (stops[above.saturating_sub(1)], stops[above]);
    if to > from { blend(first, second, ((value - from) / (to - from)).clamp(0.0, 1.0)) } else { second }
}

impl Scene {
    /// Each cell's colour, with every visible layer laid over `bare`. With none, `bare` alone.
    pub fn cell_colors(&self, [red, green, blue]: Color) -> Vec<Rgba> {
        let mut layers = self.layers.iter().filter(|layer| layer.visible);
        let over = |under: Rgba, [red, green, blue, opacity]: Rgba| {
            let mix = |under: u8, over: u8| {
                ((u32::from(under) * u32::from(255 - opacity) + u32::from(over) * u32::from(opacity) + 127)
                    / 255) as u8
            };
            [mix(under[0], red), mix(under[1], green), mix(under[2], blue), 255]
        };
        let Some(first) = layers.next() else { return vec![[red, green, blue, 255]] };
        let palette = first.palette.map(|color| over([red, green, blue, 255], color));
        let mut colors: Vec<Rgba> = first.shades.iter().map(|&shade| palette[usize::from(shade)]).collect();
        first.blanks.iter().for_each(|&cell| colors[cell as usize] = [red, green, blue, 255]);
        for layer in layers {
            let spared: Vec<Rgba> = layer.blanks.iter().map(|&cell| colors[cell as usize]).collect();
            for (color, &shade) in colors.iter_mut().zip(&layer.shades) {
                *color = over(*color, layer.palette[usize::from(shade)]);
            }
            layer.blanks.iter().zip(spared).for_each(|(&cell, color)| colors[cell as usize] = color);
        }
        colors
    }
}
