//! Working with models' files: finding, checking, importing and testing them.

mod data_file;
mod import;
mod listing;
mod map_preview;
mod table_preview;
mod testing;

use std::path::Path;

pub use data_file::{DataFile, DataKind, Preview};
pub use import::{Import, import};
pub use listing::{Listed, scenarios, species};
pub use map_preview::MapPreview;
pub use testing::{Test, tests};

use crate::Options;
use crate::base::{Error, Limits, Result, Source};
pub use crate::scenario::json_schema as scenario_schema;
use crate::scenario::{self, Genome, Library, Loader};

/// What [`check_script`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// What the script is, in words such as "a species".
    pub description: &'static str,
    /// What is odd about it, but would not stop it.
    pub warnings: Vec<Error>,
}

/// Loads one Lua file by itself, and checks what it declares.
pub fn check_script(file: &Path, options: &Options) -> Result<Checked> {
    let scripts = options.for_scripts()?;
    let mut library = Library::locate(file, scripts.limits)?;
    let (description, warnings) = scenario::check_script(Loader::new(&mut library), &scripts)?;
    Ok(Checked { description, warnings })
}

/// Whether a folder is a plugin's. It is an error if its `plugin.yaml` is wrong.
pub fn check_plugin(folder: &Path, options: &Options) -> Result<bool> {
    if !folder.join(scenario::MANIFEST).is_file() {
        return Ok(false);
    }
    Library::check_plugin(folder, options.limits()?).map(|()| true)
}

/// Checks the form of a genome's file, and gives the species that it names.
pub fn check_genome(genome: Source) -> Result<Option<String>> {
    Genome::read(genome, &Limits::default())?.species()
}
