//! Inheritance, mutation, the alleles of a population, and who descends from whom.

mod expression;
mod heredity;
mod lineage;
mod meiosis;
mod newick;
mod population;

pub use expression::expressed;
pub use heredity::{inherit, mutated};
pub use lineage::{Death, Life, Lineage};
pub use meiosis::{gamete, linkage_map};
pub use population::{AlleleStatistic, Genotype, Label};
