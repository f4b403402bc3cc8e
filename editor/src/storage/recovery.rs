//! Unsaved work, kept on disk in case the editor never gets to close.
//!
//! Each open model has a folder with a lock in it. A folder whose lock is free was left by a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rand::RngExt;
use rand::rngs::SmallRng;
use serde::{Deserialize, Serialize};

use super::folders::Folders;
use super::json::write_json;

const WORK: &str = "work.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct UnsavedWork {
    pub name: String,
    /// What was opened.
    pub source: PathBuf,
    /// Each unsaved text, by its file's place in the model, with the saved text that it began from.
    pub texts: Vec<(PathBuf, String, String)>,
    /// Whether the world had been edited, and so the run is kept beside this.
    pub has_run: bool,
}

impl UnsavedWork {
    pub fn scenario_text(&self) -> Option<String> {
        self.texts.iter().find(|(key, ..)| key == "scenario.yaml").map(|(_, text, _)| text.clone())
    }
}

pub struct Recovery {
    folder: PathBuf,
    lock: Option<File>,
    pub work: UnsavedWork,
}

impl Recovery {
    /// Nothing is written until there is work to keep.
    pub fn new(folders: &Folders) -> Self {
        let name = format!("{}-{}", std::process::id(), rand::make_rng::<SmallRng>().random::<u32>());
        Self { folder: folders.state.join("recovery").join(name), lock: None, work: UnsavedWork::default() }
    }

    /// The work of an editor that did not close, if there is any.
    pub fn abandoned(folders: &Folders) -> Option<Self> {
        folders.state.join("recovery").read_dir().ok()?.flatten().find_map(|entry| {
            let folder = entry.path();
            let lock = lock(&entry.path())?;
            let work = serde_json::from_slice(&fs::read(folder.join(WORK)).ok()?).ok()?;
            Some(Self { folder, lock: Some(lock), work })
        })
    }

    pub fn run_path(&self) -> PathBuf {
        self.folder.join("run.fauna")
    }

    /// With nothing unsaved, the folder goes. A failure is not reported: the work is still in the window.
    pub fn keep(&mut self, work: UnsavedWork) {
        if work.texts.is_empty() && !work.has_run {
            self.discard();
        } else if work != self.work {
            let _ = fs::create_dir_all(&self.folder);
            self.lock = self.lock.take().or_else(|| lock(&self.folder));
            write_json(&self.folder.join(WORK), &work);
        }
        self.work = work;
    }

    pub fn discard(&mut self) {
        if self.lock.take().is_some() {
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::create(folder.join("lock")).ok().filter(|file| file.try_lock().is_ok())
}
