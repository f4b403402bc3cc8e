//! A folder of results. docs/experiments.md describes its files.

mod columns;
mod growing_file;
pub mod history;
mod shards;
mod survey;
mod tables;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::errors::{unreadable, unwritable};
use crate::output::choice::Output;
use crate::output::run_files::{JOINED, RunFiles};
use crate::plan::Plan;
use crate::plan::{MANIFEST, START, checksum};
pub use columns::{
    identity_cells, metric_column, run_cells, run_columns, series_cells, series_columns, tick_column,
    value_text,
};
use faunarium_base::{Error, Result, write_file};
use faunarium_formats::{WholeRows, parquet};
pub use shards::{Shard, ShardWriter, Shards};
pub use tables::Tables;

pub const RUNS: &str = "runs.csv";
pub const SERIES: &str = "series.csv";
pub const ACCEPTED: &str = "accepted.csv";
pub const ESTIMATES: &str = "estimates.csv";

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub series_dates: Vec<String>,
}

/// Takes records in order.
pub trait Sink {
    fn add(&mut self, record: &Record);
    fn flush(&mut self) -> Result<()>;
    /// Comes after the last run.
    fn finish(&mut self) -> Result<()>;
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

    /// The tables that the experiment's `output` has given, once it is finished.
    pub fn output_tables(&self) -> Vec<PathBuf> {
        RunFiles::new(&self.0).joined().unwrap_or_default()
    }

    /// How many runs, from the first on, are whole in `runs.csv` and in any `series.csv`.
    pub fn whole_runs(&self, plan: &Plan) -> Result<u64> {
        survey::survey(plan, self).map(|held| held.runs)
    }

    /// The shards of a division into `count` that have a run which neither the tables nor any shard holds.
    ///
    /// Of a fit, only the first round that lacks a run counts.
    pub fn unfinished_shards(&self, plan: &Plan, count: u64) -> Result<Vec<Shard>> {
        let missing = Shards::open(plan, self, None)?.missing(self.whole_runs(plan)?..plan.runs);
        let round = |run: &u64| plan.design.round_of(*run);
        let of_first_round = missing.chunk_by(|a, b| round(a) == round(b)).next();
        Ok(Shard::holding(of_first_round.unwrap_or_default(), count))
    }

    /// How many times shards have yet to be run: the rounds from the first that lacks a run.
    pub fn unfinished_rounds(&self, plan: &Plan) -> Result<u64> {
        let holdings = Shards::open(plan, self, None)?.holdings();
        let first_missing = (self.whole_runs(plan)?..plan.runs).find(|&run| !holdings.hold(run));
        Ok(first_missing.map_or(0, |run| plan.rounds() - plan.design.round_of(run)))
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
            if known.strict != plan.strict {
                return Err(crate::plan::other_strictness(&self.0, known.strict));
            }
            if !known.is_same_experiment(plan) {
                return differs("of another experiment, or from before its files were changed");
            }
            return Ok(());
        }
        let is_ours = |name: &str| name == START && plan.start == checksum(&self.0.join(START)).ok();
        if let Some(taken) =
            names_in_use(plan).into_iter().find(|name| self.0.join(name).exists() && !is_ours(name))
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

    pub(crate) fn write_csv(
        &self,
        name: &str,
        headings: &[&str],
        mut rows: impl Iterator<Item = Vec<String>>,
    ) -> Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        // Writing to memory cannot fail.
        writer.write_record(headings).and_then(|()| rows.try_for_each(|row| writer.write_record(row))).ok();
        self.write(name, &writer.into_inner().unwrap_or_default())
    }

    /// Writes each table again as Parquet.
    pub(crate) fn write_parquet(&self, plan: &Plan) -> Result<()> {
        let series = plan.design.has_series().then(|| (SERIES, series_columns(plan)));
        [(RUNS, run_columns(plan))].into_iter().chain(series).try_for_each(|(name, columns)| {
            let table = self.0.join(name);
            parquet::from_csv(&table, &table.with_extension("parquet"), &columns)
        })
    }

    /// The rows of `runs.csv`.
    pub(crate) fn rows(&self) -> Result<impl Iterator<Item = Result<csv::StringRecord>> + use<>> {
        self.rows_of(RUNS)
            .map_err(|error| error.note("if it was run in shards, join them with `faunarium merge`"))
    }

    pub(crate) fn rows_of(
        &self,
        name: &str,
    ) -> Result<impl Iterator<Item = Result<csv::StringRecord>> + use<>> {
        Ok(WholeRows::open(&self.0.join(name))?.skip(1))
    }
}

/// The files and folders that a sweep would write over.
fn names_in_use(plan: &Plan) -> Vec<String> {
    let mut names = vec![RUNS, SERIES, "runs.parquet", "series.parquet", "sobol.csv", "report.html"];
    names.extend(plan.start.is_some().then_some(START));
    names.extend(plan.design.output.is_some().then_some(JOINED));
    if plan.design.fit.is_some() {
        names.extend([ACCEPTED, "accepted.parquet", ESTIMATES]);
    }
    let of_output = plan.design.output.iter().flat_map(Output::files_and_folders);
    names.into_iter().map(str::to_owned).chain(of_output).collect()
}
