//! A folder of results. docs/experiments.md describes its files.

mod shards;
mod tables;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::errors::{unreadable, unwritable};
use crate::plan::Plan;
use crate::plan::{MANIFEST, START};
use faunarium_base::{Error, Result, write_file};
pub use shards::{Shard, ShardWriter, Shards};
pub use tables::{Tables, run_cells, run_columns, value_text};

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

/// A folder of results, which need not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Folder(PathBuf);

impl Folder {
    /// Nothing is read or made.
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether an experiment has claimed it.
    pub fn has_plan(&self) -> bool {
        self.0.join(MANIFEST).is_file()
    }

    /// That experiment.
    pub fn plan(&self) -> Result<Plan> {
        Plan::read(&self.0)
    }

    /// How many runs `runs.csv` holds.
    pub fn run_count(&self) -> Result<u64> {
        Ok(self.rows()?.count() as u64)
    }

    /// The shards of a division into `count` that are not whole yet.
    pub fn unfinished_shards(&self, plan: &Plan, count: u64) -> Result<Vec<Shard>> {
        Ok(Shards::open(plan, self)?.lacking(count, plan.runs))
    }

    /// Makes it this experiment's folder, unless it is another's.
    pub fn claim(&self, plan: &Plan) -> Result<()> {
        if self.has_plan() {
            let known = self.plan()?;
            let differs = |what: &str| {
                Err(Error::new(format!("`{}` holds results {what}", self.0.display()))
                    .note("name a new folder with --out; nothing was changed"))
            };
            if known.behavior != faunarium_core::BEHAVIOR {
                return differs("from a Faunarium that behaves differently");
            }
            if known.id != plan.id {
                return differs("of another experiment, or from before its files were changed");
            }
            return Ok(());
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

    pub(crate) fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        write_file(&self.0.join(name), contents)
    }

    /// Writes each table again as Parquet.
    pub(crate) fn write_parquet(&self) -> Result<()> {
        let mut tables =
            [RUNS, SERIES].into_iter().map(|name| self.0.join(name)).filter(|table| table.exists());
        tables.try_for_each(|table| {
            faunarium_formats::parquet::from_csv(&table, &table.with_extension("parquet"))
        })
    }

    /// The rows of `runs.csv`.
    pub(crate) fn rows(&self) -> Result<impl Iterator<Item = Result<csv::StringRecord>> + use<>> {
        self.rows_of(RUNS)
    }

    pub(crate) fn rows_of(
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
