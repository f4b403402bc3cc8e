//! Inheritance, mutation, and who descends from whom.

mod heredity;
mod lineage;
mod newick;

pub use heredity::inherit;
pub use lineage::{Death, Life, Lineage};
