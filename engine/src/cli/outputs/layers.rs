//! `faunarium run --layer`

use std::path::PathBuf;

use faunarium_base::AtomicFile;

use crate::project::write_file;
use crate::state::State;
use crate::{Error, Result};

/// What `--layer NAME=FILE` asks for.
pub struct LayerFile {
    name: String,
    pub path: PathBuf,
}

impl LayerFile {
    /// It tries the layer and the file, so that a mistake does not wait for the run's end.
    pub fn parse(request: &str, state: State<'_>) -> Result<Self> {
        let (name, path) = request.split_once('=').ok_or_else(|| {
            Error::new("--layer needs a name and a file").note("write it as --layer grass=grass.asc")
        })?;
        let path = PathBuf::from(path);
        state.export_layer(name, &path)?;
        AtomicFile::new(&path)?;
        Ok(Self { name: name.to_owned(), path })
    }

    pub fn write(&self, state: State<'_>) -> Result<()> {
        for (path, bytes) in state.export_layer_sidecars(&self.path) {
            write_file(&path, &bytes)?;
        }
        write_file(&self.path, &state.export_layer(&self.name, &self.path).map_err(Error::while_running)?)
    }
}
