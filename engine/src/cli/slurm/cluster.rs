//! Asking Slurm's commands.

use std::io::Write;
use std::process::{Command, Stdio};

use faunarium_base::{Error, Result, words};

/// Slurm's own default.
const USUAL_MAX_ARRAY_SIZE: u64 = 1001;
/// The states, by their first word, from which a job does not run again.
const ENDED: [&str; 8] =
    ["BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "TIMEOUT"];

pub struct Job {
    pub id: String,
    /// Set if it went to another cluster than the local one.
    pub cluster: Option<String>,
}

pub fn require_slurm() -> Result<()> {
    ask("squeue", &["--noheader".into(), "--me".into(), "--format=%F".into()], "").map(drop)
}

/// The jobs that have not ended, whoever's they are. An array is one job.
pub fn unfinished_jobs(cluster: Option<&str>) -> Result<Vec<String>> {
    let mut arguments = ["--noheader", "--all", "--states=all", "--format=%F %T"].map(String::from).to_vec();
    arguments.extend(cluster.map(|cluster| format!("--clusters={cluster}")));
    let unfinished = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().map(str::to_owned).filter(|_| words.next().is_none_or(|state| !ENDED.contains(&state)))
    };
    Ok(ask("squeue", &arguments, "")?.lines().filter_map(unfinished).collect())
}

/// The greatest index that an array may have, when its first is 1.
pub fn longest_array() -> Result<u64> {
    // A site may keep `scontrol` from its users.
    let config = ask("scontrol", &["show".into(), "config".into()], "").unwrap_or_default();
    let setting = |name: &str| {
        let value = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    let longest = setting("MaxArraySize").unwrap_or(USUAL_MAX_ARRAY_SIZE).saturating_sub(1);
    match longest.min(setting("max_array_tasks").unwrap_or(u64::MAX)) {
        0 => Err(Error::new("this cluster allows no job arrays").note("submit a job for each --shard I/N")),
        longest => Ok(longest),
    }
}

pub fn sbatch(arguments: &[String], script: &str) -> Result<Job> {
    let answer = ask("sbatch", arguments, script)?;
    // A site's wrapper may print lines of its own.
    let job = answer.lines().rev().find_map(|line| {
        let (id, cluster) = line.trim().split_once(';').unwrap_or((line.trim(), ""));
        let cluster = (!cluster.is_empty()).then(|| cluster.to_owned());
        id.parse::<u64>().is_ok().then(|| Job { id: id.to_owned(), cluster })
    });
    job.ok_or_else(|| {
        Error::new("`sbatch` named no job")
            .note("leave out any --sbatch option that submits none, such as --test-only")
    })
}

fn ask(program: &str, arguments: &[String], input: &str) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A user's defaults would hide jobs from the queue, or make the merge an array.
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in
        names.filter(|name| name.to_string_lossy().starts_with("SQUEUE_") || name == "SBATCH_ARRAY_INX")
    {
        command.env_remove(name);
    }
    let output = command.spawn().and_then(|mut child| {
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
