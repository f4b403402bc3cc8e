//! What the tests and the benchmark share.

pub mod models;
mod sketch;

pub use sketch::{Sketch, Trial, ask, refusal, repository};
