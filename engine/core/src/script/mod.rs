//! Lua behaviour: the only user of mlua.
//!
//! mlua loads scripts and reports errors. The hot path is the prelude in `lua/`, which reads rows
//! in place and reaches the engine through the table of C functions that `calls/` fills.

mod allocator;
mod binding;
mod calls;
#[cfg(test)]
mod consistency;
mod console;
mod declaration;
mod failure;
mod ffi;
mod group_handles;
mod heap_layout;
mod host;
mod loaded;
mod map_changes;
mod prelude;
mod profile;
mod program;
mod rewrite;
mod row_queue;

mod scripts;
mod shared;
mod slips;

mod texts;
mod tracer;
mod vm;

pub use console::is_an_expression;
pub use declaration::{Case, Imported};
pub use host::Appearance;
pub use loaded::Loaded;
pub use profile::{LineMeasures, Obstacle, Profile as Measurements};
pub use program::{Finder, Probes, Program};
pub use rewrite::STORED;
pub use scripts::{Printer, ScriptOptions, ScriptRoles, Scripts};
pub use tracer::Tracer;
