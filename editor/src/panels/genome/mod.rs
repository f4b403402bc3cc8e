//! The Genome panel.

mod brain;
mod chromosomes;
mod panel;

pub use panel::Genome;
