//! Running an experiment, with its progress told to Python.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use faunarium::experiment::{self, Folder, Plan, Progress};
use pyo3::prelude::*;

use crate::calls::Messages;
use crate::options::Settings;

/// Makes the runs that `out` lacks, and gives a line for each that failed.
///
/// `tell` gets the runs that are done, and their total. If it raises, or Ctrl-C is pressed, the sweep stops
/// with its results whole, and then that is raised.
#[pyfunction]
pub fn sweep(
    py: Python<'_>,
    file: PathBuf,
    out: PathBuf,
    settings: Settings,
    tell: Py<PyAny>,
) -> PyResult<Vec<String>> {
    let (messages, stop) = (Messages::default(), AtomicBool::new(false));
    let options = settings.options(&messages);
    let mut interruption = None;
    let mut on_progress = |progress: Progress| {
        let told = Python::attach(|py| {
            messages.pass_on(py)?;
            tell.call1(py, (progress.done, progress.total))?;
            py.check_signals()
        });
        if let Err(raised) = told {
            stop.store(true, Ordering::Relaxed);
            interruption.get_or_insert(raised);
        }
    };
    let failures = messages.during(py, || {
        let (plan, folder) = (Plan::open(&file, &options)?, Folder::new(&out));
        plan.warnings().iter().for_each(|warning| messages.warn(warning));
        let progress = experiment::sweep(&plan, &folder, None, &options, &stop, &mut on_progress)?;
        if progress.done < progress.total {
            return Ok(Vec::new());
        }
        on_progress(progress);
        Ok(experiment::finish(&plan, &folder)?.failures().collect())
    });
    interruption.map_or(failures, Err)
}
