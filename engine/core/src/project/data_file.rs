//! A table or a map on disk that no scenario names yet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::map_preview::{MapPreview, preview_raster, preview_shapes};
use super::table_preview::preview_table;
use crate::Options;
use crate::base::{Error, Limits, Result, Source};
use crate::formats::{frame, vector};
use crate::model::{Model, Table};
use crate::scenario::{self, Files, Library, Loader, Request};
use crate::world::Blueprint;

const TABLES: [&str; 8] = ["csv", "tsv", "tab", "txt", "parquet", "xlsx", "xls", "ods"];
const RASTERS: [&str; 4] = ["tif", "tiff", "asc", "png"];

/// A table or a map that could be added to a model.
#[derive(Clone, Debug, PartialEq)]
pub struct DataFile {
    path: PathBuf,
    kind: DataKind,
}

/// What a [`DataFile`] holds, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataKind {
    /// Rows and columns.
    Table,
    /// A number for each cell of a grid.
    Raster,
    /// Points, lines and polygons.
    Shapes,
}

/// What [`DataFile::preview`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Preview {
    /// A table's rows, or the attributes of shapes.
    pub table: Option<Table>,
    /// The look and the place of a raster, or of shapes.
    pub map: Option<MapPreview>,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file with the same name and this extension, in either case.
fn sibling(path: &Path, extension: &str) -> Option<PathBuf> {
    let spellings = [extension.to_owned(), extension.to_uppercase()];
    spellings.into_iter().map(|spelling| path.with_extension(spelling)).find(|path| path.is_file())
}

impl DataFile {
    /// The endings of the files that go with a map of the same name: a shapefile's, and from `prj` on, a raster's.
    pub const SIDECARS: [&str; 11] = [
        "dbf",
        "shx",
        "cpg",
        "prj",
        "pgw",
        "tfw",
        "wld",
        "png.aux.xml",
        "tif.aux.xml",
        "tiff.aux.xml",
        "asc.aux.xml",
    ];

    /// None unless its extension is a table's or a map's. A sidecar stands for the map beside it.
    pub fn at(path: &Path) -> Option<Self> {
        let kind = match extension(path).as_str() {
            known if TABLES.contains(&known) => DataKind::Table,
            known if RASTERS.contains(&known) => DataKind::Raster,
            _ if vector::is_vector(&path.to_string_lossy()) => DataKind::Shapes,
            known if Self::SIDECARS.contains(&known) => {
                return Self::at(
                    &["shp"].iter().chain(&RASTERS).find_map(|extension| sibling(path, extension))?,
                );
            }
            _ => return None,
        };
        Some(Self { path: path.to_owned(), kind })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it holds.
    pub fn kind(&self) -> DataKind {
        self.kind
    }

    /// Its own path and then those of its sidecars, each with the name that it has if theirs begin with `stem`.
    pub fn files(&self, stem: &str) -> Vec<(PathBuf, String)> {
        let own = extension(&self.path);
        let wanted = match self.kind {
            DataKind::Shapes if own == "shp" => &Self::SIDECARS[..4],
            DataKind::Raster => &Self::SIDECARS[3..],
            _ => &[],
        };
        let wanted =
            wanted.iter().filter(|sidecar| !sidecar.contains('.') || sidecar.starts_with(&format!("{own}.")));
        let sidecars = wanted.filter_map(|extension| sibling(&self.path, extension));

        let own_stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let renamed = |path: PathBuf| {
            let name = format!("{stem}{}", file_name(&path).strip_prefix(&*own_stem).unwrap_or_default());
            (path, name)
        };
        [self.path.clone()].into_iter().chain(sidecars).map(renamed).collect()
    }

    /// The sheets of a workbook, or the layers of a GeoPackage. Any other file, or a damaged one, has none.
    pub fn parts(&self, options: &Options) -> Vec<String> {
        let bytes = || self.source(&self.path, options.limits()?).map(|source| source.bytes());
        match extension(&self.path).as_str() {
            "gpkg" => bytes().map(vector::layer_names),
            "xlsx" | "xls" | "ods" => bytes().map(|bytes| frame::sheet_names(&bytes)),
            _ => Ok(Vec::new()),
        }
        .unwrap_or_default()
    }

    /// Reads it as a scenario would, so a file that one would refuse is an error here too.
    ///
    /// `keys` are what the scenario would have beside `file`: `sheet`, `dates`, `decimal`, `layer` or `band`.
    pub fn preview(&self, keys: &Json, options: &Options) -> Result<Preview> {
        let limits = options.limits()?;
        let source = || self.source(&self.path, limits);
        let mut sidecar = |extension: &str| {
            let path = sibling(&self.path, extension);
            path.map(|path| Ok(self.source(&path, limits)?.bytes())).transpose()
        };
        let (map, table) = match self.kind {
            DataKind::Table => (None, Some(preview_table(source()?, keys, &limits)?)),
            DataKind::Raster => (preview_raster(&*self.load_alone(keys, options)?), None),
            DataKind::Shapes => {
                let source = source()?;
                let shapes =
                    vector::read(&source.name, source.bytes(), keys["layer"].as_str(), &mut sidecar)?;
                Some(preview_shapes(&source.name, shapes)).unzip()
            }
        };
        Ok(Preview { table, map })
    }

    /// Loads a model with another text for its scenario, as if this file lay beside that and were called `name`.
    /// Nothing is written. Gives the model and its warnings.
    ///
    /// `script` is that of a new species, under the species' name.
    pub fn try_in(
        &self,
        model: &Model,
        name: &str,
        scenario: Source,
        script: Option<Source>,
        options: &Options,
    ) -> Result<(Model, Vec<Error>)> {
        let options = options.for_scripts()?;
        let mut library = Library::locate(Path::new(&scenario.name), options.limits).ok();
        let mut known = Files::clone(&model.version.files);
        known.extend(self.sources(name, options.limits)?);
        known.insert(Request::Scenario, Arc::new(scenario));
        known.extend(script.map(|script| (Request::Script(script.name.clone()), Arc::new(script))));

        let compiled = scenario::load(Loader::of(known, library.as_mut()), model.overrides(), &options)?;
        Ok((Model::of(&compiled), compiled.warnings))
    }

    /// The world of a scenario that has this for its one layer.
    fn load_alone(&self, keys: &Json, options: &Options) -> Result<Arc<Blueprint>> {
        let options = options.for_scripts()?;
        let name = file_name(&self.path);
        let layer = json!({ "file": name, "band": keys["band"] });
        let scenario =
            Source { name: String::new(), text: json!({ "layers": { "map": layer } }).to_string() };
        let mut known = self.sources(&name, options.limits)?;
        known.insert(Request::Scenario, Arc::new(scenario));

        let is_in_scenario = |error: &Error| error.site().is_some_and(|site| site.file.is_empty());
        let compiled = scenario::load(Loader::of(known, None), &[], &options);
        Ok(compiled.map_err(|error| if is_in_scenario(&error) { error.unplaced() } else { error })?.blueprint)
    }

    /// All its files, as a scenario that calls it `name` would ask for them.
    fn sources(&self, name: &str, limits: Limits) -> Result<Files> {
        let mut known = Files::new();
        for (path, name) in self.files(name.rsplit_once('.').map_or(name, |(stem, _)| stem)) {
            let source = Source { name: name.clone(), ..self.source(&path, limits)? };
            let request = match self.kind {
                DataKind::Table => Request::Table(name),
                _ => Request::Asset { name, from: String::new() },
            };
            known.insert(request, Arc::new(source));
        }
        Ok(known)
    }

    /// One of its files as a model would keep it. Messages call it by its name alone.
    fn source(&self, path: &Path, limits: Limits) -> Result<Source> {
        let real = dunce::canonicalize(path).map_err(|error| scenario::unreadable(path, &error))?;
        let mut library = Library::locate(&real, limits)?;
        let source = match self.kind {
            DataKind::Table => library.table(&file_name(&real))?,
            _ => library.asset(&file_name(&real), "")?,
        };
        Ok(Source { name: file_name(path), ..source })
    }
}
