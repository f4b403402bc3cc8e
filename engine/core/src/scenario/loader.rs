//! Fetching a model's files, and keeping the text of each that was used.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Library;
use crate::base::{Error, Result, Source};
use crate::script::Finder;

/// A file, by how the model asks for it.
// Saves hold these by position: add new ones at the end, and change none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Request {
    Scenario,
    Script(String),
    Beside(String),
    /// A plugin's scripts have modules of their own, so it matters who asks.
    Module {
        name: String,
        from: String,
    },
    /// A PNG is kept as text, in base 64.
    Image {
        name: String,
        from: String,
    },
    /// A sound or a 3D model, in base 64.
    Asset {
        name: String,
        from: String,
    },
    /// Text, or a workbook or Parquet in base 64.
    Table(String),
}

impl Request {
    /// Whether a file of this name, beside the scenario, would be the answer.
    pub fn is_for(&self, file: &str) -> bool {
        match self {
            Self::Scenario => file == "scenario.yaml",
            Self::Script(name) | Self::Module { name, .. } => {
                file.strip_suffix(".lua") == Some(name.trim_end_matches(".lua"))
            }
            Self::Beside(name) | Self::Table(name) | Self::Image { name, .. } | Self::Asset { name, .. } => {
                name == file
            }
        }
    }
}

/// Versions of a model share the files that they have in common.
pub type Files = BTreeMap<Request, Arc<Source>>;

/// All that a model is made from, as it stood at one time.
#[derive(Debug, PartialEq, Eq)]
pub struct Version {
    pub files: Arc<Files>,
    pub overrides: Vec<String>,
}

impl Version {
    /// Whether a text occurs in the scenario, in a file that it names, or in an override.
    pub fn mentions(&self, text: &str) -> bool {
        let data = self.files.iter().filter(|(request, _)| {
            matches!(request, Request::Scenario | Request::Beside(_) | Request::Table(_))
        });
        let data = data.map(|(_, source)| source).filter(|source| !source.name.ends_with(".lua"));
        data.map(|source| &*source.text)
            .chain(self.overrides.iter().map(String::as_str))
            .any(|all| all.contains(text))
    }
}

/// Gives a model the files that it asks for, and remembers which those were.
pub struct Loader<'a> {
    known: Files,
    library: Option<&'a mut Library>,
    used: Files,
}

impl<'a> Loader<'a> {
    /// Gives the files that are `known`, and looks for any other in the library.
    pub fn of(known: Files, library: Option<&'a mut Library>) -> Self {
        Self { known, library, used: Files::new() }
    }

    pub fn new(library: &'a mut Library) -> Self {
        Self::of(Files::new(), Some(library))
    }

    pub fn scenario(&mut self) -> Result<Source> {
        self.text(Request::Scenario)
    }

    pub fn script(&mut self, name: &str) -> Result<Source> {
        self.text(Request::Script(name.to_owned()))
    }

    pub fn beside(&mut self, file: &str) -> Result<Source> {
        self.text(Request::Beside(file.to_owned()))
    }

    fn text(&mut self, request: Request) -> Result<Source> {
        self.fetch(request).map(Arc::unwrap_or_clone)
    }

    pub fn fetch(&mut self, request: Request) -> Result<Arc<Source>> {
        let source = match (self.used.get(&request).or(self.known.get(&request)), self.library.as_deref_mut())
        {
            (Some(source), _) => source.clone(),
            (None, None) => {
                return Err(Error::new("this file is not in the saved run")
                    .note("give the model's files with --scripts SCENARIO"));
            }
            (None, Some(library)) => Arc::new(match &request {
                Request::Scenario => library.scenario()?,
                Request::Script(name) => library.script(name)?,
                Request::Beside(file) => library.beside(file)?,
                Request::Table(file) => library.table(file)?,
                Request::Module { name, from } => library.module(name, from)?,
                Request::Image { name, from } => library.image(name, from)?,
                Request::Asset { name, from } => library.asset(name, from)?,
            }),
        };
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
        let folder = self.library.as_ref().and_then(|library| library.folder());
        folder.is_some_and(|folder| folder.iter().rev().take(2).any(|part| part == "lib"))
    }

    pub fn used(&self) -> &Files {
        &self.used
    }

    pub fn into_version(self, overrides: &[String]) -> Version {
        Version { files: Arc::new(self.used), overrides: overrides.to_vec() }
    }
}

impl Finder for Loader<'_> {
    fn module(&mut self, name: &str, from: &Source) -> Result<Source> {
        let name = name.strip_suffix(".lua").unwrap_or(name);
        // Dots stand for folders, unless they are trying to climb out of one.
        let name = if name.contains("..") { name.to_owned() } else { name.replace('.', "/") };
        let in_folder = Request::Module { name: format!("{name}/init"), from: from.name.clone() };
        self.text(Request::Module { name, from: from.name.clone() })
            .or_else(|error| self.text(in_folder).or(Err(error)))
    }
}
