//! Times the three benchmark models on Faunarium, in hand-written Rust and on Mesa.
//! docs/benchmarks.md gives the method.

mod baseline;
mod comparison;
mod engine;
mod everyday;
mod growth;
mod krabmaga;
mod loading;
mod mesa;
mod networks;
mod other_build;
mod overheads;
mod process;
mod python;
mod report;
mod run;
mod scaling;
mod sweeps;
mod table;
mod worlds;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use faunarium_tests::models::{Model, Size};

use crate::comparison::Comparison;
use crate::mesa::Mesa;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Mesa takes seconds for a run, and the others milliseconds.
const RUNS_WITH_MESA: u64 = 9;
const RUNS_WITHOUT_MESA: u64 = 41;
const RUNS_OF_PROCESSES: u64 = 11;

/// Time Faunarium beside hand-written Rust and Mesa, on one thread.
#[derive(Parser)]
#[command(name = "faunarium-bench")]
struct Arguments {
    /// The models to run
    #[arg(long, value_delimiter = ',', default_values_t = Model::ALL)]
    models: Vec<Model>,

    /// The sizes to run; the hand-written Rust has only the large one
    #[arg(long, value_delimiter = ',', default_values_t = Size::ALL)]
    sizes: Vec<Size>,

    /// Timed runs of each side, on seeds 1 to N [default: 9, or 41 with --no-mesa]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,

    /// Leave Mesa out, and so need no Python
    #[arg(long)]
    no_mesa: bool,

    /// Time ordinary models beside plain Rust, and unless --no-mesa, beside NumPy, in place of the comparison
    #[arg(long)]
    everyday: bool,

    /// Time models at two sizes, in place of the comparison
    #[arg(long)]
    growth: bool,

    /// Time an epidemic on a large network, and waiting timers, in place of the comparison
    #[arg(long)]
    networks: bool,

    /// Time loading a large table and a large GeoTIFF beside pandas and rasterio, in place of the comparison
    #[arg(long)]
    loading: bool,

    /// Time a reload and history at 100,000 agents, in place of the comparison
    #[arg(long)]
    overheads: bool,

    /// Time Ecologia and Universe, in place of the comparison
    #[arg(long)]
    worlds: bool,

    /// Follow the memory of the shipped worlds for 20,000 ticks, in place of the comparison
    #[arg(long)]
    long_runs: bool,

    /// Time sweeps, in place of the comparison
    #[arg(long)]
    sweeps: bool,

    /// Time threads, large worlds and filters, and weigh a million boids, in place of the comparison
    #[arg(long)]
    scaling: bool,

    /// Time boids beside the krABMaga crate, in place of the comparison
    #[arg(long)]
    krabmaga: bool,

    /// Time Ecologia beside another build of the command, in place of the comparison
    #[arg(long, value_name = "PROGRAM")]
    beside: Option<PathBuf>,

    /// What --scaling runs in a process of its own
    #[arg(long, hide = true)]
    weigh: bool,

    /// What --networks runs in a process of its own, with this mean degree
    #[arg(long, hide = true)]
    weigh_links: Option<u64>,

    /// What --loading runs in a process of its own, with this scenario
    #[arg(long, hide = true)]
    load: Option<PathBuf>,

    /// What --everyday runs in a process of its own: the hand-written Rust, for so many ticks
    #[arg(long, hide = true)]
    rust_ticks: Option<u64>,

    /// Its seed
    #[arg(long, hide = true, default_value_t = 1)]
    rust_seed: u64,
}

fn main() -> ExitCode {
    match benchmark(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // The engine's reports bring their own prefix.
            let report = error.to_string();
            eprintln!("error: {}", report.trim_start_matches("error: "));
            ExitCode::FAILURE
        }
    }
}

fn benchmark(arguments: &Arguments) -> Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, whose times mean nothing; add --release");
    }
    if arguments.weigh {
        return scaling::weigh();
    }
    if let Some(degree) = arguments.weigh_links {
        return networks::weigh(degree);
    }
    if let Some(scenario) = &arguments.load {
        return loading::load(scenario);
    }
    if let Some(ticks) = arguments.rust_ticks {
        println!("{:?}", baseline::run(arguments.models[0], ticks, arguments.rust_seed));
        return Ok(());
    }
    let process_runs = arguments.runs.unwrap_or(RUNS_OF_PROCESSES);
    let other_program = arguments.beside.clone().unwrap_or_default();
    let others: [(bool, &dyn Fn() -> Result<String>); 11] = [
        (arguments.everyday, &|| everyday::measure(process_runs, !arguments.no_mesa)),
        (arguments.beside.is_some(), &|| other_build::measure(&other_program, process_runs)),
        (arguments.growth, &|| growth::measure(process_runs)),
        (arguments.networks, &|| networks::measure(process_runs)),
        (arguments.loading, &|| loading::measure(process_runs)),
        (arguments.overheads, &|| overheads::measure(arguments.runs.unwrap_or(RUNS_WITH_MESA))),
        (arguments.krabmaga, &|| krabmaga::measure(arguments.runs.unwrap_or(RUNS_WITHOUT_MESA))),
        (arguments.scaling, &scaling::measure),
        (arguments.sweeps, &sweeps::measure),
        (arguments.worlds, &worlds::speeds),
        (arguments.long_runs, &worlds::long_runs),
    ];
    if others.iter().any(|other| other.0) {
        return others
            .iter()
            .filter(|other| other.0)
            .try_for_each(|(_, measure)| measure().map(|table| print!("\n{table}")));
    }
    let (mut mesa, default_runs) =
        if arguments.no_mesa { (None, RUNS_WITHOUT_MESA) } else { (Some(Mesa::start()?), RUNS_WITH_MESA) };
    let runs = arguments.runs.unwrap_or(default_runs);

    let mut comparisons = Vec::new();
    for &size in &arguments.sizes {
        for &model in &arguments.models {
            eprintln!("timing {model}, {size}");
            comparisons.push(Comparison::measure(model, size, runs, mesa.as_mut())?);
        }
    }
    print!("\n{}", report::render(&comparisons, runs));
    Ok(())
}
