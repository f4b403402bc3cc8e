//! Calling the engine from Python: with the GIL released, and with its failures and messages passed back.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use faunarium::{Error, ErrorKind, Options, Result};
use pyo3::prelude::*;

/// Python's threads may have very little stack. With less than this left, the engine gets one of its own.
const LEAST_STACK: usize = 4 << 20;
const OWN_STACK: usize = 16 << 20;

/// Does the engine's work while other Python threads run. A panic becomes an error.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let caught = || catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(fault()));
    py.detach(|| stacker::maybe_grow(LEAST_STACK, OWN_STACK, caught))
}

pub fn fault() -> Error {
    Error::new("Faunarium met a fault of its own, and this run cannot go on")
        .note("please report it, with the message on standard error")
}

/// The exception that stands for an error.
pub fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Script => "ScriptError",
        ErrorKind::Limit => "LimitError",
        ErrorKind::Io => "FileError",
        _ => "InputError",
    };
    let report = error.to_string();
    let (file, line) = error.location().unzip();
    let report = in_pythons_words(report.trim_start_matches("error: "));
    let arguments = (report, error.message(), file, line);
    let made = py.import("faunarium.errors").and_then(|errors| errors.getattr(class)?.call1(arguments));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// The engine's advice names the command's flags.
fn in_pythons_words(report: &str) -> String {
    let reworded = |line: &str| match line
        .split_once("--limit ")
        .and_then(|(start, rest)| Some((start, rest.split_once('=')?)))
    {
        Some((start, (name, most))) => format!("{start}limits={{\"{name}\": {most}}}"),
        None => line
            .replace("with --out", "with `out`")
            .replace("--> command line:", "--> the values that were set:"),
    };
    report.lines().map(reworded).collect::<Vec<_>>().join("\n")
}

enum Message {
    Printed(String),
    Warning(String),
}

/// What the engine has said, kept until the GIL is held again. So no Python runs inside a tick.
#[derive(Clone, Default)]
pub struct Messages(Arc<Mutex<Vec<Message>>>);

impl Messages {
    pub fn listen(&self, options: Options) -> Options {
        let (for_prints, for_warnings) = (self.clone(), self.clone());
        options
            .on_print(move |line| for_prints.add(Message::Printed(line.to_owned())))
            .on_warning(move |warning| for_warnings.warn(warning))
    }

    pub fn warn(&self, warning: &Error) {
        self.add(Message::Warning(warning.as_warning()));
    }

    fn add(&self, message: Message) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(message);
    }

    pub fn pass_on(&self, py: Python<'_>) -> PyResult<()> {
        let messages = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        for message in messages {
            match message {
                Message::Printed(line) => py.import("builtins")?.call_method1("print", (line,))?,
                Message::Warning(report) => py
                    .import("faunarium.errors")?
                    .call_method1("warn", (report.trim_start_matches("warning: "),))?,
            };
        }
        Ok(())
    }

    /// Does some work [`detached`], and passes on what it said.
    pub fn during<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        let outcome = detached(py, work);
        self.pass_on(py)?;
        outcome.map_err(|error| exception(py, &error))
    }
}
