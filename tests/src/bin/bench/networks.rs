//! An epidemic on a large network beside plain Rust, what a link weighs, and what waiting timers cost.

use std::process::Command;
use std::time::Instant;

use faunarium::{Options, Session};

use crate::process::{self, in_turn, model_folder, peak_memory, run_command, verdict};
use crate::{Result, table};

const TICKS: u64 = 100;
const LINKS: u64 = 500_000;
const IDLE_TICKS: u32 = 20_000;

/// Prints this process's peak memory in bytes, once it has run the epidemic with this mean degree.
pub fn weigh(degree: u64) -> Result<()> {
    let options = Options::new().threads(1).set(&format!("networks.contacts.random.degree={degree}"));
    Session::open(model_folder("networks").join("epidemic"), &options)?.step()?;
    peak_memory().map(|bytes| println!("{bytes}"))
}

pub fn measure(runs: u64) -> Result<String> {
    let (faunarium, baseline) = (process::program("faunarium")?, process::program("faunarium-baseline")?);
    let ours = run_command(
        &faunarium,
        &model_folder("networks").join("epidemic"),
        &format!("--ticks {TICKS} --threads 1"),
    );
    let mut plain = Command::new(baseline);
    plain.args(["epidemic", &TICKS.to_string(), "1"]);
    let [ours, rust] = in_turn([ours, plain], runs)?;
    let cases = serde_json::from_str::<serde_json::Value>(&ours.output)?["metrics"]["outcome"].to_string();
    let ratio = ours.milliseconds / rust.milliseconds;

    let each = (weighed(10)? - weighed(0)?) / LINKS;
    let [waiting, idle] = [idle_tick(true)?, idle_tick(false)?];
    let rows = [
        [
            "epidemic, ms".into(),
            format!("{:.0}", ours.milliseconds),
            format!("{:.0} in Rust", rust.milliseconds),
            format!("{ratio:.2}"),
            verdict("4", ratio <= 4.0),
        ],
        [
            "its final cases".into(),
            cases,
            format!("{} in Rust", rust.output.trim()),
            String::new(),
            String::new(),
        ],
        [
            "peak bytes a link".into(),
            each.to_string(),
            String::new(),
            String::new(),
            verdict("100", each < 100),
        ],
        [
            "a tick with a million timers, ns".into(),
            format!("{waiting:.0}"),
            format!("{idle:.0} with none"),
            format!("{:.2}", waiting / idle),
            verdict("1.2", waiting <= 1.2 * idle),
        ],
    ];
    Ok(table::render(&["measure", "result", "beside", "ratio", "target"], 1, &rows.map(Vec::from)))
}

fn weighed(degree: u64) -> Result<u64> {
    let output =
        Command::new(std::env::current_exe()?).args(["--weigh-links", &degree.to_string()]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// The least of several spells, in nanoseconds a tick.
fn idle_tick(waits: bool) -> Result<f64> {
    let options = Options::new().threads(1).history(0).set(&format!("species.sleeper.params.waits={waits}"));
    let (mut session, mut least) =
        (Session::open(model_folder("networks").join("waiting"), &options)?, f64::INFINITY);
    for _ in 0..9 {
        let began = Instant::now();
        (0..IDLE_TICKS).try_for_each(|_| session.step())?;
        least = least.min(began.elapsed().as_secs_f64() * 1e9 / f64::from(IDLE_TICKS));
    }
    Ok(least)
}
