//! `--layer` and `--layers-every`

use std::path::{Path, PathBuf};

use faunarium_base::AtomicFile;
use faunarium_formats::parquet::is_named_parquet;

use super::names::Taken;
use crate::project::write_file;
use crate::state::State;
use crate::{Error, Result, Session};

/// Names with as many digits sort in the order of their ticks.
const DIGITS: usize = 6;

#[derive(clap::Args)]
pub struct LayerFlags {
    /// Write a layer's final cells, as in grass=grass.tif: GeoTIFF, .asc, .csv, .png or .parquet (may be repeated)
    #[arg(long = "layer", value_name = "NAME=FILE")]
    layers: Vec<String>,
    /// Write those layers at every Nth tick and the last, as in grass-000100.tif. Parquet gets a `tick` column
    #[arg(long, value_name = "N", requires = "layers", value_parser = clap::value_parser!(u64).range(1..))]
    pub layers_every: Option<u64>,
}

impl LayerFlags {
    /// Each layer that is to be a table, with its file.
    pub fn tables(&self) -> Result<Vec<(&str, &Path)>> {
        Ok(self.requests()?.into_iter().filter(|(_, path)| is_named_parquet(path)).collect())
    }

    /// Those that are to be maps.
    pub fn maps(&self, state: State<'_>, taken: &mut Taken) -> Result<Vec<LayerFile>> {
        let requests = self.requests()?.into_iter().filter(|(_, path)| !is_named_parquet(path));
        requests.map(|(name, path)| LayerFile::probe(name, path, self.layers_every, state, taken)).collect()
    }

    fn requests(&self) -> Result<Vec<(&str, &Path)>> {
        let wrong =
            || Error::new("--layer needs a name and a file").note("write it as --layer grass=grass.asc");
        let requests = self.layers.iter().map(|request| request.split_once('=').ok_or_else(wrong));
        requests.map(|request| request.map(|(name, path)| (name, Path::new(path)))).collect()
    }
}

/// A layer that is written as a map, or as a series of them.
pub struct LayerFile {
    name: String,
    path: PathBuf,
    every: Option<u64>,
    last_written: Option<u64>,
    /// The model's own files, whose names those of a series might come upon.
    inputs: Taken,
}

impl LayerFile {
    /// It tries the layer and the file, so that a mistake does not wait for the run's end.
    fn probe(
        name: &str,
        path: &Path,
        every: Option<u64>,
        state: State<'_>,
        taken: &mut Taken,
    ) -> Result<Self> {
        state.export_layer(name, path)?;
        AtomicFile::new(path)?;
        let inputs = taken.clone();
        if every.is_none() {
            state
                .export_layer_sidecars(path)
                .iter()
                .try_for_each(|(sidecar, _)| inputs.require_free(sidecar))?;
        }
        taken.claim(path)?;
        Ok(Self { name: name.to_owned(), path: path.to_owned(), every, last_written: None, inputs })
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        let is_due = self.every.is_some_and(|every| session.tick().is_multiple_of(every));
        if is_due { self.write(session) } else { Ok(()) }
    }

    pub fn write(&mut self, session: &Session) -> Result<()> {
        if self.last_written.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        let path = self.path_at(session.tick());
        self.inputs.require_free(&path).map_err(Error::while_running)?;
        for (sidecar, bytes) in session.state().export_layer_sidecars(&path) {
            self.inputs.require_free(&sidecar).map_err(Error::while_running)?;
            write_file(&sidecar, &bytes)?;
        }
        write_file(&path, &session.state().export_layer(&self.name, &path).map_err(Error::while_running)?)
    }

    fn path_at(&self, tick: u64) -> PathBuf {
        if self.every.is_none() {
            return self.path.clone();
        }
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{tick:0DIGITS$}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}
