//! Drives the real widgets, found by their labels, over a small model in a temporary folder.

mod controls;
mod driver;
mod experiments;
mod launch;
mod reload;
mod unsaved_work;
mod view2d;
mod view3d;
mod workflows;
#[cfg(target_os = "linux")]
mod x11;
