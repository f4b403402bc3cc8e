//! The CSV files that a run writes.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::Session;
use crate::base::{Error, Result, Value, words};

/// A file that is open but not yet emptied, so that another's failure to open costs nothing.
pub struct Table {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl Table {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(path).map_err(|error| {
            Error::new(format!("`{}` cannot be written: {error}", path.display()))
                .note("check that its folder exists, and that no other program has it open")
        })?;
        Ok(Self {
            path: path.to_owned(),
            writer: csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file),
        })
    }

    /// Empties the file, and writes its first row.
    fn begin<'a>(&mut self, header: impl Iterator<Item = &'a str>) -> Result<()> {
        let file = self.writer.get_ref();
        if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            file.set_len(0).map_err(|error| self.failed(&error))?;
        }
        self.write(header.map(|name| as_text(name).into_owned()))
    }

    fn write(&mut self, row: impl Iterator<Item = String>) -> Result<()> {
        self.writer.write_record(row).map_err(|error| self.failed(&error))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(|error| self.failed(&error))
    }

    fn failed(&self, error: &dyn std::fmt::Display) -> Error {
        Error::new(format!("`{}` could not be written: {error}", self.path.display())).while_running()
    }
}

/// Keeps a spreadsheet from taking a user's text for a formula.
fn as_text(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text.into() }
}

/// A row a tick.
pub struct MetricsTable {
    pub table: Table,
    names: Vec<String>,
}

impl MetricsTable {
    pub fn begin(mut table: Table, session: &Session) -> Result<Self> {
        let names = session.metric_names();
        table.begin(["tick"].into_iter().chain(names.iter().map(String::as_str)))?;
        Ok(Self { table, names })
    }

    pub fn record(&mut self, session: &mut Session) -> Result<()> {
        let (names, values) = (session.metric_names(), session.metrics()?);
        // A reload may have added or removed metrics, and the columns are set.
        let value = |name| names.iter().position(|known| known == name).and_then(|index| values[index]);
        let cells = self.names.iter().map(|name| value(name).map(words::number).unwrap_or_default());
        self.table.write([session.tick().to_string()].into_iter().chain(cells))
    }
}

const AGENT_COLUMNS: [&str; 10] =
    ["id", "species", "x", "y", "z", "age", "generation", "vel.x", "vel.y", "vel.z"];

/// A row an agent, at the end or at each of several ticks.
pub struct AgentsTable {
    pub table: Table,
    fields: Vec<String>,
    has_ticks: bool,
    last_recorded: Option<u64>,
}

impl AgentsTable {
    pub fn begin(mut table: Table, session: &Session, has_ticks: bool) -> Result<Self> {
        let species = &session.world().blueprint.species;
        let fields: BTreeSet<&str> = species.iter().flat_map(|species| species.layout.names()).collect();
        let heading = |&field| if has_ticks && field == "tick" { "state.tick" } else { field };
        table.begin(
            has_ticks.then_some("tick").into_iter().chain(AGENT_COLUMNS).chain(fields.iter().map(heading)),
        )?;
        Ok(Self {
            table,
            fields: fields.into_iter().map(str::to_owned).collect(),
            has_ticks,
            last_recorded: None,
        })
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        if self.last_recorded.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        for agent in session.agents() {
            let tick = self.has_ticks.then(|| session.tick().to_string());
            let identity = [agent.id().to_string(), as_text(agent.species()).into_owned()];
            let life = [agent.age().to_string(), agent.generation().to_string()];
            let fields = self.fields.iter().map(|field| match agent.value(field) {
                Some(Value::Text(text)) => as_text(&text).into_owned(),
                other => other.unwrap_or_default().to_string(),
            });
            let row = tick.into_iter().chain(identity).chain(agent.position().map(words::number)).chain(life);
            self.table.write(row.chain(agent.velocity().map(words::number)).chain(fields))?;
        }
        Ok(())
    }
}
