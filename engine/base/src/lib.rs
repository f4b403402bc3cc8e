//! What every other crate is built from: errors, source text, values and random streams.

pub mod contents;
mod error;
pub mod file_kind;
pub mod file_names;
mod files;
mod items;
mod json;
pub mod limits;
pub mod memo;
pub mod memory;
pub mod random;
pub mod signals;
pub mod source;
mod thread_pool;

mod value;
pub mod vectors;
pub mod warnings;
pub mod words;

pub use contents::Contents;
pub use error::{Error, ErrorKind, Result};
pub use files::{AtomicFile, destination, open_alone, write_file};
pub use glam::DVec3 as Vec3;
pub use items::Items;
pub use limits::Limits;
pub use random::{Purpose, Stream};
pub use source::{Site, Source};
pub use thread_pool::{CELLS_FOR_A_THREAD, ThreadPool, no_threads};

pub use value::{AgentRef, HeapCounter, Value};

/// Where an agent is stored. Rows are reused, so only an id names an agent for good.
pub type Row = u32;

/// A species' place in the scenario's list.
pub type SpeciesId = usize;

/// The greatest size of a number from outside: enough for any world, and its square is still finite.
pub const FARTHEST: f64 = 1e100;
