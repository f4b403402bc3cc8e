//! Putting a raster on another grid, which may be in another system.

use super::{Grid, Raster};
use crate::base::Result;
use crate::crs::Projector;

/// A sliver of a cell this thin comes from rounding, and does not count as an overlap.
const SLIVER: f64 = 1e-6;

/// GDAL has the same names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resampling {
    Nearest,
    Bilinear,
    Average,
    Mode,
    Min,
    Max,
    Sum,
}

impl Resampling {
    /// Whether it can give a value that the map does not hold.
    pub fn blends(self) -> bool {
        matches!(self, Self::Bilinear | Self::Average | Self::Sum)
    }
}

/// Gives the target's cells. It fails only if one system cannot be projected into the other.
pub fn resample(raster: &Raster, target: &Grid, method: Resampling) -> Result<Vec<f64>> {
    let sampler = Sampler::new(raster, target)?;
    Ok(match method {
        Resampling::Nearest => sampler.at_centers(|position| sampler.nearest(position)),
        Resampling::Bilinear => {
            let reach = sampler.reach();
            sampler.at_centers(|position| sampler.bilinear(position, reach))
        }
        _ => sampler.over_areas(method),
    })
}

/// Whether it is under the centre of none of the target's cells.
pub fn lies_outside(raster: &Raster, target: &Grid) -> Result<bool> {
    let sampler = Sampler::new(raster, target)?;
    Ok(sampler.centers().flatten().all(|[x, y]| sampler.cell(x.floor(), y.floor()).is_none()))
}

struct Sampler<'a> {
    raster: &'a Raster,
    /// The raster's.
    grid: Grid,
    target: &'a Grid,
    /// From the target's system to the raster's.
    projector: Option<Projector>,
    is_geographic: bool,
}

impl<'a> Sampler<'a> {
    /// A raster with no place of its own is stretched over the target.
    fn new(raster: &'a Raster, target: &'a Grid) -> Result<Self> {
        let extent = [raster.columns, raster.rows];
        let stretched =
            |axis: usize| target.cell_size[axis] * target.extent[axis] as f64 / extent[axis] as f64;
        let grid = raster.grid().unwrap_or_else(|| Grid {
            cell_size: [0, 1].map(stretched),
            extent,
            ..target.clone()
        });
        let is_geographic = grid.crs.as_ref().is_some_and(|crs| crs.is_geographic());
        Ok(Self { projector: target.projector_to(grid.crs.as_ref())?, raster, grid, target, is_geographic })
    }

    /// Where a position in the target's columns and rows is in the raster's.
    fn locate(&self, position: [f64; 2]) -> Option<[f64; 2]> {
        let point = self.target.point(position);
        let [x, y] = self.projector.as_ref().map_or(Some(point), |projector| projector.try_project(point))?;

        // Longitudes may run from 0 to 360 in one and from -180 to 180 in the other.
        let middle = self.grid.point([self.raster.columns as f64 / 2.0, 0.0])[0];
        let is_far = self.is_geographic && (x - middle).abs() > 180.0 + SLIVER;
        Some(self.grid.position([if is_far { x - 360_f64.copysign(x - middle) } else { x }, y]))
    }

    fn centers(&self) -> impl Iterator<Item = Option<[f64; 2]>> {
        let [columns, rows] = self.target.extent;
        let center = move |cell: usize| [(cell % columns) as f64 + 0.5, (cell / columns) as f64 + 0.5];
        (0..columns * rows).map(move |cell| self.locate(center(cell)))
    }

    fn cell(&self, column: f64, row: f64) -> Option<f64> {
        let Raster { columns, rows, cells, .. } = self.raster;
        let is_inside = (0.0..*columns as f64).contains(&column) && (0.0..*rows as f64).contains(&row);
        is_inside.then(|| cells[row as usize * columns + column as usize])
    }

    fn at_centers(&self, value: impl Fn([f64; 2]) -> Option<f64>) -> Vec<f64> {
        self.centers().map(|center| center.and_then(&value).unwrap_or(f64::NAN)).collect()
    }

    fn nearest(&self, position: [f64; 2]) -> Option<f64> {
        // A point on the line between two cells is in the second, however it was rounded.
        let [column, row] = position.map(|part| (part + 1e-9).floor());
        self.cell(column, row).filter(|value| !value.is_nan())
    }

    /// How many of the raster's columns and rows one of the target's cells spans, but at least 1.
    fn reach(&self) -> [f64; 2] {
        let [x, y] = self.target.extent.map(|count| count as f64 / 2.0);
        let span = |step: [f64; 2]| {
            let (from, to) = (self.locate([x, y])?, self.locate([x + step[0], y + step[1]])?);
            let [across, down] = [to[0] - from[0], to[1] - from[1]];
            Some((across * across + down * down).sqrt())
        };
        [[1.0, 0.0], [0.0, 1.0]].map(|step| span(step).filter(|&span| span > 1.0 + SLIVER).unwrap_or(1.0))
    }

    /// The cells with data count by their nearness. As in GDAL, it reaches further where the target is coarser.
    fn bilinear(&self, position: [f64; 2], reach: [f64; 2]) -> Option<f64> {
        self.nearest(position)?;
        let weights = |axis: usize| {
            let (middle, reach) = (position[axis] - 0.5, reach[axis]);
            let within = (middle - reach).ceil() as usize
                ..((middle + reach).ceil() as usize).min(self.grid.extent[axis]);
            within.map(move |index| (index, 1.0 - (index as f64 - middle).abs() / reach))
        };
        let (mut sum, mut total) = (0.0, 0.0);
        for (row, height) in weights(1) {
            let cells = &self.raster.cells[row * self.raster.columns..];
            for (column, width) in weights(0).filter(|&(column, _)| !cells[column].is_nan()) {
                sum += cells[column] * width * height;
                total += width * height;
            }
        }
        Some(sum / total)
    }

    fn over_areas(&self, method: Resampling) -> Vec<f64> {
        let [columns, rows] = self.target.extent;
        let line =
            |row: usize| (0..=columns).map(|column| self.locate([column as f64, row as f64])).collect();
        let mut cells = Vec::with_capacity(columns * rows);
        let mut parts = Vec::new();

        let mut above: Vec<Option<[f64; 2]>> = line(0);
        for row in 1..=rows {
            let below: Vec<_> = line(row);
            for column in 0..columns {
                let corners =
                    || Some([above[column]?, above[column + 1]?, below[column + 1]?, below[column]?]);
                parts.clear();
                corners().inspect(|&corners| self.collect_parts(corners, &mut parts));
                cells.push(summary(method, &mut parts));
            }
            above = below;
        }
        cells
    }

    /// Lists the value of each cell with data under a target cell, and the share of it that is covered.
    fn collect_parts(&self, corners: [[f64; 2]; 4], parts: &mut Vec<(f64, f64)>) {
        // A cell that projecting has turned counts as an upright box, between the middles of its sides.
        let middles = [0, 1, 2, 3]
            .map(|side| [0, 1].map(|axis| (corners[side][axis] + corners[(side + 1) % 4][axis]) / 2.0));
        let [across, down] = [0, 1].map(|axis| {
            let along = middles.iter().map(|middle| middle[axis]);
            [along.clone().fold(f64::INFINITY, f64::min), along.fold(f64::NEG_INFINITY, f64::max)]
        });
        let diagonal = |from: usize| [0, 1].map(|axis| corners[from + 2][axis] - corners[from][axis]);
        let ([ax, ay], [bx, by]) = (diagonal(0), diagonal(1));
        let true_share = (ax * by - ay * bx).abs() / 2.0 / ((across[1] - across[0]) * (down[1] - down[0]));

        for (row, height) in overlaps(down, self.raster.rows) {
            let cells = &self.raster.cells[row * self.raster.columns..];
            let covered = overlaps(across, self.raster.columns);
            let covered = covered.map(|(column, width)| (cells[column], width * height * true_share));
            parts.extend(covered.filter(|(value, _)| !value.is_nan()));
        }
    }
}

/// The columns or rows that a stretch touches, and how much of each.
fn overlaps([from, to]: [f64; 2], count: usize) -> impl Iterator<Item = (usize, f64)> {
    let touched = from as usize..(to.ceil() as usize).min(count);
    let lengths = touched.map(move |index| (index, to.min(index as f64 + 1.0) - from.max(index as f64)));
    lengths.filter(move |&(_, length)| length > SLIVER * (to - from).min(1.0))
}

/// `parts` are values with their weights.
fn summary(method: Resampling, parts: &mut [(f64, f64)]) -> f64 {
    let total = |parts: &[(f64, f64)]| parts.iter().map(|(_, weight)| weight).sum::<f64>();
    let sum = |parts: &[(f64, f64)]| parts.iter().map(|(value, weight)| value * weight).sum::<f64>();
    match method {
        _ if parts.is_empty() => f64::NAN,
        Resampling::Min => parts.iter().map(|part| part.0).fold(f64::INFINITY, f64::min),
        Resampling::Max => parts.iter().map(|part| part.0).fold(f64::NEG_INFINITY, f64::max),
        Resampling::Sum => sum(parts),
        Resampling::Mode => {
            parts.sort_by(|a, b| a.0.total_cmp(&b.0));
            let classes = parts.chunk_by(|a, b| a.0 == b.0).map(|class| (class[0].0, total(class)));
            let larger = |best: (f64, f64), class: (f64, f64)| {
                if class.1 > best.1 * (1.0 + SLIVER) { class } else { best }
            };
            classes.fold((f64::NAN, 0.0), larger).0
        }
        Resampling::Average | Resampling::Nearest | Resampling::Bilinear => sum(parts) / total(parts),
    }
}
