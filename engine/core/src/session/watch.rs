//! Noticing that a file has been saved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Session;
use crate::base::{Error, Result};

/// How long files must lie still. Some editors empty a file, and write it a moment later.
const QUIET: Duration = Duration::from_millis(200);
/// The longest wait for that, in a folder where something else never stops writing.
const PATIENCE: Duration = Duration::from_secs(2);

type OnChange = Arc<dyn Fn() + Send + Sync>;

/// Tells when a model's files have been saved, which is the time to [reload](Session::reload).
pub struct Watcher {
    on_change: OnChange,
    watched: Watched,
    _watcher: RecommendedWatcher,
}

/// Folders are watched, because a watch on a file ends when an editor saves it by renaming another.
#[derive(PartialEq)]
struct Watched {
    folders: Vec<PathBuf>,
    file_names: Vec<OsString>,
}

impl Watcher {
    /// Calls `on_change` from its own thread each time that changes have settled, until dropped.
    pub fn new(session: &Session, on_change: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        Self::start(Watched::of(session), Arc::new(on_change))
    }

    /// Catches up with a reload, which may have looked in new folders. Says whether it had.
    pub fn follow(&mut self, session: &Session) -> Result<bool> {
        let watched = Watched::of(session);
        let is_new = watched != self.watched;
        if is_new {
            *self = Self::start(watched, self.on_change.clone())?;
        }
        Ok(is_new)
    }

    fn start(watched: Watched, on_change: OnChange) -> Result<Self> {
        let failed = |error: &dyn std::fmt::Display| {
            Error::new(format!("files cannot be watched for changes: {error}"))
        };
        let (sender, changes) = mpsc::channel();
        let names = watched.file_names.clone();
        let forward = move |event: notify::Result<Event>| {
            if event.ok().is_none_or(|event| matters(&event, &names)) {
                sender.send(()).ok();
            }
        };
        let mut watcher = notify::recommended_watcher(forward).map_err(|error| failed(&error))?;
        for folder in watched.folders.iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|error| failed(&error))?;
        }
        let tell = on_change.clone();
        let settle = move || {
            while changes.recv().is_ok() {
                let first = Instant::now();
                while first.elapsed() < PATIENCE && changes.recv_timeout(QUIET).is_ok() {}
                tell();
            }
        };
        std::thread::Builder::new().name("watcher".into()).spawn(settle).map_err(|error| failed(&error))?;
        Ok(Self { on_change, watched, _watcher: watcher })
    }
}

impl Watched {
    fn of(session: &Session) -> Self {
        let Some(library) = &session.library else {
            return Self { folders: Vec::new(), file_names: Vec::new() };
        };
        let on_disk = session.compiled.version.files.values().filter(|source| !source.is_built_in());
        let file_names = on_disk.filter_map(|source| Some(Path::new(&source.name).file_name()?.to_owned()));
        Self { folders: library.folders_to_watch(), file_names: file_names.collect() }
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
