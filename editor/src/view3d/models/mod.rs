//! The built-in models, all made from formulas.

mod builder;
mod creatures;
mod instance;
mod trees;

pub use builder::{Model, Vertex};
pub use creatures::{from_file, motion_of, shape, speck};
pub use instance::{ModelInstance, ModelKey};
pub use trees::{TREE_MODELS, TREE_VARIANTS, tree};
