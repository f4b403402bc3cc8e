//! Reading a layer's maps as its keys say, each on its own grid.

use std::sync::Arc;

use crate::base::{Error, Limits, Result, Source};
use crate::formats::raster::{self, Raster, ReadOptions, Resampling, sidecars};
use crate::formats::yaml::At;
use crate::scenario::layer_series::Entry;
use crate::scenario::{Loader, Request, shape_files, spec};
use crate::schema::parse_color;
use crate::world::MapRecipe;

/// What a layer says of all its maps.
pub struct MapReader<'a> {
    /// The layer.
    at: At<'a>,
    options: ReadOptions,
    pub resampling: Option<Resampling>,
    /// None leaves it to each file.
    has_classes: Option<bool>,
    limits: Limits,
}

pub struct ReadMap {
    pub raster: Raster,
    /// None for one band among several, since reading it again could take as long as reading them all.
    pub recipe: Option<MapRecipe>,
}

impl<'a> MapReader<'a> {
    pub fn new(spec: &spec::Layer, at: At<'a>, limits: &Limits) -> Result<Self> {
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
            crs: shape_files::written_crs(&at)?,
        };
        let has_classes = spec.classes.or((!options.legend.is_empty()).then_some(true));
        Ok(Self { at, options, resampling: spec.resample.map(resampling), has_classes, limits: *limits })
    }

    /// `entries` are one map, or several bands of one file.
    pub fn read(&self, entries: &[Entry<'_>], loader: &mut Loader<'_>) -> Result<Vec<ReadMap>> {
        let Entry { file: name, at, band, .. } = entries[0];
        let locate = |error: Error| error.at(at.site());
        let file = fetch(name, loader).map_err(locate)?;
        let bands: Vec<usize> = entries.iter().filter_map(|entry| entry.band).collect();

        let mut warnings = Vec::new();
        let mut rasters =
            raster::read_bands(&file, &bands, &self.options, &self.limits, &mut warnings).map_err(locate)?;
        let first = &mut rasters[0];
        sidecars::read(first, name, &mut |name| Some(fetch(name, loader).ok()?.bytes()), &mut warnings);
        warnings.into_iter().for_each(|warning| at.warn(warning));
        self.check(name, first)?;

        let (georeference, crs) = (first.georeference.clone(), first.crs.clone());
        let recipe =
            MapRecipe { file, options: ReadOptions { band, ..self.options.clone() }, limits: self.limits };
        let recipe = (entries.len() == 1).then_some(recipe);
        let placed = |raster| Raster { georeference: georeference.clone(), crs: crs.clone(), ..raster };
        Ok(rasters
            .into_iter()
            .map(|raster| ReadMap { raster: placed(raster), recipe: recipe.clone() })
            .collect())
    }

    fn check(&self, name: &str, raster: &Raster) -> Result<()> {
        if self.options.crs.is_some() && raster.georeference.is_none() {
            let error =
                self.at.key("crs").error(format!("`{name}` does not say where it lies, in any system"));
            return Err(error.note("write `crs`, `corner` and `resolution` under `world`"));
        }
        if !self.has_classes.unwrap_or(raster.has_classes) {
            return Ok(());
        }

        let blending = format!("`{name}` holds classes, which this would blend");
        let otherwise = "if its numbers are amounts, give the layer `classes: false`";
        if self.resampling.is_some_and(Resampling::blends) {
            return Err(self
                .at
                .key("resample")
                .error(blending)
                .note("use `nearest` or `mode`")
                .note(otherwise));
        }
        if self.at.key("diffuse").number()?.is_some_and(|share| share > 0.0) {
            return Err(self.at.key("diffuse").error(blending).note(otherwise));
        }
        Ok(())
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

fn fetch(name: &str, loader: &mut Loader<'_>) -> Result<Arc<Source>> {
    loader.fetch(Request::Asset { name: name.to_owned(), from: String::new() })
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
