//! Which mesh a thing is drawn with, and where.

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MeshKey {
    Shape(usize),
    File(u64),
    /// What stands for any mesh from afar.
    Distant {
        has_wings: bool,
    },
    Tree(usize),
}

/// One agent or tree. `MeshInstance` in common.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct MeshInstance {
    /// From the eye.
    pub offset: [f32; 3],
    pub size: f32,
    /// Yaw, pitch and bank.
    pub attitude: [f32; 3],
    pub phase: f32,
    /// For a tree, the last part is how far it has become its billboard.
    pub color: [u8; 4],
    /// A `Motion`, or a tree's mesh.
    pub motion: u32,
    /// From 0 for a glide to 1 for a full beat.
    pub effort: f32,
}
