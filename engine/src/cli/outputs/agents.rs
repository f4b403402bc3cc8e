//! `--agents`: a row an agent, at the end or at each of several ticks.

use faunarium_base::{Result, words};
use faunarium_formats::CellType::{Number, Text, Whole};
use faunarium_formats::{CellType, Column};

use super::series::{MOST_COMPARED, Sample, Series};
use super::stored::{Row, StoredTable};
use super::table::{Save, Table, Verdict, add_fields, text_cell, value_cell, whole_cell};
use super::table_file::TableFile;
use crate::{Agent, Session};

const COLUMNS: [(&str, CellType); 10] = [
    ("id", Whole),
    ("species", Text),
    ("x", Number),
    ("y", Number),
    ("z", Number),
    ("age", Whole),
    ("generation", Whole),
    ("vel.x", Number),
    ("vel.y", Number),
    ("vel.z", Number),
];

pub struct AgentsTable {
    every: Option<u64>,
    fields: Vec<String>,
    last_recorded: Option<u64>,
}

impl AgentsTable {
    pub fn new(every: Option<u64>) -> Self {
        Self { every, fields: Vec::new(), last_recorded: None }
    }

    fn row(&self, tick: u64, agent: &Agent<'_>) -> Row {
        let numbers = |parts: [f64; 3]| parts.map(|part| Some(words::number(part)));
        let mut row = Row::from_iter(self.every.map(|_| whole_cell(tick)));
        row.extend([whole_cell(agent.id()), text_cell(agent.species())]);
        row.extend(numbers(agent.pos()));
        row.extend([agent.age(), agent.generation().into()].map(whole_cell));
        row.extend(numbers(agent.vel()));
        row.extend(self.fields.iter().map(|field| value_cell(agent.value(field).as_ref())));
        row
    }

    fn write(&mut self, session: &Session, file: &mut TableFile) -> Result<()> {
        if self.last_recorded.replace(session.tick()) == Some(session.tick()) {
            return Ok(());
        }
        file.begin()?;
        session.agents().try_for_each(|agent| file.write(&self.row(session.tick(), &agent)))
    }
}

impl Table for AgentsTable {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        let fixed = self.every.map(|_| ("tick", Whole)).into_iter().chain(COLUMNS);
        let mut columns = fixed.map(|(name, kind)| Column::new(name, kind)).collect();
        let model = session.model();
        self.fields =
            add_fields(&mut columns, model.species.iter().flat_map(|species| &species.fields), "state.");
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
        let Some(every) = self.every.filter(|_| stored.begins_with(&["tick", "id"])) else {
            let holds_final_agents = stored.begins_with(&["id", "species", "x"]);
            return Ok(if holds_final_agents { Verdict::Overwrite } else { Verdict::Foreign });
        };
        let sample = |session: &mut Session| {
            let mut table = Self::new(self.every);
            let columns = table.columns(session);
            let rows = session.agents().take(MOST_COMPARED).map(|agent| table.row(session.tick(), &agent));
            Ok(Sample { columns, rows: rows.collect(), count: session.agents().count() })
        };
        Series { every, sample: &sample }.resume(stored, session, save)
    }
}
