//! Faunarium's simulation. Programs use it through the `faunarium` crate, which documents it.
#![warn(missing_docs, unnameable_types)]

pub mod cells;
mod genetics;
mod graph;
mod kernel;
mod landscape;
pub mod model;
mod options;
pub mod project;
mod query;
mod scenario;
mod schema;
mod script;
mod session;
mod space;
pub mod state;
mod tick;
mod value;
mod world;

use faunarium_base as base;
use faunarium_formats as formats;
pub use options::Options;
pub use session::{
    BEHAVIOR, Breakpoint, Change, ColumnValues, Command, FieldChange, Hit, Profile, ProfiledLine, Reloaded,
    Replay, Session, Snapshot, Timeline, Trace, TraceStep, Watcher,
};
pub use value::Value;
