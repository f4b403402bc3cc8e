//! Models that were written with no thought of speed, beside plain Rust and NumPy, as whole processes.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::process::{self, Timed, in_turn, model_folder, run_command, run_command_from_seed, verdict};
use crate::{Result, python, table};

/// Each model with its ticks. Each set has a mean of its own.
const SETS: [&[(&str, u64)]; 4] = [
    &[
        ("life", 40),
        ("gray-scott", 50),
        ("axelrod", 60),
        ("network-sir", 50),
        ("wright-fisher", 100),
        ("foragers", 30),
        ("territories", 60),
    ],
    &[("traffic", 200), ("dilemma", 60), ("market", 100), ("slime", 80), ("woodland", 80)],
    &[("termites", 800), ("sugarscape", 400), ("fireflies", 150), ("hawk-dove", 150), ("courtship", 300)],
    &[("heatbugs", 500), ("enzymes", 250), ("team-assembly", 1500), ("image-scoring", 3000), ("tumour", 400)],
];
/// The shipped models, whose Rust is in `baseline/`, with their ticks, how many seeds, and their targets.
/// How densely boids gather is a matter of chance, which one seed does not make the same on both sides.
const SHIPPED: [(&str, u64, u64, f64); 4] = [
    ("boids", 1000, 1, 1.0),
    ("boids", 1000, 10, 1.0),
    ("wolf-sheep", 2000, 1, 2.5),
    ("schelling", 600, 1, 2.0),
];
/// Long enough that starting the process is a small part.
const TICKS_ON_THREADS: u64 = 2000;

pub fn measure(runs: u64, with_numpy: bool) -> Result<String> {
    let (faunarium, baseline) = (process::program("faunarium")?, process::program("faunarium-baseline")?);
    let mut tables = Vec::new();
    for models in SETS {
        tables.push(beside_rust(&faunarium, &baseline, models, runs)?);
    }
    tables.push(shipped(&faunarium, runs)?);
    if with_numpy {
        tables.push(beside_numpy(&faunarium, runs)?);
    }
    Ok(tables.join("\n"))
}

fn with_arguments(program: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

fn everyday(faunarium: &Path, name: &str, ticks: u64, threads: u32) -> Command {
    run_command(
        faunarium,
        &model_folder("everyday").join(name),
        &format!("--ticks {ticks} --threads {threads}"),
    )
}

fn result_of(run: &Timed) -> Result<Json> {
    Ok(serde_json::from_str(&run.output)?)
}

fn beside_rust(faunarium: &Path, baseline: &Path, models: &[(&str, u64)], runs: u64) -> Result<String> {
    let (mut rows, mut ratios) = (Vec::new(), Vec::new());
    for &(name, ticks) in models {
        eprintln!("timing {name}");
        let plain = with_arguments(baseline, &[name, &ticks.to_string(), "1"]);
        let [ours, rust] = in_turn([everyday(faunarium, name, ticks, 1), plain], runs)?;
        let ratio = ours.milliseconds / rust.milliseconds;
        let outcomes = [
            result_of(&ours)?["metrics"]["outcome"].as_f64().unwrap_or(f64::NAN),
            rust.output.trim().parse()?,
        ];
        rows.push(vec![
            name.to_owned(),
            format!("{:.4}, {:.4}", outcomes[0], outcomes[1]),
            format!("{:.0}", ours.milliseconds),
            format!("{:.1}", rust.milliseconds),
            format!("{ratio:.1}"),
            verdict("15", ratio <= 15.0),
        ]);
        ratios.push(ratio);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    rows.push(
        ["geometric mean", "", "", "", &format!("{mean:.1}"), &verdict("6", mean <= 6.0)]
            .map(String::from)
            .into(),
    );
    Ok(table::render(&["model", "outcomes", "Faunarium, ms", "Rust, ms", "ratio", "target"], 2, &rows))
}

fn shipped(faunarium: &Path, runs: u64) -> Result<String> {
    let mut rows = Vec::new();
    for (name, ticks, seeds, target) in SHIPPED {
        eprintln!("timing {name}");
        let (mut ours, mut rust) = (0.0, 0.0);
        for seed in 1..=seeds {
            let times = in_turn(shipped_commands(faunarium, name, ticks, seed)?, runs)?;
            ours += times[0].milliseconds / seeds as f64;
            rust += times[1].milliseconds / seeds as f64;
        }
        rows.push(vec![
            name.to_owned(),
            ticks.to_string(),
            seeds.to_string(),
            format!("{ours:.0}"),
            format!("{rust:.0}"),
            format!("{:.2}", ours / rust),
            verdict(&target.to_string(), ours / rust <= target),
        ]);
    }
    Ok(table::render(&["model", "ticks", "seeds", "Faunarium, ms", "Rust, ms", "ratio", "target"], 1, &rows))
}

/// Ours, and the Rust's.
fn shipped_commands(faunarium: &Path, name: &str, ticks: u64, seed: u64) -> Result<[Command; 2]> {
    let flags = format!("--ticks {ticks} --threads 1");
    let rust = ["--models", name, "--rust-ticks", &ticks.to_string(), "--rust-seed", &seed.to_string()];
    Ok([
        run_command_from_seed(faunarium, Path::new(name), seed, &flags),
        with_arguments(&std::env::current_exe()?, &rust),
    ])
}

fn beside_numpy(faunarium: &Path, runs: u64) -> Result<String> {
    let (interpreter, script) = (python::interpreter()?, python::peer_file("numpy_layers.py"));
    let mut rows = Vec::new();
    for (name, ticks) in [SETS[0][0], SETS[0][1]] {
        eprintln!("timing {name} beside NumPy");
        let numpy = with_arguments(&interpreter, &[&script.to_string_lossy(), name, &ticks.to_string(), "1"]);
        let [ours, numpy] = in_turn([everyday(faunarium, name, ticks, 1), numpy], runs)?;
        let after_import: f64 = numpy.output.split_whitespace().nth(1).unwrap_or_default().parse()?;
        let [one, two] =
            in_turn([1, 2].map(|threads| everyday(faunarium, name, TICKS_ON_THREADS, threads)), runs)?;
        if result_of(&one)?["hash"] != result_of(&two)?["hash"] {
            return Err(format!("{name} gave another hash on two threads").into());
        }
        let gain = one.milliseconds / two.milliseconds;
        rows.push(vec![
            name.to_owned(),
            format!("{:.0}", ours.milliseconds),
            format!("{:.0}", numpy.milliseconds),
            format!("{:.0}", 1e3 * after_import),
            verdict("faster", ours.milliseconds < numpy.milliseconds),
            format!("{gain:.2}"),
            verdict("1.7", gain >= 1.7),
        ]);
    }
    let headings = [
        "model",
        "Faunarium, ms",
        "NumPy, ms",
        "after its import",
        "target",
        "gain from 2 threads",
        "target",
    ];
    Ok(table::render(&headings, 1, &rows))
}
