//! The three models at their large size, hand-written, each on data structures made for it alone.
//!
//! This is the speed limit that the engine is measured against. Slowing it flatters the engine,
//! so time any change here against the code before it.

mod boids;
mod random;
mod schelling;
mod wolf_sheep;

use faunarium_tests::models::Model;

use self::random::Random;
use crate::run::Outcome;

pub fn run(model: Model, ticks: u64, seed: u64) -> Outcome {
    let random = &mut Random::new(seed);
    match model {
        Model::WolfSheep => wolf_sheep::run(ticks, random),
        Model::Boids => boids::run(ticks, random),
        Model::Schelling => schelling::run(ticks, random),
    }
}

/// These pin the algorithms and their draws, so that times stay comparable from release to release.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wolf_sheep_keeps_its_outcome() {
        let outcome = run(Model::WolfSheep, 100, 1);
        assert_eq!(outcome.metrics, [1276.0, 2545.0, 5888.0]);
        assert_eq!(outcome.agent_steps, 385_495);
    }

    #[test]
    fn boids_keep_their_outcome() {
        // Sines differ in their last digit between platforms, and a long run would magnify that.
        let polarisation = run(Model::Boids, 10, 1).metrics[1];
        assert!((polarisation - 0.051393309809).abs() < 1e-9, "{polarisation}");
    }

    #[test]
    fn schelling_keeps_its_outcome() {
        let outcome = run(Model::Schelling, 5, 1);
        assert_eq!(outcome.metrics, [4000.0, 4000.0, 0.95225]);
    }
}
