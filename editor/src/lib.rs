//! The Faunarium editor.
//!
//! The `simulation` runs on its own thread. Each frame the `panels` read its latest view through the
//! `context` and queue actions there, which the `project` carries out. The `shell` is what surrounds them.

mod app;
mod audio;
mod context;
pub mod desktop;
mod gallery;
mod gpu;
mod panels;
mod project;
mod shell;
mod simulation;
mod storage;
mod sweep;
mod theme;
mod threads;
mod view2d;
mod view3d;
mod widgets;
mod window;

pub use app::{Editor, Launch};
pub use context::{Pane, View};
pub use project::Opened;
pub use storage::Folders;
pub use window::{NoWindow, open_window};
