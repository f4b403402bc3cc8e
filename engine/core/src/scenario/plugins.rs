//! Finding plugins: folders with a `plugin.yaml`, whose contents are named `PLUGIN/NAME`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::{Limits, Result, Source};

pub const MANIFEST: &str = "plugin.yaml";

/// Each plugin's folder, by its name, which is the folder's.
pub type Plugins = BTreeMap<String, PathBuf>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "these are for people to read, and are only checked here")]
struct Manifest {
    format: Option<u64>,
    name: Option<String>,
    description: Option<String>,
    version: Option<serde::de::IgnoredAny>,
    author: Option<String>,
    license: Option<String>,
}

/// Where plugins are dropped: `plugins` in each of a model's roots, then the user's own.
pub fn folders(roots: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    roots.map(|root| root.join("plugins")).chain(user_folder()).collect()
}

pub fn user_folder() -> Option<PathBuf> {
    dirs::data_dir().map(|data| data.join("faunarium").join("plugins"))
}

/// Of two with one name, the first folder's wins. `own` comes before all.
pub fn find(folders: &[PathBuf], own: Option<PathBuf>) -> Plugins {
    let dropped = folders
        .iter()
        .rev()
        .flat_map(|folder| folder.read_dir())
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let plugin = |folder: PathBuf| {
        Some((folder.file_name()?.to_str()?.to_owned(), dunce::canonicalize(&folder).ok()?))
    };
    dropped.filter(|folder| folder.join(MANIFEST).is_file()).chain(own).filter_map(plugin).collect()
}

/// The plugin that a folder lies in. Its scenarios are the deepest, and its modules' subfolders.
pub fn around(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().take(4).find(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
}

pub fn check_manifest(source: Source, limits: &Limits) -> Result<()> {
    if source.text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        return Ok(());
    }
    let (document, _) = super::read_document(source, &[], limits)?;
    super::check_format(&document.root())?;
    document.root().parse::<Manifest>().map(drop)
}
