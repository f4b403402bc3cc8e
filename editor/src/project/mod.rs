//! One open model: its simulation, its documents, and the one place where the panels' actions are carried out.

mod autosave;
mod editing;
mod opened;
mod saving;
mod start;
mod state;
mod undo;
mod update;

pub use opened::Opened;
pub use state::Project;
