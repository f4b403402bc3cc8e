//! A look at a map before a scenario names it.

use super::table_preview::attribute_table;
use crate::formats::crs::Crs;
use crate::formats::vector::{Canvas, Feature, Point, System, Vector, bounds};
use crate::model::Table;
use crate::world::Blueprint;

/// The longer side of a picture.
const SIDE: usize = 240;
/// The shades of a polygon's inside, and of lines and points.
const FILL: f32 = 0.3;
const INK: f32 = 1.0;
/// Pixels from a point to the edge of its dot.
const DOT: f64 = 1.0;

/// What a map looks like, and where it lies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapPreview {
    /// Its coordinate system, as [`MapFrame::system`](crate::model::MapFrame::system) names one.
    pub system: Option<String>,
    /// Its south-west corner and its north-east, unless it lies nowhere in particular.
    pub corners: Option<[[f64; 2]; 2]>,
    /// A raster's columns and rows.
    pub cells: Option<[usize; 2]>,
    /// How many bands a raster has.
    pub bands: usize,
    /// The least and the greatest of a raster's numbers.
    pub range: Option<[f64; 2]>,
    /// Whether a raster has a palette, so that its numbers name classes.
    pub has_classes: bool,
    /// The columns and rows of [`Self::shades`].
    pub picture_size: [usize; 2],
    /// A small picture, row by row from the north-west. A shade is from 0 to 1, or NaN where there is nothing.
    pub shades: Vec<f32>,
}

/// Of the first layer of a world that has taken its size and place from that.
pub fn preview_raster(world: &Blueprint) -> Option<MapPreview> {
    let map = world.layers.first()?.grid.as_ref()?;
    let cells = map.cells();
    let known = cells.iter().filter(|cell| cell.is_finite());
    let range = known.map(|&cell| [cell; 2]).reduce(|[low, high], [cell, _]| [low.min(cell), high.max(cell)]);

    let extent = [map.raster.columns, map.raster.rows];
    let [columns, rows] = extent.map(|count| count as f64);
    let grid = world.map_frame.as_ref().map(|frame| frame.grid());
    let picture_size = fitted([columns, rows]);
    Some(MapPreview {
        system: grid.as_ref().and_then(|grid| grid.crs.as_ref()).map(Crs::name),
        corners: grid.map(|grid| [grid.point([0.0, rows]), grid.point([columns, 0.0])]),
        cells: Some(extent),
        bands: map.raster.bands.unwrap_or(1),
        range,
        has_classes: map.raster.has_classes,
        picture_size,
        shades: sampled(&cells, extent, picture_size, range.unwrap_or_default()),
    })
}

/// The size of a picture with these proportions.
fn fitted(lengths: [f64; 2]) -> [usize; 2] {
    let longer = lengths[0].max(lengths[1]);
    lengths.map(|length| ((length / longer * SIDE as f64).round() as usize).clamp(1, SIDE))
}

fn sampled(
    cells: &[f64],
    [columns, rows]: [usize; 2],
    [width, height]: [usize; 2],
    [low, high]: [f64; 2],
) -> Vec<f32> {
    let shade = |pixel: usize| {
        let column = (2 * (pixel % width) + 1) * columns / (2 * width);
        let row = (2 * (pixel / width) + 1) * rows / (2 * height);
        ((cells[row * columns + column] - low) / (high - low).max(f64::MIN_POSITIVE)) as f32
    };
    (0..width * height).map(shade).collect()
}

/// Also gives their attributes.
pub fn preview_shapes(file: &str, mut shapes: Vector) -> (MapPreview, Table) {
    let corners = bounds(shapes.features.iter().flat_map(|feature| feature.shape.vertices()));
    let is_in_degrees = |[longitude, latitude]: &Point| longitude.abs() <= 360.0 && latitude.abs() <= 90.0;
    let crs = match &shapes.system {
        System::Named(text) => Crs::parse(text).ok(),
        System::Implied => corners.iter().flatten().all(is_in_degrees).then(Crs::wgs84),
        System::Unknown(_) => None,
    };
    let (picture_size, shades) = drawn(&mut shapes.features, corners.unwrap_or_default());
    let system = crs.map(|crs| crs.name());
    let map = MapPreview { system, corners, picture_size, shades, ..MapPreview::default() };
    (map, attribute_table(file, &shapes))
}

/// It leaves the shapes in the picture's coordinates.
fn drawn(features: &mut [Feature], [low, high]: [Point; 2]) -> ([usize; 2], Vec<f32>) {
    let margin = 2.0 * DOT + 1.0;
    let lengths = [high[0] - low[0], high[1] - low[1]];
    let scale = (SIDE as f64 - 2.0 * margin) / lengths[0].max(lengths[1]).max(1e-9);
    let [columns, rows] = lengths.map(|length| (length * scale + 2.0 * margin).round() as usize);
    for vertex in features.iter_mut().flat_map(|feature| feature.shape.vertices_mut()) {
        *vertex = [margin + (vertex[0] - low[0]) * scale, margin + (high[1] - vertex[1]) * scale];
    }

    let canvas = Canvas { columns, rows };
    let mut shades = vec![f32::NAN; columns * rows];
    for feature in features.iter() {
        canvas.burn(&feature.shape, &mut |run| shades[run].fill(FILL));
    }
    let mut ink = |run: std::ops::Range<usize>| shades[run].fill(INK);
    for Feature { shape, .. } in features {
        let dot =
            |&[x, y]: &Point| [-DOT, 0.0, DOT].map(|down| vec![[x - DOT, y + down], [x + DOT, y + down]]);
        shape.lines.extend(shape.points.iter().flat_map(dot));
        canvas.burn_sides(shape, &mut ink);
        canvas.burn_lines_and_points(shape, &mut ink);
    }
    ([columns, rows], shades)
}
