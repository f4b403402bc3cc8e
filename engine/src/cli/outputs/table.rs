//! What each of a run's tables must be able to do.

use std::path::Path;

use faunarium_base::{Error, Result};
use faunarium_formats::Column;

use super::stored::{Kept, StoredTable};
use super::table_file::TableFile;
use crate::{Options, Session};

pub trait Table {
    /// Those of its rows, from now until the model changes.
    fn columns(&mut self, session: &Session) -> Vec<Column>;

    /// Writes what this tick adds. After a script's error it may be asked again.
    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()>;

    /// Writes what the end of the run adds.
    fn finish(&mut self, _session: &Session, _file: &mut TableFile) -> Result<()> {
        Ok(())
    }

    /// What a resumed run does with the rows that its file already holds.
    fn resume(&self, stored: &mut StoredTable, session: &mut Session, save: &Save<'_>) -> Result<Verdict>;

    /// What the file lacks, if anything.
    fn warning(&self) -> Option<Error> {
        None
    }
}

pub enum Verdict {
    /// It holds nothing from before the resumed tick.
    Overwrite,
    Keep(Kept),
    /// It holds something that these rows do not follow on from.
    Foreign,
}

/// The saved run that is resumed.
pub struct Save<'a> {
    pub path: &'a Path,
    /// With the command's `--set`, `--seed` and `--scripts`.
    pub as_resumed: Options,
    pub as_saved: Options,
}
