//! Noticing that a file has been saved.
//!
//! The system's own reports are prompt, but never come from a network drive or from Windows' drives
//! under WSL, and end when a folder is deleted. So the files are always polled as well.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Session;
use crate::base::{Error, Result};

/// How long files must lie still. Some editors empty a file, and write it a moment later.
const QUIET: Duration = Duration::from_millis(200);
/// The longest wait for that, in a folder where something else never stops writing.
const PATIENCE: Duration = Duration::from_secs(2);
const USUAL_POLL: Duration = Duration::from_millis(500);

type OnChange = Arc<dyn Fn() + Send + Sync>;

/// Tells when a model's files have been saved, which is the time to [reload](Session::reload).
pub struct Watcher {
    on_change: OnChange,
    watched: Watched,
    /// As the last poll found them. They outlast a change of folders, so that no save falls in between.
    stamps: Arc<Mutex<Stamps>>,
    /// The thread ends when this and the system's watcher are gone.
    _sender: Sender<()>,
    _system: Option<RecommendedWatcher>,
}

#[derive(Clone, Default, PartialEq)]
struct Watched {
    /// A watch on a file would end when an editor saves it by renaming another. Each has the time when it
    /// was made, since one that is made again needs a new watch.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
    /// Every file that was looked for, and the folders where plugins go.
    polled: Vec<PathBuf>,
    /// With an interval, there is only polling.
    interval: Option<Duration>,
}

/// When each file was last written, and its size. None if it is missing.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

impl Watcher {
    /// Calls `on_change` from its own thread each time that changes have settled, until dropped.
    pub fn new(session: &Session, on_change: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        Self::start(Watched::of(session), Arc::new(on_change), Stamps::new())
    }

    /// Catches up with a reload, which may have looked in new folders. Says whether it had.
    pub fn follow(&mut self, session: &Session) -> Result<bool> {
        let watched = Watched::of(session);
        let is_new = watched != self.watched;
        if is_new {
            let known = self.stamps.lock().unwrap_or_else(PoisonError::into_inner).clone();
            *self = Self::start(watched, self.on_change.clone(), known)?;
        }
        Ok(is_new)
    }

    fn start(watched: Watched, on_change: OnChange, known: Stamps) -> Result<Self> {
        let (sender, reports) = mpsc::channel();
        // The system may be out of watches, and then polling serves alone.
        let system = watched.interval.is_none().then(|| watched.ask_system(sender.clone()).ok()).flatten();
        let stamps = Arc::new(Mutex::new(watched.stamps().into_iter().chain(known).collect()));
        let (own, tell, shared) = (watched.clone(), on_change.clone(), stamps.clone());
        std::thread::Builder::new()
            .name("watcher".into())
            .spawn(move || own.keep_watch(&shared, &reports, &*tell))
            .map_err(|error| Error::new(format!("files cannot be watched for changes: {error}")))?;
        Ok(Self { on_change, watched, stamps, _sender: sender, _system: system })
    }
}

impl Watched {
    fn of(session: &Session) -> Self {
        let Some(library) = &session.library else { return Self::default() };
        let dated = |folder: PathBuf| {
            let made = folder.metadata().and_then(|metadata| metadata.created()).ok();
            (folder, made)
        };
        Self {
            folders: library.folders_to_watch().into_iter().map(dated).collect(),
            polled: library.paths_to_poll(),
            interval: session.options.poll,
        }
    }

    fn ask_system(&self, sender: Sender<()>) -> notify::Result<RecommendedWatcher> {
        let names: Vec<OsString> =
            self.polled.iter().filter_map(|path| Some(path.file_name()?.into())).collect();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.ok().is_none_or(|event| matters(&event, &names)) {
                sender.send(()).ok();
            }
        })?;
        for (folder, _) in &self.folders {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(watcher)
    }

    fn stamps(&self) -> Stamps {
        let stamp = |path: &PathBuf| {
            let metadata = path.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len()))
        };
        self.polled.iter().map(|path| (path.clone(), stamp(path))).collect()
    }

    fn keep_watch(&self, stamps: &Mutex<Stamps>, reports: &Receiver<()>, tell: &dyn Fn()) {
        // None once the watcher is dropped.
        let changes_within = |time: Duration| {
            let is_reported = match reports.recv_timeout(time) {
                Err(RecvTimeoutError::Disconnected) => return None,
                outcome => outcome.is_ok(),
            };
            reports.try_iter().for_each(drop);
            let now = self.stamps();
            let earlier =
                std::mem::replace(&mut *stamps.lock().unwrap_or_else(PoisonError::into_inner), now.clone());
            Some(is_reported || earlier != now)
        };
        while let Some(has_changed) = changes_within(self.interval.unwrap_or(USUAL_POLL)) {
            if has_changed {
                let first = Instant::now();
                while first.elapsed() < PATIENCE && changes_within(QUIET) == Some(true) {}
                tell();
            }
        }
    }
}

/// Leaves out our own reading, and the results that a run writes beside its scenario.
fn matters(event: &Event, models_files: &[OsString]) -> bool {
    let is_result = |path: &Path| {
        !models_files.iter().any(|name| Some(name.as_os_str()) == path.file_name())
            && path.extension().is_some_and(|end| {
                ["csv", "fauna", "json", "log", "parquet", "swp", "tmp"].iter().any(|known| end == *known)
            })
    };
    !event.kind.is_access() && (event.paths.is_empty() || !event.paths.iter().all(|path| is_result(path)))
}
