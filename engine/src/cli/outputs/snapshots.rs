//! A table that holds the world at the end of the run, or at each of several ticks.

use faunarium_base::{Error, Result};
use faunarium_core::cells::add_column;
use faunarium_formats::Column;

use super::series::{MOST_COMPARED, Sample, Series};
use super::stored::{Row, StoredTable};
use super::table::{Save, Table, Verdict};
use super::table_file::TableFile;
use crate::Session;
use crate::state::{AgentTable, LayerTable, State, TimeColumns};

/// What a row stands for.
#[derive(Clone)]
pub enum Subject {
    Agents { species: Vec<String>, fields: Vec<String> },
    Layer(String),
}

enum Rows {
    Agents(AgentTable),
    Cells(LayerTable),
}

impl Rows {
    fn new(subject: &Subject, session: &Session) -> Result<Self> {
        match subject {
            Subject::Agents { species, fields } => {
                AgentTable::new(&session.model(), species, fields).map(Self::Agents)
            }
            Subject::Layer(name) => LayerTable::new(session.state(), name).map(Self::Cells),
        }
    }

    fn columns(&self) -> &[Column] {
        match self {
            Self::Agents(table) => table.columns(),
            Self::Cells(table) => table.columns(),
        }
    }

    fn of<'a>(&'a self, state: State<'a>) -> Result<Box<dyn Iterator<Item = Row> + 'a>> {
        Ok(match self {
            Self::Agents(table) => Box::new(table.rows(state)),
            Self::Cells(table) => Box::new(table.rows(state)?),
        })
    }

    fn count(&self, state: State<'_>) -> Result<usize> {
        match self {
            Self::Agents(table) => Ok(table.agents(state).count()),
            Self::Cells(table) => Ok(table.rows(state)?.len()),
        }
    }
}

pub struct Snapshots {
    subject: Subject,
    every: Option<u64>,
    /// None for a table of the last tick alone.
    time: Option<TimeColumns>,
    rows: Rows,
    last_recorded: Option<u64>,
    /// Why the columns could not follow a reload.
    lost: Option<Error>,
}

impl Snapshots {
    pub fn new(subject: Subject, every: Option<u64>, session: &Session) -> Result<Self> {
        let time = every.map(|_| TimeColumns::new(&session.model()));
        Ok(Self {
            rows: Rows::new(&subject, session)?,
            subject,
            every,
            time,
            last_recorded: None,
            lost: None,
        })
    }

    fn rows<'a>(&'a self, session: &'a Session) -> Result<impl Iterator<Item = Row> + 'a> {
        let when = self.time.map(|time| time.cells(session.tick())).unwrap_or_default();
        Ok(self.rows.of(session.state())?.map(move |row| when.iter().cloned().chain(row).collect()))
    }

    fn write(&mut self, session: &Session, file: &mut TableFile) -> Result<()> {
        if self.last_recorded.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        file.begin()?;
        self.rows(session).map_err(Error::while_running)?.try_for_each(|row| file.write(&row))
    }
}

impl Table for Snapshots {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        match Rows::new(&self.subject, session) {
            Ok(rows) => self.rows = rows,
            Err(error) => self.lost = Some(error),
        }
        self.time = self.every.map(|_| TimeColumns::new(&session.model()));
        let mut columns = self.time.map(|time| time.columns()).unwrap_or_default();
        for column in self.rows.columns() {
            add_column(&mut columns, &column.name, column.kind, "state.");
        }
        columns
    }

    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()> {
        let is_due = self.every.is_some_and(|every| session.tick().is_multiple_of(every));
        if is_due { self.write(session, file) } else { Ok(()) }
    }

    fn finish(&mut self, session: &Session, file: &mut TableFile) -> Result<()> {
        self.write(session, file)
    }

    fn resume(&self, stored: &mut StoredTable, session: &mut Session, save: &Save<'_>) -> Result<Verdict> {
        let own: Vec<&str> = self.rows.columns().iter().take(3).map(|column| &*column.name).collect();
        let is_a_series =
            stored.begins_with(&["tick", own[0]]) || stored.begins_with(&["tick", "date", own[0]]);
        let Some(every) = self.every.filter(|_| is_a_series) else {
            return Ok(if stored.begins_with(&own) { Verdict::Overwrite } else { Verdict::Foreign });
        };
        let sample = |session: &mut Session| {
            let mut table = Self::new(self.subject.clone(), self.every, session)?;
            let columns = table.columns(session);
            let rows = table.rows(session)?.take(MOST_COMPARED).collect();
            Ok(Sample { columns, rows, count: table.rows.count(session.state())? })
        };
        Series { every, sample: &sample }.resume(stored, session, save)
    }

    fn warning(&self) -> Option<Error> {
        self.lost.clone().map(|error| error.note("a reload took it away, so the table lacks it from then on"))
    }
}
