//! The speed of the shipped worlds, and their memory over a long run.

use std::time::Instant;

use faunarium::{Options, Session};

use crate::{Result, table};

/// A row's name, its scenario and assignments, its ticks, and the ticks that make up one stretch.
const SPEEDS: [(&str, &str, &[&str], u64, u64); 3] = [
    ("ecologia", "ecologia", &[], 500, 50),
    (
        "ecologia, 100 times the area",
        "ecologia",
        &[
            "world.size=[1000,1000]",
            "species.spring.count=1000",
            "species.herbivore.count=20000",
            "species.carnivore.count=5000",
        ],
        200,
        20,
    ),
    (
        "universe, 10,000 founders",
        "universe",
        &["params.founders=10000", "world.size=[11200,8400]"],
        1800,
        30,
    ),
];
const LONG_RUNS: [&str; 3] = ["universe", "evolution", "ecologia"];
const MILESTONES: [u64; 3] = [5_000, 10_000, 20_000];

fn open(name: &str, assignments: &[&str], options: Options) -> Result<Session> {
    let options =
        assignments.iter().fold(options.seed(1).threads(1).history(0), |options, one| options.set(one));
    Ok(Session::open(name, &options)?)
}

pub fn speeds() -> Result<String> {
    let mut rows = Vec::new();
    for (title, name, assignments, ticks, stretch) in SPEEDS {
        eprintln!("timing {title}");
        let mut session = open(name, assignments, Options::new())?;
        let (mut seconds, mut counts) = (Vec::new(), vec![session.agents().count()]);
        while session.tick() < ticks {
            let began = Instant::now();
            (0..stretch).try_for_each(|_| session.step())?;
            seconds.push(began.elapsed().as_secs_f64());
            counts.push(session.agents().count());
        }
        rows.push(vec![
            title.to_owned(),
            ticks.to_string(),
            format!("{} to {}", counts.iter().min().unwrap_or(&0), counts.iter().max().unwrap_or(&0)),
            format!("{:.1}", ticks as f64 / seconds.iter().sum::<f64>()),
            format!("{:.1}", stretch as f64 / seconds.into_iter().fold(0.0, f64::max)),
        ]);
    }
    Ok(table::render(&["world", "ticks", "agents", "ticks a second", "at its slowest"], 1, &rows))
}

pub fn long_runs() -> Result<String> {
    let mut rows = Vec::new();
    for name in LONG_RUNS {
        eprintln!("running {name} for 20,000 ticks");
        let mut session = open(name, &[], Options::new().lineage(true))?;
        let mut row = vec![name.to_owned()];
        session.begin_profile()?;
        for milestone in MILESTONES {
            (session.tick()..milestone).try_for_each(|_| session.step())?;
            row.push(
                memory_stats::memory_stats()
                    .map_or("-".into(), |memory| (memory.physical_mem >> 20).to_string()),
            );
        }
        let profile = session.end_profile()?;
        row.push(session.agents().count().to_string());
        row.push(format!("{:.1}%", 100.0 * profile.interpreted_share()));
        rows.push(row);
    }
    Ok(table::render(&["world", "MiB at 5,000", "10,000", "20,000", "agents left", "interpreted"], 1, &rows))
}
