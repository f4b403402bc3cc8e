//! The Faunarium window.
//!
//! The `simulation` runs on its own thread. Each frame the `app` hands the latest view of it to
//! the `panels`, which draw it and queue requests, and then sends those requests back.

mod app;
mod format;
mod panels;
mod simulation;
mod theme;
mod view2d;
mod widgets;
mod window;

pub use app::Editor;
pub use simulation::View;
pub use window::{NoWindow, open_window};
