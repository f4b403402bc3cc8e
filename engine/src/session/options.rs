//! How a scenario is opened.

use std::fmt;
use std::io::Write;
use std::sync::Arc;

use crate::base::{Limits, Result};
use crate::script::{Printer, ScriptOptions};

const MOST_THREADS: usize = 1024;

/// What the command line's flags say, for [`Session::open`](super::Session::open).
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(super) seed: Option<u64>,
    pub(super) overrides: Vec<String>,
    pub(super) recoverable: bool,
    limits: Vec<String>,
    threads: Option<usize>,
    interpreted: bool,
    printer: Option<Printer>,
}

impl Options {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the place of the scenario's seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Overrides a value of the scenario, as in `species.sheep.count=500`.
    pub fn set(mut self, assignment: &str) -> Self {
        self.overrides.push(assignment.to_owned());
        self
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

    /// Whether a tick that fails leaves the world at the last whole tick, ready to go on.
    pub fn recoverable(self, on: bool) -> Self {
        Self { recoverable: on, ..self }
    }

    /// Receives each line that a script prints, in place of standard error.
    pub fn on_print(self, printer: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { printer: Some(Arc::new(printer)), ..self }
    }

    pub(crate) fn for_scripts(&self) -> Result<ScriptOptions> {
        let mut limits = Limits::default();
        self.limits.iter().try_for_each(|assignment| limits.set(assignment))?;
        let granted = || std::thread::available_parallelism().map_or(1, usize::from);
        // A closed pipe is no reason to stop the world.
        let to_stderr = || Arc::new(|line: &str| drop(writeln!(std::io::stderr(), "{line}"))) as Printer;
        Ok(ScriptOptions {
            threads: self.threads.unwrap_or_else(granted).clamp(1, MOST_THREADS),
            jit: !self.interpreted,
            limits,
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
