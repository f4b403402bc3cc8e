//! Reading the maps that layers start from and follow, and putting them on the world's grid.

use std::sync::Arc;

use super::earth::Place;
use super::layer_series::{self, Entry};
use super::map_alignment::Alignment;
use super::{Loader, Request, calendar, shape_files, spec};
use crate::base::{Error, Limits, Result, Source, words};
use crate::formats::crs::Crs;
use crate::formats::raster::{Grid, Raster, ReadOptions, Resampling};
use crate::formats::yaml::At;
use crate::schema::parse_color;
use crate::space::{Geometry, MapFrame};
use crate::world::{Layer, LayerMap, MOST_KEPT_CELLS, MapRecipe, MapSeries};

/// The keys that say how to read a `file`.
const READING_KEYS: [&str; 9] =
    ["header", "row_names", "no_data", "legend", "band", "resample", "classes", "every", "repeat"];

/// The maps of every layer, while the world has no size yet. Only the first of each has been read.
pub struct LayerFiles<'a> {
    /// The whole scenario.
    at: At<'a>,
    layers: Vec<LayerFile<'a>>,
    place: Place,
}

struct LayerFile<'a> {
    index: usize,
    reader: Reader<'a>,
    entries: Vec<Entry<'a>>,
    first: (MapRecipe, Raster),
}

/// What a layer says of all its maps.
struct Reader<'a> {
    /// The layer.
    at: At<'a>,
    options: ReadOptions,
    resampling: Option<Resampling>,
    has_classes: bool,
    limits: Limits,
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
            let mut entries = layer_series::entries(&at, calendar)?;
            let Some(&start) = entries.first() else {
                refuse_reading_keys(&at)?;
                continue;
            };
            let reader = Reader::new(spec, at, limits)?;
            let first = reader.read(start, loader)?;
            entries.extend(layer_series::later_bands(&at, start, first.1.bands.unwrap_or(1))?);
            layers.push(LayerFile { index, reader, entries, first });
        }

        let maps: Vec<_> =
            layers.iter().map(|layer| (&layer.first.1, layer.reader.resampling.is_some())).collect();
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
        let Self { reader, entries, first, .. } = self;
        let are_kept = entries.len() * grid.extent[0] * grid.extent[1] <= MOST_KEPT_CELLS;
        let mut first = Some(first);
        let mut maps = Vec::new();

        for entry in entries {
            let (mut recipe, raster) = first.take().map_or_else(|| reader.read(entry, loader), Ok)?;
            match reader.resampling {
                Some(method) => recipe.resampling = Some((method, grid.clone())),
                None => alignment.check(entry.file, &entry.at, &raster)?,
            }
            let mut raster = recipe.fit(raster).map_err(|error| error.at(entry.at.site()))?;
            if recipe.resampling.is_some() {
                // It is now on the world's grid, which is what it will be written with.
                raster.georeference = None;
            }
            beyond_bounds(entry.file, &raster, layer).into_iter().for_each(|warning| entry.at.warn(warning));
            let map =
                if are_kept { raster.into() } else { LayerMap::reread(raster, recipe, maps.is_empty()) };
            maps.push((entry.tick, Arc::new(map)));
        }

        let period = layer_series::period(&reader.at, maps.last().map_or(0, |&(tick, _)| tick))?;
        layer.grid = maps.first().map(|(_, map)| map.clone());
        if maps.len() > 1 || period.is_some() {
            layer.series = MapSeries { maps, period };
        }
        Ok(())
    }
}

impl<'a> Reader<'a> {
    fn new(spec: &spec::Layer, at: At<'a>, limits: &Limits) -> Result<Self> {
        if at.key("initial").is_present() {
            at.key("initial")
                .warn(Error::new("`initial` has no effect beside `file`").with_hint("remove one of them"));
        }
        let options = ReadOptions {
            span: [at.key("min").number()?.unwrap_or(0.0), at.key("max").number()?.unwrap_or(1.0)],
            legend: legend(&at.key("legend"))?,
            header: spec.header,
            row_names: spec.row_names,
            no_data: at.key("no_data").number()?,
            band: None,
        };
        let has_classes = spec.classes == Some(true) || !options.legend.is_empty();
        Ok(Self { at, options, resampling: spec.resample.map(resampling), has_classes, limits: *limits })
    }

    fn read(&self, entry: Entry<'_>, loader: &mut Loader<'_>) -> Result<(MapRecipe, Raster)> {
        let locate = |error: Error| error.at(entry.at.site());
        let mut recipe = MapRecipe {
            file: fetch(entry.file, loader).map_err(locate)?,
            options: ReadOptions { band: entry.band, ..self.options.clone() },
            crs: None,
            resampling: None,
            limits: self.limits,
        };
        let mut warnings = Vec::new();
        let mut raster = recipe.read(&mut warnings).map_err(locate)?;
        if raster.georeference.is_some() && raster.crs.is_none() {
            recipe.crs = system_beside(entry.file, loader, &mut warnings);
            raster.crs.clone_from(&recipe.crs);
        }
        warnings.into_iter().for_each(|warning| entry.at.warn(warning));

        let is_declared_plain = self.at.key("classes").parse::<Option<bool>>()? == Some(false);
        let has_classes = (self.has_classes || raster.has_classes) && !is_declared_plain;
        if has_classes && self.resampling.is_some_and(Resampling::blends) {
            return Err(self
                .at
                .key("resample")
                .error(format!("`{}` holds classes, which this would blend", entry.file))
                .note(
                    "use `nearest` or `mode`; if its numbers are amounts, give the layer `classes: false`",
                ));
        }
        Ok((recipe, raster))
    }
}

fn resampling(written: spec::Resample) -> Resampling {
    match written {
        spec::Resample::Nearest => Resampling::Nearest,
        spec::Resample::Bilinear => Resampling::Bilinear,
        spec::Resample::Average => Resampling::Average,
        spec::Resample::Mode => Resampling::Mode,
        spec::Resample::Min => Resampling::Min,
        spec::Resample::Max => Resampling::Max,
        spec::Resample::Sum => Resampling::Sum,
    }
}

fn refuse_reading_keys(at: &At<'_>) -> Result<()> {
    let stray = READING_KEYS.iter().map(|key| at.key(key)).find(At::is_present);
    stray.map_or(Ok(()), |key| Err(key.error(format!("`{}` goes with `file`", key.name))))
}

fn fetch(name: &str, loader: &mut Loader<'_>) -> Result<Arc<Source>> {
    loader.fetch(Request::Asset { name: name.to_owned(), from: String::new() })
}

/// The system in the `.prj` file of a map, if it has one.
fn system_beside(map: &str, loader: &mut Loader<'_>, warnings: &mut Vec<Error>) -> Option<Crs> {
    let stem = map.rsplit_once('.').map_or(map, |(stem, _)| stem);
    let file = ["prj", "PRJ"].iter().find_map(|ending| fetch(&format!("{stem}.{ending}"), loader).ok())?;
    let crs = Crs::parse(&Source::decode("", &file.bytes()).text).ok();
    if crs.is_none() {
        let warning =
            Error::new(format!("`{}` is not understood, so `{map}` has no coordinate system", file.name));
        warnings.push(warning.note("replace its text with WKT, or with a code such as EPSG:32633"));
    }
    crs
}

fn legend(at: &At<'_>) -> Result<Vec<([u8; 3], f64)>> {
    if at.is_blank() {
        return Err(at
            .error("this legend is empty")
            .note("put each colour in quotes: in YAML, # starts a comment"));
    }
    let class = |(color, entry): &(&str, At<'_>)| {
        let color = parse_color(color).map_err(|error| error.at(entry.key_site()))?;
        // A colour with no value has no data.
        Ok((color, entry.number()?.unwrap_or(f64::NAN)))
    };
    at.entries()?.iter().map(class).collect()
}

fn beyond_bounds(name: &str, raster: &Raster, layer: &Layer) -> Option<Error> {
    if layer.is_unbounded() {
        return None;
    }
    let beyond = || raster.cells.iter().filter(|&&value| value < layer.min || value > layer.max);
    let first = *beyond().next()?;
    let bound = if first < layer.min { "min" } else { "max" };
    let warning = Error::new(format!(
        "`{name}` has {} beyond the layer's bounds: {} becomes {}",
        words::counted(beyond().count() as u64, "cell"),
        words::number(first),
        words::number(layer.bounded(first)),
    ));
    Some(
        warning.note(format!(
            "change the layer's `{bound}`, or if that number marks no data, name it as `no_data`"
        )),
    )
}
