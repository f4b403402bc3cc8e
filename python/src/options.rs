//! How a run is opened, as `faunarium._sources.Settings` has it.

use faunarium::Options;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::calls::Messages;

#[derive(FromPyObject)]
pub struct Settings {
    seed: Option<u64>,
    overrides: Vec<String>,
    files: Vec<(String, PyBackedBytes)>,
    limits: Vec<String>,
    threads: Option<usize>,
    history: usize,
    pub series: bool,
    strict: bool,
    jit: bool,
}

impl Settings {
    pub fn options(&self, messages: &Messages) -> Options {
        let mut options = Options::new()
            .overrides(self.overrides.clone())
            .history(self.history)
            .series(self.series)
            .records(self.series)
            .strict(self.strict)
            .jit(self.jit);
        options = self.seed.into_iter().fold(options, Options::seed);
        options = self.threads.into_iter().fold(options, Options::threads);
        options = self.limits.iter().map(String::as_str).fold(options, Options::limit);
        for (name, contents) in &self.files {
            options = options.file(name, &contents[..]);
        }
        messages.listen(options)
    }
}
