//! A file of results, which grows as runs end.
//!
//! Some shared file systems have no locks, or locks that hold on one machine only, so two sweeps may
//! write one file. Both have the same bytes for each place in it. So each writes at its own position,
//! never at the file's end, and cuts off only what differs: then no row comes twice.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use faunarium_base::{Error, Result, open_alone};

use crate::errors::unwritable;

pub struct GrowingFile {
    path: PathBuf,
    file: File,
    position: u64,
    /// What the next flush writes.
    pub waiting: Vec<u8>,
}

impl GrowingFile {
    /// It refuses one that another sweep is known to be writing.
    pub fn open(path: &Path) -> Result<Self> {
        let Some(file) = open_alone(path, File::options().read(true)).map_err(unwritable(path))? else {
            return Err(Error::new(format!("another sweep is writing `{}`", path.display()))
                .note("wait for it to end, or close any program that has the file open"));
        };
        Ok(Self { path: path.to_owned(), file, position: 0, waiting: Vec::new() })
    }

    /// Has writing go on after this many bytes.
    pub fn keep(&mut self, bytes: u64) {
        self.position = bytes;
    }

    pub fn flush(&mut self) -> Result<()> {
        let bytes = std::mem::take(&mut self.waiting);
        self.write(&bytes).map_err(unwritable(&self.path))
    }

    /// Flushes the last of it.
    pub fn finish(&mut self) -> Result<()> {
        self.flush()?;
        self.file.set_len(self.position).map_err(unwritable(&self.path))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut present = Vec::new();
        self.file.seek(SeekFrom::Start(self.position))?;
        (&self.file).take(bytes.len() as u64).read_to_end(&mut present)?;
        if !bytes.starts_with(&present) {
            self.file.set_len(self.position)?;
        }
        self.file.seek(SeekFrom::Start(self.position))?;
        self.file.write_all(bytes)?;
        self.position += bytes.len() as u64;
        Ok(())
    }
}
