//! What a panel can ask for. Panels queue these, for the project and the window to carry out.

use std::path::PathBuf;

use faunarium::Command;
use serde_json::Value as Json;

use super::addition::{Addition, Edits};
use super::figure::Figure;
use super::pane::Pane;
use super::question::Question;
use super::request::Request;

pub enum Action {
    Request(Request),
    /// Something that undo takes back. All in one drag, with one label, go together.
    Edit(String, Change),
    Undo,
    Redo,
    /// A model that has no folder only tries its changes.
    Save,
    /// Saves, and asks for a folder if the model has none.
    Keep,
    NewSpecies {
        name: String,
        script: String,
        count: u32,
    },
    NewRules,
    /// Copies a table or a map into the model's folder, and names it in the scenario.
    AddData {
        addition: Box<Addition>,
        restarts: bool,
    },
    OpenResults(PathBuf),
    Reveal(Pane),
    /// Opens the file and line that the present error names.
    ShowError,
    /// Saves the world as it is on the screen.
    Screenshot,
    /// Saves a plot as a picture, at a size for a slide.
    Print(Box<Figure>),
    Ask(Question),
    Leave(Departure),
    Note(String),
    Problem(String),
}

pub enum Change {
    World(Vec<Command>),
    Console(String),
    /// A parameter or a layer's rate: it is set in the running world, and in the scenario's text.
    Param {
        path: String,
        old: Json,
        new: Json,
    },
    Scenario(Edits),
    /// New texts for documents, by their keys.
    Texts {
        texts: Vec<(PathBuf, String)>,
        /// Whether the world takes them at once, and not when they are saved.
        is_applied: bool,
    },
}

impl Change {
    pub fn at(path: &[&str], value: Option<Json>) -> Self {
        Self::Scenario(vec![(path.iter().map(|&key| key.to_owned()).collect(), value)])
    }
}

/// Something that would lose unsaved work.
#[derive(Clone, Debug, PartialEq)]
pub enum Departure {
    Open(PathBuf),
    Gallery,
    Quit,
    Restart { seed: u64 },
}
