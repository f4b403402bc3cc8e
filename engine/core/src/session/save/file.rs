//! The envelope of a saved run: a mark, a checksum, a format number, and compressed contents.
//!
//! Every format keeps this envelope, so that damage and a newer format are always told apart.

use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::{Error, Limits, Result, file_kind};

/// Its line end shows when something has taken the file for text.
const MARK: &[u8; 12] = b"\x89FAUNARIUM\r\n";
/// Format 3 names its sections, so a new or changed section needs no new format.
const FORMAT: u32 = 3;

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

fn too_large(path: &Path, limits: &Limits) -> Error {
    Error::new(format!("`{}` holds more than {} MiB", path.display(), limits.memory))
        .over_limit("memory", limits.memory)
}

pub fn read(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let (most, mut bytes) = (limits.memory << 20, Vec::new());
    let read = std::fs::File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    let length = read.map_err(|error| Error::io(format!("`{}` cannot be read: {error}", path.display())))?;
    if length as u64 > most { Err(too_large(path, limits)) } else { Ok(bytes) }
}

/// The format and the contents, checked and unpacked. `path` is for messages.
pub fn unseal(path: &Path, bytes: &[u8], limits: &Limits) -> Result<(u32, Vec<u8>)> {
    let most = limits.memory << 20;
    let Some(rest) = bytes.strip_prefix(MARK) else {
        let is_a_start = MARK.starts_with(bytes) || bytes.starts_with(&MARK[..MARK.len() - 2]);
        let other = || {
            let name = path.to_string_lossy();
            file_kind::of(&name, bytes)
                .map_or_else(
                    || Error::new(format!("`{name}` is not a saved run")),
                    |kind| file_kind::mismatch(&name, kind, "a saved run"),
                )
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
        Err(too_large(path, limits))
    } else {
        Ok((format, contents))
    }
}

/// A saved run's contents in their envelope.
pub(super) fn seal(contents: &[u8]) -> Result<Vec<u8>> {
    let mut packer = flate2::write::DeflateEncoder::new(FORMAT.to_le_bytes().to_vec(), Compression::fast());
    let sealed = packer.write_all(contents).and_then(|()| packer.finish());
    let sealed = sealed.map_err(|error| Error::new(format!("the run cannot be packed: {error}")))?;
    Ok([MARK, &xxh3_64(&sealed).to_le_bytes()[..], &sealed].concat())
}
