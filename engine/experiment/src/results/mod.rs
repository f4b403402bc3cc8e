//! A folder of results. docs/experiments.md describes its files.

mod journal;
mod parquet;
mod tables;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::parquet::write_parquet;
use super::plan::{FORMAT, checksum};
use super::{Plan, unreadable, unwritable};
use crate::base::AtomicFile;
use crate::base::{Error, Result, Source};
pub use journal::{Journal, Shard, Shards};
pub use tables::{Tables, run_cells, run_columns, value_text};

const MANIFEST: &str = "manifest.json";
const START: &str = "start.fauna";
pub const RUNS: &str = "runs.csv";
pub const SERIES: &str = "series.csv";

/// What came of one run. A shard's file holds these as JSON.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// From 0. Tables count from 1.
    pub run: u64,
    pub tick: u64,
    pub metrics: Vec<Option<f64>>,
    pub hash: Option<String>,
    pub stopped: Option<String>,
    pub error: Option<String>,
    pub series: Vec<(u64, Vec<Option<f64>>)>,
}

/// Takes records in order.
pub trait Sink {
    fn add(&mut self, record: &Record);
    fn flush(&mut self) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn has_plan(&self) -> bool {
        self.0.join(MANIFEST).is_file()
    }

    pub fn plan(&self) -> Result<Plan> {
        let path = self.0.join(MANIFEST);
        let bytes = std::fs::read(&path).map_err(|error| {
            unreadable(&path, error.kind()).note("name a folder that `faunarium sweep` has written")
        })?;
        let damaged = |how: String| {
            Error::new(format!("`{}` is damaged: {how}", path.display()))
                .note("use another copy of it, or run the experiment again")
        };
        let json: serde_json::Value = serde_json::from_str(&Source::decode("", &bytes).text)
            .map_err(|error| damaged(error.to_string()))?;
        if json["format"].as_u64() > Some(FORMAT.into()) {
            return Err(Error::new(format!("`{}` was written by a newer Faunarium", path.display()))
                .note("update Faunarium to open it"));
        }
        let plan = Plan {
            start_path: self.0.join(START),
            ..serde_json::from_value(json).map_err(|error| damaged(error.to_string()))?
        };
        if plan.id != plan.identity() || plan.runs != plan.design.runs() || plan.runs == 0 {
            return Err(damaged("it has been altered".into()));
        }
        if plan.start.is_some() && plan.start != Some(checksum(&plan.start_path)?) {
            return Err(damaged(format!("{START} is not the saved run that it names")));
        }
        Ok(plan)
    }

    /// Makes it this experiment's folder, unless it is another's.
    pub fn claim(&self, plan: &Plan) -> Result<()> {
        if self.has_plan() {
            let known = self.plan()?;
            let differs = |what: &str| {
                Err(Error::new(format!("`{}` holds results {what}", self.0.display()))
                    .note("name a new folder with --out; nothing was changed"))
            };
            return match () {
                () if known.behavior != crate::session::BEHAVIOUR => {
                    differs("from a Faunarium that behaves differently")
                }
                () if known.id != plan.id => {
                    differs("of another experiment, or from before its files were changed")
                }
                () => Ok(()),
            };
        }
        if let Some(taken) = [RUNS, SERIES, "runs.parquet", "series.parquet", "sobol.csv", "report.html"]
            .iter()
            .find(|name| self.0.join(name).exists())
        {
            return Err(Error::new(format!(
                "`{}` exists already, and is no experiment's",
                self.0.join(taken).display()
            ))
            .note("name a new folder with --out"));
        }
        std::fs::create_dir_all(&self.0).map_err(unwritable(&self.0))?;
        if plan.start.is_some() {
            self.write(
                START,
                &std::fs::read(&plan.start_path).map_err(|error| unreadable(&plan.start_path, error))?,
            )?;
        }
        self.write(MANIFEST, &serde_json::to_vec_pretty(plan).unwrap_or_default())
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        AtomicFile::new(&self.0.join(name))?.write(contents)
    }

    /// The rows of `runs.csv`.
    pub fn rows(&self) -> Result<impl Iterator<Item = Result<csv::StringRecord>> + use<>> {
        self.rows_of(RUNS)
    }

    pub(super) fn rows_of(
        &self,
        name: &str,
    ) -> Result<impl Iterator<Item = Result<csv::StringRecord>> + use<>> {
        let path = self.0.join(name);
        let reader = csv::Reader::from_path(&path).map_err(|error| {
            unreadable(&path, error).note("if it was run in shards, join them with `faunarium merge`")
        })?;
        Ok(reader.into_records().map(move |row| row.map_err(|error| unreadable(&path, error))))
    }
}

/// Opens a file that no other sweep is writing. Some shared file systems have no locks.
fn open_alone(path: &Path) -> Result<File> {
    let file = File::options().read(true).append(true).create(true).open(path).map_err(unwritable(path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(Error::new(format!("another sweep is writing `{}`", path.display()))
                .note("wait for it to end"))
        }
        _ => Ok(file),
    }
}

/// Visits each whole line for as long as `keep` says so. Gives how many it kept, and their bytes.
fn whole_lines(file: &File, mut keep: impl FnMut(u64, &[u8]) -> bool) -> std::io::Result<(u64, u64)> {
    use std::io::BufRead;
    let (mut reader, mut line, mut kept) = (std::io::BufReader::new(file), Vec::new(), (0, 0));
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") && keep(kept.0, &line) {
        kept = (kept.0 + 1, kept.1 + line.len() as u64);
        line.clear();
    }
    Ok(kept)
}
