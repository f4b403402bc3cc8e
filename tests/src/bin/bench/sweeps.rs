//! What a second core gives a sweep, and what a sweep adds to each run.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use faunarium::Options;
use faunarium::experiment::{Folder, Plan, finish, sweep};

use crate::report::median;
use crate::{Result, table};

const ROUNDS: usize = 5;
const REAL: &str =
    "scenario: wolf-sheep\nreplicates: 25\nvary: { species.wolf.params.meal: [10, 13, 16, 19] }";
/// Its one tick does nothing, so all of its time is overhead.
const EMPTY: &str =
    "scenario: ishigami\nreplicates: 10\nvary: { params.x1: { from: 0, to: 3, count: 2000 } }";

/// From reading the experiment to writing its report.
fn runs_a_second(experiment: &str, threads: usize) -> Result<f64> {
    let home = tempfile::tempdir()?;
    std::fs::write(home.path().join("experiment.yaml"), experiment)?;
    let (options, folder) = (Options::new().threads(threads), Folder::new(&home.path().join("results")));
    let began = Instant::now();
    let plan = Plan::open(home.path(), &options)?;
    sweep(&plan, &folder, None, &options, &AtomicBool::new(false), &mut |_| {})?;
    Ok(finish(&plan, &folder)?.runs as f64 / began.elapsed().as_secs_f64())
}

pub fn measure() -> Result<String> {
    let round = |_| Ok([runs_a_second(REAL, 1)?, runs_a_second(REAL, 2)?, runs_a_second(EMPTY, 1)?]);
    let rounds: Vec<[f64; 3]> = (0..ROUNDS).map(round).collect::<Result<_>>()?;
    let row = |name: &str, figure: fn(&[f64; 3]) -> f64, target: &str| {
        vec![
            name.to_owned(),
            format!("{:.2}", median(rounds.iter().map(figure)).unwrap_or(0.0)),
            target.to_owned(),
        ]
    };
    let rows = [
        row("wolf-sheep runs a second, 1 thread", |round| round[0], "-"),
        row("2 threads against 1", |round| round[1] / round[0], ">= 1.8"),
        row("ms for a run that does nothing", |round| 1000.0 / round[2], "< 1"),
    ];
    Ok(table::render(&["measure", "median", "target"], 1, &rows))
}
