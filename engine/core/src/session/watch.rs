//! Noticing that a file has been saved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::base::{Error, Result};

/// How long files must lie still. Some editors empty a file, and write it a moment later.
const QUIET: Duration = Duration::from_millis(200);
/// The longest wait for that, in a folder where something else never stops writing.
const PATIENCE: Duration = Duration::from_secs(2);

/// Watches folders, because a watch on a file ends when an editor saves it by renaming another.
pub struct Watcher {
    _watcher: RecommendedWatcher,
}

impl Watcher {
    /// Calls `on_change` from its own thread each time that changes have settled, until dropped.
    pub fn new(
        folders: &[PathBuf],
        files: &[PathBuf],
        on_change: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let failed = |error: &dyn std::fmt::Display| {
            Error::new(format!("files cannot be watched for changes: {error}"))
        };
        let (sender, changes) = mpsc::channel();
        let names: Vec<OsString> =
            files.iter().filter_map(|file| Some(file.file_name()?.to_owned())).collect();
        let forward = move |event: notify::Result<Event>| {
            if event.ok().is_none_or(|event| matters(&event, &names)) {
                sender.send(()).ok();
            }
        };
        let mut watcher = notify::recommended_watcher(forward).map_err(|error| failed(&error))?;
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|error| failed(&error))?;
        }
        let settle = move || {
            while changes.recv().is_ok() {
                let first = Instant::now();
                while first.elapsed() < PATIENCE && changes.recv_timeout(QUIET).is_ok() {}
                on_change();
            }
        };
        std::thread::Builder::new().name("watcher".into()).spawn(settle).map_err(|error| failed(&error))?;
        Ok(Self { _watcher: watcher })
    }
}

/// Leaves out our own reading, and the results that a run writes beside its scenario.
fn matters(event: &Event, models_files: &[OsString]) -> bool {
    let is_result = |path: &Path| {
        !models_files.iter().any(|name| Some(name.as_os_str()) == path.file_name())
            && path.extension().is_some_and(|end| {
                ["csv", "fauna", "json", "log", "swp", "tmp"].iter().any(|known| end == *known)
            })
    };
    !event.kind.is_access() && (event.paths.is_empty() || !event.paths.iter().all(|path| is_result(path)))
}
