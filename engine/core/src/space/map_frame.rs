//! Where on the earth a world lies.

use super::{Edges, Geometry, SpaceKind, geodesic};
use crate::base::Vec3;
use crate::formats::crs::{Crs, Projector};
use crate::formats::raster::Grid;

/// Cells whose sides differ by less than this share are taken to be square.
const SQUARE_TOLERANCE: f64 = 1e-3;

/// The world's cells as a map. Row 0 is its northern edge, so the world's y runs south.
#[derive(Clone, Debug, PartialEq)]
pub struct MapFrame {
    /// None if no map and no key names the system.
    pub crs: Option<Crs>,
    /// The north-west corner, in the map's units.
    pub north_west: [f64; 2],
    /// A cell's width and height, in the map's units.
    pub cell_size: [f64; 2],
    /// Columns and rows.
    pub extent: [usize; 2],
    /// A cell's width in the world's units.
    units_per_cell: f64,
    /// How far into its cell a place of no fraction lies. On a board that is the middle.
    inset: f64,
    /// The metres in one of the map's units, if those are known and are not degrees.
    map_unit: Option<f64>,
}

impl MapFrame {
    pub fn new(crs: Option<Crs>, north_west: [f64; 2], cell_size: [f64; 2], geometry: &Geometry) -> Self {
        let frame = Self {
            map_unit: crs.as_ref().and_then(Crs::metres_per_unit),
            crs,
            north_west,
            cell_size,
            extent: [geometry.lattice.columns as usize, geometry.lattice.rows as usize],
            units_per_cell: geometry.cell_size,
            inset: if geometry.kind == SpaceKind::Continuous { 0.0 } else { 0.5 },
        };
        Self { map_unit: frame.mercator_unit().or(frame.map_unit), ..frame }
    }

    /// The ground under one unit of a Mercator map, in the middle of the world.
    fn mercator_unit(&self) -> Option<f64> {
        let crs = self.crs.as_ref().filter(|crs| crs.is_mercator())?;
        let projector = Projector::new(crs, &Crs::wgs84()).ok()?;
        let [x, y] = self.cells_to_map(self.extent.map(|count| count as f64 / 2.0));
        let [west, east] = [-50.0, 50.0].map(|step| projector.try_project([x + step, y]));
        Some(geodesic::metres_between(west?, east?) / 100.0)
    }

    pub fn to_map(&self, place: Vec3) -> [f64; 2] {
        self.cells_to_map([place.x, place.y].map(|part| part / self.units_per_cell + self.inset))
    }

    /// It may be outside the world, and is not rounded: on a board, `Geometry::place` gives its cell.
    #[expect(clippy::wrong_self_convention, reason = "it is the inverse of `to_map`")]
    pub fn from_map(&self, point: [f64; 2]) -> Vec3 {
        let [x, y] = self.map_to_cells(point).map(|part| (part - self.inset) * self.units_per_cell);
        Vec3::new(x, y, 0.0)
    }

    /// The place at a point of the map, if that is in the world. On a board it is a cell's.
    pub fn place_at(&self, point: [f64; 2], geometry: &Geometry) -> Option<Vec3> {
        let cells = self.map_to_cells(point);
        let place = if geometry.is_board() {
            Vec3::new(cells[0].floor(), cells[1].floor(), 0.0)
        } else {
            self.from_map(point)
        };
        let last = geometry.size - 2.0 * self.inset;
        let is_inside =
            |axis: usize| geometry.axes[axis] == Edges::Open || (0.0..=last[axis]).contains(&place[axis]);
        (is_inside(0) && is_inside(1)).then(|| geometry.confine(place).0)
    }

    pub fn grid(&self) -> Grid {
        Grid {
            crs: self.crs.clone(),
            north_west: self.north_west,
            cell_size: self.cell_size,
            extent: self.extent,
        }
    }

    /// On the map if that is projected, and otherwise over the earth. None if the system is unknown.
    pub fn metres_between(&self, from: Vec3, to: Vec3) -> Option<f64> {
        let Some(unit) = self.map_unit else {
            return self
                .is_geographic()
                .then(|| geodesic::metres_between(self.to_map(from), self.to_map(to)));
        };
        let way = (to - from).truncate() * glam::DVec2::from(self.cell_size) / self.units_per_cell;
        Some(way.length() * unit)
    }

    pub fn cell_center(&self, column: usize, row: usize) -> [f64; 2] {
        self.cells_to_map([column as f64 + 0.5, row as f64 + 0.5])
    }

    /// Columns and rows from the north-west corner, with their fractions.
    pub fn map_to_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.north_west[0]) / self.cell_size[0], (self.north_west[1] - y) / self.cell_size[1]]
    }

    fn cells_to_map(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [self.north_west[0] + column * self.cell_size[0], self.north_west[1] - row * self.cell_size[1]]
    }

    pub fn is_geographic(&self) -> bool {
        self.crs.is_some() && self.map_unit.is_none()
    }

    /// The length of one of the world's units. None if the system is unknown or in degrees, or cells are oblong.
    pub fn metres_per_unit(&self) -> Option<f64> {
        let [width, height] = self.cell_size;
        let metres = width * self.map_unit? / self.units_per_cell;
        ((width / height - 1.0).abs() < SQUARE_TOLERANCE).then_some(metres)
    }
}
