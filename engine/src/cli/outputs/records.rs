//! `--records`: a file for each table that scripts add to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use faunarium_base::warnings::WarningSink;
use faunarium_base::{AtomicFile, Error, Result};

use super::names::Taken;
use super::stored::{StoredTable, whole};
use super::table_file::TableFile;
use crate::Session;
use crate::cli::tell;
use crate::state::{RecordTable, UserRecord};

/// Each holds a file open.
const MOST_TABLES: usize = 200;

#[derive(clap::Args)]
pub struct RecordFlags {
    /// Write each table of world.record to a file in this folder, such as kills.csv
    #[arg(long, value_name = "DIR")]
    records: Option<PathBuf>,
    /// The format of those files
    #[arg(long, value_name = "FORMAT", requires = "records", value_parser = ["csv", "parquet"])]
    records_format: Option<String>,
}

pub struct RecordFiles {
    folder: PathBuf,
    extension: String,
    tables: BTreeMap<String, (RecordTable, TableFile)>,
    taken: Taken,
    /// The tick at which this run began. An earlier run has written the rows from before it.
    first_tick: u64,
    last_recorded: Option<u64>,
    warnings: WarningSink,
}

impl RecordFiles {
    /// No table is known until a script adds to it, so this only tries the folder.
    pub fn open(
        flags: &RecordFlags,
        session: &Session,
        taken: Taken,
        warnings: WarningSink,
    ) -> Result<Option<Self>> {
        let Some(folder) = flags.records.clone() else { return Ok(None) };
        std::fs::create_dir_all(&folder).map_err(|error| {
            Error::io(format!("the folder `{}` cannot be made: {error}", folder.display()))
                .note("--records names a folder, which gets a file for each table")
        })?;
        let extension = flags.records_format.clone().unwrap_or_else(|| "csv".into());
        AtomicFile::new(&folder.join("records").with_extension(&extension))?;
        Ok(Some(Self {
            folder,
            extension,
            tables: BTreeMap::new(),
            taken,
            first_tick: session.tick(),
            last_recorded: None,
            warnings,
        }))
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        if self.last_recorded.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        let first_tick = self.first_tick;
        let records = || session.state().records().filter(move |record| record.tick >= first_tick);

        // A new column has the file written again, so all of a tick's are found first.
        records().try_for_each(|record| self.make_room(record, session))?;
        for (table, file) in self.tables.values_mut() {
            file.set_columns(table.columns().to_vec())?;
        }
        for record in records() {
            if let Some((table, file)) = self.tables.get_mut(&*record.table) {
                file.write(&table.row(record))?;
            }
        }
        Ok(())
    }

    fn make_room(&mut self, record: &UserRecord, session: &Session) -> Result<()> {
        if let Some((table, _)) = self.tables.get_mut(&*record.table) {
            return table.learn(record).map(drop);
        }
        if self.tables.len() == MOST_TABLES {
            return Err(Error::new(format!("scripts record in over {MOST_TABLES} tables"))
                .note("use one table, with a column for what sets its rows apart")
                .while_running());
        }
        let file = self.file_for(&record.table).map_err(Error::while_running)?;
        self.tables.insert(record.table.to_string(), (RecordTable::new(&session.model()), file));
        self.make_room(record, session)
    }

    fn file_for(&mut self, table: &str) -> Result<TableFile> {
        let path = self.folder.join(table).with_extension(&self.extension);
        self.taken.claim(&path)?;
        let mut file = TableFile::probe(&path)?;
        if !path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
            return Ok(file);
        }
        // Nobody named this file, so one that holds anything but records must not be lost.
        match records_in(&path) {
            None => self.taken.set_aside(&path, &self.warnings)?,
            Some(_) if self.first_tick == 0 => {}
            Some(mut stored) => file.keep(stored.rows_before(self.first_tick, |row| whole(&row[0]))?),
        }
        Ok(file)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.tables.values_mut().try_for_each(|(_, file)| file.flush())
    }

    pub fn finish(&mut self, session: &Session) -> Result<()> {
        if self.tables.is_empty() && session.is_whole() {
            tell("note: no script called `world.record`, so there are no records to write");
        }
        for path in self.leftovers() {
            match self.first_tick {
                0 => tell(&format!(
                    "note: `{}` is not from this run, which recorded nothing in it",
                    path.display()
                )),
                _ => self.tell_of_later_rows(&path)?,
            }
        }
        let outcomes: Vec<_> = self.tables.values_mut().map(|(_, file)| file.close()).collect();
        outcomes.into_iter().collect()
    }

    /// It may be another run's table, so its rows stay.
    fn tell_of_later_rows(&self, path: &Path) -> Result<()> {
        let mut stored = StoredTable::open(path)?;
        while let Some(row) = stored.next_row()? {
            if let Some(tick) = whole(&row[0]).filter(|&tick| tick >= self.first_tick) {
                let path = path.display();
                tell(&format!("note: the rows of `{path}` from tick {tick} on are not from this run"));
                break;
            }
        }
        Ok(())
    }

    /// The folder's other tables of ticks, which could be mistaken for this run's.
    fn leftovers(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.is_file() && path.extension().is_some_and(|end| *end == *self.extension));
        paths.retain(|path| !self.taken.holds(path) && records_in(path).is_some());
        paths.sort();
        paths
    }
}

fn records_in(path: &Path) -> Option<StoredTable> {
    StoredTable::open(path).ok().filter(|stored| stored.begins_with(&["tick"]))
}
