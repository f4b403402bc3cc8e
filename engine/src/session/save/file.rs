//! The envelope of a saved run: a mark, a checksum, a format number, and compressed contents.
//!
//! Every format keeps this envelope, so that damage and a newer format are always told apart.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::{Error, Limits, Result};

/// Its line end shows when something has taken the file for text.
const MARK: &[u8; 12] = b"\x89FAUNARIUM\r\n";
const FORMAT: u32 = 2;

/// Whether a file is meant as a saved run, by its name or its first bytes.
pub fn is_save(path: &Path) -> bool {
    let mut start = [0; MARK.len() - 2];
    let is_marked = || {
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && MARK.starts_with(&start)
    };
    path.is_file() && (path.extension().is_some_and(|end| end == "fauna") || { is_marked }())
}

pub fn damaged(path: &Path, how: &str) -> Error {
    Error::new(format!("`{}` is damaged: {how}", path.display()))
        .note("use another copy of it, or run its scenario again with the same seed")
}

/// The format and the contents, checked and unpacked.
pub fn read(path: &Path, limits: &Limits) -> Result<(u32, Vec<u8>)> {
    let most = limits.memory << 20;
    let too_large = || {
        Error::new(format!("`{}` holds more than {} MiB", path.display(), limits.memory))
            .note(Limits::advice("memory", limits.memory))
    };
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Error::new(format!("`{}` cannot be read: {error}", path.display())))? as u64
        > most
    {
        return Err(too_large());
    }
    let Some(rest) = bytes.strip_prefix(MARK) else {
        let is_a_start = MARK.starts_with(&bytes) || bytes.starts_with(&MARK[..MARK.len() - 2]);
        let other = || {
            Error::new(format!("`{}` is not a saved run", path.display()))
                .note("`faunarium run SCENARIO --save FILE` makes one")
        };
        return Err(if is_a_start {
            damaged(path, "it is cut short, or was copied as text")
        } else {
            other()
        });
    };
    let sealed = rest
        .split_first_chunk()
        .filter(|(checksum, sealed)| u64::from_le_bytes(**checksum) == xxh3_64(sealed));
    let (format, packed) = sealed
        .and_then(|(_, sealed)| sealed.split_first_chunk())
        .ok_or_else(|| damaged(path, "it has been cut short or altered"))?;
    let format = u32::from_le_bytes(*format);
    match format {
        1..=FORMAT => {}
        0 => return Err(damaged(path, "it has no format")),
        newer => {
            let message = format!(
                "`{}` was saved by a newer Faunarium, in format {newer}; this one reads up to {FORMAT}",
                path.display()
            );
            return Err(Error::new(message).note("update Faunarium to open it"));
        }
    }
    let mut contents = Vec::new();
    let unpacked = flate2::read::DeflateDecoder::new(packed).take(most + 1).read_to_end(&mut contents);
    if unpacked.map_err(|_| damaged(path, "it cannot be unpacked"))? as u64 > most {
        Err(too_large())
    } else {
        Ok((format, contents))
    }
}

/// A file that is written beside its target, and takes the target's place only when whole.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("`{}` cannot be written: {cause}", path.display()))
        };
        // A link keeps pointing at the save.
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
    pub(crate) fn file(&mut self) -> &mut std::fs::File {
        self.file.as_file_mut()
    }

    /// Writes a saved run's contents in their envelope.
    pub(super) fn commit(self, contents: &[u8]) -> Result<()> {
        let mut packer =
            flate2::write::DeflateEncoder::new(FORMAT.to_le_bytes().to_vec(), Compression::fast());
        let sealed = packer.write_all(contents).and_then(|()| packer.finish());
        let sealed = sealed.map_err(|error| Error::new(format!("the run cannot be packed: {error}")))?;
        self.write(&[MARK, &xxh3_64(&sealed).to_le_bytes()[..], &sealed].concat())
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
            Error::new(format!("`{}` could not be saved: {error}", target.display()))
                .note("any earlier save there is untouched; free some space, or save somewhere else")
                .while_running()
        })
    }
}
