//! A model that has been opened, and is not on show yet.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use faunarium::{Error, Options, Session};

/// More than the log would keep.
const MAX_PRINTED: usize = 4000;

/// A session, with what is needed to show it.
pub struct Opened {
    pub(super) session: Session,
    /// The file that it resumes, and how to open that again.
    pub(super) save: Option<(PathBuf, Options)>,
    pub(super) source: PathBuf,
    pub(super) printed: Arc<Mutex<Vec<String>>>,
}

impl Opened {
    pub fn open(source: &Path, options: &Options) -> Result<Self, Error> {
        let printed = Arc::<Mutex<Vec<String>>>::default();
        let sink = printed.clone();
        let save = Session::is_save(source).then(|| (source.to_owned(), options.clone()));
        let options = options.clone().lineage(true).on_print(move |line| {
            if let Some(mut lines) = sink.lock().ok().filter(|lines| lines.len() < MAX_PRINTED) {
                lines.push(line.to_owned());
            }
        });
        let session = Session::open(source, &options)?;
        let source =
            if source.exists() { std::path::absolute(source).unwrap_or_default() } else { source.to_owned() };
        Ok(Self { session, save, source, printed })
    }

    pub(crate) fn source(&self) -> &Path {
        &self.source
    }

    /// Opens the run that a crash left, as the model at `source`. `draft` is that model's unsaved scenario.
    pub(crate) fn recover(
        run: &Path,
        source: &Path,
        draft: Option<String>,
        options: &Options,
    ) -> Option<Self> {
        let with_model_files = (!Session::is_save(source))
            .then(|| options.clone().scripts(source).draft(draft))
            .and_then(|options| Self::open(run, &options).ok());
        // If the model's files no longer suit the run, it goes on with its own.
        let opened = with_model_files.or_else(|| Self::open(run, options).ok())?;
        Some(Self { source: source.to_owned(), ..opened })
    }
}
