//! The CSV files that a run writes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Agent, Session, Value};
use faunarium_base::words::as_text;
use faunarium_base::{Error, Result, words};

/// A file that is open but not yet emptied, so that another's failure to open costs nothing.
pub struct Table {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl Table {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(path).map_err(|error| {
            Error::io(format!("`{}` cannot be written: {error}", path.display()))
                .note("check that its folder exists, and that no other program has it open")
        })?;
        Ok(Self {
            path: path.to_owned(),
            writer: csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file),
        })
    }

    /// Empties the file and writes its header. If it is this very run's, from before it was saved, it
    /// holds the row `next`: then the rows before that one stay.
    pub fn begin(
        &mut self,
        header: impl Iterator<Item = impl AsRef<str>>,
        next: Option<Vec<String>>,
    ) -> Result<()> {
        let header: Vec<String> = header.map(|name| as_text(name.as_ref()).into_owned()).collect();
        let mut file = self.writer.get_ref();
        if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            let kept = next.and_then(|next| self.position_of(&header, &next)).unwrap_or(0);
            file.set_len(kept)
                .and_then(|()| file.seek(SeekFrom::Start(kept)))
                .map_err(|error| self.failed(&error))?;
            if kept > 0 {
                return Ok(());
            }
        }
        self.write(header.into_iter())
    }

    fn position_of(&self, header: &[String], row: &[String]) -> Option<u64> {
        let mut reader = csv::Reader::from_path(&self.path).ok()?;
        reader.headers().ok().filter(|found| *found == header)?;
        let found = reader.records().map_while(std::result::Result::ok).find(|record| record == row)?;
        found.position().map(csv::Position::byte)
    }

    pub fn write(&mut self, row: impl Iterator<Item = String>) -> Result<()> {
        self.writer.write_record(row).map_err(|error| self.failed(&error))
    }

    /// Fills the file with text that is no table.
    pub fn replace(&mut self, text: &str) -> Result<()> {
        let mut file = self.writer.get_ref();
        let is_ordinary = file.metadata().is_ok_and(|metadata| metadata.is_file());
        let emptied = if is_ordinary { file.set_len(0) } else { Ok(()) };
        emptied.and_then(|()| file.write_all(text.as_bytes())).map_err(|error| self.failed(&error))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(|error| self.failed(&error))
    }

    fn failed(&self, error: &dyn std::fmt::Display) -> Error {
        Error::io(format!("`{}` could not be written: {error}", self.path.display())).while_running()
    }
}

/// A field's value, or nothing, as a cell.
pub fn cell(value: Option<Value>) -> String {
    match value {
        Some(Value::Text(text)) => as_text(&text).into_owned(),
        other => other.unwrap_or_default().to_string(),
    }
}

/// A row a tick.
pub struct MetricsTable {
    pub table: Table,
    names: Vec<String>,
}

impl MetricsTable {
    pub fn begin(table: Table, session: &mut Session) -> Result<Self> {
        let mut metrics = Self { table, names: session.metric_names() };
        let next = (session.tick() > 0).then(|| metrics.row(session)).transpose()?;
        metrics.table.begin(["tick"].into_iter().chain(metrics.names.iter().map(String::as_str)), next)?;
        Ok(metrics)
    }

    pub fn record(&mut self, session: &mut Session) -> Result<()> {
        self.table.write(self.row(session)?.into_iter())
    }

    fn row(&self, session: &mut Session) -> Result<Vec<String>> {
        let (names, values) = (session.metric_names(), session.metrics()?);
        // A reload may have added or removed metrics, and the columns are set.
        let value = |name| names.iter().position(|known| known == name).and_then(|index| values[index]);
        let cells = self.names.iter().map(|name| value(name).map(words::number).unwrap_or_default());
        Ok([session.tick().to_string()].into_iter().chain(cells).collect())
    }
}

const AGENT_COLUMNS: [&str; 10] =
    ["id", "species", "x", "y", "z", "age", "generation", "vel.x", "vel.y", "vel.z"];

/// A row an agent, at the end or at each of several ticks.
pub struct AgentsTable {
    pub table: Table,
    fields: Option<Vec<String>>,
    has_ticks: bool,
    last_recorded: Option<u64>,
}

impl AgentsTable {
    pub fn new(table: Table, has_ticks: bool) -> Self {
        Self { table, fields: None, has_ticks, last_recorded: None }
    }

    /// Sets the columns, as late as can be, since a reload may bring new fields.
    pub fn begin(&mut self, session: &Session) -> Result<()> {
        if self.fields.is_some() {
            return Ok(());
        }
        let (model, has_ticks) = (session.model(), self.has_ticks);
        let fields = model.species.iter().flat_map(|species| &species.fields);
        let fields: BTreeSet<&str> = fields.map(|field| field.name.as_str()).collect();
        self.fields = Some(fields.iter().map(|&field| field.to_owned()).collect());
        let heading = |&field| if has_ticks && field == "tick" { "state.tick" } else { field };
        let first = session.agents().next().filter(|_| has_ticks && session.tick() > 0);
        let next = first.map(|agent| self.row(session, &agent));
        self.table.begin(
            has_ticks.then_some("tick").into_iter().chain(AGENT_COLUMNS).chain(fields.iter().map(heading)),
            next,
        )
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        self.begin(session)?;
        if self.last_recorded.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        session.agents().try_for_each(|agent| self.table.write(self.row(session, &agent).into_iter()))
    }

    fn row(&self, session: &Session, agent: &Agent<'_>) -> Vec<String> {
        let tick = self.has_ticks.then(|| session.tick().to_string());
        let identity = [agent.id().to_string(), as_text(agent.species()).into_owned()];
        let life = [agent.age().to_string(), agent.generation().to_string()];
        let fields = self.fields.iter().flatten().map(|field| cell(agent.value(field)));
        let row = tick.into_iter().chain(identity).chain(agent.pos().map(words::number)).chain(life);
        row.chain(agent.vel().map(words::number)).chain(fields).collect()
    }
}
