//! Where an output goes: a file, or a stream that can only be added to.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use faunarium_base::{AtomicFile, Error, Result, file_names, open_alone, write_file};
use same_file::Handle;

pub struct Target {
    pub path: PathBuf,
    /// A pipe, a terminal, or the file that standard output is sent to.
    pub stream: Option<File>,
}

impl Target {
    /// Finds out now, and not after the run, if it cannot be written. Nothing is made or changed.
    pub fn probe(path: &Path) -> Result<Self> {
        let mut target = Self { path: path.to_owned(), stream: None };
        let is_device = file_names::is_device(path);
        if !is_device {
            file_names::require_usable(path)?;
        }
        if !is_device && !path.exists() {
            AtomicFile::new(path)?;
        } else if is_device || !path.is_file() {
            target.stream =
                Some(File::options().write(true).open(path).map_err(|error| target.refusal(&error))?);
        } else if let Some(standard) = standard_stream(path) {
            target.stream = Some(standard);
        } else {
            target.open()?;
        }
        Ok(target)
    }

    /// Opens the file as it is, for this run alone.
    pub fn open(&self) -> Result<File> {
        let file = open_alone(&self.path, &mut File::options()).map_err(|error| self.refusal(&error))?;
        file.ok_or_else(|| {
            Error::io(format!("another run is writing `{}`", self.path.display()))
                .note("wait for it to end, close any program that has the file open, or name another file")
        })
    }

    pub fn write_whole(&self, contents: &[u8]) -> Result<()> {
        match self.stream.as_ref() {
            Some(mut stream) => stream.write_all(contents).map_err(|error| self.failure(&error)),
            None => write_file(&self.path, contents),
        }
    }

    pub fn failure(&self, cause: &dyn std::fmt::Display) -> Error {
        Error::io(format!("`{}` could not be written: {cause}", self.path.display())).while_running()
    }

    fn refusal(&self, cause: &std::io::Error) -> Error {
        Error::io(format!("`{}` cannot be written: {cause}", self.path.display()))
            .note("check that its folder exists, and that no other program has it open")
    }
}

/// Opened again by name, it would have a position of its own, and the summary would overwrite its rows.
fn standard_stream(path: &Path) -> Option<File> {
    let named = Handle::from_path(path).ok()?;
    let standard =
        [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|handle| *handle == named)?;
    standard.as_file().try_clone().ok()
}
