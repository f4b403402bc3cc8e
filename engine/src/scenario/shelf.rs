//! Fetching a model's files, and keeping the text of each that was used.

use std::collections::BTreeMap;

use super::Library;
use crate::base::{Result, Source};
use crate::script::Finder;

/// A file, by how the model asks for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Request {
    Scenario,
    Script(String),
    Beside(String),
}

pub type Bundle = BTreeMap<Request, Source>;

pub struct Shelf<'a> {
    library: &'a mut Library,
    used: Bundle,
}

impl<'a> Shelf<'a> {
    pub fn new(library: &'a mut Library) -> Self {
        Self { library, used: Bundle::new() }
    }

    pub fn scenario(&mut self) -> Result<Source> {
        self.fetch(Request::Scenario)
    }

    pub fn script(&mut self, name: &str) -> Result<Source> {
        self.fetch(Request::Script(name.to_owned()))
    }

    pub fn beside(&mut self, file: &str) -> Result<Source> {
        self.fetch(Request::Beside(file.to_owned()))
    }

    pub fn fetch(&mut self, request: Request) -> Result<Source> {
        if let Some(source) = self.used.get(&request) {
            return Ok(source.clone());
        }
        let source = match &request {
            Request::Scenario => self.library.scenario(),
            Request::Script(name) => self.library.script(name),
            Request::Beside(file) => self.library.beside(file),
        }?;
        self.used.insert(request, source.clone());
        Ok(source)
    }

    /// What to call a scenario that gives itself no name: its file, or else its folder.
    pub fn title(&self) -> String {
        let path = std::path::Path::new(self.used.get(&Request::Scenario).map_or("", |source| &source.name));
        let stem = path.file_stem().filter(|stem| *stem != "scenario").or_else(|| path.parent()?.file_name());
        stem.map_or("scenario".into(), |stem| stem.to_string_lossy().into_owned())
    }

    /// Whether the file that was opened lies where modules do.
    pub fn is_module(&self) -> bool {
        self.library.folder().is_some_and(|folder| folder.iter().any(|part| part == "lib"))
    }

    pub fn into_bundle(self) -> Bundle {
        self.used
    }
}

impl Finder for Shelf<'_> {
    fn module(&mut self, name: &str) -> Result<Source> {
        let name = name.strip_suffix(".lua").unwrap_or(name);
        // Dots stand for folders, unless they are trying to climb out of one.
        self.script(&if name.contains("..") { name.to_owned() } else { name.replace('.', "/") })
    }
}
