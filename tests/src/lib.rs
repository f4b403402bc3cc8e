//! What the tests and the benchmark share.

pub mod models;
pub mod random_model;
mod seeds;
mod sketch;

pub use seeds::over_seeds;
pub use sketch::{Sketch, Trial, ask, built_in_scenarios, refusal, repository};
