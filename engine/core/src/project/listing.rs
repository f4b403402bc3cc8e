//! The scenarios and species that can be named from the current folder.

use std::path::Path;

use crate::base::{Limits, Source};
use crate::scenario::{Library, scenario_names};

/// A scenario or a species that can be named.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listed {
    /// What to call it.
    pub name: String,
    /// A scenario's own `name`, or else the same.
    pub title: String,
    /// The file that the name leads to, or "built-in".
    pub origin: String,
    /// The comment that the file opens with.
    pub about: String,
}

/// The scenarios of the current folder's project, of plugins, and built in.
pub fn scenarios() -> Vec<Listed> {
    let scenario = |name: String| {
        let source = Library::locate(Path::new(&name), Limits::default()).ok()?.scenario().ok()?;
        let tree = crate::formats::yaml::read(&source).unwrap_or_default();
        let title = tree["name"].as_str().map_or_else(|| name.clone(), crate::base::words::printable);
        Some(Listed { title, ..listed(&source, name, "#") })
    };
    scenario_names().into_iter().filter_map(scenario).collect()
}

/// The species of the same.
pub fn species() -> Vec<Listed> {
    let mut library = Library::here(Limits::default());
    let names = library.species_names();
    names.into_iter().filter_map(|name| Some(listed(&library.script(&name).ok()?, name, "--"))).collect()
}

fn listed(source: &Source, name: String, comment: &str) -> Listed {
    let comments = source.text.lines().map_while(|line| line.strip_prefix(comment));
    let about =
        comments.map(str::trim).find(|line| !line.starts_with("yaml-language-server")).unwrap_or_default();
    let origin = if source.is_built_in() { "built-in" } else { &source.name };
    Listed {
        title: name.clone(),
        name,
        origin: origin.to_owned(),
        about: about.chars().filter(|letter| !letter.is_control()).collect(),
    }
}
