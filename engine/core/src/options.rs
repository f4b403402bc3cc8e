//! How a scenario is opened.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::base::warnings::WarningSink;
use crate::base::{Error, Limits, Result};
use crate::scenario::{GivenFiles, Library};
use crate::script::{Printer, ScriptOptions};

const MOST_THREADS: usize = 1024;
const SHORTEST_POLL: Duration = Duration::from_millis(10);
/// In mebibytes.
const USUAL_HISTORY: usize = 256;

/// What the command line's flags say, for [`Session::open`](crate::Session::open).
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) seed: Option<u64>,
    pub(crate) overrides: Vec<String>,
    /// In bytes.
    pub(crate) history: usize,
    pub(crate) series: bool,
    pub(crate) records: bool,
    pub(crate) files: GivenFiles,
    pub(crate) scripts: Option<PathBuf>,
    pub(crate) draft: Option<String>,
    pub(crate) poll: Option<Duration>,

    limits: Vec<String>,
    threads: Option<usize>,
    interpreted: bool,
    lineage: bool,
    printer: Option<Printer>,
    warnings: WarningSink,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: None,
            overrides: Vec::new(),
            history: USUAL_HISTORY << 20,
            series: false,
            records: false,
            files: GivenFiles::new(),
            scripts: None,
            draft: None,
            poll: None,
            limits: Vec::new(),
            threads: None,
            interpreted: false,
            lineage: false,
            printer: None,
            warnings: WarningSink::default(),
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the place of the scenario's seed. A saved run goes on with it from where it stands.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Overrides a value of the scenario, as in `species.sheep.count=500`.
    pub fn set(mut self, assignment: &str) -> Self {
        self.overrides.push(assignment.to_owned());
        self
    }

    /// Has these overrides take the place of any that were [`set`](Self::set).
    pub fn overrides(self, assignments: impl IntoIterator<Item = String>) -> Self {
        Self { overrides: assignments.into_iter().collect(), ..self }
    }

    /// Changes one of the sandbox's limits, as in `agents=20000000`.
    pub fn limit(mut self, assignment: &str) -> Self {
        self.limits.push(assignment.to_owned());
        self
    }

    /// Threads for simultaneous species. By default, as many as the process has been granted.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Whether LuaJIT compiles the scripts. It changes the speed, and never the result.
    pub fn jit(self, on: bool) -> Self {
        Self { interpreted: !on, ..self }
    }

    /// Mebibytes for checkpoints, of which one is always kept. The default is 256.
    ///
    /// With 0 there are none: a rewind starts over from tick 0, and a tick that fails is not undone.
    pub fn history(self, mebibytes: usize) -> Self {
        Self { history: mebibytes.saturating_mul(1 << 20), ..self }
    }

    /// Whether every metric is measured and kept at every tick, for [`Timeline::series`](crate::Timeline::series).
    pub fn series(self, on: bool) -> Self {
        Self { series: on, ..self }
    }

    /// Whether every tick's records are kept, for [`Timeline::records`](crate::Timeline::records).
    pub fn records(self, on: bool) -> Self {
        Self { records: on, ..self }
    }

    /// Has these bytes stand for a file beside the scenario, such as `sheep.lua`, whether or not there is one.
    ///
    /// A scenario can be given so too, and then opened by that name as if it were in the current folder.
    pub fn file(mut self, name: &str, contents: impl Into<Arc<[u8]>>) -> Self {
        self.files.insert(name.to_owned(), contents.into());
        self
    }

    /// Whether the lineage is kept even if the scenario does not ask for it. It never changes the run.
    pub fn lineage(self, on: bool) -> Self {
        Self { lineage: on, ..self }
    }

    /// For a saved run: the scenario whose files it is to go on with, in place of its own.
    pub fn scripts(self, scenario: impl Into<PathBuf>) -> Self {
        Self { scripts: Some(scenario.into()), ..self }
    }

    /// For a saved run: the text that stands for the file of the scenario in [`Self::scripts`].
    pub fn draft(self, draft: Option<String>) -> Self {
        Self { draft, ..self }
    }

    /// Has a [`Watcher`](crate::Watcher) look at the files at this interval, and ask the system for no reports.
    ///
    /// Otherwise it does both, and looks twice a second.
    pub fn poll(self, interval: Duration) -> Self {
        Self { poll: Some(interval.max(SHORTEST_POLL)), ..self }
    }

    /// Receives each line that a script prints, in place of standard error.
    pub fn on_print(self, printer: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { printer: Some(Arc::new(printer)), ..self }
    }

    /// Receives each warning as it arises, once for its place. Clones of these options share that count.
    pub fn on_warning(self, receiver: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { warnings: self.warnings.with_receiver(Arc::new(receiver)), ..self }
    }

    /// Whether warnings are errors.
    pub fn strict(mut self, on: bool) -> Self {
        self.warnings.strict = on;
        self
    }

    /// Whether [`Self::strict`] is on.
    pub fn is_strict(&self) -> bool {
        self.warnings.strict
    }

    /// The sandbox's limits, with those that were changed.
    pub fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        self.limits.iter().try_for_each(|assignment| limits.set(assignment)).map(|()| limits)
    }

    /// How many threads a session may use.
    pub fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(granted).clamp(1, MOST_THREADS)
    }

    /// Where a scenario's files are.
    pub(crate) fn library(&self, scenario: &Path) -> Result<Library> {
        Library::with_given(scenario, self.files.clone(), self.limits()?)
    }

    pub(crate) fn for_scripts(&self) -> Result<ScriptOptions> {
        // A closed pipe is no reason to stop the world.
        let to_stderr = || Arc::new(|line: &str| drop(writeln!(std::io::stderr(), "{line}"))) as Printer;
        Ok(ScriptOptions {
            threads: self.thread_count(),
            jit: !self.interpreted,
            lineage: self.lineage,
            silences: Arc::default(),
            warnings: self.warnings.clone(),
            limits: self.limits()?,
            printer: self.printer.clone().unwrap_or_else(to_stderr),
        })
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("seed", &self.seed)
            .field("overrides", &self.overrides)
            .finish_non_exhaustive()
    }
}

/// The CPUs that the system allows. Some clusters allow all, and count on a job to keep to its share.
fn granted() -> usize {
    let share = std::env::var("SLURM_CPUS_PER_TASK").or_else(|_| std::env::var("SLURM_CPUS_ON_NODE"));
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    share.ok().and_then(|share| share.parse().ok()).map_or(allowed, |share| allowed.min(share))
}
