//! The large boids beside the same model on the krABMaga crate, in tests/peers/krabmaga.

use std::process::Command;
use std::time::Instant;

use faunarium::Session;
use faunarium_tests::models::{Model, Size};
use faunarium_tests::repository;

use crate::report::median;
use crate::{Result, table};

/// Each side gives its seconds and its final polarisation.
fn ours(seed: u64) -> Result<Vec<f64>> {
    let options = Model::Boids.options(Size::Large).set("species.boid.update=simultaneous");
    let mut session = Session::open("boids", &options)?;
    let mut run = |seed| {
        let began = Instant::now();
        session.restart(seed).and_then(|()| Model::Boids.run(&mut session))?;
        let polarisation = session.metric("polarisation")?.unwrap_or(f64::NAN);
        Ok(vec![began.elapsed().as_secs_f64(), polarisation])
    };
    run(0).and_then(|_| run(0)).and_then(|_| run(seed))
}

pub fn measure(runs: u64) -> Result<String> {
    let target = repository().join("target/krabmaga");
    let mut build = Command::new("cargo");
    build.args(["build", "--release", "--locked", "--target-dir"]).arg(&target);
    if !build.current_dir(repository().join("tests/peers/krabmaga")).status()?.success() {
        return Err("krABMaga did not build; on Debian and Ubuntu it needs libfontconfig-dev".into());
    }
    let theirs = |seed: u64| -> Result<Vec<f64>> {
        let arguments = [seed, Model::Boids.ticks()].map(|number| number.to_string());
        let said = Command::new(target.join("release/krabmaga-boids")).args(arguments).output()?.stdout;
        let numbers: Vec<f64> = String::from_utf8(said)?.split_whitespace().flat_map(str::parse).collect();
        if numbers.len() == 2 { Ok(numbers) } else { Err("the krABMaga model failed".into()) }
    };
    let pairs = (1..=runs).map(|seed| Ok([ours(seed)?, theirs(seed)?])).collect::<Result<Vec<_>>>()?;
    let middle =
        |figure: &dyn Fn(&[Vec<f64>; 2]) -> f64| median(pairs.iter().map(figure)).unwrap_or(f64::NAN);
    let ratio = middle(&|pair| pair[0][0] / pair[1][0]);
    let row = vec![
        format!("{:.1}", middle(&|pair| 1000.0 * pair[0][0])),
        format!("{:.1}", middle(&|pair| 1000.0 * pair[1][0])),
        format!("{ratio:.2}"),
        format!("< 1 {}", if ratio < 1.0 { "met" } else { "MISSED" }),
        format!("{:.3}, {:.3}", middle(&|pair| pair[0][1]), middle(&|pair| pair[1][1])),
    ];
    Ok(table::render(&["Faunarium", "krABMaga", "ratio", "target", "polarisations"], 0, &[row]))
}
