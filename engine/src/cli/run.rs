//! `faunarium run`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::progress::Progress;
use super::recorder::Recorder;
use super::summary::{self, Outcome};
use super::watching::Watching;
use super::{ModelFlags, say};
use crate::{Options, Session};
use faunarium_base::Result;

/// How often the bar is redrawn and the tables are flushed.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// As shells report an end by Ctrl-C.
pub const INTERRUPTED_CODE: u8 = 130;

pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, a saved run, or a name from `faunarium list`
    pub scenario: PathBuf,
    /// Ticks to run [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Print the outcome as one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Write every metric at every tick as CSV
    #[arg(long, value_name = "FILE")]
    pub metrics: Option<PathBuf>,
    /// Write the final agents as CSV
    #[arg(long, value_name = "FILE")]
    pub agents: Option<PathBuf>,
    /// Write the agents at every Nth tick as well, with a `tick` column
    #[arg(long, value_name = "N", requires = "agents", value_parser = clap::value_parser!(u64).range(1..))]
    pub agents_every: Option<u64>,
    /// Write every life as CSV: its parents, birth, death, offspring and genes
    #[arg(long, value_name = "FILE")]
    pub pedigree: Option<PathBuf>,
    /// Write the final family tree of first parents as Newick
    #[arg(long, value_name = "FILE")]
    pub tree: Option<PathBuf>,
    /// Write the event log as CSV
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Write a layer's final cells, as in grass=grass.asc: an ESRI grid, CSV or PNG (may be repeated)
    #[arg(long = "layer", value_name = "NAME=FILE")]
    pub layers: Vec<String>,
    /// Save the run at its end, to resume or replay. If a script fails, the last whole tick is saved
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// For a saved run: go on with this scenario's files in place of its own
    #[arg(long, value_name = "SCENARIO")]
    scripts: Option<PathBuf>,
    /// Reload files as they are saved, and after an error, wait for a fix
    #[arg(long)]
    watch: bool,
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
    options = options.on_warning(move |warning| {
        teller.tell(&warning.as_warning());
        sender.send(warning.clone()).ok();
    });
    options = arguments.scripts.iter().fold(options, Options::scripts);
    options = options.lineage(arguments.pedigree.is_some() || arguments.tree.is_some());
    if arguments.watch || arguments.save.is_some() {
        // One checkpoint is all that undoing a failed tick needs.
        options = options.history(1);
    }
    let mut session = Session::open(&arguments.scenario, &options)?;
    let setup = began.elapsed();
    session.notes().iter().for_each(|note| progress.tell(note));
    let first_metrics = named_metrics(&mut session)?;
    let mut watching = arguments.watch.then(|| Watching::begin(&session, &progress)).transpose()?;
    let mut recorder = Recorder::open(arguments, &mut session)?;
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
        super::tell(&session.end_profile()?.report(run));
    }
    let saved = arguments.save.as_ref().map(|path| session.save(path).map(|()| path));
    if let Err(error) = ran {
        // The error in hand matters more than one in keeping what can be kept.
        if session.is_whole() {
            recorder.finish(&session).ok();
        }
        recorder.flush().ok();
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
    recorder.finish(&session)?;
    saved.transpose()?;
    if let Some(lineage) =
        session.state().lineage().filter(|lineage| arguments.tree.is_some() && lineage.forgotten() > 0)
    {
        let forgotten = faunarium_base::words::counted(lineage.forgotten(), "ancestor");
        progress.tell(&format!(
            "note: the tree lacks its oldest {forgotten}; to keep them, raise `lineage.memory`"
        ));
    }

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
    Ok(if outcome.interrupted { INTERRUPTED_CODE.into() } else { ExitCode::SUCCESS })
}

fn named_metrics(session: &mut Session) -> Result<Vec<(String, Option<f64>)>> {
    Ok(session.metric_names().into_iter().zip(session.metrics()?).collect())
}

/// The first Ctrl-C ends the run after this tick. A second one does not wait.
pub fn catch_interruptions() {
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
