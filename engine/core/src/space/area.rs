//! The part of a world that some shapes cover.

use std::ops::Range;

use super::{Geometry, SpaceKind};
use crate::base::{Stream, Vec3};
use crate::formats::vector::{Canvas, Point, PolygonIndex, Shape, bounds};

const EVERYWHERE: [Point; 2] = [[f64::MIN; 2], [f64::MAX; 2]];

/// On a board it is the cells that the shapes burn. In a continuous world it is exactly the polygons, with the
/// cells that lines and points touch.
#[derive(Debug, PartialEq)]
pub struct Area {
    cells: CellSet,
    /// None on a board.
    exact: Option<Exact>,
}

#[derive(Debug, PartialEq)]
struct Exact {
    polygons: PolygonIndex,
    of_lines_and_points: CellSet,
    /// Every cell that any part of it lies in.
    touched: CellSet,
    /// Places are drawn only between these corners, since a polygon may be far smaller than a cell.
    corners: [Point; 2],
}

impl Area {
    /// The shape is in columns and rows, from the world's corner.
    pub fn new(shape: &Shape, geometry: &Geometry) -> Self {
        let canvas = canvas_of(geometry);
        let mut runs = Vec::new();
        canvas.burn(shape, &mut |run| runs.push(run));
        let cells = CellSet::new(runs.clone());
        if geometry.kind != SpaceKind::Continuous {
            return Self { cells, exact: None };
        }

        canvas.burn_sides(shape, &mut |run| runs.push(run));
        let mut thin = Vec::new();
        canvas.burn_lines_and_points(shape, &mut |run| thin.push(run));
        let corners = bounds(shape.vertices()).filter(|_| thin.is_empty());
        let exact = Exact {
            polygons: PolygonIndex::new(&shape.polygons),
            of_lines_and_points: CellSet::new(thin),
            touched: CellSet::new(runs),
            corners: corners.unwrap_or(EVERYWHERE),
        };
        Self { cells, exact: Some(exact) }
    }

    /// Whether none of it is within the world's size.
    pub fn is_empty(&self) -> bool {
        self.reached().runs.is_empty()
    }

    /// In order.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.cells.runs.iter().cloned().flatten()
    }

    pub fn has_cell(&self, cell: u32) -> bool {
        self.cells.contains(cell)
    }

    /// Whether any part of it lies in a cell.
    pub fn touches(&self, cell: u32) -> bool {
        self.reached().contains(cell)
    }

    /// In columns and rows, a box that holds it. It may be far larger.
    pub fn corners(&self) -> [Point; 2] {
        self.exact.as_ref().map_or(EVERYWHERE, |exact| exact.corners)
    }

    fn reached(&self) -> &CellSet {
        self.exact.as_ref().map_or(&self.cells, |exact| &exact.touched)
    }

    /// `work` gains the sides that were tried.
    pub fn contains(&self, geometry: &Geometry, place: Vec3, work: &mut usize) -> bool {
        let is_among = |cells: &CellSet| geometry.cell_at(place).is_some_and(|cell| cells.contains(cell));
        let Some(exact) = &self.exact else { return is_among(&self.cells) };
        let point = (place.truncate() / geometry.cell_size).to_array();
        exact.polygons.contains(point, work) || is_among(&exact.of_lines_and_points)
    }

    /// One try at a place in a continuous world. Each is as likely as another.
    pub fn try_place(&self, geometry: &Geometry, stream: &mut Stream) -> Option<Vec3> {
        let exact = self.exact.as_ref()?;
        let corner = geometry.lattice.coordinates(exact.touched.random(stream)?).as_dvec2();
        let [low, high] = exact.corners;
        let [x, y] = [0, 1].map(|axis| {
            // Cutting only some cells short would favour them.
            let is_within_a_cell = low[axis].floor() == high[axis].floor();
            if is_within_a_cell {
                stream.between(low[axis], high[axis])
            } else {
                corner[axis] + stream.unit()
            }
        });
        let place =
            Vec3::new(x * geometry.cell_size, y * geometry.cell_size, stream.unit() * geometry.size.z);
        (place.cmple(geometry.size).all() && self.contains(geometry, place, &mut 0)).then_some(place)
    }
}

pub fn canvas_of(geometry: &Geometry) -> Canvas {
    Canvas { columns: geometry.lattice.columns as usize, rows: geometry.lattice.rows as usize }
}

/// Cells as runs, so that a set takes room for its border and not for its inside.
#[derive(Debug, PartialEq)]
struct CellSet {
    /// In order, and apart.
    runs: Vec<Range<u32>>,
    /// For each run, the cells in it and in all before it.
    totals: Vec<usize>,
}

impl CellSet {
    fn new(mut overlapping: Vec<Range<usize>>) -> Self {
        overlapping.sort_unstable_by_key(|run| run.start);
        let mut runs: Vec<Range<u32>> = Vec::new();
        for run in overlapping.into_iter().map(|run| run.start as u32..run.end as u32) {
            match runs.last_mut() {
                Some(last) if run.start <= last.end => last.end = last.end.max(run.end),
                _ => runs.push(run),
            }
        }
        let totals = runs.iter().scan(0, |total, run| {
            *total += run.len();
            Some(*total)
        });
        Self { totals: totals.collect(), runs }
    }

    fn contains(&self, cell: u32) -> bool {
        self.runs.get(self.runs.partition_point(|run| run.end <= cell)).is_some_and(|run| run.start <= cell)
    }

    fn random(&self, stream: &mut Stream) -> Option<u32> {
        let rank = stream.below(*self.totals.last()?);
        let index = self.totals.partition_point(|&total| total <= rank);
        Some(self.runs[index].end - (self.totals[index] - rank) as u32)
    }
}
