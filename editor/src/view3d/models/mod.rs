//! The built-in models, all made from formulas.

mod builder;
mod creatures;
mod trees;

use bytemuck::{Pod, Zeroable};

pub use builder::{Model, Vertex};
pub use creatures::{from_file, motion_of, shape, speck};
pub use trees::{TREE_MODELS, TREE_VARIANTS, tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ModelKey {
    Shape(usize),
    File(u64),
    /// What stands for any model from afar.
    Speck {
        has_wings: bool,
    },
    Tree(usize),
}

/// One agent or tree. `Placed` in common.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Placed {
    /// From the eye.
    pub offset: [f32; 3],
    pub size: f32,
    /// Yaw, pitch and bank.
    pub attitude: [f32; 3],
    pub phase: f32,
    /// For a tree, the last part is how far it has become its billboard.
    pub color: [u8; 4],
    /// A `Motion`, or a tree's model.
    pub motion: u32,
    /// From 0 for a glide to 1 for a full beat.
    pub effort: f32,
}
