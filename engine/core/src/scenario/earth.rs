//! Reading where the world lies on the earth: `crs`, `corner` and `resolution`, or else what its first map says.

use super::Loader;
use super::shape_extent::ShapeExtent;
use super::shape_files::written_crs;
use crate::base::{Error, Result};
use crate::formats::crs::Crs;
use crate::formats::raster::{Grid, Raster};
use crate::formats::yaml::At;
use crate::space::{Geometry, MapFrame, SpaceKind};

/// A wider cell was surely meant in metres.
const WIDEST_IN_DEGREES: f64 = 10.0;
const KEYS: [&str; 3] = ["crs", "corner", "resolution"];

/// What is known of the world's place before its size is.
pub struct Place {
    crs: Option<Crs>,
    /// The south-west corner, if it is written.
    corner: Option<[f64; 2]>,
    resolution: Option<[f64; 2]>,
    /// The grid of the first map that has a place, in the world's system.
    first: Option<Grid>,
    /// The columns and rows of the first map, if it is used as it is.
    fixed_extent: Option<[usize; 2]>,
    /// Whether `first` is that of a map which is resampled, and so only says what to cover.
    is_elastic: bool,
    /// What the first vector file covers, if nothing else says where the world lies.
    shapes: Option<ShapeExtent>,
}

impl Place {
    /// Each map comes with whether it is to be resampled.
    pub fn read(scenario: &At<'_>, maps: &[(&Raster, bool)], loader: &mut Loader<'_>) -> Result<Self> {
        let at = scenario.key("world");
        let mut maps = maps.to_vec();
        maps.sort_by_key(|&(_, is_resampled)| is_resampled);

        let placed = maps.iter().find_map(|&(map, is_resampled)| Some((map.grid()?, is_resampled)));
        let is_elastic = placed.as_ref().is_none_or(|&(_, is_resampled)| is_resampled);
        let crs = written_crs(&at)?.or_else(|| {
            let mut on_the_grid = maps.iter().filter(|&&(_, is_resampled)| is_elastic || !is_resampled);
            on_the_grid.find_map(|(map, _)| map.crs.clone())
        });

        let first = placed.map(|(grid, _)| if is_elastic { grid.projected(crs.as_ref()) } else { Ok(grid) });
        let first = first.transpose().map_err(|error| error.at(at.key("crs").site()))?;
        let fixed = maps.first().filter(|&&(_, is_resampled)| !is_resampled || first.is_none());
        let corner = corner(&at.key("corner"))?;
        let is_placed = first.is_some() || corner.is_some();
        Ok(Self {
            shapes: if is_placed { None } else { ShapeExtent::of_first(scenario, crs.as_ref(), loader)? },
            corner,
            resolution: resolution(&at.key("resolution"))?,
            fixed_extent: fixed.map(|(map, _)| [map.columns, map.rows]),
            crs,
            first,
            is_elastic,
        })
    }

    /// The columns and rows of a world that has no `size`.
    pub fn extent(&self) -> Option<glam::IVec2> {
        let of_shapes = || Some(self.shapes.as_ref()?.cells(self.resolution?));
        let extent = self.fixed_extent.or_else(of_shapes).or_else(|| {
            let (lengths, size) =
                (self.lengths()?, self.resolution.or(self.first.as_ref().map(|grid| grid.cell_size))?);
            Some([0, 1].map(|axis| (lengths[axis] / size[axis] - 1e-6).ceil() as usize))
        });
        extent.map(|extent| extent.map(|count| count.clamp(1, i32::MAX as usize) as i32).into())
    }

    /// From the world's south-west corner to the first map's north-east.
    fn lengths(&self) -> Option<[f64; 2]> {
        let grid = self.first.as_ref()?;
        let [east, south] = grid.point(grid.extent.map(|count| count as f64));
        let [west, south] = self.corner.unwrap_or([grid.north_west[0], south]);
        Some([east - west, grid.north_west[1] - south])
    }

    /// None for a world that lies nowhere in particular.
    pub fn frame(&self, at: &At<'_>, geometry: &Geometry) -> Result<Option<MapFrame>> {
        // A vast continuous world has wider cells than it asked for, and `resolution` is of those that it asked for.
        let widening = geometry.cell_size / at.key("cell_size").number()?.unwrap_or(1.0);
        let placed = self.placed(self.resolution.map(|sides| sides.map(|side| side * widening)), geometry);

        let is_in_degrees = placed.as_ref().is_some_and(MapFrame::is_geographic);
        if is_in_degrees && self.resolution.is_some_and(|[width, _]| width > WIDEST_IN_DEGREES) {
            let warning = Error::new("this world is in degrees, and so is its `resolution`");
            at.key("resolution")
                .warn(warning.note("for metres, give `world` a projected `crs`, such as a UTM zone's"));
        }

        let Some(key) = KEYS.map(|key| at.key(key)).into_iter().find(At::is_present) else {
            return Ok(placed.filter(|_| geometry.kind != SpaceKind::None));
        };
        if geometry.kind == SpaceKind::None {
            return Err(key
                .error(format!("`{}` is only for a world with a space", key.name))
                .note("give it a `size`"));
        }
        placed.map(Some).ok_or_else(|| {
            Error::new("with no map to say where it lies, the world needs both `corner` and `resolution`")
                .at(key.key_site())
                .note("as in corner: [500000, 4100000] for its south-west corner, and resolution: 30 for a cell")
        })
    }

    fn placed(&self, resolution: Option<[f64; 2]>, geometry: &Geometry) -> Option<MapFrame> {
        if let Some(shapes) = &self.shapes {
            return Some(shapes.frame(resolution, geometry));
        }
        let extent = [geometry.lattice.columns, geometry.lattice.rows].map(|count| count as usize);
        let cell_size = resolution.or_else(|| {
            let (grid, lengths) = (self.first.as_ref()?, self.lengths()?);
            let is_stretched = self.is_elastic && self.corner.is_none() && extent != grid.extent;
            Some(if is_stretched {
                [0, 1].map(|axis| lengths[axis] / extent[axis] as f64)
            } else {
                grid.cell_size
            })
        })?;
        // The last row of a continuous world may be a part of one.
        let rows = (geometry.size.y / geometry.cell_size * 1e9).round() / 1e9;
        let north_west = match self.corner {
            Some([west, south]) => [west, south + rows * cell_size[1]],
            None => self.first.as_ref()?.north_west,
        };
        let is_sound = cell_size.iter().all(|&side| side > 0.0);
        is_sound.then(|| MapFrame::new(self.crs.clone(), north_west, cell_size, geometry))
    }
}

/// Whether the scenario itself says where the world lies. `at` is `world`.
pub fn is_written(at: &At<'_>) -> bool {
    KEYS.iter().any(|key| at.key(key).is_present())
}

fn corner(at: &At<'_>) -> Result<Option<[f64; 2]>> {
    let read = || at.numbers(2, 2, "[x, y] of the south-west corner").map(|parts| [parts[0], parts[1]]);
    at.is_present().then(read).transpose()
}

fn resolution(at: &At<'_>) -> Result<Option<[f64; 2]>> {
    let wanted = "a number above 0, or [width, height]";
    let side = |at: &At<'_>| at.number_that(|side| (1e-12..1e12).contains(&side), wanted);
    match at.one_or_many().iter().map(side).collect::<Result<Vec<_>>>()?[..] {
        [] => Ok(None),
        [Some(side)] => Ok(Some([side; 2])),
        [Some(width), Some(height)] => Ok(Some([width, height])),
        _ => Err(at.wrong(wanted)),
    }
}
