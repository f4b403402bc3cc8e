//! The file of one run's rows. Each line is a table's name, a tab, and a row's cells as JSON.
//! The last has no name, and gives each table's columns.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::errors::{unreadable, unwritable};
use faunarium_base::{AtomicFile, Result, write_file};
use faunarium_formats::{Cell, CellType, Column};

/// In the results, the names of the tables that the runs' files have been joined into.
pub const JOINED: &str = "output.json";

/// By table.
pub type Headings = BTreeMap<String, Vec<Heading>>;

#[derive(Serialize, Deserialize)]
pub struct Heading(#[serde(with = "StoredColumn")] pub Column);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Column")]
struct StoredColumn {
    name: String,
    #[serde(with = "StoredType")]
    kind: CellType,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CellType", rename_all = "snake_case")]
enum StoredType {
    Whole,
    Number,
    Boolean,
    Text,
}

/// Those of a folder of results.
pub struct RunFiles {
    results: PathBuf,
    is_joined: AtomicBool,
}

impl RunFiles {
    pub fn new(results: &Path) -> Self {
        Self { results: results.to_owned(), is_joined: AtomicBool::new(false) }
    }

    /// It is among the shards, so that it is copied with them.
    pub fn folder(&self) -> PathBuf {
        self.results.join("shards").join("output")
    }

    fn path(&self, run: u64) -> PathBuf {
        self.folder().join(format!("{}.rows", run + 1))
    }

    /// Whether a run's rows are in its file, or in the joined tables.
    pub fn hold(&self, run: u64) -> bool {
        // A file goes only after the joining, so this order is right even while another process joins.
        self.is_joined.load(Ordering::Relaxed) || self.path(run).exists() || self.joined().is_some()
    }

    /// The joined tables, if they are all there.
    pub fn joined(&self) -> Option<Vec<PathBuf>> {
        let names: Vec<String> =
            serde_json::from_slice(&std::fs::read(self.results.join(JOINED)).ok()?).ok()?;
        let paths: Vec<PathBuf> = names.iter().map(|name| self.results.join(name)).collect();
        let are_there = paths.iter().all(|path| path.is_file());
        self.is_joined.store(are_there, Ordering::Relaxed);
        are_there.then_some(paths)
    }

    pub fn note_joined(&self, names: &[String]) -> Result<()> {
        write_file(&self.results.join(JOINED), &serde_json::to_vec(names).unwrap_or_default())
    }

    pub fn create(&self, run: u64) -> Result<RunWriter> {
        std::fs::create_dir_all(self.folder()).map_err(unwritable(&self.folder()))?;
        let path = self.path(run);
        let target = AtomicFile::new(&path)?;
        let lines = BufWriter::new(target.stream().map_err(unwritable(&path))?);
        Ok(RunWriter { path, target, lines, outcome: Ok(()) })
    }

    pub fn headings(&self, run: u64) -> Result<Headings> {
        let last = self.lines_of(run, "")?.next();
        last.unwrap_or_else(|| Err(damaged(&self.path(run), &"it is cut short")))
    }

    pub fn rows(&self, run: u64, table: &str) -> Result<impl Iterator<Item = Result<Vec<Cell>>> + use<>> {
        self.lines_of::<Vec<Cell>>(run, table)
    }

    fn lines_of<T: DeserializeOwned>(
        &self,
        run: u64,
        table: &str,
    ) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
        let path = self.path(run);
        let file = File::open(&path).map_err(|error| unreadable(&path, error))?;
        let start = format!("{table}\t");
        let read = move |line: io::Result<Vec<u8>>| match line {
            Ok(line) => {
                let json = line.strip_prefix(start.as_bytes())?;
                Some(serde_json::from_slice(json).map_err(|error| damaged(&path, &error)))
            }
            Err(error) => Some(Err(unreadable(&path, error))),
        };
        Ok(BufReader::new(file).split(b'\n').filter_map(read))
    }
}

fn damaged(path: &Path, cause: &dyn std::fmt::Display) -> faunarium_base::Error {
    unreadable(path, cause).note("delete it, and `faunarium sweep` makes its run again")
}

/// The file appears only when it is finished.
pub struct RunWriter {
    path: PathBuf,
    target: AtomicFile,
    lines: BufWriter<File>,
    /// A full disk is no fault of the run's, so it is told at the end.
    outcome: io::Result<()>,
}

impl RunWriter {
    pub fn add(&mut self, table: &str, row: &impl Serialize) {
        if self.outcome.is_ok() {
            self.outcome = self.write_line(table, row);
        }
    }

    fn write_line(&mut self, table: &str, row: &impl Serialize) -> io::Result<()> {
        write!(self.lines, "{table}\t")?;
        serde_json::to_writer(&mut self.lines, row)?;
        self.lines.write_all(b"\n")
    }

    pub fn finish(mut self, headings: &Headings) -> Result<()> {
        self.add("", headings);
        self.outcome.and_then(|()| self.lines.flush()).map_err(unwritable(&self.path))?;
        self.target.write(&[])
    }
}
