//! `faunarium sweep`, `merge` and `verify`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use super::progress::Progress;
use super::signals::{INTERRUPTED, INTERRUPTED_CODE, catch_interruptions};
use super::{EngineFlags, say, slurm};
use crate::experiment::{self, FitSummary, Folder, Plan, Shard};
use faunarium_base::{Result, words};

/// With no terminal, as in a cluster's log, progress is a line now and then.
const LOG_INTERVAL: Duration = Duration::from_secs(30);
const USUAL_VERIFIED: u64 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// An experiment's YAML file, or a folder of results to carry on with
    experiment: PathBuf,
    /// The folder for the results [default: the name of the experiment's file, with -results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make only every Nth run, from the Ith on, for `faunarium merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Submit what is missing to Slurm, as a job array and a merge that follows it
    #[arg(long, conflicts_with = "shard")]
    slurm: bool,
    /// How many tasks the array has [default: as before, or up to 16]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pub shards: Option<u64>,
    /// An option for sbatch, as in --sbatch=--time=2:00:00 (may be repeated)
    #[arg(long, value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    pub sbatch: Vec<String>,
    #[command(flatten)]
    pub engine: EngineFlags,
}

pub fn sweep(arguments: &Arguments) -> Result<ExitCode> {
    let (progress, began) = (Progress::new(), Instant::now());
    let printer = progress.clone();
    let options = arguments.engine.options().on_print(move |line| printer.tell(line));
    let plan = Plan::open(&arguments.experiment, &options)?;
    plan.warnings().iter().for_each(|warning| super::tell(&warning.as_warning()));
    let folder = Folder::new(&arguments.out.clone().unwrap_or_else(|| usual_folder(&arguments.experiment)));
    if arguments.slurm {
        return slurm::submit(&plan, &folder, arguments).map(|()| ExitCode::SUCCESS);
    }
    catch_interruptions();
    let (mut has_begun, mut last_line) = (false, began);
    let mut last_round = 0;
    let mut tell = |sweep: experiment::Progress| {
        if !std::mem::replace(&mut has_begun, true) {
            let resumed = if sweep.resumed > 0 {
                format!(", of which {} were made before", words::grouped(sweep.resumed))
            } else {
                String::new()
            };
            progress.tell(&format!(
                "{}{resumed}, on {}",
                words::counted(sweep.total, "run"),
                words::counted(sweep.threads as u64, "thread")
            ));
            progress.begin_runs(sweep.resumed, sweep.total);
        }
        if plan.rounds() > 1 && std::mem::replace(&mut last_round, sweep.round) != sweep.round {
            progress.tell(&format!("round {} of {}", sweep.round, plan.rounds()));
        }
        progress.show_runs(sweep.done, sweep.failed);
        if !std::io::stderr().is_terminal()
            && last_line.elapsed() > LOG_INTERVAL
            && sweep.done > sweep.resumed
        {
            last_line = Instant::now();
            let left = began
                .elapsed()
                .mul_f64((sweep.total - sweep.done) as f64 / (sweep.done - sweep.resumed) as f64);
            progress.tell(&format!("{} done, {} left", words::grouped(sweep.done), HumanDuration(left)));
        }
    };
    let sweep = experiment::sweep(&plan, &folder, arguments.shard, &options, &INTERRUPTED, &mut tell);
    progress.clear();
    let experiment::Progress { done, total, failed, round, .. } = sweep?;
    if done < total {
        say(&format!(
            "Stopped after {} of {} runs. The same command carries on.",
            words::grouped(done),
            words::grouped(total)
        ))?;
        return Ok(INTERRUPTED_CODE.into());
    }
    match arguments.shard {
        Some(shard) => {
            let message = match plan.rounds() {
                rounds if round < rounds => format!(
                    "Shard {shard} has made round {round} of {rounds}. When every shard has, the same command makes the next."
                ),
                _ => format!("Shard {shard} is whole."),
            };
            say(&message).map(|()| ExitCode::from(u8::from(failed > 0)))
        }
        None => finish(&plan, &folder),
    }
}

fn usual_folder(experiment: &Path) -> PathBuf {
    if Folder::new(experiment).has_plan() {
        return experiment.to_owned();
    }
    let whole = std::path::absolute(experiment).unwrap_or_default();
    format!("{}-results", whole.file_stem().unwrap_or_default().to_string_lossy()).into()
}

fn finish(plan: &Plan, folder: &Folder) -> Result<ExitCode> {
    let summary = experiment::finish(plan, folder)?;
    summary.failures().take(5).for_each(|line| super::tell(&words::printable(&line)));
    summary.fit.iter().try_for_each(tell_fit)?;
    for table in folder.output_tables() {
        say(&format!("Wrote {}", words::printable(&table.to_string_lossy())))?;
    }
    let [table, report] = ["runs.csv", "report.html"].map(|name| folder.path().join(name));
    say(&format!(
        "{} in {}. See {}",
        words::counted(summary.runs, "run"),
        table.display(),
        report.display()
    ))?;
    let found_nothing = summary.fit.as_ref().is_some_and(|fit| fit.accepted == 0);
    Ok(ExitCode::from(u8::from(summary.failures().next().is_some() || found_nothing)))
}

fn tell_fit(fit: &FitSummary) -> Result<()> {
    fit.cautions.iter().for_each(|caution| super::tell(&format!("note: {}", words::printable(caution))));
    if fit.accepted == 0 {
        return Ok(());
    }
    say(&format!(
        "{} accepted, within a distance of {} (effective sample size {:.0})",
        words::counted(fit.accepted, "run"),
        words::rounded(fit.tolerance),
        fit.effective_size
    ))?;
    let width = fit.estimates.iter().map(|estimate| estimate.path.chars().count()).max().unwrap_or(0);
    fit.estimates.iter().try_for_each(|estimate| {
        let [median, low, high] = estimate.rounded();
        say(&format!("  {:width$}  {median}  (95%: {low} to {high})", words::printable(&estimate.path)))
    })
}

pub fn merge(path: &Path) -> Result<ExitCode> {
    let folder = Folder::new(path);
    let plan = folder.plan()?;
    experiment::merge(&plan, &folder).and_then(|()| finish(&plan, &folder))
}

/// `runs` are counted from 1.
pub fn verify(path: &Path, runs: &[u64], all: bool, engine: &EngineFlags) -> Result<ExitCode> {
    let folder = Folder::new(path);
    let (plan, held) = (folder.plan()?, folder.run_count()?.max(1));
    let count = if all { held } else { held.min(USUAL_VERIFIED) };
    let spread = (0..count).map(|step| step * (held - 1) / (count - 1).max(1));
    let mut runs: Vec<u64> =
        if runs.is_empty() { spread.collect() } else { runs.iter().map(|run| run - 1).collect() };
    runs.sort_unstable();
    runs.dedup();
    if plan.behavior != crate::BEHAVIOR {
        super::tell(&format!(
            "warning: these results are from Faunarium {}, which behaves differently",
            words::printable(&plan.faunarium)
        ));
    }
    if held < plan.runs {
        let [held, planned] = [folder.run_count()?, plan.runs].map(words::grouped);
        super::tell(&format!("warning: runs.csv holds only {held} of the experiment's {planned} runs"));
    }
    let mut differing = 0;
    experiment::verify(&plan, &folder, &runs, &engine.options().on_print(|_| {}), &mut |run, difference| {
        differing += u64::from(difference.is_some());
        let _ = say(&format!(
            "run {}: {}",
            run + 1,
            difference.map_or("matched".into(), |difference| format!("did NOT match: {difference}"))
        ));
    })?;
    say(&format!(
        "{} of {} matched",
        words::grouped(runs.len() as u64 - differing),
        words::counted(runs.len() as u64, "run")
    ))?;
    Ok(ExitCode::from(u8::from(differing > 0)))
}
