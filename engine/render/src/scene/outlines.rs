//! The outlines of the scenario's regions.

use std::sync::Arc;

use faunarium_core::model::{Color, Edges, Model, Region, RegionShape, Space, SpaceKind, Tiling};
use glam::{DVec2, DVec3};

use super::projection::Projection;

/// Light, so that they show on the ground and on most layers.
const COLORS: [Color; 5] =
    [[0xff, 0xff, 0xff], [0x7f, 0xdb, 0xff], [0xff, 0x9e, 0xc4], [0xc9, 0xb6, 0xff], [0xff, 0xd1, 0x66]];
const SIDES_OF_A_CIRCLE: usize = 96;
/// In cells, from a point to the corners of the diamond that marks it.
const MARK: f64 = 0.45;
/// In a large world it is this share of the longer side, so that it still shows when all is in view.
const LEAST_MARK: f64 = 0.007;

/// A region, as it is drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// The region's.
    pub name: String,
    /// What its lines are drawn in.
    pub color: Color,
    /// Polylines in drawing units, cut at the world's edges. A ring ends where it began.
    pub lines: Arc<[Vec<[f32; 2]>]>,
}

/// Those of the visible regions.
pub(super) fn all(model: &Model, projection: &Projection) -> Vec<Outline> {
    let outline = |(region, usual): (&Region, &Color)| Outline {
        name: region.name.clone(),
        color: region.color.unwrap_or(*usual),
        lines: lines(&region.shape, projection).into(),
    };
    model
        .regions
        .iter()
        .zip(COLORS.iter().cycle())
        .filter(|(region, _)| region.visible)
        .map(outline)
        .collect()
}

fn lines(shape: &RegionShape, projection: &Projection) -> Vec<Vec<[f32; 2]>> {
    let space = &projection.space;
    let whole = match shape {
        RegionShape::Box(corners) => vec![rectangle(*corners, space)],
        RegionShape::Ball(center, radius) => discs(*center, *radius, projection),
        RegionShape::Paths(paths) => paths.iter().map(|path| drawn_path(path, space)).collect(),
        _ => Vec::new(),
    };
    let is_open = glam::BVec2::new(space.axis_edges[0] == Edges::Open, space.axis_edges[1] == Edges::Open);
    let low = DVec2::select(is_open, DVec2::NEG_INFINITY, DVec2::ZERO);
    let high = DVec2::select(is_open, DVec2::INFINITY, projection.extent);
    whole.iter().flat_map(|line| clipped(line, low, high)).collect()
}

/// Where a point is drawn that is given in columns and rows. Rows of hexes are shifted by turns, so it takes
/// the mean.
fn drawn(cells: DVec2, space: &Space) -> DVec2 {
    match space.kind {
        SpaceKind::Hex => DVec2::new(cells.x + 0.25, (cells.y + 1.0 / 6.0) * Space::HEX_ROW_HEIGHT),
        _ => cells * space.cell_size,
    }
}

fn drawn_path(path: &[[f64; 2]], space: &Space) -> Vec<DVec2> {
    let mark = MARK.max(LEAST_MARK * space.size[0].max(space.size[1]) / space.cell_size);
    let points = match *path {
        [point] => ring(point.into(), mark, 4),
        _ => path.iter().map(|&point| point.into()).collect(),
    };
    points.into_iter().map(|point| drawn(point, space)).collect()
}

fn rectangle(corners: [[f64; 3]; 2], space: &Space) -> Vec<DVec2> {
    let [mut low, mut high] = corners.map(|corner| DVec3::from(corner).truncate());
    if space.is_board() {
        [low, high] = [low, high + 1.0].map(|corner| drawn(corner, space));
    }
    vec![low, low.with_x(high.x), high, low.with_y(high.y), low]
}

/// A disc and its copies beyond each edge that wraps. On a board, it is what so many steps reach.
fn discs(center: [f64; 3], radius: f64, projection: &Projection) -> Vec<Vec<DVec2>> {
    let space = &projection.space;
    let reach = radius.floor() + 0.5;
    let disc = |center: DVec2| match (space.is_board(), space.tiling) {
        (false, _) => ring(center, radius, SIDES_OF_A_CIRCLE),
        (true, Tiling::Hex) => ring(center, reach, 6),
        (true, Tiling::Square4) => ring(center, reach, 4),
        (true, _) => [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]
            .map(|corner| center + glam::IVec2::from(corner).as_dvec2() * reach)
            .into(),
    };

    let row_height = if space.kind == SpaceKind::Hex { Space::HEX_ROW_HEIGHT } else { 1.0 };
    let shifts = |axis: usize, period: f64| match space.axis_edges[axis] {
        Edges::Wrap => vec![0.0, -period, period],
        _ => vec![0.0],
    };
    let middle = glam::Vec2::from(projection.point(center)).as_dvec2();
    let mut all = Vec::new();
    for x in shifts(0, space.size[0]) {
        all.extend(
            shifts(1, space.size[1] * row_height).into_iter().map(|y| disc(middle + DVec2::new(x, y))),
        );
    }
    all
}

fn ring(center: DVec2, radius: f64, sides: usize) -> Vec<DVec2> {
    let corner =
        |index: usize| DVec2::from_angle(std::f64::consts::TAU * (index % sides) as f64 / sides as f64);
    (0..=sides).map(|index| center + corner(index) * radius).collect()
}

/// The parts of a line that lie between two corners.
fn clipped(line: &[DVec2], low: DVec2, high: DVec2) -> Vec<Vec<[f32; 2]>> {
    let mut parts: Vec<Vec<[f32; 2]>> = Vec::new();
    for ends in line.windows(2).filter_map(|ends| clipped_segment(ends[0], ends[1], low, high)) {
        let [from, to] = ends.map(|end| end.as_vec2().to_array());
        match parts.last_mut() {
            Some(part) if part.last() == Some(&from) => part.push(to),
            _ => parts.push(vec![from, to]),
        }
    }
    parts
}

fn clipped_segment(from: DVec2, to: DVec2, low: DVec2, high: DVec2) -> Option<[DVec2; 2]> {
    let way = to - from;
    let [mut enters, mut leaves] = [0.0_f64, 1.0];
    for axis in 0..2 {
        if way[axis] != 0.0 {
            let [one, other] = [low, high].map(|corner| (corner[axis] - from[axis]) / way[axis]);
            enters = enters.max(one.min(other));
            leaves = leaves.min(one.max(other));
        } else if !(low[axis]..=high[axis]).contains(&from[axis]) {
            return None;
        }
    }
    (enters < leaves).then(|| [enters, leaves].map(|share| from.lerp(to, share)))
}
