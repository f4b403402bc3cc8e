//! Lua behaviour: the only user of mlua.
//!
//! mlua loads scripts and reports errors. The hot path is the prelude in `lua/`, which reads rows
//! in place and reaches the engine through the table of C functions that `calls/` fills.

mod allocator;
mod appearance;
mod binding;
mod calls;
mod cases;
#[cfg(test)]
mod consistency;
mod console;
mod declaration;
mod entry;
mod failure;
mod ffi;
mod heredity;
mod host;
mod import;
mod lambda_lifting;
mod loaded;
mod profile;
mod program;
mod rewrite;
mod scopes;
mod scripts;
mod shared;
mod syntax;
mod vm;

pub use cases::Case;
pub use host::Appearance;
pub use import::Imported;
pub use loaded::Loaded;
pub use profile::Profile as Measurements;
pub use program::{Finder, Program};
pub use scripts::{Printer, ScriptOptions, ScriptRoles, Scripts};
