//! Making runs on one thread, with their scripts kept compiled from each to the next.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use faunarium_base::{Error, ErrorKind, Result};
use faunarium_core::{Options, Session, Snapshot};
use faunarium_formats::yaml::flow;

use crate::output::recorder::Recorder;
use crate::output::run_files::RunFiles;
use crate::plan::Plan;
use crate::results::Record;

/// Sessions that are kept, for settings that need a model of their own, and the size of world that is worth it.
const MOST_KEPT: usize = 16;
const LARGEST_KEPT: usize = 8 << 20;

pub struct Runner<'a> {
    plan: &'a Plan,
    options: &'a Options,
    /// Where the rows of the plan's `output` go, if they are wanted.
    run_files: Option<&'a RunFiles>,
    /// The varied paths that a restart can set without loading the model again.
    cheap_paths: Vec<String>,
    /// By the values of the other paths.
    kept: HashMap<String, Session>,
    last_key: String,
    /// The saved run that all start from, and a session to run them in.
    resumed: Option<(Snapshot, Session)>,
}

impl<'a> Runner<'a> {
    pub fn new(plan: &'a Plan, options: &'a Options, run_files: Option<&'a RunFiles>) -> Self {
        Self {
            plan,
            options,
            run_files,
            cheap_paths: Vec::new(),
            kept: HashMap::new(),
            last_key: String::new(),
            resumed: None,
        }
    }

    /// None if it was told to stop. An error is the sweep's: the run's own is in its record.
    pub fn run(&mut self, run: u64, stop: &AtomicBool) -> Result<Option<Record>> {
        let is_reused = self.resumed.is_some() || self.kept.contains_key(&self.key(run));
        let mut recorder = self.recorder(run)?;
        let mut outcome = self.attempt(run, recorder.as_mut(), stop);
        // What earlier runs left in a session counts against its limits, and a restart words some
        // refusals in its own way. Only a fresh session gives the same error on every thread.
        if is_reused && matches!(&outcome, Some((_, Some(error))) if error.kind() != ErrorKind::Script) {
            recorder = self.recorder(run)?;
            outcome = self.attempt(run, recorder.as_mut(), stop);
        }
        let Some((record, failure)) = outcome else { return Ok(None) };
        recorder.map(Recorder::finish).transpose()?;
        Ok(Some(Record { error: failure.as_ref().map(in_one_line), ..record }))
    }

    fn recorder(&self, run: u64) -> Result<Option<Recorder<'a>>> {
        let Some((output, files)) = self.plan.design.output.as_ref().zip(self.run_files) else {
            return Ok(None);
        };
        Ok(Some(Recorder::new(output, files.create(run)?)))
    }

    /// A session that has failed is not used again.
    fn attempt(
        &mut self,
        run: u64,
        recorder: Option<&mut Recorder<'_>>,
        stop: &AtomicBool,
    ) -> Option<(Record, Option<Error>)> {
        let plan = self.plan;
        let session = if plan.start.is_some() { self.resume(run) } else { self.restart(run) };
        let (record, failure) = play(plan, run, session, recorder, stop)?;
        if failure.is_some() {
            self.resumed = None;
            self.kept.remove(&self.key(run));
        }
        Some((record, failure))
    }

    fn resume(&mut self, run: u64) -> Result<&mut Session> {
        let resumed = match self.resumed.take() {
            Some(resumed) => resumed,
            None => {
                let session = self.plan.open_start(self.options)?;
                (session.snapshot()?, session)
            }
        };
        let (start, session) = self.resumed.insert(resumed);
        session.restore(start)?;
        self.plan.branch_off(session, run)?;
        Ok(session)
    }

    fn restart(&mut self, run: u64) -> Result<&mut Session> {
        let session = match self.kept.remove(&self.key(run)) {
            Some(mut session) => {
                session.restart_with(self.plan.seed(run), &self.plan.overrides(run))?;
                session
            }
            None => self.load(run)?,
        };
        self.last_key = self.key(run);
        Ok(self.kept.entry(self.last_key.clone()).or_insert(session))
    }

    fn key(&self, run: u64) -> String {
        let is_cheap = |path: &str| self.cheap_paths.iter().any(|cheap| cheap == path);
        let values = self.plan.values(run).into_iter().filter(|(path, _)| !is_cheap(path));
        values.map(|(_, value)| flow(&value) + "\n").collect()
    }

    fn load(&mut self, run: u64) -> Result<Session> {
        let is_large = |session: &Session| session.state().bytes() > LARGEST_KEPT;
        if self.kept.len() >= MOST_KEPT || self.kept.get(&self.last_key).is_some_and(is_large) {
            self.kept.remove(&self.last_key);
        }
        let session = self.plan.session(run, self.options)?;
        if self.kept.is_empty() {
            let model = session.model();
            let counts = model.species.iter().map(|species| format!("species.{}.count", species.name));
            self.cheap_paths = model.all_params().map(|param| param.path.clone()).chain(counts).collect();
        }
        Ok(session)
    }
}

/// Runs a session to its end, or to an error. None if it was told to stop.
fn play(
    plan: &Plan,
    run: u64,
    session: Result<&mut Session>,
    mut recorder: Option<&mut Recorder<'_>>,
    stop: &AtomicBool,
) -> Option<(Record, Option<Error>)> {
    let mut record = Record { run, ..Record::default() };
    let mut calendar = None;
    let outcome = session.and_then(|session| {
        let (names, first) = (session.metric_names(), session.tick());
        let columns: Vec<_> =
            plan.metrics.iter().map(|wanted| names.iter().position(|name| name == wanted)).collect();
        let measure = |session: &mut Session| {
            session.metrics().map(|values| columns.iter().map(|column| values[(*column)?]).collect())
        };
        calendar = plan.has_dates.then(|| session.model().calendar).flatten();
        let date = |tick| calendar.map(|calendar| calendar.date_text(tick));
        let mut series_ticks = plan.design.series_ticks(first).peekable();
        loop {
            record.tick = session.tick();
            let is_over = plan.design.ticks == Some(record.tick - first)
                || (record.tick > first && session.stopped().is_some());
            if series_ticks.next_if_eq(&record.tick).is_some() || is_over && plan.design.has_series() {
                record.series.push((record.tick, measure(session)?));
                record.series_dates.extend(date(record.tick));
            }
            if let Some(recorder) = &mut recorder {
                recorder.record(session, first, is_over)?;
            }
            if is_over || stop.load(Ordering::Relaxed) {
                record.stopped = session.stopped().filter(|_| record.tick > first).map(str::to_owned);
                (record.metrics, record.hash) = (measure(session)?, Some(session.hash()));
                return Ok(is_over);
            }
            session.step()?;
        }
    });
    record.date = calendar.map(|calendar| calendar.date_text(record.tick));
    match outcome {
        Ok(is_over) => is_over.then_some((record, None)),
        Err(error) => Some((record, Some(error))),
    }
}

/// For a table's cell. It names no folder, so that it is the same wherever the sweep ran.
fn in_one_line(error: &Error) -> String {
    let mut line = error.message().to_owned();
    if let Some((file, number)) = error.location() {
        line += &format!(" ({}:{number})", file.rsplit(['/', '\\']).next().unwrap_or(file));
    }
    if let Some(context) = error.notes().first().filter(|note| note.contains("at tick ")) {
        line += &format!("; {context}");
    }
    line
}
