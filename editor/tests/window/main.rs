//! Drives the real widgets, found by their labels, over a small model in a temporary folder.

mod care;
mod controls;
mod deep;
mod drawing;
mod experiments;
mod jobs;
mod launch;
mod reload;
mod rig;
#[cfg(target_os = "linux")]
mod x11;
