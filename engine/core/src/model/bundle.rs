//! The files that a model is made of.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::Source;
use crate::formats::frame;
use crate::scenario::{self, Files, Loader, Request};

/// The text of all a model's files, from which it opens anywhere with nothing on disk.
#[derive(Clone, Debug, Default)]
pub struct Bundle(pub(super) Arc<Files>);

/// The part that a file plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FileKind {
    /// The YAML file.
    Scenario,
    /// A species, or the rules.
    Script,
    /// What a script requires.
    Module,
    /// A map, a genome or a table.
    Data,
    /// A picture, a sound or a 3D model.
    Asset,
}

/// One of a model's files.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct File {
    /// The part that it plays.
    pub kind: FileKind,
    /// As the model was loaded from it.
    pub source: Source,
    /// Where it is on disk. None if it is built in, or comes from a saved run.
    pub path: Option<PathBuf>,
    /// Where, from the scenario's folder, a copy would be found in its place.
    pub local_path: PathBuf,
}

impl Bundle {
    /// The text of each file. One that is asked for in two ways comes twice.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.0.values().map(Arc::as_ref)
    }

    /// Adds the files of another, so that a model opens from this with the overrides of either.
    pub fn merge(&mut self, other: &Self) {
        let missing = other.0.iter().filter(|(request, _)| !self.0.contains_key(request));
        let missing: Vec<_> = missing.map(|(request, source)| (request.clone(), source.clone())).collect();
        if !missing.is_empty() {
            Arc::make_mut(&mut self.0).extend(missing);
        }
    }

    pub(crate) fn loader(&self) -> Loader<'static> {
        Loader::of(Files::clone(&self.0), None)
    }

    /// Each file once, the scenario first.
    pub(crate) fn files(&self, is_on_disk: bool) -> Vec<File> {
        let mut files: Vec<File> = Vec::new();
        for (request, source) in self.0.iter() {
            let (kind, local_path) = self.role(request, source);
            // A saved run may name anything.
            let Ok(local_path) = scenario::checked(&local_path) else { continue };
            if files.iter().all(|known| known.source.name != source.name) {
                let path = path_of(source).filter(|_| is_on_disk);
                files.push(File { kind, source: Source::clone(source), path, local_path: local_path.into() });
            }
        }
        files.sort_by_key(|file| file.kind);
        files
    }

    /// Where its files were read from, with no copy of what they hold.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.sources().filter_map(path_of).collect()
    }

    fn role(&self, request: &Request, source: &Source) -> (FileKind, String) {
        match request {
            Request::Scenario => (FileKind::Scenario, "scenario.yaml".to_owned()),
            Request::Script(name) => (FileKind::Script, self.script_path(name, source)),
            Request::Module { name, .. } => (FileKind::Module, self.script_path(name, source)),
            Request::Table(name) if frame::is_binary(source) => (FileKind::Asset, name.clone()),
            Request::Beside(name) | Request::Table(name) => (FileKind::Data, name.clone()),
            Request::Image { name, .. } | Request::Asset { name, .. } => {
                (FileKind::Asset, format!("assets/{name}"))
            }
        }
    }

    fn script_path(&self, name: &str, source: &Source) -> String {
        let file = format!("{}.lua", name.strip_suffix(".lua").unwrap_or(name));
        let home = self.0.get(&Request::Scenario).and_then(|scenario| Path::new(&scenario.name).parent());
        let is_beside = home.is_some_and(|home| home.join(&file) == Path::new(&source.name));
        if is_beside { file } else { format!("species/{file}") }
    }
}

fn path_of(source: &Source) -> Option<PathBuf> {
    std::path::absolute(&source.name).ok().filter(|_| !source.is_built_in())
}

// As a list of pairs, since a key of JSON can only be text.
impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.keys().zip(self.sources()))
    }
}

impl<'de> Deserialize<'de> for Bundle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<(Request, Source)>::deserialize(deserializer).map(|pairs| {
            Self(Arc::new(pairs.into_iter().map(|(request, source)| (request, Arc::new(source))).collect()))
        })
    }
}
