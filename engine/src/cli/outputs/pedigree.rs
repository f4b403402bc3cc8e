//! `--pedigree`: a row a life, written when it ends. The living follow at the end of the run.

use faunarium_base::Result;
use faunarium_core::cells::{add_fields, id_cell, text_cell, value_cell, whole_cell};
use faunarium_formats::CellType::{Text, Whole};
use faunarium_formats::{CellType, Column};

use super::stored::{Row, StoredTable, text, whole};
use super::table::{Save, Table, Verdict};
use super::table_file::TableFile;
use crate::state::{Life, Lineage};
use crate::{Session, Value};

const COLUMNS: [(&str, CellType); 9] = [
    ("id", Whole),
    ("species", Text),
    ("parent", Whole),
    ("mate", Whole),
    ("generation", Whole),
    ("born", Whole),
    ("died", Whole),
    ("cause", Text),
    ("offspring", Whole),
];
/// The places of two columns. Those before `died` never change during a life.
const BORN: usize = 5;
const DIED: usize = 6;

#[derive(Default)]
pub struct PedigreeTable {
    genes: Vec<String>,
    last_recorded: Option<u64>,
}

impl PedigreeTable {
    fn write(&self, lineage: &Lineage, id: u64, genes: &[(&str, Value)], file: &mut TableFile) -> Result<()> {
        let Some(life) = lineage.get(id) else { return Ok(()) };
        let gene = |name: &String| genes.iter().find(|(known, _)| known == name).map(|(_, value)| value);
        let mut row = life_cells(lineage, life);
        row.extend(self.genes.iter().map(gene).map(value_cell));
        file.write(&row)
    }
}

impl Table for PedigreeTable {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        let mut columns = COLUMNS.map(|(name, kind)| Column::new(name, kind)).into();
        let model = session.model();
        self.genes =
            add_fields(&mut columns, model.species.iter().flat_map(|species| species.genes()), "genes.");
        columns
    }

    fn record(&mut self, session: &mut Session, file: &mut TableFile) -> Result<()> {
        file.begin()?;
        let is_new = self.last_recorded.replace(session.tick()) != Some(session.tick());
        let state = session.state();
        let Some(lineage) = state.lineage().filter(|_| is_new) else { return Ok(()) };
        state.recent_deaths().try_for_each(|(id, genes)| self.write(lineage, id, &genes, file))
    }

    fn finish(&mut self, session: &Session, file: &mut TableFile) -> Result<()> {
        let Some(lineage) = session.state().lineage() else { return Ok(()) };
        let model = session.model();
        for agent in session.agents() {
            let species = model.species.iter().filter(|species| species.name == agent.species());
            let names = species.flat_map(|species| species.genes()).map(|gene| gene.name.as_str());
            let genes: Vec<_> = names.map(|name| (name, agent.value(name).unwrap_or_default())).collect();
            self.write(lineage, agent.id(), &genes, file)?;
        }
        Ok(())
    }

    /// The dead stay. The living are written again, when they die or at the new end.
    fn resume(&self, stored: &mut StoredTable, session: &mut Session, _: &Save<'_>) -> Result<Verdict> {
        let has_its_columns = stored.begins_with(&COLUMNS.map(|(name, _)| name));
        let Some(lineage) = session.state().lineage().filter(|_| has_its_columns) else {
            return Ok(Verdict::Foreign);
        };
        let mut evidence = Evidence::new(lineage, session.tick());
        let kept = stored.rows_before(session.tick(), |row| evidence.add(&row))?;
        match kept.rows {
            0 => Ok(Verdict::Overwrite),
            _ if evidence.contradicts => Ok(Verdict::Foreign),
            _ if evidence.lacks_deaths() => Err(stored.has_a_gap(session.tick())),
            _ => Ok(Verdict::Keep(kept)),
        }
    }
}

/// How a file's rows compare with the lives that a saved run still keeps.
struct Evidence<'a> {
    lineage: &'a Lineage,
    resumed: u64,
    contradicts: bool,
    /// Whether it lists as living someone who has died since.
    is_outdated: bool,
    first_death: u64,
    /// The deaths that both have.
    shared_deaths: usize,
}

impl<'a> Evidence<'a> {
    fn new(lineage: &'a Lineage, resumed: u64) -> Self {
        Self {
            lineage,
            resumed,
            contradicts: false,
            is_outdated: false,
            first_death: resumed,
            shared_deaths: 0,
        }
    }

    /// Gives the tick of the row's death.
    fn add(&mut self, row: &Row) -> Option<u64> {
        let (id, born) = (whole(&row[0])?, whole(&row[BORN])?);
        let died = if row[DIED].is_some() { whole(&row[DIED])? } else { u64::MAX };
        let life = self.lineage.get(id);
        let agrees_up_to = |life: &Life, end: usize| {
            life_cells(self.lineage, life)[..end].iter().map(text).eq(row[..end].iter().map(text))
        };
        if died < self.resumed {
            self.first_death = self.first_death.min(died);
            self.shared_deaths += usize::from(life.is_some());
            self.contradicts |= life.is_some_and(|life| !agrees_up_to(life, DIED + 1));
        } else if born < self.resumed {
            self.is_outdated |=
                life.is_none_or(|life| life.death.is_some_and(|(tick, _)| tick < self.resumed));
            self.contradicts |= life.is_some_and(|life| !agrees_up_to(life, DIED));
        }
        Some(died)
    }

    fn lacks_deaths(&self) -> bool {
        let deaths = self.lineage.lives().iter().filter_map(|life| life.death);
        let since_its_first = deaths.filter(|(tick, _)| (self.first_death..self.resumed).contains(tick));
        self.is_outdated || since_its_first.count() > self.shared_deaths
    }
}

fn life_cells(lineage: &Lineage, life: &Life) -> Row {
    let [parent, mate] = life.parents.map(id_cell);
    vec![
        whole_cell(life.id),
        text_cell(lineage.name(life.species)),
        parent,
        mate,
        whole_cell(life.generation.into()),
        whole_cell(life.born),
        life.death.and_then(|(tick, _)| whole_cell(tick)),
        life.death.and_then(|(_, cause)| text_cell(lineage.name(cause))),
        whole_cell(life.offspring.into()),
    ]
}
