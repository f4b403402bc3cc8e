//! Drives the real widgets, found by their labels, over a small model in a temporary folder.

mod building;
mod choices;
mod class;
mod code;
mod controls;
mod data_in;
mod data_out;
mod driver;
mod experiments;
mod futures;
mod genomes;
mod keyboard;
mod launch;
mod links;
mod plots;
mod reload;
mod trace;
mod unsaved_work;
mod view2d;
mod view3d;
mod workflows;
#[cfg(target_os = "linux")]
mod x11;
