//! `faunarium run`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::progress::Progress;
use super::summary::{self, Outcome};
use super::tables::{AgentsTable, MetricsTable, Table};
use super::{ModelFlags, say};
use crate::Session;
use crate::base::{Error, Result};

/// For a scenario that gives neither `ticks` nor `stop`.
const USUAL_TICKS: u64 = 100;
/// How often the bar is redrawn and the tables are flushed.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// As shells report an end by Ctrl-C.
const INTERRUPTED_CODE: u8 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, or a name from `faunarium list`
    scenario: PathBuf,
    /// Ticks to run [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Print the outcome as one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Write every metric at every tick as CSV
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// Write the final agents as CSV
    #[arg(long, value_name = "FILE")]
    agents: Option<PathBuf>,
    /// Write the agents at every Nth tick as well, with a `tick` column
    #[arg(long, value_name = "N", requires = "agents", value_parser = clap::value_parser!(u64).range(1..))]
    agents_every: Option<u64>,
    #[command(flatten)]
    model: ModelFlags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (progress, began) = (Progress::new(), Instant::now());
    let printer = progress.clone();
    let mut session = Session::open(
        &arguments.scenario,
        &arguments.model.options().on_print(move |line| printer.tell(line)),
    )?;
    let setup = began.elapsed();
    session.warnings().iter().for_each(|warning| progress.tell(warning));
    let first_metrics = named_metrics(&mut session)?;
    let mut recorder = Recorder::open(arguments, &session)?;
    catch_interruptions();

    let ticks = arguments.ticks.or(session.planned_ticks()).or((!session.can_stop()).then_some(USUAL_TICKS));
    let (steps_before, began) = (session.agent_steps(), Instant::now());
    progress.begin(ticks);
    let ran = run_ticks(&mut session, ticks, &mut recorder, &progress);
    let run = began.elapsed();
    progress.clear();
    let flushed = recorder.flush();
    ran.map_err(|error| error.note(format!("the seed was {}", session.seed()))).and(flushed)?;
    recorder.finish(&session)?;

    let outcome = Outcome {
        first_metrics,
        last_metrics: named_metrics(&mut session)?,
        agent_steps: session.agent_steps() - steps_before,
        setup,
        run,
        interrupted: INTERRUPTED.load(Ordering::Relaxed),
    };
    say(&if arguments.json {
        summary::as_json(&session, &outcome)
    } else {
        summary::as_text(&session, &outcome)
    })?;
    Ok(if outcome.interrupted { INTERRUPTED_CODE.into() } else { ExitCode::SUCCESS })
}

fn named_metrics(session: &mut Session) -> Result<Vec<(String, Option<f64>)>> {
    Ok(session.metric_names().into_iter().zip(session.metrics()?).collect())
}

/// The first Ctrl-C ends the run after this tick. A second one does not wait.
fn catch_interruptions() {
    let on_signal = || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_CODE.into());
        }
    };
    // Without a handler, Ctrl-C still ends the run, and the tables are flushed often.
    ctrlc::set_handler(on_signal).ok();
}

fn run_ticks(
    session: &mut Session,
    ticks: Option<u64>,
    recorder: &mut Recorder,
    progress: &Progress,
) -> Result<()> {
    let (first, mut last_beat) = (session.tick(), Instant::now());
    recorder.record(session)?;
    while ticks != Some(session.tick() - first)
        && session.stopped().is_none()
        && !INTERRUPTED.load(Ordering::Relaxed)
    {
        session.step()?;
        recorder.record(session)?;
        if last_beat.elapsed() >= HEARTBEAT {
            last_beat = Instant::now();
            progress.show(session.tick() - first, session);
            recorder.flush()?;
        }
    }
    Ok(())
}

struct Recorder {
    metrics: Option<MetricsTable>,
    agents: Option<AgentsTable>,
    agents_every: Option<u64>,
}

impl Recorder {
    fn open(arguments: &Arguments, session: &Session) -> Result<Self> {
        let mut taken = session.files();
        let mut open = |path: &Option<PathBuf>| {
            let Some(path) = path else { return Ok(None) };
            refuse_overwriting(path, &taken)?;
            taken.push(path.clone());
            Table::open(path).map(Some)
        };
        let (metrics, agents) = (open(&arguments.metrics)?, open(&arguments.agents)?);
        Ok(Self {
            metrics: metrics.map(|table| MetricsTable::begin(table, session)).transpose()?,
            agents: agents
                .map(|table| AgentsTable::begin(table, session, arguments.agents_every.is_some()))
                .transpose()?,
            agents_every: arguments.agents_every,
        })
    }

    fn record(&mut self, session: &mut Session) -> Result<()> {
        self.metrics.iter_mut().try_for_each(|metrics| metrics.record(session))?;
        let is_due = self.agents_every.is_some_and(|every| session.tick().is_multiple_of(every));
        self.agents.iter_mut().filter(|_| is_due).try_for_each(|agents| agents.record(session))
    }

    fn finish(&mut self, session: &Session) -> Result<()> {
        self.agents.iter_mut().try_for_each(|agents| agents.record(session))?;
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        self.metrics.iter_mut().try_for_each(|metrics| metrics.table.flush())?;
        self.agents.iter_mut().try_for_each(|agents| agents.table.flush())
    }
}

fn refuse_overwriting(path: &Path, taken: &[PathBuf]) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok().filter(|real| real.is_file());
    if real(path).is_some() && taken.iter().any(|other| real(other) == real(path)) {
        let error =
            Error::new(format!("`{}` is one of the model's files, or is named twice", path.display()));
        return Err(error.note("results need a file of their own"));
    }
    Ok(())
}
