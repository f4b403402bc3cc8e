//! Fitting by approximate Bayesian computation. docs/fitting.md describes the method.

pub mod keys;
pub mod observation_file;
pub mod observations;
pub mod posterior;
pub mod proposal;
