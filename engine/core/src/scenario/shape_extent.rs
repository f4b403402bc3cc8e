//! Placing a world that has no other map around its first vector file.

use super::Loader;
use super::shape_files::{self, ShapeFile};
use crate::base::Result;
use crate::formats::crs::Crs;
use crate::formats::vector::{self, Point};
use crate::formats::yaml::At;
use crate::space::{Geometry, MapFrame};

/// The ground that a file's shapes cover.
pub struct ShapeExtent {
    crs: Option<Crs>,
    south_west: Point,
    north_east: Point,
}

impl ShapeExtent {
    /// `at` is the whole scenario, and `wanted` a system that it asks for.
    pub fn of_first(at: &At<'_>, wanted: Option<&Crs>, loader: &mut Loader<'_>) -> Result<Option<Self>> {
        let mut entries = Vec::new();
        for section in ["layers", "regions", "species"] {
            entries.extend(at.key(section).entries()?.into_iter().map(|(_, entry)| entry));
        }
        let Some(first) = entries.into_iter().find(shape_files::is_named_by) else { return Ok(None) };
        let mut file = ShapeFile::whole(&first, loader)?;
        let own = file.system(wanted.is_some())?;
        if let Some((own, wanted)) = own.as_ref().zip(wanted) {
            file.project(own, wanted)?;
        }

        let vertices = file.vector.features.iter().flat_map(|feature| feature.shape.vertices());
        let corners = vector::bounds(vertices).filter(|[low, high]| low != high);
        let [south_west, north_east] = corners.ok_or_else(|| {
            file.error(format!(
                "`{}` covers no ground, so the world cannot take its place from it",
                file.name
            ))
            .note("give the world another map, or a `crs`, a `corner` and a `resolution`")
        })?;
        Ok(Some(Self { crs: wanted.cloned().or(own), south_west, north_east }))
    }

    fn length(&self, axis: usize) -> f64 {
        self.north_east[axis] - self.south_west[axis]
    }

    /// The columns and rows that cover it.
    pub fn cells(&self, resolution: [f64; 2]) -> [usize; 2] {
        [0, 1].map(|axis| (self.length(axis) / resolution[axis] - 1e-9).ceil() as usize)
    }

    /// It lies in the middle. With no `resolution`, cells are the smallest squares that cover it.
    pub fn frame(&self, resolution: Option<[f64; 2]>, geometry: &Geometry) -> MapFrame {
        let cells = geometry.size.truncate() / geometry.cell_size;
        let side = (self.length(0) / cells.x).max(self.length(1) / cells.y);
        let cell_size = resolution.unwrap_or([side; 2]);

        let margin = |axis: usize| (cell_size[axis] * cells[axis] - self.length(axis)) / 2.0;
        let north_west = [self.south_west[0] - margin(0), self.north_east[1] + margin(1)];
        MapFrame::new(self.crs.clone(), north_west, cell_size, geometry)
    }
}
