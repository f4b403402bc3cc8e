//! What the editor remembers between launches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eframe::egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::workspace::Workspace;
use crate::context::Pane;
use crate::gpu::Quality;
use crate::storage::{Folders, write_json};

const MAX_RECENT: usize = 10;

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
    /// What has been typed in the console. The latest is last.
    pub console_history: Vec<String>,
    /// The panels that have been asked for by name, which stay even when they have nothing to show.
    #[serde(skip)]
    pub revealed: Vec<Pane>,
    /// The workspace of the last frame, and the panels that had something to show.
    #[serde(skip)]
    pub last_shown: Option<(Workspace, Vec<Pane>)>,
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
            console_history: Vec::new(),
            revealed: Vec::new(),
            last_shown: None,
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
        write_json(&folders.state.join("preferences.json"), self);
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}
