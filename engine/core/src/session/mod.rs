//! A running model. The window, the command line and the tests all drive this.

mod agent;
mod checkpoints;
mod command;
mod editing;
mod files;
mod measure;
mod notes;
mod options;
mod reload;
mod rerun;
mod save;
mod timeline;
mod travel;
mod viewing;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use agent::Agent;
use checkpoints::Checkpoints;
pub use command::Command;
pub use editing::{ChangeKind, Mark};
pub use files::{FileKind, ModelFile};
pub use options::Options;
pub use reload::Reloaded;
pub use rerun::Snapshot;
pub(crate) use rerun::Tweak;
pub(crate) use save::BEHAVIOUR;
pub use save::{Replay, is_save};
pub use timeline::Timeline;
pub use watch::Watcher;

use crate::base::{Error, Result, random};
use crate::scenario::{self, Files, Library, CompiledModel, Loader};

use crate::script::{Profile, ScriptOptions};
use crate::tick;
use crate::world::World;

/// A world, the scripts that run it, and its history.
pub struct Session {
    /// Where its files are. A saved run has none unless it is given some.
    library: Option<Library>,
    /// With no library: text that stands for the scenario's.
    draft: Option<String>,
    options: Options,
    scripts: ScriptOptions,
    model: CompiledModel,
    world: World,
    /// A model that loaded but does not fit the running world. A restart takes it.
    waiting: Option<CompiledModel>,
    timeline: Timeline,
    /// How much of the timeline's log the world has had.
    applied: usize,
    branches: Vec<Timeline>,
    branches_made: u64,
    checkpoints: Checkpoints,
    /// The error that left the world in the middle of a tick.
    wreck: Option<Error>,
    /// The species that could be named when the files were last read.
    offered: BTreeSet<String>,
    /// What resuming had to say.
    notices: Vec<String>,
}

impl Session {
    /// Loads a scenario and sets up its world, or resumes a saved run.
    ///
    /// `scenario` is a YAML file, a folder that holds `scenario.yaml`, a saved run, or a name. A name
    /// is looked for in the current project's `scenarios` folder, in plugins, then among the built-ins.
    pub fn open(scenario: impl AsRef<Path>, options: &Options) -> Result<Self> {
        if is_save(scenario.as_ref()) {
            return Self::resume(scenario.as_ref(), options);
        }
        if options.scripts.is_some() {
            return Err(Error::new("only a saved run can be given newer scripts"));
        }
        let library = Library::locate(scenario.as_ref(), options.for_scripts()?.limits)?;
        Self::start(library, Files::new(), options)
    }

    /// `known` holds files that are to be used in place of the library's.
    pub(crate) fn start(mut library: Library, known: Files, options: &Options) -> Result<Self> {
        let scripts = options.for_scripts()?;
        let mut model = scenario::load(Loader::of(known, Some(&mut library)), &options.overrides, &scripts)?;
        let world = model.set_up(options.seed.or(model.seed).unwrap_or_else(random::fresh_seed))?;
        let mut session = Self::assemble(Some(library), options, scripts, model, world);
        session.offered = session.offered_species();
        session.record_series().map(|()| session)
    }

    fn assemble(
        library: Option<Library>,
        options: &Options,
        scripts: ScriptOptions,
        model: CompiledModel,
        world: World,
    ) -> Self {
        Self {
            timeline: Timeline::new(model.version.clone(), world.seed),
            library,
            options: options.clone(),
            scripts,
            model,
            world,
            waiting: None,
            applied: 0,
            branches: Vec::new(),
            branches_made: 0,
            draft: None,
            checkpoints: Checkpoints::default(),
            wreck: None,
            offered: BTreeSet::new(),
            notices: Vec::new(),
        }
    }

    /// Begins a new run, with no history. The scripts stay compiled, so this is the quick way to
    /// replicate.
    pub fn restart(&mut self, seed: u64) -> Result<()> {
        self.world = self.waiting.as_mut().unwrap_or(&mut self.model).set_up(seed)?;
        if let Some(model) = self.waiting.take() {
            self.model = model;
        }
        self.timeline = Timeline::new(self.model.version.clone(), seed);
        (self.applied, self.branches, self.checkpoints, self.wreck) = Default::default();
        self.record_series()
    }

    /// The species that could join the world: the project's, the plugins' and the built-in ones.
    pub fn offered_species(&self) -> BTreeSet<String> {
        self.library.as_ref().map(Library::species_names).unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// Ticks completed.
    pub fn tick(&self) -> u64 {
        self.world.tick
    }

    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    /// Sixteen hex digits that stand for the whole state of the world.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.world.hash())
    }

    /// The scenario's `ticks`.
    pub fn planned_ticks(&self) -> Option<u64> {
        self.model.ticks
    }

    /// Why the run should end here: the stop condition that holds, or the reason a script gave.
    pub fn stopped(&self) -> Option<&str> {
        self.world.stopped.as_deref()
    }

    /// How many times an agent's `step` has run.
    pub fn agent_steps(&self) -> u64 {
        self.world.agent_steps
    }

    /// Each species' head count, then the scenario's own metrics.
    pub fn metric_names(&self) -> Vec<String> {
        self.model.metrics.iter().map(|metric| metric.name.clone()).collect()
    }

    /// Measures every metric now. One may have no value, like the mean of nobody. Measuring never
    /// changes the run.
    pub fn metrics(&mut self) -> Result<Vec<Option<f64>>> {
        self.model.measure_all(&self.world)
    }

    pub fn metric(&mut self, name: &str) -> Result<Option<f64>> {
        let names = self.metric_names();
        let index = names.iter().position(|known| known == name);
        let index =
            index.ok_or_else(|| Error::new(format!("there is no metric `{name}`")).suggest(name, &names))?;
        self.model.measure(&self.world, index)
    }

    /// The living agents, in order of id.
    pub fn agents(&self) -> impl Iterator<Item = Agent<'_>> {
        self.world.agents.in_id_order().into_iter().map(|row| Agent::new(&self.world, row))
    }

    /// A living agent.
    pub fn agent(&self, id: u64) -> Option<Agent<'_>> {
        self.world.agents.find(id).map(|row| Agent::new(&self.world, row))
    }

    /// The tree of first parents as Newick, if the lineage is kept: see [`Options::lineage`].
    pub fn family_tree(&self) -> Option<String> {
        self.world.lineage.as_ref().map(|lineage| lineage.newick())
    }

    /// What is odd about the model but does not stop it, each as a whole report.
    pub fn warnings(&self) -> Vec<String> {
        self.model.warnings.iter().map(Error::as_warning).chain(self.notices.clone()).collect()
    }

    /// The model's files on disk, as messages name them.
    #[doc(hidden)]
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = Vec::new();
        let on_disk = self
            .model
            .version
            .files
            .values()
            .filter(|source| self.library.is_some() && !source.is_built_in());
        for path in on_disk.map(|source| PathBuf::from(&source.name)) {
            if !files.contains(&path) {
                files.push(path);
            }
        }
        files
    }

    /// The folders in which a change could alter the model.
    #[doc(hidden)]
    pub fn folders(&self) -> Vec<PathBuf> {
        self.library.as_ref().map(Library::folders_to_watch).unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn begin_profile(&mut self) -> Result<()> {
        self.model.scripts.begin_profile()
    }

    #[doc(hidden)]
    pub fn end_profile(&mut self) -> Result<Profile> {
        self.model.scripts.end_profile()
    }

    pub(crate) fn try_viewing(&mut self) -> Result<()> {
        self.model.try_viewing(&self.world)
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// False after a failed tick that could not be undone.
    pub(crate) fn is_whole(&self) -> bool {
        self.wreck.is_none()
    }

    /// How long it runs if nobody says. None is until it stops. A saved run finishes what was planned, or
    /// if that is done, runs as long again.
    pub(crate) fn usual_ticks(&self) -> Option<u64> {
        self.model.usual_ticks().map(|usual| {
            usual
                .checked_sub(self.tick())
                .filter(|&left| left > 0 && self.model.ticks.is_some())
                .unwrap_or(usual)
        })
    }
}

impl CompiledModel {
    fn set_up(&mut self, seed: u64) -> Result<World> {
        let world = tick::set_up(self.blueprint.clone(), seed, &mut self.scripts)?;
        self.check_metrics(&world).map(|()| world)
    }

    fn advance(&mut self, world: &mut World) -> Result<()> {
        world.stopped = None;
        tick::advance(world, &mut self.scripts).map_err(Error::while_running)?;
        if world.stopped.is_none() {
            world.stopped = self.reason_to_stop(world)?;
        }
        Ok(())
    }
}
