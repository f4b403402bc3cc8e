//! A number in every cell, and the built-in ways in which it changes.

use glam::IVec2;

use crate::base::{Stream, memory};
use crate::schema::{Draw, Rgba};
use crate::space::Lattice;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// The layer changes, then the agents act.
    #[default]
    BeforeAgents,
    /// The agents act, then the layer changes.
    AfterAgents,
}

/// Changes in one tick. Events can alter them while the world runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rates {
    /// Added to each cell.
    pub regrow: f64,
    /// The share of each cell that is lost.
    pub decay: f64,
    /// The share of each cell that goes to its neighbours.
    pub diffuse: f64,
}

/// A cell that holds NaN has no data. Only a file can make one, and nothing changes it.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub initial: Draw,
    pub grid: Option<std::sync::Arc<crate::formats::raster::Raster>>,
    pub min: f64,
    pub max: f64,
    pub rates: Rates,
    /// One of the rules script's functions.
    pub rule: Option<usize>,
    pub timing: Timing,
    pub coloring: Coloring,
    pub visible: bool,
}

/// The colours of a layer's values.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Coloring {
    /// The viewer chooses.
    #[default]
    Usual,
    /// From the lowest value to the highest.
    Even(Vec<Rgba>),
    /// At these values, which rise.
    Stops(Vec<(f64, Rgba)>),
}

impl Layer {
    pub fn start(&self, cell_count: usize, stream: &mut Stream) -> Vec<f64> {
        if let Some(grid) = &self.grid {
            return grid.cells.iter().map(|&value| self.bounded(value)).collect();
        }
        let mut draw = || self.initial.sample(stream).number().unwrap_or(0.0);
        memory::with_huge_pages((0..cell_count).map(|_| self.bounded(draw())), cell_count)
    }

    #[inline]
    pub fn bounded(&self, value: f64) -> f64 {
        if value.is_nan() { f64::NAN } else { value.max(self.min).min(self.max) }
    }

    /// What is left in a cell that has been eaten bare.
    #[inline]
    pub fn floor(&self) -> f64 {
        if self.min.is_finite() { self.min } else { 0.0 }
    }

    pub fn advance(&self, rates: Rates, values: &mut Vec<f64>, lattice: &Lattice) {
        if rates.regrow != 0.0 {
            // Ten steps of 0.1 fall a hair short of 1, and should not need an eleventh.
            let nearly_full = self.max - rates.regrow.max(0.0) * 1e-9;
            let least = if rates.regrow < 0.0 { self.floor() } else { self.min };
            for value in values.iter_mut() {
                // Comparisons, unlike `min` and `max`, become plain vector instructions.
                let (grown, least) = (*value + rates.regrow, if *value < least { *value } else { least });
                let grown = if grown < least { least } else { grown };
                *value = if grown >= nearly_full { self.max } else { grown };
            }
        }
        if rates.decay != 0.0 {
            for value in values.iter_mut() {
                // Numbers this small are slow to compute with, and as good as nothing.
                let left = if value.abs() < 1e-300 { 0.0 } else { *value * (1.0 - rates.decay) };
                *value = self.bounded(left);
            }
        }
        if rates.diffuse != 0.0 {
            *values = self.diffused(values, rates.diffuse, lattice);
        }
    }

    /// Each cell gives an equal part of `share` in every direction. A part that meets a wall, or no data, stays.
    fn diffused(&self, values: &[f64], share: f64, lattice: &Lattice) -> Vec<f64> {
        let difference = |other: f64, own: f64| if other.is_nan() { 0.0 } else { other - own };
        let columns = lattice.columns as usize;
        let mut result = vec![0.0; values.len()];
        for (row, flows) in (0..).zip(result.chunks_exact_mut(columns)) {
            let line = |row: i32| &values[row as usize * columns..][..columns];
            let (own, directions) = (line(row), lattice.directions(IVec2::new(0, row)));
            for direction in directions {
                let Some(beside) = lattice.resolve(IVec2::new(0, row + direction.y)) else { continue };
                let other = line(beside.y);
                let (to, from) = (usize::from(direction.x < 0), usize::from(direction.x > 0));
                for ((flow, own), other) in flows[to..].iter_mut().zip(&own[to..]).zip(&other[from..]) {
                    *flow += difference(*other, *own);
                }
                if lattice.wraps && direction.x != 0 {
                    let (edge, opposite) = (from * (columns - 1), to * (columns - 1));
                    flows[edge] += difference(other[opposite], own[edge]);
                }
            }
            let part = share / directions.len() as f64;
            for (flow, own) in flows.iter_mut().zip(own) {
                *flow = self.bounded(own + part * *flow);
            }
        }
        result
    }
}
