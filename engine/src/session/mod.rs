//! A running model. The window, the command line and the tests all drive this.

mod agent;
mod measure;
mod options;
mod reload;
mod watch;

use std::path::{Path, PathBuf};

pub use agent::Agent;
pub use options::Options;
pub use reload::Reloaded;
pub use watch::Watcher;

use crate::base::{Error, Result, random};
use crate::scenario::{self, Library, Model, Shelf};
use crate::scene::Scene;
use crate::tick;
use crate::world::World;

/// Ticks between the copies that a failed tick is recovered from.
const CHECKPOINT_INTERVAL: u64 = 32;

/// A world and the scripts that run it.
pub struct Session {
    library: Library,
    options: Options,
    model: Model,
    world: World,
    /// A model that loaded but does not fit the running world. A restart takes it.
    waiting: Option<Model>,
    checkpoint: Option<World>,
    /// The error that left the world in the middle of a tick.
    wreck: Option<Error>,
}

impl Session {
    /// Loads a scenario and sets up its world.
    ///
    /// `scenario` is a YAML file, a folder that holds `scenario.yaml`, or a name. A name is looked
    /// for in the current project's `scenarios` folder, then among the built-ins.
    pub fn open(scenario: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let scripts = options.for_scripts()?;
        let mut library = Library::locate(scenario.as_ref(), scripts.limits)?;
        let mut model = scenario::load(Shelf::new(&mut library), &options.overrides, &scripts)?;
        let seed = options.seed.or(model.seed).unwrap_or_else(random::fresh_seed);
        let world = model.set_up(seed)?;
        Ok(Self {
            library,
            options: options.clone(),
            model,
            world,
            waiting: None,
            checkpoint: None,
            wreck: None,
        })
    }

    /// Sets the world up again. The scripts stay compiled, so this is the quick way to replicate.
    pub fn restart(&mut self, seed: u64) -> Result<()> {
        self.world = self.waiting.as_mut().unwrap_or(&mut self.model).set_up(seed)?;
        if let Some(model) = self.waiting.take() {
            self.model = model;
        }
        (self.checkpoint, self.wreck) = (None, None);
        Ok(())
    }

    /// Runs one tick. It goes on past a stop condition if asked to: see [`Self::stopped`].
    pub fn step(&mut self) -> Result<()> {
        if let Some(error) = &self.wreck {
            return Err(error.clone());
        }
        let tick = self.world.tick;
        if self.options.recoverable
            && self.checkpoint.as_ref().is_none_or(|kept| tick >= kept.tick + CHECKPOINT_INTERVAL)
        {
            self.checkpoint = Some(self.world.clone());
        }
        self.model.advance(&mut self.world).inspect_err(|error| {
            if !self.recover(tick) {
                self.wreck = Some(error.clone());
            }
        })
    }

    /// Rebuilds the world as it was at a tick, and says whether that could be done.
    fn recover(&mut self, tick: u64) -> bool {
        let Some(checkpoint) = &self.checkpoint else { return false };
        self.world = checkpoint.clone();

        let world = &mut self.world;
        self.model.muted(|model| (world.tick..tick).try_for_each(|_| model.advance(world))).is_ok()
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

    /// What is odd about the model but does not stop it, each as a whole report.
    pub fn warnings(&self) -> Vec<String> {
        self.model.warnings.iter().map(Error::as_warning).collect()
    }

    #[doc(hidden)]
    pub fn scene(&self) -> Scene {
        Scene::of(&self.world)
    }

    /// The model's files on disk, as messages name them.
    #[doc(hidden)]
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = Vec::new();
        for path in self.model.bundle.values().map(|source| PathBuf::from(&source.name)) {
            if !path.starts_with("built-in") && !files.contains(&path) {
                files.push(path);
            }
        }
        files
    }

    /// The folders in which a change could alter the model.
    #[doc(hidden)]
    pub fn folders(&self) -> Vec<PathBuf> {
        self.library.folders_to_watch()
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn can_stop(&self) -> bool {
        !self.model.stop.is_empty()
    }
}

impl Model {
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

    /// Does work whose printing has been seen already, or is only a trial.
    fn muted<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_muted = std::mem::replace(&mut self.scripts.muted, true);
        let outcome = work(self);
        self.scripts.muted = was_muted;
        outcome
    }
}
