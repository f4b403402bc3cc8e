//! Running an experiment on every core, joining its shards, and checking its results.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::results::{Record, Shards, Sink, Tables, history};
use super::runner::Runner;
use crate::output::join::join;
use crate::output::run_files::RunFiles;
use crate::plan::Plan;
use crate::report::{self, Summary};
use crate::results::{self, Folder, Shard};
use faunarium_base::{Error, Result, no_threads, words};
use faunarium_core::Options;

/// How often results are written out, and progress is told.
const HEARTBEAT: Duration = Duration::from_millis(200);
/// Results are written in order. This many runs may be made beyond one that is slow.
const MOST_AHEAD: u64 = 1024;
/// As much as the main thread has.
const STACK_BYTES: usize = 16 << 20;

/// How far a sweep has come, in runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Those that have been made.
    pub done: u64,
    /// Those of the experiment, or of the shard up to the end of its round.
    pub total: u64,
    /// Those that an earlier sweep had made.
    pub resumed: u64,
    /// Among those added now.
    pub failed: u64,
    /// How many are made at once.
    pub threads: usize,
    /// The round of a fit that is being made, from 1.
    pub round: u64,
}

struct HaltOnPanic<'a>(&'a AtomicBool);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Ordering::Relaxed);
    }
}

/// Makes the runs that a folder lacks, of the whole experiment or of one shard, until done or told to stop.
///
/// A shard of a fit goes only to the end of the first round that is not whole, since the next needs every shard.
pub fn sweep(
    plan: &Plan,
    folder: &Folder,
    shard: Option<Shard>,
    options: &Options,
    stop: &AtomicBool,
    tell: &mut dyn FnMut(Progress),
) -> Result<Progress> {
    folder.claim(plan)?;
    let (mut sink, done): (Box<dyn Sink>, _) = match shard {
        Some(shard) => results::ShardWriter::resume(plan, folder, shard)
            .map(|(writer, done)| (Box::new(writer) as _, done))?,
        None => Tables::resume(plan, folder).map(|(tables, done)| (Box::new(tables) as _, done))?,
    };
    // Runs that another division into shards has made are copied.
    let mut others = Shards::open(plan, folder, shard.map(|shard| shard.count))?;
    let elsewhere = others.holdings();
    let rounds = match shard {
        Some(_) if plan.rounds() > 1 => plan.rounds().min(history::draw_rounds(plan, folder)? + 1),
        _ => plan.rounds(),
    };
    let (shard, granted) = (shard.unwrap_or(Shard::WHOLE), options.thread_count());
    let total = shard.share_of(rounds * plan.design.runs_a_round()).max(done);
    let round_at = |position: u64| rounds.min(plan.design.round_of(shard.run_at(position)) + 1);
    let is_made = |position: u64| elsewhere.hold(shard.run_at(position));
    let copied =
        if elsewhere.is_empty() { 0 } else { (done..total).filter(|&position| is_made(position)).count() };
    let resumed = done + copied as u64;
    let workers = granted.min((total - resumed) as usize).max(1);
    let options = options.clone().strict(plan.strict).history(0).threads(granted / workers);
    let mut progress = Progress { done, total, resumed, failed: 0, threads: workers, round: round_at(done) };
    let (claimed, written, halt) = (AtomicU64::new(done), AtomicU64::new(done), AtomicBool::new(false));
    let (sender, finished) = mpsc::channel::<(u64, Result<Record>)>();
    let run_files = Some(RunFiles::new(folder.path())).filter(|files| files.joined().is_none());
    let work = |sender: mpsc::Sender<_>| {
        let mut runner = Runner::new(plan, &options, run_files.as_ref());
        // If this thread panics, the others must not wait for its run.
        let _guard = HaltOnPanic(&halt);
        for position in std::iter::repeat_with(|| claimed.fetch_add(1, Ordering::Relaxed))
            .take_while(|&position| position < total)
            .filter(|&position| !is_made(position))
        {
            let must_wait = || {
                position > written.load(Ordering::Relaxed) + MOST_AHEAD
                    || !plan.design.is_drawn(shard.run_at(position))
            };
            while must_wait() {
                if halt.load(Ordering::Relaxed) {
                    return;
                }
                std::thread::sleep(Duration::from_millis(1));
            }
            match runner
                .run(shard.run_at(position), &halt)
                .transpose()
                .filter(|_| !halt.load(Ordering::Relaxed))
            {
                Some(record) => drop(sender.send((position, record))),
                None => break,
            }
        }
    };
    tell(progress);
    std::thread::scope(|scope| {
        let gather = || {
            for sender in std::iter::repeat_n(sender, workers) {
                let thread =
                    std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(sender));
                thread.map_err(no_threads)?;
            }
            let (mut early, mut last_beat) = (BTreeMap::new(), Instant::now());
            while progress.done < total && !stop.load(Ordering::Relaxed) {
                let next = match is_made(progress.done) {
                    true => Some(others.take(shard.run_at(progress.done))?),
                    false => early.remove(&progress.done),
                };
                match next {
                    Some(record) => {
                        progress.done += 1;
                        progress.round = round_at(progress.done);
                        progress.failed += u64::from(record.error.is_some());
                        sink.add(&record);
                    }
                    None => match finished.recv_timeout(HEARTBEAT) {
                        Ok((position, record)) => drop(early.insert(position, record?)),
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    },
                }
                written.store(progress.done, Ordering::Relaxed);
                if last_beat.elapsed() >= HEARTBEAT {
                    last_beat = Instant::now();
                    sink.flush().map(|()| tell(progress))?;
                }
            }
            if progress.done == total { sink.finish() } else { sink.flush() }
        };
        let outcome = gather();
        halt.store(true, Ordering::Relaxed);
        outcome
    })?;
    Ok(progress)
}

/// Writes what is made from a whole `runs.csv`: the Parquet files, those of `output`, the Sobol indices, a fit's tables and the report.
pub fn finish(plan: &Plan, folder: &Folder) -> Result<Summary> {
    folder.write_parquet(plan)?;
    if let Some(output) = &plan.design.output {
        join(output, folder.path(), plan.runs)?;
    }
    let summary = Summary::of(plan, folder)?;
    report::write(plan, &summary, folder).map(|()| summary)
}

/// Joins a folder's shards into the tables that a sweep in one piece would have written.
pub fn merge(plan: &Plan, folder: &Folder) -> Result<()> {
    let whole = folder.whole_runs(plan)?;
    if whole == plan.runs {
        return Ok(());
    }
    let mut shards = Shards::open(plan, folder, None)?;
    let missing = shards.missing(whole..plan.runs);
    if !missing.is_empty() {
        let unfinished = folder.unfinished_shards(plan, shards.finest_division())?;
        let error = Error::new(format!(
            "{} missing: {}",
            words::counted(missing.len() as u64, "run"),
            first_few(words::stretches(missing.iter().map(|run| run + 1)))
        ));
        let unfinished = first_few(unfinished.iter().map(Shard::to_string).collect());
        let error = error.note(match (plan.design.round_of(missing[0]) + 1, plan.rounds()) {
            (_, 1) => format!("the shards to run are {unfinished}"),
            (round, rounds) => format!("for round {round} of {rounds}, the shards to run are {unfinished}"),
        });
        return Err(error
            .note("the same `faunarium sweep` command makes only what is missing")
            .while_running());
    }
    let (mut tables, done) = Tables::resume(plan, folder)?;
    for run in done..plan.runs {
        tables.add(&shards.take(run)?);
        if run.is_multiple_of(256) {
            tables.flush()?;
        }
    }
    tables.finish()
}

fn first_few(items: Vec<String>) -> String {
    const MOST: usize = 30;
    let rest = items.len().saturating_sub(MOST);
    items[..items.len() - rest].join(", ") + if rest > 0 { " and more" } else { "" }
}
