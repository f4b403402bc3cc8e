//! A running model. The window, the command line and the tests all drive this.

mod bulk_commands;
mod checkpoints;
mod command;
mod console;
mod editing;
mod edits;
mod files;
mod futures;
mod measure;
mod notes;
mod profile;
mod record_edit;
mod reload;
mod rerun;
mod save;
mod sharing;
mod sought;
mod start_notes;
mod timeline;
mod trace;
mod travel;
mod viewing;
mod watch;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

pub use bulk_commands::ColumnValues;
use checkpoints::Checkpoints;
pub use command::Command;
pub use profile::{Profile, ProfiledLine};
pub use reload::Reloaded;
pub use rerun::Snapshot;
pub use save::{BEHAVIOR, Replay};
pub use timeline::{Change, Timeline};
pub use trace::{Breakpoint, FieldChange, Hit, Trace, TraceStep};
pub use watch::Watcher;

use crate::base::{Error, Result, Source, random};
use crate::model::{Bundle, Model};
use crate::scenario::{self, CompiledModel, Files, Library, Loader};
use crate::script::ScriptOptions;
use crate::state::{Agent, State};
use crate::world::World;
use crate::{Options, tick};

/// A world, the scripts that run it, and its history.
pub struct Session {
    /// Where its files are. A saved run has none unless it is given some.
    library: Option<Library>,
    /// With no library: text that stands for the scenario's.
    draft: Option<String>,
    /// The same for other files.
    draft_files: Vec<Source>,
    /// The console's, each with the Lua that declares it. The oldest is first.
    variables: indexmap::IndexMap<String, String>,
    options: Options,
    scripts: ScriptOptions,
    compiled: CompiledModel,
    /// The last description that was asked for.
    described: Mutex<Option<Arc<Model>>>,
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
    failure: Option<Error>,
    /// The species that could be named when the files were last read.
    offered: BTreeSet<String>,
    /// What resuming had to say.
    notices: Vec<String>,
    profiled_since: Option<std::time::Instant>,
}

impl Session {
    /// Loads a scenario and sets up its world, or resumes a saved run.
    ///
    /// `scenario` is a YAML file, a folder that holds `scenario.yaml`, a saved run, or a name. A name
    /// is looked for in the current project's `scenarios` folder, in plugins, then among the built-ins.
    pub fn open(scenario: impl AsRef<Path>, options: &Options) -> Result<Self> {
        if Self::is_save(scenario.as_ref()) {
            return Self::resume(scenario.as_ref(), options);
        }
        if options.scripts.is_some() {
            return Err(Error::new("only a saved run can be given newer scripts"));
        }
        Self::start(options.library(scenario.as_ref())?, Files::new(), options)
    }

    /// Sets up a world from files that are in hand. Nothing is read from disk.
    pub fn from_bundle(bundle: &Bundle, options: &Options) -> Result<Self> {
        let scripts = options.for_scripts()?;
        let compiled = scenario::load(bundle.loader(), &options.overrides, &scripts)?;
        Self::begin(None, options, scripts, compiled)
    }

    /// `known` holds files that are to be used in place of the library's.
    pub(crate) fn start(mut library: Library, known: Files, options: &Options) -> Result<Self> {
        let scripts = options.for_scripts()?;
        let compiled = scenario::load(Loader::of(known, Some(&mut library)), &options.overrides, &scripts)?;
        Self::begin(Some(library), options, scripts, compiled)
    }

    fn begin(
        library: Option<Library>,
        options: &Options,
        scripts: ScriptOptions,
        mut compiled: CompiledModel,
    ) -> Result<Self> {
        let world = compiled.set_up(options.seed.or(compiled.seed).unwrap_or_else(random::fresh_seed))?;
        let mut session = Self::assemble(library, options, scripts, compiled, world);
        session.offered = session.offered_species();
        session.record_series().map(|()| session)
    }

    fn assemble(
        library: Option<Library>,
        options: &Options,
        scripts: ScriptOptions,
        compiled: CompiledModel,
        world: World,
    ) -> Self {
        Self {
            timeline: Timeline::new(compiled.version.clone(), world.seed),
            library,
            options: options.clone(),
            scripts,
            compiled,
            described: Mutex::default(),
            world,
            waiting: None,
            applied: 0,
            branches: Vec::new(),
            branches_made: 0,
            draft: None,
            draft_files: Vec::new(),
            variables: Default::default(),
            checkpoints: Checkpoints::default(),
            failure: None,
            offered: BTreeSet::new(),
            notices: Vec::new(),
            profiled_since: None,
        }
    }

    /// Begins a new run, with no history. The scripts stay compiled, so this is the quick way to
    /// replicate.
    pub fn restart(&mut self, seed: u64) -> Result<()> {
        self.world = self.waiting.as_mut().unwrap_or(&mut self.compiled).set_up(seed)?;
        if let Some(model) = self.waiting.take() {
            self.compiled = model;
        }
        self.timeline = Timeline::new(self.compiled.version.clone(), seed);
        (self.applied, self.branches, self.checkpoints, self.failure) = Default::default();
        self.record_series()
    }

    fn restart_as(&mut self, compiled: CompiledModel, seed: u64) -> Result<()> {
        self.waiting = Some(compiled);
        self.restart(seed).inspect_err(|_| self.waiting = None)
    }

    /// What the running model declares. It is the same `Arc` until a reload, a rewind or a restart changes the model.
    pub fn model(&self) -> Arc<Model> {
        let mut described = self.described.lock().unwrap_or_else(PoisonError::into_inner);
        described.take_if(|model| !Arc::ptr_eq(&model.version, &self.compiled.version));
        described.get_or_insert_with(|| Arc::new(Model::of(&self.compiled))).clone()
    }

    /// The world as it is now, to read.
    pub fn state(&self) -> State<'_> {
        State::new(&self.world)
    }

    /// The species that could join the world: the project's, the plugins' and the built-in ones.
    pub fn offered_species(&self) -> BTreeSet<String> {
        self.library.as_ref().map(Library::species_names).unwrap_or_default()
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        &self.compiled.name
    }

    /// Ticks completed.
    pub fn tick(&self) -> u64 {
        self.world.tick
    }

    /// What all chance is drawn from.
    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    /// Sixteen hex digits that stand for the whole state of the world.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.world.hash())
    }

    /// The scenario's `ticks`.
    pub fn planned_ticks(&self) -> Option<u64> {
        self.compiled.ticks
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
        self.compiled.metrics.iter().map(|metric| metric.name.clone()).collect()
    }

    /// Measures every metric now. One may have no value, like the mean of nobody. Measuring never
    /// changes the run.
    pub fn metrics(&mut self) -> Result<Vec<Option<f64>>> {
        self.compiled.measure_all(&self.world)
    }

    /// Measures one metric now.
    pub fn metric(&mut self, name: &str) -> Result<Option<f64>> {
        let names = self.metric_names();
        let index = names.iter().position(|known| known == name);
        let index =
            index.ok_or_else(|| Error::new(format!("there is no metric `{name}`")).suggest(name, &names))?;
        self.compiled.measure(&self.world, index)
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

    /// What is odd about the model but has not stopped it so far, each as a whole report, and then the
    /// [`notes`](Self::notes). [`Options::on_warning`] gives warnings as they arise.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.compiled.warnings.iter().chain(self.compiled.scripts.warnings());
        warnings.map(Error::as_warning).chain(self.notices.clone()).collect()
    }

    /// For a saved run that was resumed with other settings or scripts: what of those cannot take effect.
    pub fn notes(&self) -> &[String] {
        &self.notices
    }

    /// False after a failed tick that could not be undone, since there is no [`Options::history`].
    pub fn is_whole(&self) -> bool {
        self.failure.is_none()
    }

    /// How long it runs if nobody says. None is until it stops. A saved run finishes what was planned, or
    /// if that is done, runs as long again.
    pub fn ticks_to_run(&self) -> Option<u64> {
        let usual = self.compiled.usual_ticks()?;
        let is_unfinished = self.compiled.ticks.is_some() && self.tick() < usual;
        Some(if is_unfinished { usual - self.tick() } else { usual })
    }
}

impl CompiledModel {
    fn set_up(&mut self, seed: u64) -> Result<World> {
        let world = tick::set_up(self.blueprint.clone(), seed, &mut self.scripts)?;
        self.check_metrics(&world)?;
        self.sought.iter_mut().for_each(|sought| sought.is_found = false);
        self.look_for_texts(&world).map(|()| world)
    }

    fn advance(&mut self, world: &mut World) -> Result<()> {
        world.stopped = None;
        tick::advance(world, &mut self.scripts).map_err(Error::while_running)?;
        if world.stopped.is_none() {
            world.stopped = self.reason_to_stop(world)?;
        }
        let is_end = world.stopped.is_some() || Some(world.tick) == self.ticks;
        if is_end { self.warn_of_missing_texts(world) } else { self.look_for_texts(world) }
    }
}
