//! The files that a run writes.

mod geojson;
mod layers;
mod links;
mod log;
mod metrics;
mod names;
mod pedigree;
mod records;
mod series;
mod snapshots;
mod stored;
mod table;
mod table_file;
mod target;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use faunarium_base::warnings::WarningSink;
use faunarium_base::{AtomicFile, Error, Result, words};

use super::tell;
use crate::Session;
use crate::model::Model;
use geojson::{GeoJsonFiles, TrackFlags};
use layers::{LayerFile, LayerFlags};
use links::LinksTable;
use log::LogTable;
use metrics::MetricsTable;
pub use names::Taken;
use pedigree::PedigreeTable;
use records::{RecordFiles, RecordFlags};
use snapshots::{Snapshots, Subject};
use stored::StoredTable;
pub use table::Save;
use table::{Table, Verdict};
use table_file::TableFile;
use target::Target;

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write every metric at every tick, as CSV or .parquet
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// Write the final agents, as CSV, .parquet or .geojson
    #[arg(long, value_name = "FILE")]
    agents: Option<PathBuf>,
    /// Write the agents at every Nth tick as well, with a `tick` column
    #[arg(long, value_name = "N", requires = "agents", value_parser = clap::value_parser!(u64).range(1..))]
    agents_every: Option<u64>,
    /// Write only the agents of these species or tags, as in deer,wolf
    #[arg(long, value_name = "NAMES", requires = "agents", value_delimiter = ',')]
    agents_species: Vec<String>,
    /// Write only `id` and these of their columns, as in x,y,mass
    #[arg(long, value_name = "NAMES", requires = "agents", value_delimiter = ',')]
    agents_fields: Vec<String>,
    #[command(flatten)]
    records: RecordFlags,
    #[command(flatten)]
    tracks: TrackFlags,
    /// Write the final links, as CSV, .parquet or .graphml
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,

    /// Write every life, as CSV or .parquet: its parents, birth, death, offspring and genes
    #[arg(long, value_name = "FILE")]
    pedigree: Option<PathBuf>,
    /// Write the final family tree of first parents as Newick
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Write the final genotypes of diploid genes as VCF
    #[arg(long, value_name = "FILE")]
    vcf: Option<PathBuf>,
    /// Write the event log, as CSV or .parquet
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    layers: LayerFlags,
    /// Save the run at its end, to resume or replay. If a script fails, the last whole tick is saved
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl OutputFlags {
    pub fn need_lineage(&self) -> bool {
        self.pedigree.is_some() || self.tree.is_some()
    }

    /// Metrics come last, so that one that fails costs the others no rows.
    fn tables(&self, session: &Session) -> Result<Vec<(&Path, Box<dyn Table>)>> {
        let mut all: Vec<(&Path, Box<dyn Table>)> = Vec::new();
        if let Some(path) = self.links.as_deref().filter(|path| !links::is_graphml(path)) {
            all.push((path, Box::new(LinksTable::default())));
        }
        if let Some(path) = &self.pedigree {
            all.push((path, Box::new(PedigreeTable::default())));
        }
        if let Some(path) = &self.log {
            all.push((path, Box::new(LogTable::new(session))));
        }
        if let Some(path) = self.agents.as_deref().filter(|path| !geojson::is_geojson(path)) {
            let agents =
                Subject::Agents { species: self.agents_species.clone(), fields: self.agents_fields.clone() };
            all.push((path, Box::new(Snapshots::new(agents, self.agents_every, session)?)));
        }
        for (name, path) in self.layers.tables()? {
            let layer = Subject::Layer(name.to_owned());
            all.push((path, Box::new(Snapshots::new(layer, self.layers.layers_every, session)?)));
        }
        if let Some(path) = &self.metrics {
            all.push((path, Box::new(MetricsTable::new(session))));
        }
        Ok(all)
    }
}

pub struct Recorder {
    tables: Vec<(Box<dyn Table>, TableFile)>,
    /// The model that the tables' columns are for.
    model: Option<Arc<Model>>,
    tree: Option<Target>,
    graphml: Option<Target>,
    vcf: Option<Target>,
    geojson: GeoJsonFiles,
    layers: Vec<LayerFile>,
    records: Option<RecordFiles>,
    warnings: WarningSink,
}

impl Recorder {
    /// If it refuses, no file has been changed. `source` is where the session was opened from.
    pub fn open(
        flags: &OutputFlags,
        session: &mut Session,
        source: &Save<'_>,
        warnings: WarningSink,
    ) -> Result<Self> {
        let mut taken = Taken(super::files_of(session));
        if let Some(path) = &flags.save {
            taken.claim(path)?;
            AtomicFile::new(path)?;
        }
        // Only `--save` may replace the saved run that is resumed.
        taken.0.extend(source.path.exists().then(|| source.path.to_owned()));

        let mut recorder = Self {
            tables: Vec::new(),
            model: None,
            tree: None,
            graphml: None,
            vcf: None,
            geojson: GeoJsonFiles::open(
                flags.agents.as_deref(),
                flags.agents_every,
                &flags.tracks,
                session,
                &mut taken,
                &warnings,
            )?
            .choosing(&flags.agents_species, &flags.agents_fields, session)?,
            layers: Vec::new(),
            records: None,
            warnings,
        };
        if let Some(warning) = lacking_ancestry(session).filter(|_| flags.need_lineage()) {
            recorder.warnings.warn(&warning)?;
        }
        recorder.layers = flags.layers.maps(session.state(), &mut taken)?;
        if let Some(path) = &flags.tree {
            taken.claim(path)?;
            recorder.tree = Some(Target::probe(path)?);
        }
        if let Some(path) = &flags.links {
            links::require_writable(path, &session.model())?;
            if links::is_graphml(path) {
                taken.claim(path)?;
                recorder.graphml = Some(Target::probe(path)?);
            }
        }
        if let Some(path) = &flags.vcf {
            // A model with no diploid genes is refused now, and not after the run.
            session.state().vcf()?;
            taken.claim(path)?;
            recorder.vcf = Some(Target::probe(path)?);
        }
        for (path, table) in flags.tables(session)? {
            taken.claim(path)?;
            names::misleading(path).map_or(Ok(()), |warning| recorder.warnings.warn(&warning))?;
            recorder.tables.push((table, TableFile::probe(path)?));
        }
        recorder.records =
            RecordFiles::open(&flags.records, session, taken.clone(), recorder.warnings.clone())?;
        if session.tick() > 0 {
            recorder.resume(session, source, &taken)?;
        }
        Ok(recorder)
    }

    /// Decides what becomes of the rows that the files already hold.
    fn resume(&mut self, session: &mut Session, save: &Save<'_>, taken: &Taken) -> Result<()> {
        let mut foreign = Vec::new();
        for (table, file) in &mut self.tables {
            let path = file.target.path.clone();
            if file.target.stream.is_some() || !path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
                continue;
            }
            match table.resume(&mut StoredTable::open(&path)?, session, save)? {
                Verdict::Overwrite => {}
                Verdict::Foreign => foreign.push(path),
                Verdict::Keep(kept) => {
                    file.keep(kept);
                    if kept.last_dropped > session.tick() {
                        let [last, resumed] = [kept.last_dropped, session.tick()].map(words::grouped);
                        tell(&format!(
                            "note: `{}` went on to tick {last}; its rows from tick {resumed} on are replaced",
                            path.display()
                        ));
                    }
                }
            }
        }
        foreign.iter().try_for_each(|path| taken.set_aside(path, &self.warnings))
    }

    pub fn record(&mut self, session: &mut Session) -> Result<()> {
        self.follow_model(session)?;
        self.geojson.record(session)?;
        self.records.iter_mut().try_for_each(|records| records.record(session))?;
        self.layers.iter_mut().try_for_each(|layer| layer.record(session))?;
        self.tables.iter_mut().try_for_each(|(table, file)| table.record(session, file))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.records.iter_mut().try_for_each(RecordFiles::flush)?;
        self.tables.iter_mut().try_for_each(|(_, file)| file.flush())
    }

    /// Finishes every file that it can, and gives the first error. A world that is in the middle of a
    /// tick adds nothing.
    pub fn finish(&mut self, session: &Session) -> Result<()> {
        let mut outcomes = Vec::new();
        if session.is_whole() {
            outcomes.push(self.follow_model(session));
            outcomes.extend(self.tables.iter_mut().map(|(table, file)| table.finish(session, file)));
            outcomes.push(self.write_tree(session));
            outcomes.extend(self.graphml.iter().map(|target| target.write_whole(&links::graphml(session)?)));
            outcomes
                .extend(self.vcf.iter().map(|target| target.write_whole(session.state().vcf()?.as_bytes())));
            outcomes.extend(self.layers.iter_mut().map(|layer| layer.write(session)));
        }
        outcomes.push(self.geojson.finish(session));
        outcomes.extend(self.records.iter_mut().map(|records| records.finish(session)));
        outcomes.extend(self.tables.iter_mut().map(|(_, file)| file.close()));
        let warnings = self.tables.iter().filter_map(|(table, _)| table.warning());
        outcomes.extend(warnings.map(|warning| self.warnings.warn(&warning).map_err(Error::while_running)));
        outcomes.into_iter().collect()
    }

    fn follow_model(&mut self, session: &Session) -> Result<()> {
        if self.tables.is_empty() {
            return Ok(());
        }
        let model = session.model();
        if self.model.replace(model.clone()).is_some_and(|earlier| Arc::ptr_eq(&earlier, &model)) {
            return Ok(());
        }
        // Each must learn of them, even if another's file has failed.
        let outcomes = self.tables.iter_mut().map(|(table, file)| file.set_columns(table.columns(session)));
        outcomes.collect::<Vec<_>>().into_iter().collect()
    }

    fn write_tree(&self, session: &Session) -> Result<()> {
        let Some((target, lineage)) = self.tree.as_ref().zip(session.state().lineage()) else {
            return Ok(());
        };
        if lineage.forgotten() > 0 {
            let forgotten = words::counted(lineage.forgotten(), "ancestor");
            tell(&format!(
                "note: the tree lacks its oldest {forgotten}; to keep them, raise `lineage.memory`"
            ));
        }
        if session.agents().next().is_none() {
            tell("note: nobody is alive, so the tree is of the last to die");
        }
        target.write_whole(session.family_tree().unwrap_or_default().as_bytes())
    }
}

/// A run that was saved with no lineage has forgotten the parents of the living.
fn lacking_ancestry(session: &Session) -> Option<Error> {
    let lives = session.state().lineage()?.lives();
    lives.iter().any(|life| life.generation > 0 && life.parents[0] == 0).then(|| {
        Error::new("this run was saved with no lineage, so earlier parents and offspring are unknown")
            .note("to keep them, give the first run --pedigree or --tree too, or write `lineage: true`")
    })
}
