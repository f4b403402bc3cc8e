//! An experiment's `output`: tables of agents, records and layers, gathered from every run.
//!
//! Each run writes its rows to a file of its own, in any order and on any machine. The sweep's end joins them.

pub mod choice;
pub mod join;
pub mod recorder;
pub mod run_files;
