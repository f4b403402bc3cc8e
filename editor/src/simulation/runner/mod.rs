//! The simulation thread: the one place where requests are applied to the session.

mod editing;
mod files;
mod messages;
mod playing;
mod state;
mod tracing;
mod viewing;

pub use state::{Message, Runner};
