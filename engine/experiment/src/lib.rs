//! Sweeps: many runs of one model, with their results, on one machine or in shards.

mod design;
mod file;
mod plan;
mod report;
mod results;
mod runner;
mod sweep;

use std::path::Path;

pub use plan::Plan;
pub use report::{Figure, Summary};
pub use results::{Folder, Shard, Shards};
pub use sweep::{Tally, finish, merge, sweep, verify};

use crate::base::Error;

fn unwritable<Cause: std::fmt::Display>(path: &Path) -> impl Fn(Cause) -> Error {
    move |error| Error::io(format!("`{}` cannot be written: {error}", path.display())).while_running()
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::io(format!("`{}` cannot be read: {cause}", path.display()))
}
