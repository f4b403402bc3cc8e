//! The Faunarium editor.
//!
//! The `simulation` runs on its own thread. Each frame the `panels` draw its latest view and queue
//! actions, which the `project` carries out. The `shell` is what surrounds them.

mod app;
mod audio;
mod panels;
mod project;
mod recovery;
mod scores;
mod shell;
mod simulation;
mod start;
mod store;
mod sweeping;
mod theme;
mod view2d;
mod view3d;
mod widgets;
mod window;

pub use app::{Editor, Launch};
pub use panels::Pane;
pub use project::Opened;
pub use simulation::View;
pub use store::Folders;
pub use window::{NoWindow, open_window};
