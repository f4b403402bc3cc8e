//! The files that a run writes as it goes.

use std::path::{Path, PathBuf};

use super::layers::LayerFile;
use super::lives::{LogTable, PedigreeTable};
use super::run::Arguments;
use super::tables::{AgentsTable, MetricsTable, Table};
use crate::Session;
use faunarium_base::AtomicFile;
use faunarium_base::{Error, Result};

pub struct Recorder {
    metrics: Option<MetricsTable>,
    agents: Option<AgentsTable>,
    agents_every: Option<u64>,
    pedigree: Option<PedigreeTable>,
    log: Option<LogTable>,
    tree: Option<Table>,
    layers: Vec<LayerFile>,
}

impl Recorder {
    pub fn open(arguments: &Arguments, session: &mut Session) -> Result<Self> {
        let mut taken = super::files_of(session);
        if let Some(path) = &arguments.save {
            refuse_overwriting(path, &taken)?;
            // Better to learn now than after the run that it cannot be written.
            AtomicFile::new(path)?;
        }
        taken.extend(arguments.save.iter().chain([&arguments.scenario]).cloned());
        let mut layers = Vec::new();
        for request in &arguments.layers {
            let layer = LayerFile::parse(request, session.state())?;
            refuse_overwriting(&layer.path, &taken)?;
            taken.push(layer.path.clone());
            layers.push(layer);
        }
        // All are checked before any is made.
        for path in
            [&arguments.metrics, &arguments.agents, &arguments.pedigree, &arguments.log, &arguments.tree]
                .into_iter()
                .flatten()
        {
            refuse_overwriting(path, &taken)?;
            taken.push(path.clone());
            if !path.exists() {
                AtomicFile::new(path)?;
            }
        }
        let open = |path: &Option<PathBuf>| path.as_deref().map(Table::open).transpose();
        let (metrics, agents) = (open(&arguments.metrics)?, open(&arguments.agents)?);
        let (pedigree, log, tree) =
            (open(&arguments.pedigree)?, open(&arguments.log)?, open(&arguments.tree)?);
        let mut agents = agents.map(|table| AgentsTable::new(table, arguments.agents_every.is_some()));
        if arguments.agents_every.is_some() {
            agents.iter_mut().try_for_each(|agents| agents.begin(session))?;
        }
        Ok(Self {
            metrics: metrics.map(|table| MetricsTable::begin(table, session)).transpose()?,
            agents,
            agents_every: arguments.agents_every,
            pedigree: pedigree.map(|table| PedigreeTable::begin(table, session)).transpose()?,
            log: log.map(|table| LogTable::begin(table, session)).transpose()?,
            tree,
            layers,
        })
    }

    pub fn record(&mut self, session: &mut Session) -> Result<()> {
        self.metrics.iter_mut().try_for_each(|metrics| metrics.record(session))?;
        self.pedigree.iter_mut().try_for_each(|pedigree| pedigree.record(session))?;
        self.log.iter_mut().try_for_each(|log| log.record(session))?;
        let is_due = self.agents_every.is_some_and(|every| session.tick().is_multiple_of(every));
        self.agents.iter_mut().filter(|_| is_due).try_for_each(|agents| agents.record(session))
    }

    pub fn finish(&mut self, session: &Session) -> Result<()> {
        self.agents.iter_mut().try_for_each(|agents| agents.record(session))?;
        self.pedigree.iter_mut().try_for_each(|pedigree| pedigree.finish(session))?;
        self.tree.iter_mut().try_for_each(|tree| tree.replace(&session.family_tree().unwrap_or_default()))?;
        self.flush()?;
        self.layers.iter().try_for_each(|layer| layer.write(session.state()))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.metrics.iter_mut().try_for_each(|metrics| metrics.table.flush())?;
        self.pedigree.iter_mut().try_for_each(|pedigree| pedigree.table.flush())?;
        self.log.iter_mut().try_for_each(|log| log.table.flush())?;
        self.agents.iter_mut().try_for_each(|agents| agents.table.flush())
    }
}

pub fn refuse_overwriting(path: &Path, taken: &[PathBuf]) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok().filter(|real| real.is_file());
    let is_same = |other: &PathBuf| {
        real(other).zip(real(path)).map_or(other == path && !path.exists(), |(a, b)| a == b)
    };
    if taken.iter().any(is_same) {
        let error =
            Error::new(format!("`{}` is one of the model's files, or is named twice", path.display()));
        return Err(error.note("results need a file of their own"));
    }
    Ok(())
}
