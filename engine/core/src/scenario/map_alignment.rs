//! Checking that a map which is used as it is lies on the world's grid.

use super::earth;
use crate::base::{Error, Result};
use crate::formats::raster::{Georeference, Raster};
use crate::formats::yaml::At;
use crate::space::MapFrame;

const RESAMPLE: &str =
    "to put it on the world's grid, give the layer `resample: bilinear`, or `resample: nearest` for classes";

/// What each map is compared with.
pub struct Alignment<'a> {
    /// `world`
    at: At<'a>,
    extent: [usize; 2],
    frame: Option<&'a MapFrame>,
    /// The map that has given the world its size.
    first: Option<&'a str>,
    /// The map that has given it its place, and whether that is a GeoTIFF.
    first_placed: Option<(&'a str, bool)>,
}

impl<'a> Alignment<'a> {
    pub fn new(at: At<'a>, extent: [usize; 2], frame: Option<&'a MapFrame>) -> Self {
        Self { at, extent, frame, first: None, first_placed: None }
    }

    /// Refuses a map of another size or place than the world. ESRI grids that lie apart only get a warning.
    pub fn check(&mut self, name: &'a str, file: &At<'_>, map: &Raster) -> Result<()> {
        let first = *self.first.get_or_insert(name);
        if [map.columns, map.rows] != self.extent {
            return Err(self.wrong_size(first, file, map));
        }
        let Some((place, frame)) = map.georeference.as_ref().zip(self.frame) else { return Ok(()) };
        let is_geotiff = map.bands.is_some();
        let (first, first_is_geotiff) = *self.first_placed.get_or_insert((name, is_geotiff));

        let world = Georeference::from_north_west(frame.north_west, frame.cell_size, self.extent[1]);
        let mut differences = world.differences(place, self.extent);
        let systems =
            frame.crs.as_ref().zip(map.crs.as_ref()).filter(|(ours, theirs)| !ours.is_same_as(theirs));
        differences.extend(
            systems.map(|(ours, theirs)| format!("their systems are {} and {}", ours.name(), theirs.name())),
        );
        if differences.is_empty() {
            return Ok(());
        }

        let is_written = earth::is_written(&self.at);
        let other = if is_written { "the world".to_owned() } else { format!("`{first}`") };
        let error =
            Error::new(format!("{other} and `{name}` do not line up: {}", differences.join(", and ")));
        if is_written || is_geotiff || first_is_geotiff {
            return Err(error.at(file.site()).note(RESAMPLE));
        }
        file.warn(error.note("they are laid over each other cell by cell").note(RESAMPLE));
        Ok(())
    }

    fn wrong_size(&self, first: &str, file: &At<'_>, map: &Raster) -> Error {
        let [columns, rows] = self.extent;
        let error = file.error(format!(
            "this file has {} x {} cells, and the world has {columns} x {rows}",
            map.columns, map.rows
        ));
        let error = error.note(match self.at.key("size").is_present() {
            true => size_advice(map, self.extent).to_owned(),
            false => format!("the world has the size of `{first}`; every map must have as many cells"),
        });
        if map.georeference.is_some() { error.note(RESAMPLE) } else { error }
    }
}

fn size_advice(map: &Raster, [columns, rows]: [usize; 2]) -> &'static str {
    let surplus = [map.columns.checked_sub(columns), map.rows.checked_sub(rows)];
    let could_have_labels = map.georeference.is_none();
    match surplus {
        _ if [map.rows, map.columns] == [columns, rows] => {
            "a `size` is [width, height], which is columns and then rows: the reverse of an array's shape"
        }
        [Some(0..=1), Some(0..=1)] if could_have_labels => {
            "if its first row or column only labels the rest, give the layer `header: true` or `row_names: true`; check too that its rows do not end in a separator"
        }
        _ => "to take the file's size, leave out the world's `size`",
    }
}
