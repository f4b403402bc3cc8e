//! Giving layers the maps that they start from and follow, on the world's grid.

mod reader;

use std::sync::Arc;

use reader::{MapReader, ReadMap};

use super::earth::Place;
use super::layer_series::{Entry, Schedule};
use super::map_alignment::Alignment;
use super::{Loader, calendar, shape_files, spec};
use crate::base::{Error, Limits, Result, words};
use crate::formats::raster::{self, Grid, Raster, Resampling};
use crate::formats::yaml::At;
use crate::space::{Geometry, MapFrame};
use crate::world::{Layer, LayerMap, MOST_KEPT_CELLS};

/// The keys that say how to read a `file`.
const READING_KEYS: [&str; 10] =
    ["header", "row_names", "no_data", "legend", "crs", "band", "resample", "classes", "every", "repeat"];

/// The maps of every layer, while the world has no size yet. Only the first of each has been read.
pub struct LayerFiles<'a> {
    /// The whole scenario.
    at: At<'a>,
    layers: Vec<LayerFile<'a>>,
    place: Place,
}

struct LayerFile<'a> {
    index: usize,
    reader: MapReader<'a>,
    schedule: Schedule<'a>,
    entries: Vec<Entry<'a>>,
    first: ReadMap,
}

impl<'a> LayerFiles<'a> {
    /// `at` is the whole scenario.
    pub fn read(
        spec: &spec::Scenario,
        at: &At<'a>,
        loader: &mut Loader<'_>,
        limits: &Limits,
    ) -> Result<Self> {
        let calendar = calendar::resolve(&at.key("calendar"))?;
        let nothing = spec::Layer::default();
        let specs = spec.layers.iter().flatten().map(|(_, spec)| spec.as_ref().unwrap_or(&nothing));

        let mut layers = Vec::new();
        for (index, (spec, (_, at))) in specs.zip(at.key("layers").entries()?).enumerate() {
            if shape_files::is_named_by(&at) {
                continue;
            }
            let schedule = Schedule { at, calendar };
            let mut entries = schedule.entries()?;
            let Some(&start) = entries.first() else {
                refuse_reading_keys(&at)?;
                continue;
            };
            let reader = MapReader::new(spec, at, limits)?;
            let first = reader.read(&[start], loader)?.remove(0);
            entries.extend(schedule.later_bands(start, first.raster.bands.unwrap_or(1))?);
            layers.push(LayerFile { index, reader, schedule, entries, first });
        }

        let maps: Vec<_> =
            layers.iter().map(|layer| (&layer.first.raster, layer.reader.resampling.is_some())).collect();
        Ok(Self { at: *at, place: Place::read(at, &maps, loader)?, layers })
    }

    /// The columns and rows that the maps give a world with no `size`.
    pub fn extent(&self) -> Option<glam::IVec2> {
        self.place.extent()
    }

    /// Gives the layers their maps, and says where the world lies.
    pub fn fill(
        self,
        layers: &mut [Layer],
        geometry: &Geometry,
        loader: &mut Loader<'_>,
    ) -> Result<Option<MapFrame>> {
        let frame = self.place.frame(&self.at.key("world"), geometry)?;
        let extent = [geometry.lattice.columns as usize, geometry.lattice.rows as usize];
        let nowhere = Grid { crs: None, north_west: [0.0, extent[1] as f64], cell_size: [1.0; 2], extent };
        let grid = frame.as_ref().map_or(nowhere, MapFrame::grid);

        let mut alignment = Alignment::new(self.at.key("world"), extent, frame.as_ref());
        for file in self.layers {
            let layer = &mut layers[file.index];
            file.fill(layer, &grid, &mut alignment, loader)?;
        }
        Ok(frame)
    }
}

impl<'a> LayerFile<'a> {
    fn fill<'b>(
        self,
        layer: &mut Layer,
        grid: &Grid,
        alignment: &mut Alignment<'b>,
        loader: &mut Loader<'_>,
    ) -> Result<()>
    where
        'a: 'b,
    {
        let Self { reader, schedule, entries, first, .. } = self;
        let mut fitter = Fitter { layer, grid, method: reader.resampling, count: entries.len(), tried: None };
        let mut first = Some(vec![first]);
        let mut maps = Vec::new();

        let later =
            entries[1..].chunk_by(|one, next| one.file == next.file && one.band.and(next.band).is_some());
        for of_one_file in [&entries[..1]].into_iter().chain(later) {
            let read = first.take().map_or_else(|| reader.read(of_one_file, loader), Ok)?;
            for (entry, map) in of_one_file.iter().zip(read) {
                if reader.resampling.is_none() {
                    alignment.check(entry.file, &entry.at, &map.raster)?;
                }
                let map =
                    fitter.fit(entry, map, maps.is_empty()).map_err(|error| error.at(entry.at.site()))?;
                maps.push((entry.begins, Arc::new(map)));
            }
        }

        let series = schedule.series(maps)?;
        layer.grid = series.at(0).cloned();
        if series.maps.len() > 1 || series.period.is_some() {
            layer.series = series;
        }
        Ok(())
    }
}

/// Puts one layer's maps on the world's grid: now if they are small, and otherwise as each is needed.
struct Fitter<'a> {
    layer: &'a Layer,
    grid: &'a Grid,
    method: Option<Resampling>,
    /// Of the layer's maps.
    count: usize,
    /// The grid of the last map that was resampled, which shows that another on it can be.
    tried: Option<Option<Grid>>,
}

impl Fitter<'_> {
    fn are_kept(&self, cells: usize) -> bool {
        self.count.saturating_mul(cells) <= MOST_KEPT_CELLS
    }

    fn fit(&mut self, entry: &Entry<'_>, map: ReadMap, is_first: bool) -> Result<LayerMap> {
        let ReadMap { mut raster, recipe } = map;
        let recipe = recipe.filter(|_| !self.are_kept(raster.cells.len()));
        let Some(method) = self.method else {
            self.warn_of_bounds(entry, &raster.cells);
            let made = (is_first && recipe.is_some()).then(|| std::mem::take(&mut raster.cells));
            return Ok(LayerMap::on_demand(raster, recipe, None, made));
        };

        let [columns, rows] = self.grid.extent;
        if self.are_kept(columns * rows) {
            let cells = self.resample(entry, &raster, method)?;
            return Ok(Raster { columns, rows, cells, georeference: None, ..raster }.into());
        }
        let is_untried = self.tried.replace(raster.grid()) != Some(raster.grid());
        let made = is_untried.then(|| self.resample(entry, &raster, method)).transpose()?;
        Ok(LayerMap::on_demand(raster, recipe, Some((method, self.grid.clone())), made.filter(|_| is_first)))
    }

    fn resample(&self, entry: &Entry<'_>, raster: &Raster, method: Resampling) -> Result<Vec<f64>> {
        let name_it = "name it beside `file`, as in crs: EPSG:32633";
        let cells = raster::resample(raster, self.grid, method)?;
        if cells.iter().all(|cell| cell.is_nan()) && raster::lies_outside(raster, self.grid)? {
            let advice = match (&raster.crs, &self.grid.crs) {
                (None, _) => format!("its coordinate system is not known: {name_it}"),
                (_, None) => "the world's coordinate system is not known: give `world` a `crs`".to_owned(),
                _ => "check its place, and the world's `corner`".to_owned(),
            };
            return Err(Error::new(format!("`{}` lies wholly outside the world", entry.file)).note(advice));
        }
        if let (Some(_), None, Some(crs)) = (&raster.georeference, &raster.crs, &self.grid.crs) {
            let message =
                format!("`{}` has no .prj file or system, and is taken to be in {}", entry.file, crs.name());
            entry.at.warn(Error::new(message).note(name_it));
        }
        self.warn_of_bounds(entry, &cells);
        Ok(cells)
    }

    fn warn_of_bounds(&self, entry: &Entry<'_>, cells: &[f64]) {
        let layer = self.layer;
        if layer.is_unbounded() {
            return;
        }
        let beyond = || cells.iter().filter(|&&value| value < layer.min || value > layer.max);
        let Some(&first) = beyond().next() else { return };
        let warning = Error::new(format!(
            "`{}` has {} beyond the layer's bounds: {} becomes {}",
            entry.file,
            words::counted(beyond().count() as u64, "cell"),
            words::number(first),
            words::number(layer.bounded(first)),
        ));
        let bound = if first < layer.min { "min" } else { "max" };
        let advice =
            format!("change the layer's `{bound}`, or if that number marks no data, name it as `no_data`");
        entry.at.warn(warning.note(advice));
    }
}

fn refuse_reading_keys(at: &At<'_>) -> Result<()> {
    let stray = READING_KEYS.iter().map(|key| at.key(key)).find(At::is_present);
    stray.map_or(Ok(()), |key| Err(key.error(format!("`{}` goes with `file`", key.name))))
}
