//! The models of tests/benchmarks/everyday, each as a plain Rust program for that model alone.
//!
//! `faunarium-baseline NAME TICKS SEED` prints the outcome.

mod board;
mod networks;
mod random;
mod set_1;
mod set_2;
mod set_3;
mod set_4;

use std::process::ExitCode;

use random::Rng;

fn run(args: &[String]) -> Option<f64> {
    let [name, ticks, seed] = args else {
        return None;
    };
    let model = match name.as_str() {
        "life" => set_1::life,
        "gray-scott" => set_1::gray_scott,
        "axelrod" => set_1::axelrod,
        "network-sir" => set_1::network_sir,
        "wright-fisher" => set_1::wright_fisher,
        "foragers" => set_1::foragers,
        "territories" => set_1::territories,
        "traffic" => set_2::traffic,
        "dilemma" => set_2::dilemma,
        "market" => set_2::market,
        "slime" => set_2::slime,
        "woodland" => set_2::woodland,
        "termites" => set_3::termites,
        "sugarscape" => set_3::sugarscape,
        "fireflies" => set_3::fireflies,
        "hawk-dove" => set_3::hawk_dove,
        "courtship" => set_3::courtship,
        "heatbugs" => set_4::heatbugs,
        "enzymes" => set_4::enzymes,
        "team-assembly" => set_4::team_assembly,
        "image-scoring" => set_4::image_scoring,
        "tumour" => set_4::tumour,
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
