//! Writing a file so that a failure loses nothing, and a kill leaves nothing behind.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Error, Result, file_names};

const TEMPORARY_PREFIX: &str = ".saving-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// A temporary file that nothing has written for so long was left by a kill.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that has no name while it is written, and takes its target's place only when whole.
pub struct AtomicFile {
    file: File,
    target: PathBuf,
}

impl AtomicFile {
    pub fn new(path: &Path) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::io(format!("`{}` cannot be written: {cause}", path.display()))
        };
        file_names::require_usable(path)?;
        let target = destination(path);
        if path.exists() && !path.is_file() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(failed(&"it is not an ordinary file"));
        }
        let file = tempfile::tempfile_in(folder_of(&target)).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "there is no such folder".to_owned(),
                other => other.to_string(),
            };
            failed(&cause).note("check that its folder exists and can be written to")
        })?;
        Ok(Self { file, target })
    }

    /// Adds the last bytes, and puts the file in place.
    pub fn write(mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).and_then(|()| self.replace_target()).map_err(|error| {
            let remedy =
                if is_in_use(&error) { "close any program that has it open" } else { "free some space" };
            Error::io(format!("`{}` could not be saved: {error}", self.target.display()))
                .note(format!("any earlier file there is untouched; {remedy}, or save somewhere else"))
                .while_running()
        })
    }

    /// For contents that are too large to hand over at once. [`Self::write`] then finishes it.
    pub fn stream(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    fn replace_target(&mut self) -> io::Result<()> {
        let folder = folder_of(&self.target);
        let named = linked(&self.file, folder).or_else(|_| copied(&mut self.file, folder))?;
        if let Ok(earlier) = self.target.metadata() {
            named.as_file().set_permissions(earlier.permissions())?;
        }
        // `persist` cannot replace a file that is being read on Windows, and this can.
        let mut named = named.into_temp_path();
        rename(&named, &self.target)?;
        named.disable_cleanup(true);
        Ok(())
    }
}

/// On Windows, a virus scanner or a search index holds a new file for a moment.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for milliseconds in [10, 40, 150, 500] {
        match std::fs::rename(from, to) {
            Err(error) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    std::fs::rename(from, to)
}

/// Windows says that access is denied to a file that cannot be replaced just now.
fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && (error.kind() == io::ErrorKind::PermissionDenied || is_sharing_violation(error))
}

fn is_sharing_violation(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Opens or makes a file, which others may read but not write until it is closed. None if another is writing it.
pub fn open_alone(path: &Path, options: &mut OpenOptions) -> io::Result<Option<File>> {
    // There a lock would keep out those who only read.
    #[cfg(windows)]
    {
        const FILE_SHARE_READ_AND_DELETE: u32 = 1 | 4;
        std::os::windows::fs::OpenOptionsExt::share_mode(options, FILE_SHARE_READ_AND_DELETE);
    }
    match options.write(true).create(true).truncate(false).open(path) {
        Ok(file) if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) => Ok(None),
        Err(error) if is_sharing_violation(&error) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn temporary(folder: &Path, make: impl FnMut(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).make_in(folder, make)
}

/// Gives a nameless file a name, as open(2) describes for `O_TMPFILE`. Not every file system can.
#[cfg(target_os = "linux")]
fn linked(file: &File, folder: &Path) -> io::Result<NamedTempFile> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;

    file.sync_all()?;
    let open_file = format!("/proc/self/fd/{}", file.as_raw_fd());
    temporary(folder, |name| {
        linkat(CWD, &open_file, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
        file.try_clone()
    })
}

#[cfg(not(target_os = "linux"))]
fn linked(_: &File, _: &Path) -> io::Result<NamedTempFile> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A kill can leave this copy behind, so each clears away those of earlier ones.
fn copied(file: &mut File, folder: &Path) -> io::Result<NamedTempFile> {
    for entry in folder.read_dir().into_iter().flatten().flatten().filter(is_abandoned) {
        // It may be another user's.
        std::fs::remove_file(entry.path()).ok();
    }
    let mut copy = temporary(folder, |name| File::create_new(name))?;
    file.rewind()?;
    io::copy(file, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

fn is_abandoned(entry: &std::fs::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().into_owned();
    let idle = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX) && idle() > Some(ABANDONED_AFTER)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where writing to a path puts the file, past any links, even if it does not exist yet.
pub fn destination(path: &Path) -> PathBuf {
    let followed = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    let path =
        std::iter::successors(Some(path.to_owned()), followed).take(MOST_LINKS).last().unwrap_or_default();
    match (dunce::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    }
}

/// Writes a whole file. An earlier one of that name is replaced only once the new one is complete.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    AtomicFile::new(path)?.write(contents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_clears_away_only_what_a_kill_left_long_ago() {
        let folder = tempfile::tempdir().unwrap();
        let long_ago = std::time::SystemTime::now() - 2 * ABANDONED_AFTER;
        for name in [".saving-old.tmp", "mine.tmp"] {
            File::create(folder.path().join(name)).unwrap().set_modified(long_ago).unwrap();
        }
        File::create(folder.path().join(".saving-busy.tmp")).unwrap();

        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"whole").unwrap();
        let copy = copied(&mut file, folder.path()).unwrap();
        assert_eq!(std::fs::read(copy.path()).unwrap(), b"whole");
        let remains = [".saving-old.tmp", "mine.tmp", ".saving-busy.tmp"];
        assert_eq!(remains.map(|name| folder.path().join(name).exists()), [false, true, true]);
    }
}
