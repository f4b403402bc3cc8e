//! The models of tests/benchmarks/everyday, each as a plain Rust program for that model alone.
//!
//! `faunarium-baseline NAME TICKS SEED` prints the outcome.

mod also_tuned;
mod board;
mod held_out;
mod networks;
mod random;
mod tuned;
mod tuned_last;

use std::process::ExitCode;

use random::Rng;

fn run(args: &[String]) -> Option<f64> {
    let [name, ticks, seed] = args else {
        return None;
    };
    let model = match name.as_str() {
        "life" => tuned::life,
        "gray-scott" => tuned::gray_scott,
        "axelrod" => tuned::axelrod,
        "network-sir" => tuned::network_sir,
        "wright-fisher" => tuned::wright_fisher,
        "foragers" => tuned::foragers,
        "territories" => tuned::territories,
        "traffic" => also_tuned::traffic,
        "dilemma" => also_tuned::dilemma,
        "market" => also_tuned::market,
        "slime" => also_tuned::slime,
        "woodland" => also_tuned::woodland,
        "termites" => tuned_last::termites,
        "sugarscape" => tuned_last::sugarscape,
        "fireflies" => tuned_last::fireflies,
        "hawk-dove" => tuned_last::hawk_dove,
        "courtship" => tuned_last::courtship,
        "heatbugs" => held_out::heatbugs,
        "enzymes" => held_out::enzymes,
        "team-assembly" => held_out::team_assembly,
        "image-scoring" => held_out::image_scoring,
        "tumour" => held_out::tumour,
        "epidemic" => networks::epidemic,
        _ => return None,
    };
    Some(model(ticks.parse().ok()?, &mut Rng::new(seed.parse().ok()?)))
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let Some(outcome) = run(&args) else {
        eprintln!("usage: faunarium-baseline NAME TICKS SEED");
        return ExitCode::from(2);
    };
    println!("{outcome}");
    ExitCode::SUCCESS
}
