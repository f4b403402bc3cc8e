//! The CSV files that tell of lives and events: the pedigree and the log.

use std::collections::BTreeSet;

use super::tables::{Table, cell};
use crate::Session;
use crate::Value;
use crate::state::{Lineage, LogEntry};
use faunarium_base::Result;
use faunarium_base::words::{as_text, id_or_empty};

const LIFE_COLUMNS: [&str; 9] =
    ["id", "species", "parent", "mate", "generation", "born", "died", "cause", "offspring"];

/// A row a life, written when it ends. The living follow at the end of the run.
pub struct PedigreeTable {
    pub table: Table,
    genes: Vec<String>,
    last_recorded: Option<u64>,
}

impl PedigreeTable {
    pub fn begin(mut table: Table, session: &Session) -> Result<Self> {
        let model = session.model();
        let genes = model.species.iter().flat_map(|species| species.genes());
        let genes: BTreeSet<String> = genes.map(|gene| gene.name.clone()).collect();
        let heading = |gene: &String| {
            if LIFE_COLUMNS.contains(&gene.as_str()) { format!("genes.{gene}") } else { gene.clone() }
        };
        table.begin(LIFE_COLUMNS.map(String::from).into_iter().chain(genes.iter().map(heading)), None)?;
        Ok(Self { table, genes: genes.into_iter().collect(), last_recorded: None })
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        let is_new = self.last_recorded.replace(session.tick()) != Some(session.tick());
        let state = session.state();
        let Some(lineage) = state.lineage().filter(|_| is_new) else { return Ok(()) };
        state.recent_deaths().try_for_each(|(id, genes)| self.write(lineage, id, &genes))
    }

    pub fn finish(&mut self, session: &Session) -> Result<()> {
        let Some(lineage) = session.state().lineage() else { return Ok(()) };
        let model = session.model();
        for agent in session.agents() {
            let species = model.species.iter().filter(|species| species.name == agent.species());
            let names = species.flat_map(|species| species.genes()).map(|gene| gene.name.as_str());
            let genes: Vec<_> = names.map(|name| (name, agent.value(name).unwrap_or_default())).collect();
            self.write(lineage, agent.id(), &genes)?;
        }
        Ok(())
    }

    fn write(&mut self, lineage: &Lineage, id: u64, genes: &[(&str, Value)]) -> Result<()> {
        let Some(life) = lineage.get(id) else { return Ok(()) };
        let name = |number| as_text(lineage.name(number)).into_owned();
        let (died, cause) =
            life.death.map(|(tick, cause)| (tick.to_string(), name(cause))).unwrap_or_default();
        let [parent, mate] = life.parents.map(id_or_empty);
        let (generation, born, offspring) =
            (life.generation.to_string(), life.born.to_string(), life.offspring.to_string());
        let gene = |name: &String| {
            cell(genes.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone()))
        };
        let row =
            [id.to_string(), name(life.species), parent, mate, generation, born, died, cause, offspring];
        self.table.write(row.into_iter().chain(self.genes.iter().map(gene)))
    }
}

/// A row for each entry of the event log.
pub struct LogTable {
    pub table: Table,
    seen: u64,
}

impl LogTable {
    pub fn begin(mut table: Table, session: &Session) -> Result<Self> {
        table.begin(LogEntry::COLUMNS.into_iter(), None)?;
        Ok(Self { table, seen: if session.tick() == 0 { 0 } else { session.state().log().written() } })
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        let seen = std::mem::replace(&mut self.seen, session.state().log().written());
        session.state().log().since(seen).try_for_each(|entry| self.table.write(entry.cells().into_iter()))
    }
}
