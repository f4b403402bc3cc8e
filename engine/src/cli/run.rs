//! `faunarium run`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::outputs::{OutputFlags, Recorder, Save};
use super::progress::Progress;
use super::signals::{INTERRUPTED, INTERRUPTED_CODE, catch_interruptions};
use super::summary::{self, Outcome};
use super::watching::Watching;
use super::{ModelFlags, say};
use crate::{Options, Session};
use faunarium_base::warnings::WarningSink;
use faunarium_base::{Error, Result};

/// How often the bar is redrawn and the tables are flushed.
const HEARTBEAT: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, a saved run, or a name from `faunarium list`
    scenario: PathBuf,
    /// Ticks to run [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Print the outcome as one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: OutputFlags,
    /// For a saved run: go on with this scenario's files in place of its own
    #[arg(long, value_name = "SCENARIO")]
    scripts: Option<PathBuf>,
    /// Reload files as they are saved, and after an error, wait for a fix
    #[arg(long)]
    watch: bool,
    /// With --watch: only look at the files, at this interval, and ask the system for no reports of changes
    #[arg(long, value_name = "SECONDS", requires = "watch", value_parser = super::watching::interval)]
    poll: Option<Duration>,
    /// Report where the time goes, and which lines are not compiled
    #[arg(long, conflicts_with = "watch")]
    profile: bool,
    #[command(flatten)]
    model: ModelFlags,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (progress, began) = (Progress::new(), Instant::now());
    let printer = progress.clone();
    let mut options = arguments.model.options().on_print(move |line| printer.tell(line));
    let (teller, (sender, warnings)) = (progress.clone(), std::sync::mpsc::channel());
    let on_warning = move |warning: &Error| {
        teller.tell(&warning.as_warning());
        sender.send(warning.clone()).ok();
    };
    options = options.on_warning(on_warning.clone());
    options = arguments.scripts.iter().fold(options, Options::scripts);
    options = arguments.poll.into_iter().fold(options, Options::poll);
    options = options.lineage(arguments.outputs.need_lineage());
    if arguments.watch || arguments.outputs.save.is_some() {
        // One checkpoint is all that undoing a failed tick needs.
        options = options.history(1);
    }
    let mut session = Session::open(&arguments.scenario, &options)?;
    let setup = began.elapsed();
    session.notes().iter().for_each(|note| progress.tell(note));
    let first_metrics = named_metrics(&mut session)?;
    let mut watching = arguments.watch.then(|| Watching::begin(&session, &progress)).transpose()?;
    let quiet = |options: Options| options.history(0).on_print(|_| {}).on_warning(|_| {}).strict(false);
    let source = Save {
        path: &arguments.scenario,
        as_resumed: quiet(options),
        as_saved: quiet(arguments.model.engine.options()),
    };
    let mut sink = WarningSink::default().with_receiver(Arc::new(on_warning));
    sink.strict = arguments.model.engine.strict;
    let mut recorder = Recorder::open(&arguments.outputs, &mut session, &source, sink)?;
    catch_interruptions();

    let ticks = arguments.ticks.or(session.ticks_to_run());
    let (steps_before, began) = (session.agent_steps(), Instant::now());
    if arguments.profile {
        session.begin_profile()?;
    }
    progress.begin(ticks);
    let ran = run_ticks(&mut session, ticks, &mut recorder, watching.as_mut(), &progress);
    let run = began.elapsed();
    progress.clear();
    if arguments.profile {
        super::tell(&session.end_profile()?.report());
    }
    // The tables come first, so that a kill never leaves them short of the saved run.
    let finished = recorder.finish(&session);
    let saved = arguments.outputs.save.as_ref().map(|path| session.save(path).map(|()| path));
    if let Err(error) = ran {
        // The error in hand matters more than one in keeping what can be kept.
        let error = finished.err().iter().fold(error, |error, failure| error.note(failure.message()));
        let error = error.note(format!("the seed was {}", session.seed()));
        return Err(match saved {
            Some(Ok(path)) => error.note(format!(
                "tick {} is saved in {}; fix the script, and resume with --scripts",
                session.tick(),
                path.display()
            )),
            Some(Err(failure)) => error.note(failure.message()),
            None => error,
        });
    }
    saved.transpose().and(finished)?;
    session.warn_at_end()?;

    let outcome = Outcome {
        first_metrics,
        last_metrics: named_metrics(&mut session)?,
        agent_steps: session.agent_steps() - steps_before,
        setup,
        run,
        interrupted: INTERRUPTED.load(Ordering::Relaxed),
        warnings: warnings.try_iter().collect(),
    };
    say(&if arguments.json {
        summary::as_json(&session, &outcome)
    } else {
        summary::as_text(&session, &outcome)
    })?;
    // The process ends now, and the system takes back a large world much sooner than it is freed piece by piece.
    std::mem::forget(session);
    Ok(if outcome.interrupted { INTERRUPTED_CODE.into() } else { ExitCode::SUCCESS })
}

fn named_metrics(session: &mut Session) -> Result<Vec<(String, Option<f64>)>> {
    Ok(session.metric_names().into_iter().zip(session.metrics()?).collect())
}

fn run_ticks(
    session: &mut Session,
    ticks: Option<u64>,
    recorder: &mut Recorder,
    mut watching: Option<&mut Watching>,
    progress: &Progress,
) -> Result<()> {
    let (first, mut last_beat) = (session.tick(), Instant::now());
    recorder.record(session)?;
    while ticks != Some(session.tick() - first)
        && session.stopped().is_none()
        && !INTERRUPTED.load(Ordering::Relaxed)
    {
        match &mut watching {
            None => session.step().and_then(|()| recorder.record(session))?,
            Some(watching) => {
                watching.poll(session, Duration::ZERO);
                watching.until_it_works(session, &INTERRUPTED, |session| {
                    session.step().inspect_err(|_| drop(recorder.flush()))
                })?;
                watching.until_it_works(session, &INTERRUPTED, |session| recorder.record(session))?;
            }
        }
        if last_beat.elapsed() >= HEARTBEAT {
            last_beat = Instant::now();
            progress.show(session.tick() - first, session);
            recorder.flush()?;
        }
    }
    Ok(())
}
