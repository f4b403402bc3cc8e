//! The files that a run writes.

mod agents;
mod geojson;
mod layers;
mod links;
mod log;
mod metrics;
mod names;
mod pedigree;
mod series;
mod stored;
mod table;
mod table_file;
mod target;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use faunarium_base::warnings::WarningSink;
use faunarium_base::{AtomicFile, Error, Result, destination, words};

use super::tell;
use crate::Session;
use crate::model::Model;
use agents::AgentsTable;
use geojson::{GeoJsonFiles, TrackFlags};
use layers::LayerFile;
use links::LinksTable;
use log::LogTable;
use metrics::MetricsTable;
pub use names::Taken;
use pedigree::PedigreeTable;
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
    /// Write a layer's final cells, as in grass=grass.asc: an ESRI grid, CSV or PNG (may be repeated)
    #[arg(long = "layer", value_name = "NAME=FILE")]
    layers: Vec<String>,
    /// Save the run at its end, to resume or replay. If a script fails, the last whole tick is saved
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl OutputFlags {
    pub fn need_lineage(&self) -> bool {
        self.pedigree.is_some() || self.tree.is_some()
    }

    /// Metrics come last, so that one that fails costs the others no rows.
    fn tables(&self, session: &Session) -> Vec<(&Path, Box<dyn Table>)> {
        let link_table = self.links.as_deref().filter(|path| !links::is_graphml(path));
        let agent_table = self.agents.as_deref().filter(|path| !geojson::is_geojson(path));
        let all: [(_, Box<dyn Table>); 5] = [
            (link_table, Box::new(LinksTable::default())),
            (self.pedigree.as_deref(), Box::new(PedigreeTable::default())),
            (self.log.as_deref(), Box::new(LogTable::new(session))),
            (agent_table, Box::new(AgentsTable::new(self.agents_every))),
            (self.metrics.as_deref(), Box::new(MetricsTable)),
        ];
        all.into_iter().filter_map(|(path, table)| Some((path?, table))).collect()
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
            )?,
            layers: Vec::new(),
            warnings,
        };
        if let Some(warning) = lacking_ancestry(session).filter(|_| flags.need_lineage()) {
            recorder.warnings.warn(&warning)?;
        }
        for request in &flags.layers {
            let layer = LayerFile::parse(request, session.state())?;
            taken.claim(&layer.path)?;
            recorder.layers.push(layer);
        }
        if let Some(path) = &flags.tree {
            taken.claim(path)?;
            recorder.tree = Some(Target::probe(path)?);
        }
        if let Some(path) = &flags.links {
            links::require_networks(&session.model())?;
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
        for (path, table) in flags.tables(session) {
            taken.claim(path)?;
            recorder.tables.push((table, TableFile::probe(path)?));
        }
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
        foreign.iter().try_for_each(|path| set_aside(path, taken, &self.warnings))
    }

    pub fn record(&mut self, session: &mut Session) -> Result<()> {
        self.follow_model(session)?;
        self.geojson.record(session)?;
        self.tables.iter_mut().try_for_each(|(table, file)| table.record(session, file))
    }

    pub fn flush(&mut self) -> Result<()> {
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
            outcomes.extend(self.layers.iter().map(|layer| layer.write(session.state())));
        }
        outcomes.push(self.geojson.finish(session));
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

/// Moves a file out of the way, unless warnings are errors.
fn set_aside(path: &Path, taken: &Taken, warnings: &WarningSink) -> Result<()> {
    let real = if path.is_symlink() { destination(path) } else { path.to_owned() };
    let spare = taken.spare_name(&real);
    let problem = format!("`{}` is not a table that this run can add to", path.display());
    let remedy = match warnings.strict {
        true => "name another file".to_owned(),
        false => format!("it is kept as `{}`, and a new one begins here", spare.display()),
    };
    warnings.warn(&Error::new(&problem).note(remedy))?;
    std::fs::rename(&real, &spare).map_err(|error| {
        Error::io(format!("{problem}, and cannot be moved: {error}")).note("name another file")
    })
}

/// A run that was saved with no lineage has forgotten the parents of the living.
fn lacking_ancestry(session: &Session) -> Option<Error> {
    let lives = session.state().lineage()?.lives();
    lives.iter().any(|life| life.generation > 0 && life.parents[0] == 0).then(|| {
        Error::new("this run was saved with no lineage, so earlier parents and offspring are unknown")
            .note("to keep them, give the first run --pedigree or --tree too, or write `lineage: true`")
    })
}
