//! The CSV files that tell of lives and events: the pedigree and the log.

use std::collections::BTreeSet;

use super::tables::{Table, cell};
use crate::Session;
use crate::base::Result;
use crate::base::words::{as_text, id_or_empty};
use crate::genetics::{Death, Lineage};
use crate::world::LogEntry;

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
        let genes = session.world().blueprint.species.iter().flat_map(|species| species.layout.genes());
        let genes: BTreeSet<String> = genes.map(|(field, _)| field.name.clone()).collect();
        let heading = |gene: &String| {
            if LIFE_COLUMNS.contains(&gene.as_str()) { format!("genes.{gene}") } else { gene.clone() }
        };
        table.begin(LIFE_COLUMNS.map(String::from).into_iter().chain(genes.iter().map(heading)), None)?;
        Ok(Self { table, genes: genes.into_iter().collect(), last_recorded: None })
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        let is_new = self.last_recorded.replace(session.tick()) != Some(session.tick());
        let Some(lineage) = session.lineage().filter(|_| is_new) else { return Ok(()) };
        lineage.recent_deaths().iter().try_for_each(|death| self.write(lineage, death))
    }

    pub fn finish(&mut self, session: &Session) -> Result<()> {
        let (world, Some(lineage)) = (session.world(), session.lineage()) else { return Ok(()) };
        world.agents.in_id_order().into_iter().try_for_each(|row| self.write(lineage, &world.death_record(row)))
    }

    fn write(&mut self, lineage: &Lineage, Death { id, genes }: &Death) -> Result<()> {
        let Some(life) = lineage.get(*id) else { return Ok(()) };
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
        Ok(Self { table, seen: if session.tick() == 0 { 0 } else { session.journal().written } })
    }

    pub fn record(&mut self, session: &Session) -> Result<()> {
        let seen = std::mem::replace(&mut self.seen, session.journal().written);
        session.journal().since(seen).try_for_each(|entry| self.table.write(entry.cells().into_iter()))
    }
}
