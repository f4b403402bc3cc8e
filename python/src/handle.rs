//! A session that any Python thread may use, one at a time.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use faunarium::{Error, Result, Session};
use pyo3::prelude::*;

use crate::calls::{Messages, fault};

/// How long the engine works before Python hears of Ctrl-C, and of what scripts have printed.
const SLICE: Duration = Duration::from_millis(100);

pub struct Held {
    pub session: Session,
    /// Whether it keeps the metrics and records of each tick that it takes.
    pub keeps_series: bool,
    /// Whether it has those of every tick from 0.
    pub knows_past: bool,
}

impl Held {
    pub fn with_past(&mut self) -> Result<&Session> {
        if !self.knows_past {
            self.session.measure_past()?;
            self.knows_past = self.keeps_series;
        }
        Ok(&self.session)
    }
}

pub struct Handle {
    held: Mutex<Held>,
    /// The last process to have had the lock.
    process: AtomicU32,
    /// Threads that want it.
    waiting: AtomicU32,
    pub messages: Messages,
}

impl Handle {
    pub fn new(held: Held, messages: Messages) -> Self {
        Self { held: Mutex::new(held), process: std::process::id().into(), waiting: 0.into(), messages }
    }

    fn lock(&self) -> Result<MutexGuard<'_, Held>> {
        let process = std::process::id();
        if self.process.load(Ordering::Relaxed) != process {
            // The thread that had it is not in this process, and left the world half changed.
            if let Err(TryLockError::WouldBlock) = self.held.try_lock() {
                return Err(Error::new("another thread was using this run when the process was forked")
                    .note("pass the run to the child as an argument of a pool, which pickles it"));
            }
            self.process.store(process, Ordering::Relaxed);
        }
        self.waiting.fetch_add(1, Ordering::Relaxed);
        let held = self.held.lock().map_err(|_| fault());
        self.waiting.fetch_sub(1, Ordering::Relaxed);
        held
    }

    /// The lock is only ever taken without the GIL, so no thread waits for one while it has the other.
    pub fn hold<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Held) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.messages.during(py, || work(&mut *self.lock()?))
    }

    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Session) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.hold(py, |held| work(&mut held.session))
    }

    /// Does some work again and again until it gives an answer, or Ctrl-C is pressed.
    pub fn until<T: Send>(
        &self,
        py: Python<'_>,
        mut work: impl FnMut(&mut Session) -> Result<Option<T>> + Send,
    ) -> PyResult<T> {
        loop {
            let slice = |session: &mut Session| {
                let began = Instant::now();
                loop {
                    match work(session)? {
                        None if began.elapsed() < SLICE => {}
                        outcome => return Ok(outcome),
                    }
                }
            };
            if let Some(answer) = self.with(py, slice)? {
                return Ok(answer);
            }
            py.check_signals()?;
            // The lock is not fair, and would be taken again before another thread had woken.
            if self.waiting.load(Ordering::Relaxed) > 0 {
                py.detach(|| std::thread::sleep(Duration::from_millis(1)));
            }
        }
    }
}
