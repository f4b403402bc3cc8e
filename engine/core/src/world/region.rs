//! Parts of the world, for placing and measuring.

use std::sync::Arc;

use super::{Blueprint, Region};
use crate::base::{Error, Result, Vec3};
use crate::formats::vector::Point;
use crate::schema::Color;
use crate::space::{Geometry, squared_limit};

/// One of the scenario's `regions`.
#[derive(Clone, Debug)]
pub struct NamedRegion {
    pub name: String,
    pub region: Region,
    pub color: Option<Color>,
    pub visible: bool,
    /// For shapes: their lines and rings, in columns and rows. A point is a line of one.
    pub paths: Arc<[Vec<Point>]>,
}

impl Region {
    /// `work` gains what it cost beyond a simple test.
    pub fn contains(&self, geometry: &Geometry, place: Vec3, work: &mut usize) -> bool {
        match self {
            Self::Box { from, to } => place.cmpge(*from).all() && place.cmple(*to).all(),
            Self::Ball { center, radius } => {
                geometry.way(*center, place, 0).distance_squared <= squared_limit(*radius)
            }
            Self::Shapes(area) => area.contains(geometry, place, work),
        }
    }

    /// A cell goes by its centre, and has no height.
    pub fn has_cell(&self, geometry: &Geometry, cell: u32) -> bool {
        match self {
            Self::Box { from: level, .. } | Self::Ball { center: level, .. } => {
                self.contains(geometry, geometry.place_of(cell).with_z(level.z), &mut 0)
            }
            Self::Shapes(area) => area.has_cell(cell),
        }
    }

    /// In order. It takes time for the region, and not for the world.
    pub fn cells(&self, geometry: &Geometry) -> Vec<u32> {
        let mut cells = match self {
            Self::Shapes(area) => return area.cells().collect(),
            Self::Box { from, to } => cells_between(geometry, *from, *to),
            Self::Ball { center, radius } => {
                let mut near = crate::space::SearchResults::default();
                geometry.cells_near(*center, *radius, &mut near);
                near.indexes().to_vec()
            }
        };
        cells.retain(|&cell| self.has_cell(geometry, cell));
        cells.sort_unstable();
        cells
    }
}

fn cells_between(geometry: &Geometry, from: Vec3, to: Vec3) -> Vec<u32> {
    let lattice = &geometry.lattice;
    let last = glam::IVec2::new(lattice.columns, lattice.rows) - 1;
    let [low, high] = [from, to]
        .map(|corner| (corner.truncate() / geometry.cell_size).as_ivec2().clamp(glam::IVec2::ZERO, last));
    (low.y..=high.y)
        .flat_map(|y| (low.x..=high.x).map(move |x| lattice.cell(glam::IVec2::new(x, y))))
        .collect()
}

impl Blueprint {
    pub fn require_region(&self, name: &str) -> Result<&Region> {
        let found = self.regions.iter().find(|named| named.name == name);
        found.map(|named| &named.region).ok_or_else(|| {
            Error::new(format!("there is no region `{name}`"))
                .suggest(name, self.regions.iter().map(|named| &named.name))
                .note("regions are named under `regions` in the scenario")
        })
    }
}
