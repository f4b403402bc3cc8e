//! Sweeps: many runs of one model, with their results and their fit to data, on one machine or in shards.
#![warn(missing_docs, unnameable_types)]

mod design;
mod errors;
mod file;
mod fit;
mod names;
mod output;
mod page;
mod plan;
mod report;
mod results;
mod runner;
mod sample_file;
mod sweep;
mod verify;

pub use page::page;
pub use plan::Plan;
pub use report::{Chart, Curve, Estimate, FitSummary, Summary};
pub use results::{Folder, Shard};
pub use sweep::{Progress, finish, merge, sweep};
pub use verify::verify;
