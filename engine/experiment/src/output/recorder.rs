//! Taking one run's rows as it goes.

use std::collections::BTreeMap;

use super::choice::{AGENTS, LAYERS, Output, RECORDS};
use super::run_files::{Heading, Headings, RunWriter};
use faunarium_base::{Error, Result};
use faunarium_core::Session;
use faunarium_core::state::{AgentTable, LayerTable, RecordTable, TimeColumns};
use faunarium_formats::{Cell, CellType, Column};

const MOST_RECORD_TABLES: usize = 200;

pub struct Recorder<'a> {
    output: &'a Output,
    file: RunWriter,
    headings: Headings,
    /// By their names within the results.
    records: BTreeMap<String, RecordTable>,
}

impl<'a> Recorder<'a> {
    pub fn new(output: &'a Output, file: RunWriter) -> Self {
        Self { output, file, headings: Headings::new(), records: BTreeMap::new() }
    }

    /// Comes once at each tick. `first` is the one at which the run began.
    pub fn record(&mut self, session: &Session, first: u64, is_last: bool) -> Result<()> {
        let (output, state) = (self.output, session.state());
        let is_due = |every: Option<u64>| {
            is_last || every.is_some_and(|every| (session.tick() - first).is_multiple_of(every))
        };
        if let Some(agents) = output.agents.as_ref().filter(|agents| is_due(agents.every)) {
            let table = AgentTable::new(&session.model(), &agents.species, &agents.fields)?;
            self.add_snapshot(AGENTS, session, table.columns(), table.rows(state), "state.");
        }
        for name in
            output.layers.iter().filter(|layers| is_due(layers.every)).flat_map(|layers| &layers.names)
        {
            let table = LayerTable::new(state, name)?;
            self.add_snapshot(
                &format!("{LAYERS}/{name}"),
                session,
                table.columns(),
                table.rows(state)?,
                "layer.",
            );
        }
        if output.records { self.add_records(session, first) } else { Ok(()) }
    }

    /// `prefix` goes before a heading that is taken.
    fn add_snapshot(
        &mut self,
        table: &str,
        session: &Session,
        columns: &[Column],
        rows: impl Iterator<Item = Vec<Cell>>,
        prefix: &str,
    ) {
        let time = TimeColumns::new(&session.model());
        self.headings.insert(table.to_owned(), headings(&[&time.columns(), columns].concat(), prefix));
        let when = time.cells(session.tick());
        for row in rows {
            self.file.add(table, &when.iter().chain(&row).collect::<Vec<_>>());
        }
    }

    fn add_records(&mut self, session: &Session, first: u64) -> Result<()> {
        for record in session.state().records().filter(|record| record.tick >= first) {
            let name = format!("{RECORDS}/{}", record.table);
            if self.records.len() == MOST_RECORD_TABLES && !self.records.contains_key(&name) {
                return Err(
                    Error::new(format!("scripts record in over {MOST_RECORD_TABLES} tables")).while_running()
                );
            }
            let table =
                self.records.entry(name.clone()).or_insert_with(|| RecordTable::new(&session.model()));
            table.learn(record)?;
            self.file.add(&name, &table.row(record));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        for (name, table) in self.records {
            self.headings.insert(name, headings(table.columns(), "record."));
        }
        self.file.finish(&self.headings)
    }
}

/// What the joined table begins with.
pub fn run_column() -> Column {
    Column::new("run", CellType::Whole)
}

fn headings(columns: &[Column], prefix: &str) -> Vec<Heading> {
    let mut taken = std::collections::HashSet::from([run_column().name]);
    let heading = |column: &Column| {
        let mut name = column.name.clone();
        while !taken.insert(name.clone()) {
            name.insert_str(0, prefix);
        }
        Heading(Column::new(name, column.kind))
    };
    columns.iter().map(heading).collect()
}
