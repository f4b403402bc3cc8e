//! Drives the real widgets, found by their labels, over a small model in a temporary folder.

mod controls;
mod drawing;
mod launch;
mod reload;
mod rig;
