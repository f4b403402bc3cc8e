//! Writing a file so that a failure loses nothing.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A file that is written beside its target, and takes the target's place only when whole.
pub struct AtomicFile {
    file: NamedTempFile,
    target: PathBuf,
}

impl AtomicFile {
    pub fn new(path: &Path) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::io(format!("`{}` cannot be written: {cause}", path.display()))
        };
        // A link keeps pointing at the file.
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            return Err(failed(&"it is not an ordinary file"));
        }
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |path: &Path| std::fs::File::create_new(path);
        let file = tempfile::Builder::new().prefix(".saving-").suffix(".tmp").make_in(folder, create);
        Ok(Self {
            file: file.map_err(|error| {
                failed(&if error.kind() == std::io::ErrorKind::NotFound {
                    "there is no such folder".to_owned()
                } else {
                    error.kind().to_string()
                })
                .note("check that its folder exists and can be written to")
            })?,
            target,
        })
    }

    /// For contents that are too large to hand over at once. [`Self::write`] then finishes it.
    pub fn file(&mut self) -> &mut std::fs::File {
        self.file.as_file_mut()
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let Self { mut file, target } = self;
        let write = || -> std::io::Result<()> {
            file.as_file_mut().write_all(bytes)?;
            if let Ok(earlier) = target.metadata() {
                file.as_file().set_permissions(earlier.permissions())?;
            }
            file.as_file().sync_all()?;
            file.persist(&target).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| {
            Error::io(format!("`{}` could not be saved: {error}", target.display()))
                .note("any earlier file there is untouched; free some space, or save somewhere else")
                .while_running()
        })
    }
}

/// Writes a whole file. An earlier one of that name is replaced only once the new one is complete.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    AtomicFile::new(path)?.write(contents)
}
