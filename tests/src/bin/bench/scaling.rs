//! How the cost of a step changes with threads, with the size of the world, and with a filter function.

use std::process::Command;
use std::time::Instant;

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, repository};

use crate::report::median;
use crate::{Result, table};

/// One of every 32 ticks of a large simultaneous world also sorts its storage.
const TICKS: u64 = 32;
const WARM_UP: u64 = 2;
const MILLION: u64 = 1_000_000;

/// At the density of the shipped scenario.
fn scaled(model: &str, agents: u64, threads: usize) -> Result<Session> {
    let side = |shipped_side: f64, shipped_agents: f64| {
        (shipped_side * (agents as f64 / shipped_agents).sqrt()).round()
    };
    let assignments = match model {
        "boids" => [
            format!("world.size=[{0},{0}]", side(150.0, 400.0)),
            format!("species.boid.count={agents}"),
            "species.boid.update=simultaneous".into(),
        ],
        // It soon holds about 4,000, of which 1,500 are the founders.
        _ => [
            format!("world.size=[{0},{0}]", side(100.0, 4000.0)),
            format!("species.sheep.count={}", agents / 4),
            format!("species.wolf.count={}", agents / 8),
        ],
    };
    let options = Options::new().seed(1).history(0).threads(threads);
    let mut session =
        Session::open(model, &assignments.iter().fold(options, |options, one| options.set(one)))?;
    (0..WARM_UP).try_for_each(|_| session.step())?;
    Ok(session)
}

/// Nanoseconds for an agent's step in each. They take their ticks in turn, to meet the same noise,
/// in stretches long enough to fill the cache.
fn side_by_side(sessions: &mut [Session; 2], stretch: u64) -> Result<[f64; 2]> {
    let (mut seconds, before) = ([0.0; 2], sessions.each_ref().map(Session::agent_steps));
    for _ in 0..TICKS / stretch {
        for (session, seconds) in sessions.iter_mut().zip(&mut seconds) {
            let began = Instant::now();
            (0..stretch).try_for_each(|_| session.step())?;
            *seconds += began.elapsed().as_secs_f64();
        }
    }
    Ok([0, 1].map(|side| 1e9 * seconds[side] / (sessions[side].agent_steps() - before[side]) as f64))
}

/// The round with the median ratio.
fn typical(rounds: usize, mut round: impl FnMut() -> Result<[f64; 2]>) -> Result<[f64; 2]> {
    let all: Vec<[f64; 2]> = (0..rounds).map(|_| round()).collect::<Result<_>>()?;
    let middle = median(all.iter().map(|[a, b]| a / b));
    Ok(all.into_iter().find(|[a, b]| Some(a / b) == middle).unwrap_or_default())
}

fn threads() -> Result<[f64; 2]> {
    let mut sessions = [scaled("boids", 100_000, 1)?, scaled("boids", 100_000, 2)?];
    let times = side_by_side(&mut sessions, 1)?;
    if sessions[0].hash() == sessions[1].hash() {
        Ok(times)
    } else {
        Err("two threads gave another hash".into())
    }
}

/// A shipped scenario with a part of one script replaced, and as it is.
fn filtered(model: &str, species: &str, part: &str, replacement: &str) -> Result<[f64; 2]> {
    let read = |path: String| std::fs::read_to_string(repository().join(path));
    let open = |text: &str| -> Result<Session> {
        let script = read(format!("species/{species}.lua"))?;
        if !script.contains(part) {
            return Err(format!("{species}.lua no longer holds {part}").into());
        }
        let script = script.replace(part, text);
        let sketch = Sketch::new(&read(format!("scenarios/{model}/scenario.yaml"))?)
            .with(&format!("model/{species}.lua"), script);
        let mut session = Session::open(sketch.path(), &Options::new().seed(1).history(0).threads(1))?;
        (0..100).try_for_each(|_| session.step())?;
        Ok(session)
    };
    side_by_side(&mut [open(replacement)?, open(part)?], 4)
}

/// Prints this process's peak memory in bytes, once it has run a million boids.
pub fn weigh() -> Result<()> {
    let mut session = scaled("boids", MILLION, 2)?;
    (0..TICKS).try_for_each(|_| session.step())?;
    crate::process::peak_memory().map(|bytes| println!("{bytes}"))
}

pub fn measure() -> Result<String> {
    let sizes = |model| side_by_side(&mut [scaled(model, MILLION, 1)?, scaled(model, 10_000, 1)?], 16);
    // None changes who is in the group, so both sides make the same run.
    let added = |model, species, group: &str| {
        filtered(
            model,
            species,
            group,
            &format!("{group}:where(function(other) return other.generation > me.generation - 1e6 end)"),
        )
    };
    let wolves = || added("wolf-sheep", "wolf", "me:nearby(\"sheep\", 0)");
    let gap = || {
        filtered(
            "boids",
            "boid",
            "\"distance\", \"<\", p.gap",
            "function(other) return me:distance(other) < p.gap end",
        )
    };
    let flock = || added("boids", "boid", "me:nearby(me.species, p.sight)");
    let ratios = [
        ("100,000 simultaneous boids, 1 thread against 2", typical(3, threads)?, ">=", 1.7),
        ("simultaneous boids, 1,000,000 against 10,000", sizes("boids")?, "<=", 1.5),
        ("wolf-sheep, 1,000,000 against 10,000", sizes("wolf-sheep")?, "<=", 3.0),
        ("a filter function on a wolf's prey, against none", typical(9, wolves)?, "<=", 3.0),
        ("one in place of the boids' `where`", typical(9, gap)?, "<=", 3.0),
        ("one on the flock, of which a boid asks 4 questions", typical(3, flock)?, "<=", 3.0),
    ];
    let verdict = |is_met| if is_met { "met" } else { "MISSED" };
    let row = |(name, [first, second], sign, target): (&str, [f64; 2], &str, f64)| {
        let is_met = (first / second <= target) == (sign == "<=");
        vec![
            name.to_owned(),
            format!("{first:.0}, {second:.0}"),
            format!("{:.2}", first / second),
            format!("{sign} {target} {}", verdict(is_met)),
        ]
    };
    let mut rows: Vec<_> = ratios.into_iter().map(row).collect();
    let weighed = Command::new(std::env::current_exe()?).arg("--weigh").output()?;
    if let Ok(bytes) = String::from_utf8_lossy(&weighed.stdout).trim().parse::<u64>() {
        let each = bytes / MILLION;
        let name = "1,000,000 boids on 2 threads, peak bytes each";
        rows.push(vec![name.into(), "-".into(), each.to_string(), format!("< 250 {}", verdict(each < 250))]);
    }
    Ok(table::render(&["measure", "ns a step", "result", "target"], 1, &rows))
}
