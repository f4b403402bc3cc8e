#![doc = include_str!("../API.md")]
#![warn(missing_docs)]

pub mod cli;
pub mod reference;
mod template;

pub use faunarium_base::{Error, ErrorKind, Limits, Result, Site, Source};
pub use faunarium_core::state::Agent;
pub use faunarium_core::{
    BEHAVIOR, Breakpoint, Change, ColumnValues, Command, FieldChange, Hit, Options, Profile, ProfiledLine,
    Reloaded, Replay, Session, Snapshot, Timeline, Trace, TraceStep, Value, Watcher, model, state,
};

/// Sweeps: many runs of one model, with their results, on one machine or in shards.
pub mod experiment {
    pub use faunarium_experiment::*;
}

/// Working with models' files: making, finding, checking, importing and testing them.
pub mod project {
    pub use faunarium_base::write_file;
    pub use faunarium_core::project::*;
    pub use faunarium_formats::write_table;

    pub use crate::template::{Template, copy, create};
}

/// What to draw, and one way to draw it that needs no GPU.
pub mod render {
    pub use faunarium_render::*;
}

/// Numbers and users' text, written as the command writes them.
pub mod text {
    pub use faunarium_base::words::{as_text, counted, grouped, number, printable, rounded};
}

/// Reading a scenario's YAML, and editing it with its comments kept.
pub mod yaml {
    pub use faunarium_formats::yaml::{edit, flow, read};
}
