//! `faunarium sweep --slurm`

mod cluster;
mod options;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::sweep::Arguments;
use super::{say, tell};
use crate::experiment::{Folder, Plan};
use faunarium_base::{Error, Result, words, write_file};
use options::UserOptions;

const USUAL_SHARDS: u64 = 16;
const RECORD: &str = "slurm.json";

/// What was submitted last.
#[derive(Default, Serialize, Deserialize)]
struct Submission {
    shards: Option<u64>,
    jobs: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cluster: Option<String>,
}

pub fn submit(plan: &Plan, folder: &Folder, arguments: &Arguments) -> Result<()> {
    // Asked first, so that nothing is written where there is no Slurm.
    cluster::require_slurm()?;
    folder.claim(plan)?;
    let _lock = lock(folder)?;
    let earlier = Submission::read(&folder.path().join(RECORD))?;
    earlier.require_ended()?;
    if folder.path().join("report.html").exists() && folder.whole_runs(plan)? == plan.runs {
        return say(&format!("Nothing is missing from {}.", folder.path().display()));
    }

    let count = arguments.shards.or(earlier.shards).unwrap_or(USUAL_SHARDS).clamp(1, plan.runs);
    let lacking: Vec<u64> = folder.unfinished_shards(plan, count)?.iter().map(|shard| shard.index).collect();
    let mut submitter = Submitter::new(folder, arguments, count)?;
    if let Some(tasks) = submitter.user.tasks.as_ref().filter(|tasks| **tasks != format!("1-{count}")) {
        tell(&format!(
            "note: --shards decides the tasks, so `{}` of --array is not used",
            words::printable(tasks)
        ));
    }
    let longest = cluster::longest_array()?;
    for shards in lacking.chunk_by(|a, b| (a - 1) / longest == (b - 1) / longest) {
        let array = submitter.array(shards, (shards[0] - 1) / longest * longest, arguments)?;
        let named = words::stretches(shards.iter().copied()).join(",");
        say(&format!(
            "Job {array} runs {} of {count}: {named}",
            words::counted(shards.len() as u64, "shard")
        ))?;
    }
    let merge = submitter.merge()?;
    say(&format!(
        "Job {merge} merges them into {}. The logs are in its `logs` folder.",
        folder.path().display()
    ))
}

/// Keeps two submissions at once from both finding the queue empty.
fn lock(folder: &Folder) -> Result<Option<File>> {
    let file = File::options().write(true).open(folder.path().join("manifest.json")).ok();
    match file.as_ref().map(File::try_lock) {
        Some(Err(TryLockError::WouldBlock)) => {
            Err(Error::new("this experiment is being submitted already").note("wait for that to end"))
        }
        _ => Ok(file),
    }
}

impl Submission {
    fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let record = std::fs::read(path).and_then(|text| Ok(serde_json::from_slice(&text)?));
        record.map_err(|error| {
            Error::new(format!("`{}` cannot be read: {error}", path.display()))
                .note("it names this experiment's jobs; if `squeue` shows none of them, delete it")
        })
    }

    fn require_ended(&self) -> Result<()> {
        if self.jobs.is_empty() {
            return Ok(());
        }
        let unfinished = cluster::unfinished_jobs(self.cluster.as_deref())?;
        match self.jobs.iter().find(|job| unfinished.contains(job)) {
            Some(job) => Err(Error::new(format!("job {job} of this experiment is still queued or running"))
                .note(format!("wait for it, or end it with: scancel {}", self.jobs.join(" ")))),
            None => Ok(()),
        }
    }
}

struct Submitter {
    /// The folder of results, from anywhere.
    home: PathBuf,
    program: PathBuf,
    user: UserOptions,
    count: u64,
    submission: Submission,
}

impl Submitter {
    fn new(folder: &Folder, arguments: &Arguments, count: u64) -> Result<Self> {
        let failed = |error: std::io::Error| Error::new(format!("the jobs cannot be prepared: {error}"));
        let home = dunce::canonicalize(folder.path()).map_err(failed)?;
        std::fs::create_dir_all(home.join("logs")).map_err(failed)?;
        Ok(Self {
            home,
            program: PROGRAM.get().cloned().map_or_else(std::env::current_exe, Ok).map_err(failed)?,
            user: UserOptions::read(&arguments.sbatch),
            count,
            submission: Submission { shards: Some(count), ..Submission::default() },
        })
    }

    /// A task's index is its shard's less `offset`, which keeps it within the cluster's `MaxArraySize`.
    fn array(&mut self, shards: &[u64], offset: u64, arguments: &Arguments) -> Result<String> {
        let tasks = words::stretches(shards.iter().map(|shard| shard - offset)).join(",");
        let throttle = self.user.throttle.as_ref().map(|most| format!("%{most}"));
        let mut required = vec![format!("--array={tasks}{}", throttle.as_deref().unwrap_or_default())];
        // A throttle holds for one array, so several take turns.
        required.extend(throttle.and_then(|_| self.after_the_rest()));

        let command =
            self.command(["sweep".into(), ".".into()].into_iter().chain(arguments.engine.as_words()));
        let index = if offset == 0 {
            "$SLURM_ARRAY_TASK_ID".into()
        } else {
            format!("$((SLURM_ARRAY_TASK_ID + {offset}))")
        };
        self.sbatch("faunarium", "%A-%a", &required, &format!("{command} --shard \"{index}/{}\"", self.count))
    }

    /// It follows a task that failed or was cancelled too, to say what is missing.
    fn merge(&mut self) -> Result<String> {
        let command = self.command(["merge".into(), ".".into()].into_iter());
        self.sbatch("faunarium-merge", "%j-merge", &Vec::from_iter(self.after_the_rest()), &command)
    }

    /// It takes the place of a user's own dependency, for which the earlier jobs wait.
    fn after_the_rest(&self) -> Option<String> {
        let jobs = &self.submission.jobs;
        (!jobs.is_empty()).then(|| format!("--dependency=afterany:{}", jobs.join(":")))
    }

    fn command(&self, words: impl Iterator<Item = String>) -> String {
        let words: Vec<String> = [self.program.to_string_lossy().into()].into_iter().chain(words).collect();
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// `log` is the log's name as a pattern of Slurm's. The job is recorded at once.
    fn sbatch(&mut self, name: &str, log: &str, required: &[String], command: &str) -> Result<String> {
        let home = self.home.to_string_lossy();
        // Slurm takes the whole path for the pattern. A backslash anywhere turns patterns off, and is dropped.
        let (output, redirection) = if home.contains('\\') {
            let log = log.replace("%A", "$SLURM_ARRAY_JOB_ID").replace("%a", "$SLURM_ARRAY_TASK_ID");
            ("/dev/null".to_owned(), format!(" >>\"logs/{}.log\" 2>&1", log.replace("%j", "$SLURM_JOB_ID")))
        } else {
            (format!("{}/logs/{log}.log", home.replace('%', "%%")), String::new())
        };
        // A task that is requeued adds to its log.
        let usual = [format!("--job-name={name}"), format!("--output={output}"), "--open-mode=append".into()];
        let shared = ["--parsable".to_owned(), format!("--chdir={home}")];
        let arguments = [&usual[..], &self.user.passed_on, &shared, required].concat();
        let job = cluster::sbatch(&arguments, &format!("#!/bin/sh\nexec {command}{redirection}\n"));
        let job = job.map_err(|error| match &self.submission.jobs[..] {
            [] => error,
            jobs => error
                .note(format!("when job {} has ended, the same command submits the rest", jobs.join(", "))),
        })?;

        self.submission.jobs.push(job.id.clone());
        self.submission.cluster = job.cluster;
        write_file(&self.home.join(RECORD), &serde_json::to_vec(&self.submission).unwrap_or_default())?;
        Ok(job.id)
    }
}

/// What starts the command, where this process's own program would not.
pub static PROGRAM: std::sync::OnceLock<PathBuf> = std::sync::OnceLock::new();
