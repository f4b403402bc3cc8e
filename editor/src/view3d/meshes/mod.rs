//! The built-in meshes, all made from formulas.

mod builder;
mod creatures;
mod instance;
mod trees;

pub use builder::{MeshData, Vertex};
pub use creatures::{distant, from_file, motion_of, shape};
pub use instance::{MeshInstance, MeshKey};
pub use trees::{TREE_KINDS, TREE_MESHES, TREE_VARIANTS, tree};
