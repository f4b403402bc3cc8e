//! Which model a thing is drawn with, and where.

use bytemuck::{Pod, Zeroable};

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

/// One agent or tree. `ModelInstance` in common.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ModelInstance {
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
