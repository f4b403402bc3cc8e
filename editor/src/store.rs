//! What the editor remembers between launches, and where.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eframe::egui::ThemePreference;
use faunarium::internal::AtomicFile;
use serde::{Deserialize, Serialize};

use crate::panels::Pane;
use crate::shell::Workspace;
use crate::view3d::Quality;

const MOST_RECENT: usize = 10;

/// The folders that the editor writes to by itself, or suggests.
#[derive(Clone)]
pub struct Folders {
    /// For preferences, and for recovery after a crash.
    pub state: PathBuf,
    /// Where new models go, unless the user says.
    pub models: PathBuf,
}

impl Folders {
    pub fn of_user() -> Self {
        let home = dirs::home_dir().unwrap_or_default();
        Self {
            state: dirs::data_local_dir().unwrap_or(home.clone()).join("faunarium").join("editor"),
            models: dirs::document_dir().unwrap_or(home).join("Faunarium"),
        }
    }

    /// A folder for a new model that is not taken.
    pub fn unused(&self, name: &str) -> PathBuf {
        let stem = file_stem(name);
        let numbered = (2..).map(|number| self.models.join(format!("{stem}-{number}")));
        [self.models.join(&stem)]
            .into_iter()
            .chain(numbered)
            .find(|folder| !folder.exists())
            .unwrap_or_default()
    }
}

/// A name cut down to what any system allows in a file's.
pub fn file_stem(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "model".into() } else { words.join("-").to_lowercase() }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: ThemePreference,
    pub zoom: f32,
    /// With none, the 3D view goes by the GPU.
    pub quality: Option<Quality>,
    pub volume: f32,
    pub is_muted: bool,
    pub recent: Vec<PathBuf>,
    pub workspace: Workspace,
    /// Only those that have been shown.
    pub layouts: BTreeMap<Workspace, egui_tiles::Tree<Pane>>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: ThemePreference::Dark,
            zoom: 1.0,
            quality: None,
            volume: 0.7,
            is_muted: false,
            recent: Vec::new(),
            workspace: Workspace::Watch,
            layouts: BTreeMap::new(),
        }
    }
}

impl Preferences {
    /// A file that is missing or spoilt gives the defaults.
    pub fn load(folders: &Folders) -> Self {
        let text = std::fs::read_to_string(folders.state.join("preferences.json")).unwrap_or_default();
        let preferences: Self = serde_json::from_str(&text).unwrap_or_default();
        Self {
            zoom: preferences.zoom.clamp(0.5, 3.0),
            volume: preferences.volume.clamp(0.0, 1.0),
            ..preferences
        }
    }

    pub fn save(&self, folders: &Folders) {
        keep_json(&folders.state.join("preferences.json"), self);
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MOST_RECENT);
    }
}

/// For what the editor keeps unasked. A failure loses none of the user's files, so it is not reported.
pub fn keep_json(path: &Path, value: &impl Serialize) {
    let _ = path.parent().map(std::fs::create_dir_all);
    if let (Ok(file), Ok(text)) = (AtomicFile::new(path), serde_json::to_vec(value)) {
        let _ = file.write(&text);
    }
}
