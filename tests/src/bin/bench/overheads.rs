//! What a reload and history cost in a world of 100,000 agents.

use std::fs;
use std::path::Path;
use std::time::Instant;

use faunarium::{Options, Session};
use faunarium_tests::repository;

use crate::report::median;
use crate::{Result, table};

/// Four checkpoints' worth.
const TICKS: u32 = 256;
const MOST_HISTORY_PERCENT: f64 = 10.0;

/// Each model, and what gives it about 100,000 agents at its usual density.
const MODELS: [(&str, &[&str]); 3] = [
    ("wolf-sheep", &["world.size=[520,520]", "species.sheep.count=35000", "species.wolf.count=65000"]),
    ("boids", &["world.size=[2372,2372]", "species.boid.count=100000"]),
    ("schelling", &["world.size=[354,354]", "species.orange.count=50000", "species.blue.count=50000"]),
];

pub fn measure(runs: u64) -> Result<String> {
    let copy = tempfile::tempdir()?;
    copy_files(&repository().join("species"), &copy.path().join("species"))?;
    let mut rows = Vec::new();
    for (name, assignments) in MODELS {
        eprintln!("timing {name}");
        let folder = copy.path().join(name);
        copy_files(&repository().join("scenarios").join(name), &folder)?;
        let options =
            assignments.iter().fold(Options::new().seed(1).threads(1), |options, one| options.set(one));
        let mut with = Session::open(&folder, &options)?;
        let mut without = Session::open(&folder, &options.history(0))?;

        // Tick by tick in turn, so that both meet the same noise.
        let (mut with_history, mut without_history) = (0.0, 0.0);
        for _ in 0..TICKS {
            with_history += milliseconds(|| with.step())?;
            without_history += milliseconds(|| without.step())?;
        }
        let slowdown = 100.0 * (with_history / without_history - 1.0);

        let (mut reloads, mut ticks) = (Vec::new(), Vec::new());
        for _ in 0..runs {
            let scenario = folder.join("scenario.yaml");
            fs::write(&scenario, fs::read_to_string(&scenario)? + "# touched\n")?;
            reloads.push(milliseconds(|| with.reload())?);
            ticks.push(milliseconds(|| without.step())?);
        }
        let [reload, tick] = [reloads, ticks].map(|times| median(times.into_iter()).unwrap_or(f64::NAN));
        let (allowed, verdict) = (5.0 * tick + 50.0, |is_met| if is_met { "met" } else { "MISSED" });
        rows.push(vec![
            name.to_owned(),
            with.agents().count().to_string(),
            format!("{tick:.1}"),
            format!("{reload:.1}"),
            format!("< {allowed:.0} {}", verdict(reload < allowed)),
            format!("{slowdown:+.1}%"),
            format!("< {MOST_HISTORY_PERCENT}% {}", verdict(slowdown < MOST_HISTORY_PERCENT)),
        ]);
    }
    Ok(table::render(&["model", "agents", "tick, ms", "reload, ms", "target", "history", "target"], 1, &rows))
}

fn milliseconds<T>(work: impl FnOnce() -> std::result::Result<T, faunarium::Error>) -> Result<f64> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed().as_secs_f64() * 1e3)
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)?.flatten().filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}
