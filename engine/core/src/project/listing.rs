//! The scenarios and species that can be named from the current folder.

use std::collections::BTreeSet;
use std::path::Path;

use super::library::{Library, scenario_names};
use crate::base::{Limits, Source};

pub struct Listed {
    pub name: String,
    /// The file that the name leads to, or "built-in".
    pub origin: String,
    /// The comment that the file opens with.
    pub about: String,
}

/// The scenarios, then the species.
pub fn listing() -> (Vec<Listed>, Vec<Listed>) {
    let limits = Limits::default();
    let scenario = |name: String| {
        Some(listed(&Library::locate(Path::new(&name), limits).ok()?.scenario().ok()?, name, "#"))
    };
    let scenarios = scenario_names().into_iter().filter_map(scenario).collect();
    let mut library = Library::here(limits);
    let names: BTreeSet<String> = library.species_names();
    let species = names.into_iter().filter_map(|name| Some(listed(&library.script(&name).ok()?, name, "--")));
    (scenarios, species.collect())
}

fn listed(source: &Source, name: String, comment: &str) -> Listed {
    let comments = source.text.lines().map_while(|line| line.strip_prefix(comment));
    let about =
        comments.map(str::trim).find(|line| !line.starts_with("yaml-language-server")).unwrap_or_default();
    let origin = if source.is_built_in() { "built-in" } else { &source.name };
    Listed {
        name,
        origin: origin.to_owned(),
        about: about.chars().filter(|letter| !letter.is_control()).collect(),
    }
}
