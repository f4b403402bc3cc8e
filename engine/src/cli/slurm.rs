//! `faunarium sweep --slurm`

use std::io::Write;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::say;
use super::sweep::Arguments;
use crate::experiment::{Folder, Plan};
use faunarium_base::{Error, Result, words};

const USUAL_SHARDS: u64 = 16;
const RECORD: &str = "slurm.json";

/// What was submitted last.
#[derive(Default, Serialize, Deserialize)]
struct Submission {
    shards: Option<u64>,
    jobs: Vec<String>,
}

pub fn submit(plan: &Plan, folder: &Folder, arguments: &Arguments) -> Result<()> {
    // Asked first, so that nothing is written where there is no Slurm.
    let queued = ask("squeue", &["--noheader".into(), "--me".into(), "--format=%F".into()], "")?;
    folder.claim(plan)?;
    let earlier: Submission = std::fs::read(folder.path().join(RECORD))
        .ok()
        .and_then(|text| serde_json::from_slice(&text).ok())
        .unwrap_or_default();
    if let Some(job) = earlier.jobs.iter().find(|job| queued.lines().any(|line| line.trim() == *job)) {
        return Err(Error::new(format!("job {job} of this experiment is still queued or running"))
            .note(format!("wait for it, or end it with: scancel {}", earlier.jobs.join(" "))));
    }
    let count = arguments.shards.or(earlier.shards).unwrap_or(USUAL_SHARDS).clamp(1, plan.runs);
    let lacking: Vec<u64> = folder.unfinished_shards(plan, count)?.iter().map(|shard| shard.index).collect();
    let is_merged =
        folder.path().join("report.html").exists() && folder.run_count().is_ok_and(|runs| runs == plan.runs);
    if is_merged {
        return say(&format!("Nothing is missing from {}.", folder.path().display()));
    }

    let failed = |error: std::io::Error| Error::new(format!("the jobs cannot be prepared: {error}"));
    let (home, program) =
        (dunce::canonicalize(folder.path()).map_err(failed)?, std::env::current_exe().map_err(failed)?);
    std::fs::create_dir_all(home.join("logs")).map_err(failed)?;
    let program = program.to_string_lossy();
    let script = |words: &[&str], unquoted: &str| {
        let command =
            shlex::try_join([&*program].into_iter().chain(words.iter().copied())).unwrap_or_default();
        format!("#!/bin/sh\nexec {command}{unquoted}\n")
    };
    let sbatch = |own: &[String], script: String| {
        let shared = ["--parsable".to_owned(), format!("--chdir={}", home.display())];
        let answer = ask("sbatch", &[&shared[..], own, &arguments.sbatch].concat(), &script)?;
        Ok::<_, Error>(answer.trim().split(';').next().unwrap_or_default().to_owned())
    };
    let mut submission = Submission { shards: Some(count), jobs: Vec::new() };
    let mut enter = |job: &str| {
        submission.jobs.push(job.to_owned());
        crate::project::write_file(
            &folder.path().join(RECORD),
            &serde_json::to_vec(&submission).unwrap_or_default(),
        )
    };
    let mut merging = vec!["--job-name=faunarium-merge".to_owned(), "--output=logs/%j-merge.log".to_owned()];
    if !lacking.is_empty() {
        let flags = arguments.engine.as_words();
        let words: Vec<&str> = ["sweep", "."].into_iter().chain(flags.iter().map(String::as_str)).collect();
        let tasks = words::stretches(lacking.iter().copied()).join(",");
        let own = [
            "--job-name=faunarium".to_owned(),
            "--output=logs/%A-%a.log".to_owned(),
            format!("--array={tasks}"),
        ];
        let array = sbatch(&own, script(&words, &format!(" --shard \"$SLURM_ARRAY_TASK_ID/{count}\"")))?;
        enter(&array)?;
        say(&format!(
            "Job {array} runs {} of {count}: {tasks}",
            words::counted(lacking.len() as u64, "shard")
        ))?;
        // It follows a task that failed or was cancelled too, to say what is missing.
        merging.push(format!("--dependency=afterany:{array}"));
    }
    let merge = sbatch(&merging, script(&["merge", "."], ""))?;
    enter(&merge)?;
    say(&format!(
        "Job {merge} merges them into {}. The logs are in its `logs` folder.",
        folder.path().display()
    ))
}

fn ask(program: &str, arguments: &[String], input: &str) -> Result<String> {
    let spawned = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let output = spawned.and_then(|mut child| {
        // One that has refused its arguments reads nothing, and says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        child.wait_with_output()
    });
    let output = output.map_err(|error| {
        Error::new(format!("`{program}` cannot be run: {}", error.kind()))
            .note("run this on the cluster's login node, or use --shard with another scheduler")
    })?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(Error::new(format!(
            "`{program}` refused: {}",
            words::printable(String::from_utf8_lossy(&output.stderr).trim())
        ))),
    }
}
