//! A number in every cell, and the built-in ways in which it changes.

use glam::IVec2;

use super::{LayerMap, MapSeries};
use crate::base::vectors::with_widest;
use crate::base::{Stream, ThreadPool, Value, memory};
use crate::schema::{Draw, Rgba};
use crate::space::{Edges, Landing, Lattice};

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

/// A cell that holds NaN has no data. Only a map can make one, and only the next of a series changes it.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub initial: Draw,
    /// The map that it starts from.
    pub grid: Option<std::sync::Arc<LayerMap>>,
    pub series: MapSeries,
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
            return self.values_of(grid);
        }
        if let Draw::Choice(options) = &self.initial
            && let [
                (first_weight, Draw::Fixed(Value::Number(first))),
                (second_weight, Draw::Fixed(Value::Number(second))),
            ] = options[..]
        {
            // As `Draw::sample`, but with no branch to guess.
            let (values, total) =
                ([first, second].map(|value| self.bounded(value)), first_weight + second_weight);
            let cells =
                (0..cell_count).map(|_| values[usize::from(stream.unit() * total - first_weight >= 0.0)]);
            return memory::with_huge_pages(cells, cell_count);
        }
        let mut draw = || {
            let number = self.initial.sample_number(stream);
            number.or_else(|| self.initial.sample(stream).number()).unwrap_or(0.0)
        };
        memory::with_huge_pages((0..cell_count).map(|_| self.bounded(draw())), cell_count)
    }

    pub fn values_of(&self, map: &LayerMap) -> Vec<f64> {
        let mut cells = map.cells();
        if !self.is_unbounded() {
            cells.iter_mut().for_each(|cell| *cell = self.bounded(*cell));
        }
        cells
    }

    pub fn is_unbounded(&self) -> bool {
        (self.min, self.max) == (f64::NEG_INFINITY, f64::INFINITY)
    }

    /// Comparisons, unlike `min` and `max`, keep NaN and become plain vector instructions.
    #[inline(always)]
    pub fn bounded(&self, value: f64) -> f64 {
        let value = if value < self.min { self.min } else { value };
        if value > self.max { self.max } else { value }
    }

    /// What is left in a cell that has been eaten bare.
    #[inline]
    pub fn floor(&self) -> f64 {
        if self.min.is_finite() { self.min } else { 0.0 }
    }

    /// `spare` is as long as `values`, or empty, and is left holding anything.
    pub fn advance(
        &self,
        rates: Rates,
        [values, spare]: [&mut Vec<f64>; 2],
        lattice: &Lattice,
        threads: &ThreadPool,
    ) {
        let columns = lattice.columns as usize;
        if rates.regrow != 0.0 || rates.decay != 0.0 {
            threads.for_rows(values, columns, |_, values| {
                with_widest(
                    #[inline(always)]
                    || self.regrow_and_decay(rates, values),
                );
            });
        }
        if rates.diffuse != 0.0 {
            memory::resize(spare, values.len(), 0.0);
            threads.for_rows(spare, columns, |first, results| {
                with_widest(
                    #[inline(always)]
                    || self.diffuse(values, rates.diffuse, lattice, first, results),
                );
            });
            std::mem::swap(values, spare);
        }
    }

    #[inline(always)]
    fn regrow_and_decay(&self, rates: Rates, values: &mut [f64]) {
        if rates.regrow != 0.0 {
            // Ten steps of 0.1 fall a hair short of 1, and should not need an eleventh.
            let nearly_full = self.max - rates.regrow.max(0.0) * 1e-9;
            let least = if rates.regrow < 0.0 { self.floor() } else { self.min };
            for value in values.iter_mut() {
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
    }

    /// Each cell gives an equal part of `share` in every direction. A part that meets a wall, or no data, stays.
    #[inline(always)]
    fn diffuse(&self, values: &[f64], share: f64, lattice: &Lattice, first_row: usize, results: &mut [f64]) {
        let difference = |other: f64, own: f64| if other.is_nan() { 0.0 } else { other - own };
        let columns = lattice.columns as usize;
        for (row, flows) in (first_row as i32..).zip(results.chunks_exact_mut(columns)) {
            let line = |row: i32| &values[row as usize * columns..][..columns];
            let (own, directions) = (line(row), lattice.directions(IVec2::new(0, row)));
            flows.fill(0.0);
            for direction in directions {
                let Some(beside) = lattice.resolve(IVec2::new(0, row + direction.y)) else { continue };
                let other = line(beside.y);
                let (to, from) = (usize::from(direction.x < 0), usize::from(direction.x > 0));
                for ((flow, own), other) in flows[to..].iter_mut().zip(&own[to..]).zip(&other[from..]) {
                    *flow += difference(*other, *own);
                }
                if lattice.wraps().x && direction.x != 0 {
                    let (edge, opposite) = (from * (columns - 1), to * (columns - 1));
                    flows[edge] += difference(other[opposite], own[edge]);
                }
            }
            if lattice.edges.iter().any(|edges| matches!(edges, Edges::Reflect | Edges::Absorb)) {
                add_flows_at_edges(values, lattice, row, flows);
            }
            let part = share / directions.len() as f64;
            for (flow, own) in flows.iter_mut().zip(own) {
                *flow = self.bounded(own + part * *flow);
            }
        }
    }
}

/// What the cells of a row lose over edges that absorb, and trade over those that reflect.
#[cold]
#[inline(never)]
fn add_flows_at_edges(values: &[f64], lattice: &Lattice, row: i32, flows: &mut [f64]) {
    let is_outermost = row == 0 || row == lattice.rows - 1;
    let stride = if is_outermost { 1 } else { (flows.len() - 1).max(1) };
    for (column, flow) in (0..lattice.columns).zip(flows).step_by(stride) {
        let at = IVec2::new(column, row);
        let own = values[lattice.cell(at) as usize];
        let neighbors = lattice.directions(at).iter().map(|&step| at + step);
        for beyond in neighbors.filter(|&to| lattice.resolve(to).is_none()) {
            let other = match lattice.landing(beyond.as_dvec2()) {
                Landing::Absorbed => 0.0,
                Landing::On(Some(mirrored), _) => values[lattice.cell(mirrored) as usize],
                Landing::On(None, _) | Landing::Walled => own,
            };
            *flow += if other.is_nan() { 0.0 } else { other - own };
        }
    }
}

/// Room for layers' next values, kept from tick to tick. A copy of a world does without.
#[derive(Debug, Default)]
pub struct SpareLayers(pub Vec<Vec<f64>>);

impl Clone for SpareLayers {
    fn clone(&self) -> Self {
        Self::default()
    }
}
