//! Timing whole processes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::Result;

/// One of the package's other programs, built if need be.
pub fn program(name: &str) -> Result<PathBuf> {
    let own = std::env::current_exe()?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--quiet", "--release", "--workspace", "--bin", name])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    if !cargo.status()?.success() {
        return Err(format!("{name} could not be built").into());
    }
    Ok(own.with_file_name(name))
}

/// A folder in tests/benchmarks.
pub fn model_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benchmarks").join(name)
}

/// A command's time in milliseconds, and what it printed.
pub struct Timed {
    pub milliseconds: f64,
    pub output: String,
}

/// Runs the commands in turn, so that a busy spell slows them all, and gives each one's quickest run.
pub fn in_turn<const N: usize>(mut commands: [Command; N], runs: u64) -> Result<[Timed; N]> {
    let mut best = [(); N].map(|()| Timed { milliseconds: f64::INFINITY, output: String::new() });
    for _ in 0..runs {
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let began = Instant::now();
            let output = command.output()?;
            best.milliseconds = best.milliseconds.min(began.elapsed().as_secs_f64() * 1e3);
            if !output.status.success() {
                return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
            }
            best.output = String::from_utf8(output.stdout)?;
        }
    }
    Ok(best)
}

/// `faunarium run`, with flags that are parted by spaces.
pub fn run_command(faunarium: &Path, scenario: &Path, flags: &str) -> Command {
    run_command_from_seed(faunarium, scenario, 1, flags)
}

pub fn run_command_from_seed(faunarium: &Path, scenario: &Path, seed: u64, flags: &str) -> Command {
    let mut command = Command::new(faunarium);
    command
        .arg("run")
        .arg(scenario)
        .args(["--json", "--seed", &seed.to_string()])
        .args(flags.split_whitespace());
    command
}

/// `met` or `MISSED`, after a target.
pub fn verdict(target: &str, is_met: bool) -> String {
    format!("{target}: {}", if is_met { "met" } else { "MISSED" })
}

/// That of this process so far, in bytes.
pub fn peak_memory() -> Result<u64> {
    let status =
        std::fs::read_to_string("/proc/self/status").map_err(|_| "only Linux tells its peak memory")?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    Ok(1024 * peak.ok_or("no peak memory was reported")?)
}
